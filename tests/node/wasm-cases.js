// Modules that put instructions to work, and print a line with a digest of each case's results.
import { seeded } from './support.js';
// biome-ignore format: one line is easier to read than twenty
import {
  Assembler, block, call, F32, F64, get, I32, I64, i32, i64, isValid, leb, load, loop, set, simd,
  stackPointer, store, TYPES, tee, V128,
} from './wasm-module.js';

const around = (powers) =>
  powers.flatMap((power) => [-1n, 0n, 1n].map((step) => 2n ** power + step));
const WHOLES = [...around([0n, 3n, 5n, 6n, 7n, 8n, 15n, 16n, 31n, 32n, 63n]), -1n, -2n, -128n];
// The last two round twice, if they are made a float by way of a double.
WHOLES.push(2n ** 24n + 1n, 2n ** 53n + 1n, 0x20000020000001n, 0x8000008000000001n);
const REALS = [0, 0.5, 0.99, 1, 1.5, 2.5, 1e-45, 5e-324, 3e38, 1e308, Infinity, NaN]
  .concat([2 ** 31 - 128, 2 ** 31 - 0.5, 2 ** 31, 2 ** 31 + 1, 2 ** 32 - 0.5, 2 ** 32])
  .concat([2 ** 63 - 1024, 2 ** 63, 2 ** 64 - 2048, 2 ** 64])
  .flatMap((each) => [each, -each]);

const bytesOf = (array) => [...new Uint8Array(array.buffer)];
const wholeBytes = (size) => WHOLES.map((each) => bytesOf(BigInt64Array.of(each)).slice(0, size));
const EDGES = {
  [I32]: wholeBytes(4),
  [I64]: wholeBytes(8),
  [F32]: REALS.map((each) => bytesOf(Float32Array.of(each))),
  [F64]: REALS.map((each) => bytesOf(Float64Array.of(each))),
};

function operandsOf(type, random) {
  const noise = (size) => Array.from({ length: size }, () => random(256));
  if (type !== V128) {
    const size = EDGES[type][0].length;
    return [...EDGES[type], ...Array.from({ length: 6 }, () => noise(size))];
  }
  const vectors = [wholeBytes(1), wholeBytes(2), ...Object.values(EDGES)].flatMap((lanes) => {
    const bytes = lanes.flat();
    const count = Math.ceil(bytes.length / 16);
    return Array.from({ length: count }, (_, i) => [...bytes, ...bytes].slice(i * 16, i * 16 + 16));
  });
  const same = (lane) => Array.from({ length: 16 }, (_, i) => lane[i % lane.length]);
  return [...vectors, ...[[0], [0x80], [0, 0x80], [0xff]].map(same), noise(16), noise(16)];
}

// The SIMD instructions whose results may be any NaN.
const GIVE_F32 = [94, 103, 104, 105, 106, 227, 228, 229, 230, 231, 232, 233];
const GIVE_F64 = [95, 116, 117, 122, 148, 239, 240, 241, 242, 243, 244, 245];

class Printer extends Assembler {
  constructor() {
    super();
    const [digest, setDigest] = [0x23, 0x24].map((opcode) => [opcode, 1]);
    const stirred = [digest, get(0), 0x85, i64(0x9e3779b97f4a7c15n), 0x7e, i64(29n), 0x89];
    const wide = this.define([I64], null, [], stirred, i64(1n), 0x7c, setDigest);
    const mixer = (type, ...code) => this.define([type], null, [], code, call(wide));
    const unlessNaN = (zero, equal) => [zero, get(0), get(0), equal, 0x1b];
    const half = (lane) => [get(0), simd(29), lane];
    /** By type: a function that adds a value to the digest. */
    this.mix = {
      [I64]: wide,
      [I32]: mixer(I32, get(0), 0xad),
      [F32]: mixer(F32, get(0), 0xbc, unlessNaN(i32(7), 0x5b), 0xad),
      [F64]: mixer(F64, get(0), 0xbd, unlessNaN(i64(7n), 0x61)),
      [V128]: mixer(V128, half(0), call(wide), half(1)),
    };
    const vectorMixer = (equal) => {
      const mask = [get(0), get(0), simd(equal), tee(1), call(this.mix[V128])];
      return this.define(
        [V128],
        null,
        [V128],
        mask,
        get(0),
        get(1),
        simd(78),
        call(this.mix[V128]),
      );
    };
    [this.mixF32s, this.mixF64s] = [vectorMixer(65), vectorMixer(71)];
    // It takes the address of a line that begins with room for 16 letters, and the line's length.
    const letters = Array.from({ length: 16 }, (_, i) => [
      [get(0), digest, i64(BigInt(4 * i)), 0x88, 0xa7, i32(15), 0x71],
      [i32(97), 0x6a, 0x3a, 0, i],
    ]);
    const buffer = i32(this.place(Array(12).fill(0)));
    const write = [
      [buffer, get(0), store(I32), buffer, get(1), store(I32, 4)],
      [i32(1), buffer, i32(1), buffer, call(0), 0x1a],
    ];
    this.printLine = this.define([I32, I32], null, [], letters, write, i64(0n), setDigest);
  }

  print(label) {
    const line = Buffer.from(`${' '.repeat(17)}${label}\n`);
    return [i32(this.place(line)), i32(line.length), call(this.printLine)];
  }
}

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

/** Every load, store and numeric instruction that V8 knows, with the types that V8 gives it. */
export function instructionsOfV8() {
  const opcodes = [
    ...[...range(0x28, 0x3e), ...range(0x45, 0xc4)].map((each) => [each]),
    ...range(0, 7).map((each) => [0xfc, each]),
    ...range(0, 255).map(simd),
  ];
  const operandLists = [[V128, V128], [], [V128, V128, V128]];
  for (const type of TYPES) operandLists.push([type], [type, type], [V128, type], [I32, type]);
  // A 1 that is not needed is a `nop`.
  const immediates = {
    '': [],
    lane: [1],
    memory: [0, 1],
    both: [0, 1, 1],
    bytes: Array(16).fill(1),
  };
  return opcodes.flatMap((opcode) => {
    for (const [takes, immediate] of Object.entries(immediates)) {
      for (const result of [V128, I32, I64, F32, F64, null]) {
        const parameters = operandLists.find((each) => isValid(each, result, [opcode, immediate]));
        const label = Buffer.from(opcode.flat()).toString('hex');
        if (parameters) return [{ label, opcode, takes, parameters, result }];
      }
    }
    return [];
  });
}

/** The instruction with each of its lanes, or with a few choices of its 16 bytes. */
function formsOf({ opcode, takes, parameters, result }, random) {
  const offset = takes === 'memory' || takes === 'both' ? [0, 3] : [];
  if (takes === 'bytes') return range(0, 3).map(() => [opcode, range(0, 15).map(() => random(32))]);
  if (takes === '' || takes === 'memory') return [[opcode, offset]];
  const lanes = range(0, 15).map((lane) => [opcode, offset, lane]);
  return lanes.filter((code) => isValid(parameters, result, code));
}

/** Whether V8 traps, given the bytes of the operands. */
function trapTestOf({ opcode, parameters, result }) {
  const module = new Assembler();
  const room = module.place(Array(32).fill(0));
  const operands = parameters.map((type, index) => [i32(room + 16 * index), load(type)]);
  module.define([], null, [], i32(room), operands, opcode, store(result));
  const imports = { wasi_snapshot_preview1: { fd_write: () => 0 } };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.bytes()), imports);
  return (...values) => {
    for (const [index, bytes] of values.entries())
      new Uint8Array(exports.memory.buffer).set(bytes, room + 16 * index);
    try {
      return exports._start() !== undefined;
    } catch {
      return true;
    }
  };
}

const DIVISIONS = [...range(0x6d, 0x70), ...range(0x7f, 0x82)];
const TRUNCATIONS = [...range(0xa8, 0xab), ...range(0xae, 0xb1)];
const mayTrap = ({ opcode }) => [...DIVISIONS, ...TRUNCATIONS].includes(opcode[0]);

/** A module for each way in which an instruction traps in V8, with the nearest such operands. */
export function trappingModules(instructions) {
  return instructions.filter(mayTrap).flatMap((instruction) => {
    const { opcode, parameters } = instruction;
    const traps = trapTestOf(instruction);
    const edges = EDGES[parameters[0]];
    const pairs = edges.flatMap((a) => edges.map((b) => [a, b].slice(0, parameters.length)));
    const found = [...new Map(pairs.map((each) => [`${each}`, each])).values()].filter((each) =>
      traps(...each),
    );
    const isZero = (bytes) => bytes.every((byte) => byte === 0);
    const kept =
      parameters.length === 1
        ? found.slice(4, 9)
        : found.filter(([a, b]) => isZero(a) || !isZero(b));
    return kept.map((values) => {
      const module = new Assembler();
      const operands = values.map((bytes, i) => [i32(module.place(bytes)), load(parameters[i])]);
      module.define([], null, [], operands, opcode, 0x1a);
      return { label: `${instruction.label} of ${values.join(' and ')}`, bytes: module.bytes() };
    });
  });
}

/** A function of two addresses, which tries one form of an instruction on the values there. */
function defineTrial(module, { opcode, takes, parameters, result }, code) {
  const number = opcode[0] === 0xfd ? (opcode[1][0] & 0x7f) + 128 * (opcode[1][1] ?? 0) : -1;
  const mixer = GIVE_F32.includes(number) ? module.mixF32s : module.mixF64s;
  const mix = call([...GIVE_F32, ...GIVE_F64].includes(number) ? mixer : (module.mix[result] ?? 0));
  const fetch = parameters.map((type, i) => [get(i % 2), load(type, i === 2 ? 5 : 0), set(2 + i)]);
  const operands = parameters.map((_, i) => get(2 + i));
  let body = [fetch, operands, code, mix];
  if (takes === 'memory' || takes === 'both') {
    body = [i32(module.scratch), [stackPointer, i32(64), 0x6b]].map((place) => [
      [fetch, place, tee(2), get(0), i32(32), 0xfc, 10, 0, 0],
      [operands, code, result ? mix : []],
      [0, 16].map((offset) => [get(2), load(V128, offset), call(module.mix[V128])]),
    ]);
  }
  // The result goes straight into an operand's own local.
  for (const [i, type] of takes === 'memory' || takes === 'both' ? [] : parameters.entries()) {
    if (type === result) body.push(fetch, operands, code, tee(2 + i), mix);
  }
  if (`${parameters}` === `${[I32, I32]}` && result === I32) {
    const mixIf = (...test) => block(test, 0x0d, 0, get(2), mix);
    for (const second of [get(3), ...[1, -3, 31, 33, 2 ** 31].map(i32)]) {
      const made = [get(2), second, code];
      body.push(fetch, made, mix, made, 0x45, mix, made, i32(1), 0x71, mix);
      body.push(mixIf(made), mixIf(made, 0x45), mixIf(made, i32(1), 0x71, 0x45));
    }
  }
  return module.define([I32, I32], null, parameters, body);
}

/** Tries each instruction on every pair of edge and seeded operands that does not trap. */
export function instructionModule(instructions) {
  const random = seeded(1);
  const module = new Printer();
  const pools = Object.fromEntries(
    TYPES.map((type) => [
      type,
      operandsOf(type, random).map((bytes) => ({ bytes, address: module.place(bytes) })),
    ]),
  );
  module.place(Array(32).fill(0));
  module.scratch = module.place(Array(32).fill(0));
  const pair = [get(1), load(I32), get(1), load(I32, 4)];
  const type = module.define([I32, I32], null, []);
  const next = [get(1), i32(8), 0x6a, tee(1), get(2), 0x49, 0x0d, 0];
  const tryAll = module.define(
    [I32, I32, I32],
    null,
    [],
    loop(pair, get(0), 0x11, leb(type), 0, next),
  );
  const lists = new Map();
  const listFor = (instruction) => {
    const { label, parameters, takes } = instruction;
    const key = mayTrap(instruction) ? label : `${parameters} ${takes}`;
    if (lists.has(key)) return lists.get(key);
    const traps = mayTrap(instruction) ? trapTestOf(instruction) : () => false;
    const firsts = pools[parameters[0] ?? I32];
    const seconds = pools[parameters[1] ?? I32].slice(parameters[1] && takes === '' ? 0 : -2);
    const addresses = firsts.flatMap((a) =>
      seconds.flatMap((b) => (traps(a.bytes, b.bytes) ? [] : [a.address, b.address])),
    );
    const from = module.place(bytesOf(Uint32Array.from(addresses)));
    return lists.set(key, [i32(from), i32(from + 4 * addresses.length)]).get(key);
  };
  const main = instructions.map((instruction) => [
    formsOf(instruction, random).map((code) => [
      [i32(defineTrial(module, instruction, code)), listFor(instruction), call(tryAll)],
    ]),
    module.print(instruction.label),
  ]);
  module.define([], null, [], main);
  return module.bytes();
}

const MIXED = [I32, I64, V128];
const LOCALS = [...MIXED, ...MIXED, I32];
const OPERATIONS = {
  [I32]: [...range(0x46, 0x4f), 0x6a, 0x6b, 0x6c, ...range(0x71, 0x78)],
  [I64]: [0x7c, 0x7d, 0x7e, 0x85, 0x89],
  [V128]: [14, 81, 110, 145, 181].map(simd),
};

/** Seeded functions whose few locals are set in the midst of expressions, blocks and calls. */
export function tangledModule(seed, count) {
  const random = seeded(seed);
  const choose = (options) => options[random(options.length)];
  const module = new Printer();
  const callable = MIXED.map((type, i) => module.define(MIXED, type, [], get(i)));
  const local = (type) => choose(range(0, LOCALS.length - 1).filter((i) => LOCALS[i] === type));
  const constant = (type) => {
    if (type === V128) return [simd(12), range(0, 15).map(() => random(20))];
    return type === I32 ? i32(choose([0, 1, 1, 2, -1, random(99)])) : i64(choose(WHOLES));
  };
  let [result, counters] = [I32, 0];

  // `exits` says, innermost first, whether a plain jump may go to each label.
  function value(type, depth, exits) {
    const part = (of = type, within = exits) => value(of, depth - 1, within);
    if (depth <= 0) return random(3) === 0 ? constant(type) : get(local(type));
    const inner = [false, ...exits];
    const callee = choose(callable.filter((each) => module.functions[each].result === type));
    const operands = () => MIXED.map((each) => value(each, depth - 2, exits));
    const converted = {
      [I32]: () =>
        choose([
          [part(), 0x45],
          [part(), i32(1), 0x71],
          [part(I64), 0xa7],
          [part(V128), simd(22), 5],
        ]),
      [I64]: () => [part(I32), choose([0xac, 0xad])],
      [V128]: () => [part(), part(I64), simd(30), random(2)],
    };
    return choose([
      () => value(type, 0, exits),
      () => [part(), part(), choose(OPERATIONS[type])],
      () => [part(), value(type, 0, exits), choose(OPERATIONS[type])],
      () => [get(local(type)), part(), tee(local(type)), choose(OPERATIONS[type])],
      () => [part(), tee(local(type))],
      converted[type],
      () => [part(), part(), part(I32), 0x1b],
      () => [part(), statement(depth - 1, exits)],
      () => [operands(), random(2) ? call(callee) : [i32(callee), 0x11, leb(callee), 0]],
      () => [choose([0x02, 0x03]), type, statement(depth - 1, inner), part(type, inner), 0x0b],
      () => {
        const early = [part(I32, [true, ...inner]), 0x0d, 0, part(type, [true, ...inner]), 0x0c, 1];
        return [0x02, type, block(early, dead()), part(type, inner), 0x0b];
      },
    ])();
  }

  // After a jump, an instruction needs no operands.
  const dead = () => choose([[], [0x6a, 0x1a], [0x1b, 0x1a], [0x45, 0x0d, 0], [simd(81), set(2)]]);

  function statement(depth, exits) {
    const type = choose(MIXED);
    if (depth <= 0) return [value(type, 0, exits), set(local(type))];
    const inner = [true, ...exits];
    const two = (within) => [statement(depth - 1, within), statement(depth - 1, within)];
    const exit = () => choose(range(0, exits.length).filter((each) => inner[each]));
    const test = () => value(I32, depth - 1, inner);
    return choose([
      () => [value(type, depth, exits), set(local(type))],
      () => [value(type, depth, exits), call(module.mix[type])],
      () => [value(type, depth - 1, exits), 0x1a],
      () => block(test(), 0x0d, exit(), two(inner)),
      () => block(two(inner), 0x0c, exit(), dead()),
      () => block(test(), i32(3), 0x71, 0x0e, 2, exit(), exit(), exit(), dead()),
      () => block(test(), i32(7), 0x71, 0x0d, 0, value(result, 1, inner), 0x0f, dead()),
      () => {
        const counter = LOCALS.length + counters++;
        const again = [get(counter), i32(1), 0x6b, tee(counter), i32(0), 0x4a, 0x0d, 0];
        return [i32(2), set(counter), loop(two([false, ...exits]), again)];
      },
    ])();
  }

  const main = range(1, count).map((number) => {
    [result, counters] = [choose(MIXED), 0];
    const body = range(0, 3).map(() => statement(4, []));
    body.push(
      LOCALS.map((type, i) => [get(i), call(module.mix[type])]),
      value(result, 3, []),
    );
    const locals = [...LOCALS.slice(MIXED.length), ...Array(counters).fill(I32)];
    const made = module.define(MIXED, result, locals, body);
    const runs = range(0, 5).map(() => [MIXED.map(constant), call(made), call(module.mix[result])]);
    return [runs, module.print(`function ${number}`)];
  });
  module.define([], null, [], main);
  return module.bytes();
}
