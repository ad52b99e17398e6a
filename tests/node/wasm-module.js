// Assembles WebAssembly modules for the tests of the machine, and runs one in V8 or in the scene.
// Code is nested arrays of bytes.
import { ConsoleStdout, WASI } from '@bjorn3/browser_wasi_shim';
import { writeTable } from '../../web/engine/table.ts';
import { sealed } from '../../web/program/checksum.ts';

export const [I32, I64, F32, F64, V128] = [0x7f, 0x7e, 0x7d, 0x7c, 0x7b];
export const TYPES = [I32, I64, F32, F64, V128];
export const DATA = 1048640;
const STACK_TOP = 64 << 20;

export function leb(number) {
  const bytes = [];
  for (let rest = BigInt(number); ; rest >>= 7n) {
    const last = rest >= -64n && rest < 64n;
    bytes.push(Number(rest & 0x7fn) | (last ? 0 : 0x80));
    if (last) return bytes;
  }
}

const flat = (code) => [code].flat(Infinity);
const list = (items) => [leb(items.length), items];
const sized = (code) => list(flat(code));
const name = (text) => list([...Buffer.from(text)]);
const section = (id, items) => [id, sized(list(items))];

export const i32 = (value) => [0x41, leb(value | 0)];
export const i64 = (value) => [0x42, leb(BigInt.asIntN(64, value))];
export const simd = (number) => [0xfd, leb(number)];
export const get = (local) => [0x20, leb(local)];
export const set = (local) => [0x21, leb(local)];
export const tee = (local) => [0x22, leb(local)];
export const call = (index) => [0x10, leb(index)];
export const block = (...code) => [0x02, 0x40, code, 0x0b];
export const loop = (...code) => [0x03, 0x40, code, 0x0b];
export const stackPointer = [0x23, 0];
export const load = (type, offset = 0) => [
  type === V128 ? simd(0) : 0x28 + I32 - type,
  [0, leb(offset)],
];
export const store = (type, offset = 0) => [
  type === V128 ? simd(11) : 0x36 + I32 - type,
  [0, leb(offset)],
];

/** Each function has a type and an entry of the table under its own number. */
export class Assembler {
  functions = [{ parameters: [I32, I32, I32, I32], result: I32 }];
  data = [];

  define(parameters, result, locals, ...code) {
    return this.functions.push({ parameters, result, locals, code }) - 1;
  }

  /** The address of these bytes. */
  place(bytes) {
    const address = DATA + this.data.length;
    for (const byte of bytes) this.data.push(byte);
    return address;
  }

  /** Function 0 is WASI's fd_write, global 1 is an i64 for any use, and the last function starts. */
  bytes() {
    const { functions, data } = this;
    const own = functions.slice(1);
    const typeOf = ({ parameters, result }) => [
      0x60,
      list(parameters),
      list(result ? [result] : []),
    ];
    const bodyOf = ({ locals, code }) => sized([list(locals.map((type) => [1, type])), code, 0x0b]);
    const globals = [i32(STACK_TOP), i64(0n), i32(DATA + data.length)];
    const exports = [
      [name('memory'), 2, 0],
      [name('__data_end'), 3, 2],
      [name('_start'), 0, leb(own.length)],
    ];
    const sections = {
      1: functions.map(typeOf),
      2: [[name('wasi_snapshot_preview1'), name('fd_write'), 0, 0]],
      3: own.map((_, index) => leb(index + 1)),
      4: [[0x70, 0, leb(functions.length)]],
      5: [[0, leb(STACK_TOP >> 16)]],
      6: globals.map((value, index) => [index === 1 ? I64 : I32, 1, value, 0x0b]),
      7: exports,
      9: [[0, i32(1), 0x0b, list(own.map((_, index) => leb(index + 1)))]],
      10: own.map(bodyOf),
      11: [[0, i32(DATA), 0x0b, list(data)]],
    };
    const parts = Object.entries(sections).map(([id, items]) => section(Number(id), items));
    return new Uint8Array(flat([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, parts]));
  }
}

/** Whether V8 takes this as the body of a function that is given its operands. */
export function isValid(parameters, result, code) {
  const type = [0x60, list(parameters), list(result ? [result] : [])];
  const body = sized([0, parameters.map((_, index) => [0x20, index]), code, 0x0b]);
  const parts = [section(1, [type]), section(3, [0]), section(5, [[0, 1]]), section(10, [body])];
  return WebAssembly.validate(new Uint8Array(flat([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, parts])));
}

export function outputInV8(bytes) {
  let output = '';
  const sink = new ConsoleStdout((part) => {
    output += Buffer.from(part).toString();
  });
  const wasi = new WASI(['program'], [], [sink, sink, sink], { debug: false });
  const imports = { wasi_snapshot_preview1: wasi.wasiImport };
  wasi.start(new WebAssembly.Instance(new WebAssembly.Module(bytes), imports));
  return output;
}

/** The scenario of a module. `rows` are its debug information. */
export function scenarioOf(bytes, rows = []) {
  const table = writeTable([
    ['built', 'c', '2', '', 'over', 'none'],
    ['module', Buffer.from(bytes).toString('base64')],
    ['file', 'main.c', 'user', 'a;\nb;\nc;\n}\n'],
    ...rows.map((row) => row.map(String)),
  ]);
  return { scene: 'program', data: sealed(table) };
}
