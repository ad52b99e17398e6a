// What the tests of damaged input share. FUZZ_ROUNDS makes them longer, and SEED makes them differ.
import assert from 'node:assert/strict';
import { DRAWN_PANES } from '../../web/engine/boundary.ts';
import { InputError } from '../../web/engine/errors.ts';
import { seeded } from './support.js';

export const SEED = Number(process.env.SEED ?? 0);
export const roundsOf = (usual) => Number(process.env.FUZZ_ROUNDS ?? usual);

export const FIGURES = [
  0,
  1,
  2,
  3,
  7,
  8,
  64,
  255,
  65536,
  1048640,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 - 1,
];

/** Up to three edits of its words and signs: one goes, or gives way to a piece or to another. */
export function mangled(text, pieces, random) {
  const parts = text.match(/\w+|\W/g);
  const any = (options) => String(options[random(options.length)]);
  const alike = (part) => parts.filter((each) => /^[a-z]/i.test(each) === /^[a-z]/i.test(part));
  for (let left = [1, 1, 2, 3][random(4)]; left > 0; left--) {
    const at = random(parts.length);
    const part = parts[at];
    const other = any(/^\d+$/.test(part) ? FIGURES : alike(part));
    parts[at] = any(['', other, other, any(pieces), part + any(pieces)]);
  }
  return parts.join('');
}

/** One edit of a table's rows, which are arrays of cells. Each kind of row is as likely. */
export function damageRow(rows, random) {
  const kinds = [...new Set(rows.map(([kind]) => kind))];
  const kind = kinds[random(kinds.length)];
  const ofKind = rows.filter((row) => row[0] === kind);
  const [row, other] = [0, 1].map(() => ofKind[random(ofKind.length)]);
  const cell = 1 + random(row.length - 1);
  const odd = ['', '-1', '1e3', '99999999999999999999', 'x', '\\', '__proto__'];
  const edits = [
    () => rows.splice(rows.indexOf(row), 1),
    () => rows.splice(random(rows.length), 0, [...row]),
    () => row.splice(cell),
    () => row.splice(cell, 1, odd[random(odd.length)]),
    () => row.splice(cell, 1, other[cell] ?? ''),
    () => row.splice(cell, 1, FIGURES[random(FIGURES.length)]),
    () => row.splice(cell, 1, random(16)),
  ];
  edits[random(edits.length)]();
}

export const rowsIn = (table) =>
  table
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line.split('\t'));
export const tableFrom = (rows) => rows.map((row) => `${row.join('\t')}\n`).join('');

/** Steps back through the run, and draws every pane at that many places. */
export async function lookThrough(session, places = 4) {
  for (let step = session.steps; step > 0; step -= Math.ceil(session.steps / places)) {
    await session.seek(step);
    session.snapshot();
    for (const pane of DRAWN_PANES) session.engine.draw(pane, { width: 600, height: 400 });
  }
}

/** A refusal that was not made of a slip of our own. */
export function assertClear(error, where) {
  const isClear = error instanceof InputError && error.cause === undefined;
  assert.ok(isClear, `${where}: ${error.cause?.stack ?? error.stack}`);
  assert.doesNotMatch(
    error.message,
    /\bundefined\b|\bNaN\b|\[object /,
    `${where}: ${error.message}`,
  );
}

/**
 * Each `attempt` has to end, or to throw an InputError, and at least a tenth have to end. Every
 * round has its own seed, so `SEED=… FUZZ_ROUNDS=1` repeats the one that failed.
 */
export async function fuzz(context, usual, attempt) {
  const rounds = roundsOf(usual);
  let opened = 0;
  for (let seed = SEED; seed < SEED + rounds; seed++) {
    try {
      await attempt(seeded(seed));
      opened++;
    } catch (error) {
      assertClear(error, `SEED=${seed}`);
    }
  }
  const tally = `${opened} opened, ${rounds - opened} refused`;
  context.diagnostic(tally);
  assert.ok(opened > rounds / 10 && opened < rounds, tally);
}
