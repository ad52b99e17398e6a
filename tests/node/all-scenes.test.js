// What holds for every registered scene, checked on its tour and on each of its presets.
// It is the longest test file, and its name makes it the first to start.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { DRAWN_PANES } from '../../web/engine/boundary.ts';
import { InputError } from '../../web/engine/errors.ts';
import { shownSource } from '../../web/engine/source.ts';
import { nodeHost } from '../../web/node/host.ts';
import { digest, goldenOf, goldenPath, partOf, statesAtOpEnds } from './golden.js';
import { layoutProblems } from './layout-check.js';
import { playNatively } from './native-twin.js';
import { saysOf, shownAt } from './sentences.js';
import { isStatement } from './statements.js';
import { isLarge, open, scenariosOf, scenesUnderTest, seeded } from './support.js';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Digests of the states at the ends of ops. No command rewrites them: releases promise them. */
const RELEASED = JSON.parse(readFileSync(fromRoot('tests/fixtures/released-states.json'), 'utf8'));

/** Up to `most` steps, ascending, with both ends. */
function sampleOf(session, most) {
  if (session.steps < most) return Array.from({ length: session.steps + 1 }, (_, step) => step);
  const random = seeded(session.steps);
  const inner = Array.from({ length: most - 2 }, () => random(session.steps));
  return [...new Set([0, ...inner, session.steps])].sort((a, b) => a - b);
}

/** The snapshot, and every value that the memory pane shows. */
function sight(session) {
  const memory = session.variants[0].instance.draw('memory', { width: 900, height: 400 });
  return JSON.stringify([session.snapshot(), memory.shapes.map((shape) => shape.text)]);
}

async function checkSource(instance, place, where) {
  const { text, marked, hasProbes } = await shownSource(nodeHost, instance, place);
  if (place.line === 0) return assert.equal(marked, undefined, `${where}: line 0 is marked`);
  assert.ok(marked, `${where}: ${place.file}:${place.line} leads to no statement`);
  const line = text.split('\n')[marked[0] - 1];
  assert.ok(line?.trim(), `${where}: the marked line of ${place.file} is blank`);
  if (!hasProbes) return;
  assert.ok(marked[0] > 1 && isStatement(line), `${where}: "${line}" is no statement`);
}

async function checkStep(session, where) {
  for (const { instance } of session.variants) {
    const { event, caption, source } = instance.moment();
    assert.ok(caption.length > 10, `${where}: no caption`);
    await checkSource(instance, source, `${where} (${event})`);
    for (const pane of DRAWN_PANES) {
      for (const [width, height] of [
        [330, 300],
        [820, pane === 'structure' ? 320 : 230],
        [400, 170],
      ]) {
        const list = instance.draw(pane, { width, height });
        assert.ok(list.shapes.length > 0, `${where}: ${pane} is blank`);
        assert.deepEqual(layoutProblems(list), [], `${where}: ${pane} at ${width} × ${height}`);
      }
    }
  }
}

function randomOp(scene, random) {
  const pick = (list) => list[random(list.length)];
  const { name, example } = pick(scene.ops);
  const words = scene.ops
    .flatMap((op) => op.example.split(/\s+/).slice(1))
    .filter((word) => !word.includes('"'));
  const odd = [
    '0',
    '1',
    '2',
    '3',
    '7',
    '-1',
    '40',
    '0.5',
    '1e15',
    '-1e300',
    'x',
    '""',
    'random',
    '日本',
  ];
  if (name === 'set') {
    const { name: param, choices, min, max } = pick(scene.params);
    return `set ${param}=${pick(choices ?? [min, max, 'true', 'false'])}`;
  }
  if (example.includes('"') || random(3) === 0) return example;
  const args = example
    .split(/\s+/)
    .slice(1)
    .map((word) => (random(3) ? word : pick(random(2) ? words : odd)));
  return [name, ...args.slice(random(12) ? 0 : 1)].join(' ');
}

for (const scene of scenesUnderTest()) {
  describe(scene.id, () => {
    for (const [name, scenario] of scenariosOf(scene)) {
      test(`${name}`, async (t) => {
        const session = await open(scenario);
        const large = isLarge(session);

        await t.test('matches its golden file', async () => {
          const story = await goldenOf(name, session, large);
          assert.doesNotMatch(story, /^ {2}[\w-]+:$/m, 'a step has no caption');
          assert.equal(story, partOf(readFileSync(goldenPath(scene.id), 'utf8'), name));
        });

        if (saysOf(session).length > 0) {
          await t.test('says all its sentences, also once it is embedded', async () => {
            for (const each of [session, await open(session.standalone())]) {
              for (const say of saysOf(each))
                assert.ok((await shownAt(each, say)).every(Boolean), say.text);
            }
          });
        }

        if (RELEASED[scene.id]?.[name]) {
          await t.test('ends each op in the state that was released', async () => {
            assert.equal(digest(await statesAtOpEnds(session)), RELEASED[scene.id][name]);
          });
        }

        await t.test(
          'has a caption, a marked statement and a tidy picture at each step',
          async () => {
            for (const step of sampleOf(session, large ? 4 : 40)) {
              await session.seek(step);
              await checkStep(session, `step ${step}`);
            }
          },
        );
        if (large) return;

        await t.test(
          'a seek from anywhere equals straight playback, whatever the keyframes',
          async () => {
            // With no budget there is only the first keyframe, so going forwards is plain playback.
            const straight = await open(scenario, { keyframeBudget: 0 });
            const expected = new Map();
            for (const step of sampleOf(straight, 14)) {
              await straight.seek(step);
              expected.set(step, sight(straight));
            }
            const tiny =
              straight.variants[0].instance.moment().keyframeBytes * 4 * session.variants.length;
            const random = seeded(7);
            for (const other of [session, await open(scenario, { keyframeBudget: tiny })]) {
              for (let jump = 0; jump < 12; jump++) {
                const step = [...expected.keys()][random(expected.size)];
                await other.seek(step);
                assert.equal(sight(other), expected.get(step), `step ${step}`);
              }
            }
          },
        );

        await t.test('gives the same states untraced, and natively', async () => {
          const states = await statesAtOpEnds(session);
          const untraced = await open(scenario, { traced: false });
          assert.deepEqual(await statesAtOpEnds(untraced), states);
          assert.equal(untraced.snapshot().cache.levels[0].accesses, 0);
          for (const [index, variant] of session.variants.entries()) {
            assert.deepEqual(playNatively(scene.id, variant, session.ops), states[index]);
          }
        });
      });
    }

    test('it keeps the presets that were released', () => {
      const names = scenariosOf(scene).map(([name]) => name);
      const lost = Object.keys(RELEASED[scene.id] ?? {}).filter((name) => !names.includes(name));
      assert.deepEqual(lost, []);
    });

    test('its tour runs under every choice of every param, and under its own Compare', async () => {
      const settings = scene.params.flatMap(({ name, kind, choices = [] }) =>
        (kind === 'flag' ? [true, false] : choices).map((value) => ({ params: { [name]: value } })),
      );
      for (const setting of [...settings, { compare: scene.variants }]) {
        const session = await open({ scene: scene.id, ...setting });
        assert.ok(session.steps > 0);
        for (const step of sampleOf(session, 6)) {
          await session.seek(step);
          await checkStep(session, `${JSON.stringify(setting)}, step ${step}`);
        }
      }
    });

    test("each op's example runs after the tour, and gives what a fresh run gives", async () => {
      const session = await open({ scene: scene.id });
      const tour = session.ops;
      for (const { example } of scene.ops.filter((op) => op.example)) {
        await session.setOps(`${tour}\n${example}`);
        assert.equal(sight(session), sight(await open(session.scenario)), example);
      }
    });

    test('random ops either run, or are refused and leave the run as it was', async () => {
      const random = seeded(11);
      const choice = scene.params.find(
        (param) => `${param.name}=` === scene.variants.replace(/=.*/, '='),
      );
      for (const value of choice?.choices ?? [undefined]) {
        const session = await open({
          scene: scene.id,
          params: value ? { [choice.name]: value } : {},
        });
        for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 25); round++) {
          const ops = `${session.ops}\n${randomOp(scene, random)}`;
          const before = session.snapshot();
          await session.setOps(ops).catch((error) => {
            assert.ok(error instanceof InputError, `${value}: ${ops}\n${error.stack}`);
            assert.deepEqual(session.snapshot(), before, ops);
          });
          await session.seek(session.steps - random(Math.min(session.steps, 12)));
          for (const pane of DRAWN_PANES)
            session.variants[0].instance.draw(pane, { width: 500, height: 260 });
        }
      }
    });
  });
}
