// What the Node tests share.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { InputError } from '../../web/engine/errors.ts';
import { presetScenario } from '../../web/engine/scenario.ts';
import { Session } from '../../web/engine/session.ts';
import { shownSource } from '../../web/engine/source.ts';
import { nodeHost, sceneDescriptions } from '../../web/node/host.ts';

export const open = (scenario, options) => Session.open(nodeHost, scenario, options);

/** As a site is that was copied without one. */
export const withoutCompiler = { ...nodeHost, startCompiler: undefined };

export async function snapshotOf(scenario, at = 'end') {
  const session = await open(scenario);
  await session.seek(at);
  return session.snapshot();
}

export const stateOf = async (scenario, at) => (await snapshotOf(scenario, at)).state;

/** The plain file that the source pane shows now: its name, its text and the marked code. */
export async function plainSourceOf({ variants: [{ instance }] }) {
  const { source } = instance.moment();
  const { text, marked: [first, last] = [1, 0] } = await shownSource(nodeHost, instance, source);
  const lines = text.split('\n').slice(first - 1, last);
  const marked = lines.map((line) => line.trim()).join('\n');
  return { name: source.file.split('/').at(-1), text, marked };
}

export function assertRefused(scenario, pattern) {
  return assert.rejects(open(scenario), (error) => {
    assert.ok(error instanceof InputError, error.stack);
    assert.match(error.message, pattern);
    return true;
  });
}

/** Every registered scene, or those named in SCENES. */
export function scenesUnderTest() {
  const wanted = process.env.SCENES?.split(/[\s,]+/);
  return sceneDescriptions().filter(({ id }) => !wanted || wanted.includes(id));
}

/** A scene's tour and presets, as [name, scenario]. */
export function scenariosOf({ id, presets }) {
  return [['tour', { scene: id }], ...presets.map((each) => [each.id, presetScenario(id, each)])];
}

/** A large preset shows that the scene scales; the small ones take the slower checks. */
export const isLarge = (session) =>
  session.steps > 200_000 || session.variants[0].instance.memoryBytes > 48 * 2 ** 20;

/** Whole numbers below a limit, the same on every run. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  };
}

/** Options for a test that needs a program: it is skipped without it, except in CI. */
export function needs(program, flag = '--version') {
  const missing = spawnSync(program, [flag]).error !== undefined;
  return { skip: missing && !process.env.CI && `install ${program} to run this test` };
}
