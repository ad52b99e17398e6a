import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Kind } from '../../web/engine/display-list.ts';
import { WasmKernel } from '../../web/measure/kernel.ts';
import threads from '../../web/measure/loaders/threads.ts';
import planner from '../../web/measure/plans/particles.ts';
import { nodeHost } from '../../web/node/host.ts';
import { Role } from '../../web/render/theme.ts';
import { assertRefused, open, plainSourceOf, snapshotOf, stateOf } from './support.js';

const LAYOUTS = ['oop', 'oop-pool', 'aos', 'aos-grouped', 'soa', 'aosoa'];
const VIEW = { width: 830, height: 330 };

const particles = (params, ops, cache) => ({ scene: 'particles', params, ops, cache });
const built = (path) => readFileSync(new URL(`../../build/wasm/${path}`, import.meta.url));
const missesOf = async (params, ops) =>
  (await snapshotOf(particles(params, ops, '32K,8,64'))).cache.levels[0].misses;
const lines = (bytes) => Math.ceil(bytes / 64);

test('every layout gives one checksum, with and without SIMD, whichever pass is watched', async () => {
  const ops = 'tick 120; walk; trace; tick 80';
  const { checksum } = await stateOf(particles({ count: 333 }, ops));
  for (const layout of LAYOUTS) {
    for (const more of [{}, { simd: false }, { access: 'positions' }, { access: 'random' }]) {
      const state = await stateOf(particles({ count: 333, layout, ...more }, ops));
      assert.deepEqual([state.alive, state.checksum], [333, checksum], layout);
    }
  }
  assert.notEqual(
    (await stateOf({ ...particles({ count: 333 }, ops), seed: 2 })).checksum,
    checksum,
  );
});

test("Measure's kernels reach the checksum that the scene does", async () => {
  const module = await WebAssembly.compile(built('kernels/particles.wasm'));
  const { checksum } = await stateOf(particles({ count: 333 }, 'tick 183'));
  const { series } = planner({}).workloads[0];
  assert.equal(series.length, 8);
  for (const { kernel: name } of series) {
    const kernel = await WasmKernel.open(module, { name, size: 333, seed: 1 });
    for (let run = 0; run < 3; run++) kernel.run();
    assert.equal(kernel.result(), BigInt(`0x${checksum}`), name);
  }
});

test('a pool of threads reaches the checksum that the scene does', async () => {
  const { checksum } = await stateOf(particles({ count: 20_001, layout: 'soa' }, 'tick 186'));
  for (const name of ['1', '2', '4']) {
    const kernel = await threads.open(nodeHost, 'particles', { name, size: 20_001, seed: 1 });
    for (let run = 0; run < 6; run++) kernel.run();
    const result = kernel.result();
    kernel.close();
    assert.equal(result, BigInt(`0x${checksum}`), name);
  }
});

test('a streaming pass misses once for each line that sizes and alignment put in its way', async () => {
  for (const count of [1000, 4099, 20_001]) {
    const groups = [count - Math.floor(count / 4), Math.floor(count / 4)];
    const overGroups = (each) => each(groups[0]) + each(groups[1]);
    const expected = {
      // Structs are shorter than a line, so every line up to the last position holds a position.
      aos: lines((count - 1) * 52 + 8),
      'aos-grouped': overGroups((n) => lines((n - 1) * 48 + 8)),
      soa: overGroups((n) => 2 * lines(n * 4)),
      // Eight x and eight y fill one line.
      aosoa: overGroups((n) => Math.ceil(n / 8)),
    };
    for (const [layout, misses] of Object.entries(expected)) {
      for (const simd of [true, false]) {
        const params = { count, layout, simd, access: 'positions' };
        assert.equal(await missesOf(params, 'trace'), misses, `${layout}, ${count}`);
      }
    }
  }
});

test('the full update fetches each line of the columns once, and the rockets', async () => {
  const { state, cache } = await snapshotOf(
    particles({ count: 6400, layout: 'soa' }, 'trace', '32K,8,64'),
  );
  const { compulsory } = cache.levels[0];
  // The fleet comes first: its rockets of 32 bytes, a heap header, and two emitters of 16 for each.
  assert.equal(compulsory, (6400 * 48) / 64 + lines(state.rockets * 64 + 8));
});

test('soa wins on positions and loses on whole particles at random', async () => {
  const cost = (layout, access) => missesOf({ count: 20_000, layout, access }, 'trace');
  assert.ok((await cost('soa', 'positions')) * 6 < (await cost('aos', 'positions')));
  assert.ok((await cost('soa', 'random')) > (await cost('aos', 'random')) * 6);
});

test('objects make virtual calls, tagged structs branch, and the rest do neither', async () => {
  for (const layout of LAYOUTS) {
    const state = await stateOf(
      particles({ count: 500, layout }, 'tick 3; reset-counters; tick 2'),
    );
    assert.equal(state.typeBranches, layout === 'aos' ? 1000 : 0, layout);
    // An update for each, and for each death a destructor and a spawn.
    const calls = state.virtualCalls;
    assert.ok(layout.startsWith('oop') ? calls > 1000 && calls < 1100 : calls === 0, layout);
  }
});

test('a walk has a step for each particle or SIMD group, or for those asked for', async () => {
  const steps = async (params, ops) =>
    (await open(particles({ count: 160, ...params }, ops))).steps;
  assert.equal(await steps({ layout: 'aos' }, 'walk'), 160 + 1);
  assert.equal(await steps({ layout: 'oop' }, 'walk'), 160 + 2);
  assert.equal(await steps({ layout: 'soa' }, 'walk'), 40 + 1);
  assert.equal(await steps({ layout: 'soa' }, 'set simd=false; walk'), 1 + 160 + 1);
  assert.equal(await steps({ layout: 'soa' }, 'walk 8 16'), 2 + 1);
  assert.equal(await steps({ layout: 'aos', access: 'random' }, 'walk 5 100'), 5 + 1);
});

test('each layout opens on its plain file, where a walk marks the statement that moves', async () => {
  for (const [layout, name, statement] of [
    ['oop', 'objects.hpp', 'p->update();'],
    ['oop-pool', 'objects.hpp', 'p->update();'],
    ['aos', 'structs.hpp', 'p.x += p.vx;'],
    ['aos-grouped', 'groups.hpp', 'p.x += p.vx;'],
    ['soa', 'arrays.hpp', 'x[i] += vx[i];'],
    ['aosoa', 'blocks.hpp', 'b.x[i] += b.vx[i];'],
  ]) {
    for (const simd of [true, false]) {
      const session = await open(particles({ count: 21, layout, simd }, 'walk; tick'));
      await session.seek(0);
      const opened = await plainSourceOf(session);
      assert.equal(opened.name, name);
      assert.ok(opened.text.includes(statement), layout);
      for (let step = 1; step <= session.steps; step++) {
        await session.seek(step);
        const shown = await plainSourceOf(session);
        const expected = session.snapshot().event === 'clean-up' ? 'if (p->alive) {' : statement;
        assert.deepEqual([shown.name, shown.marked], [name, expected], `${layout}, step ${step}`);
      }
    }
  }
});

test("a reading pass marks its read, in the layout's own file", async () => {
  for (const layout of LAYOUTS) {
    for (const [access, statement] of [
      ['positions', /^inside \+= .*in_sky\(|\) inside \+= in_sky\(/],
      ['random', /^sum \+= digest\(/],
    ]) {
      const session = await open(particles({ count: 21, layout, access }, 'walk'));
      await session.seek(0);
      const { name } = await plainSourceOf(session);
      for (const step of [1, 'end']) {
        await session.seek(step);
        const shown = await plainSourceOf(session);
        assert.equal(shown.name, name);
        assert.match(shown.marked, statement);
      }
    }
  }
});

test('a click finds a particle’s bytes, and any of those bytes finds the particle', async () => {
  for (const layout of LAYOUTS) {
    const session = await open(particles({ count: 200, layout }, 'tick 40; walk 1 50'));
    await session.seek(41);
    const { instance } = session.variants[0];
    const ringOf = (list) => list.shapes.find((shape) => shape.w === 16 && shape.radius === 8);
    const { x, y } = ringOf(instance.draw('structure', VIEW));
    const point = [x + 8, y + 8];
    const gesture = { kind: 'click', handle: 1, over: 1, start: point, now: point };
    const { pin } = instance.react(gesture, VIEW);
    await session.seek(40);
    const card = (pinned) =>
      instance.draw('structure', { ...VIEW, pin: pinned }).shapes.filter((s) => s.bytes > 0);
    const outlines = instance
      .draw('memory', { ...VIEW, pin })
      .shapes.filter((shape) => shape.stroke === Role.ink && shape.strokeAlpha > 0);
    assert.equal(outlines.length, layout.endsWith('soa') ? 12 : 1, layout);
    const fields = card(pin);
    assert.ok(fields.length >= 12, layout);
    assert.ok(fields.some(({ address, tip }) => address === pin.address && tip === 'x'));
    for (const { address, bytes, tip } of fields) {
      const again = card({ address, size: bytes }).map((shape) => shape.address);
      assert.deepEqual(
        again,
        fields.map((shape) => shape.address),
        `${layout}: ${tip}`,
      );
    }
  }
});

test('a million particles are drawn from the columns where they lie', async () => {
  const session = await open(particles({ count: 1_000_000, layout: 'soa' }, 'tick 2'));
  const { instance } = session.variants[0];
  const [smoke, fire] = instance
    .draw('structure', VIEW)
    .shapes.filter((shape) => shape.kind === Kind.population)
    .map((shape) => shape.population);
  assert.deepEqual([smoke.count, fire.count], [750_000, 250_000]);
  const pin = { address: BigInt(fire.channels.opacity.pointer + 4 * 7), size: 4 };
  assert.equal(instance.place(pin).path, 'fire.opacity[7]');
  assert.equal(session.snapshot().cache.levels[0].accesses, 0);
});

test('the built modules hold the SIMD instructions of the update', () => {
  const f32x4Add = [0xfd, 0xe4, 0x01];
  const i32x4Bitmask = [0xfd, 0xa4, 0x01];
  for (const path of ['scenes/particles.wasm', 'kernels/particles.wasm']) {
    for (const code of [f32x4Add, i32x4Bitmask]) assert.ok(built(path).includes(Buffer.from(code)));
  }
});

test('counts beyond the limits are refused', async () => {
  await assertRefused(particles({ count: 1e12 }, ''), /count.*2,000,000/);
  await assertRefused(particles({}, 'tick 1e15'), /op 1.*1,000,000/);
  await assertRefused(particles({ count: 10 }, 'walk 2 10'), /op 1/);
});
