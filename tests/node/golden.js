// A golden file tells what each of a scene's examples does: every op, its steps with their events
// and captions, and what it changed in the state. `npm run golden` writes them.
import { createHash } from 'node:crypto';
import { plainCaption } from '../../web/engine/snapshot.ts';

/** Of a longer op, the file holds the first steps and the last three. */
const MOST_STEPS = { tour: 120, preset: 24, ticks: 6 };
const LAST_STEPS = 3;
const MOST_CHANGES = 16;
const LONGEST_VALUE = 90;

export const goldenPath = (id) => new URL(`../golden/${id}.txt`, import.meta.url);

export const digest = (value) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** For each variant, the state at the end of each op. */
export async function statesAtOpEnds(session) {
  const states = session.variants.map(() => []);
  for (const op of session.timeline.ops) {
    await session.seek(op.end);
    for (const [index, { instance }] of session.variants.entries()) {
      states[index].push(instance.state().state);
    }
  }
  return states;
}

function brief(value) {
  const text = JSON.stringify(value) ?? 'gone';
  if (text.length <= LONGEST_VALUE) return text;
  return `${text.slice(0, LONGEST_VALUE - 20)}… (${digest(value)})`;
}

/** The paths at which `after` differs, each with its new value. A short value is given whole. */
function* changes(before, after, path) {
  const text = JSON.stringify(after);
  if (JSON.stringify(before) === text) return;
  if (after === null || typeof after !== 'object' || (path && text.length <= LONGEST_VALUE)) {
    yield [path, after];
    return;
  }
  const old = typeof before === 'object' && before !== null ? before : {};
  for (const key of new Set([...Object.keys(after), ...Object.keys(old)])) {
    const inner = Array.isArray(after) ? `${path}[${key}]` : `${path}${path && '.'}${key}`;
    yield* changes(old[key], after[key], inner);
  }
}

function stateLines(before, after) {
  const lines = [];
  for (const key of new Set([...Object.keys(after), ...Object.keys(before)])) {
    const some = changes(before[key], after[key], key);
    for (let count = 0, next = some.next(); !next.done; count++, next = some.next()) {
      if (count === MOST_CHANGES) {
        lines.push(`  = more of ${key} (${digest(after[key])})`);
        break;
      }
      lines.push(`  = ${next.value[0]}: ${brief(next.value[1])}`);
    }
  }
  return lines;
}

function stepsToTell(start, end, most) {
  const run = (from, count) => Array.from({ length: count }, (_, i) => from + i + 1);
  if (end - start <= most) return run(start, end - start);
  return [...run(start, most - LAST_STEPS), ...run(end - LAST_STEPS, LAST_STEPS)];
}

async function storyOf(variant, most) {
  const { instance } = variant;
  const lines = [];
  const tell = async (step) => {
    await variant.seek(step, {});
    const { event, caption } = instance.moment();
    lines.push(`  ${event}: ${plainCaption(caption)}`.trimEnd());
  };
  await tell(0);
  let state = instance.state().state;
  lines.push(...stateLines({}, state));
  for (const { name, text, firstUnit, units } of variant.ops) {
    lines.push(name === 'say' ? 'say' : text);
    let last = variant.stepsBefore(firstUnit);
    const end = variant.stepsBefore(firstUnit + units);
    for (const step of stepsToTell(last, end, name === 'tick' ? MOST_STEPS.ticks : most)) {
      if (step > last + 1) lines.push(`  … ${step - last - 1} more steps`);
      await tell(step);
      last = step;
    }
    const before = state;
    state = instance.state().state;
    lines.push(...stateLines(before, state));
  }
  const { accesses, misses } = instance.moment().cache.levels[0];
  return [...lines, `${variant.steps} steps, ${accesses} accesses, ${misses} misses`];
}

/** One example's part of the file. */
export async function goldenOf(name, session, large) {
  const parts = [];
  for (const variant of session.variants) {
    const most = large ? MOST_STEPS.ticks : MOST_STEPS[name === 'tour' ? 'tour' : 'preset'];
    const title = `## ${[name, variant.label].filter(Boolean).join(' ')}`;
    parts.push([title, ...(await storyOf(variant, most)), ''].join('\n'));
  }
  await session.seek('end');
  return parts.join('\n');
}

/** The part of a golden file that `goldenOf` wrote for one example. */
export function partOf(file, name) {
  return file
    .split(/\n(?=## )/)
    .filter((part) => part.split(/\s/)[1] === name)
    .join('\n');
}
