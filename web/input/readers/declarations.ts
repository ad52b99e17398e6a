// C and C++ declarations, for the scene struct. The text is read once for each target, since #if
// and the standard library differ between them. What cannot be known is refused, never guessed.
import { InputError } from '../../engine/errors.ts';
import type { Row } from '../../engine/table.ts';
import { inSlices, partOf, type Task } from '../../engine/task.ts';
import { parseDefines } from '../../program/defines.ts';
import { asWritten } from '../cpp/c-names.ts';
import { type Choice, chooseType, typeNames } from '../cpp/choice.ts';
import { everyType } from '../cpp/every-type.ts';
import { parseSizes } from '../cpp/given.ts';
import { loadGrammar } from '../cpp/grammar.ts';
import { Headers } from '../cpp/headers.ts';
import { compareLanguages, inOtherLanguage, type Types } from '../cpp/languages.ts';
import { OverLimit, placeText, Refusal } from '../cpp/refusal.ts';
import { explain, missingIncludes, Remarks, someOf } from '../cpp/remarks.ts';
import { Rows } from '../cpp/rows.ts';
import { TARGETS } from '../cpp/targets.ts';
import type { Setup, Sliced } from '../cpp/unit.ts';
import type { ReadContext, Reader, Reading } from '../reader.ts';

const MOST_SURVEYED_ROWS = 1_000_000;
const BINARY = 'For exact layouts, open a binary that was built with -g.';

function errorOf({ place, message }: Refusal): InputError {
  const where = [!place?.file && 'data', placeText(place)].filter(Boolean).join(', ');
  return new InputError(`${where}: ${asWritten(message)} (${BINARY})`);
}

async function setupOf(text: string, context: ReadContext, rows: Rows): Promise<Setup> {
  const { params, files, host } = context;
  return {
    sizes: parseSizes(params.sizes ?? ''),
    defines: parseDefines(params.defines ?? ''),
    grammar: await loadGrammar(host),
    headers: new Headers(text, files),
    rows,
    target: TARGETS.find((each) => each === params.target) ?? TARGETS[0],
    language: params.language === 'c' ? 'c' : 'c++',
  };
}

async function resultOf<Result>(task: Task, work: Sliced<Result>): Promise<Result> {
  let step = work.next();
  await inSlices(task, () => {
    if (step.done) return undefined;
    const share = step.value;
    step = work.next();
    return share;
  });
  return step.value as Result;
}

/** Every named class on the param's target, each in a row `listed`. */
export async function surveyRows(text: string, context: ReadContext): Promise<Reading> {
  const setup = await setupOf(text, context, new Rows(MOST_SURVEYED_ROWS));
  const [other, remarks] = [inOtherLanguage(setup), new Remarks()];
  const { task: whole } = context;
  const task: Task = { ...whole, onProgress: (share) => whole.onProgress?.(share, 'Reading…') };
  const listed = await resultOf(partOf(task, 0, 2), everyType(setup, remarks));
  if (listed instanceof Refusal) throw errorOf(listed);
  const theirs = await resultOf(partOf(task, 1, 2), everyType(other, new Remarks()));
  const { differs, helps } = await compareLanguages(
    { setup, listed },
    { setup: other, listed: theirs instanceof Refusal ? new Map() : theirs },
    context,
  );
  const last = [...listed.values()].map(({ name, row, place }): Row => {
    const isFault = row instanceof Refusal;
    const number = isFault ? setup.rows.add('fault', row.place, explain(row)) : row;
    return ['listed', name, number, place?.file ? `${place.file}:${place.line}` : ''];
  });
  const isPartial = [...listed.values()].some(({ row }) => row instanceof Refusal);
  const first = [
    differs,
    helps && `${helps}.`,
    isPartial && `Some types have no layout. ${BINARY}`,
  ];
  const notes = [...first.filter((note) => typeof note === 'string'), ...remarks.notes];
  return { rows: [...setup.rows.all, ...last], notes };
}

/** What the other language makes of the same type. */
async function secondOpinion(
  setup: Setup,
  { type, row }: Choice,
  wanted: string,
  context: ReadContext,
): ReturnType<typeof compareLanguages> {
  const other = inOtherLanguage(setup);
  const task = { ...context.task, onProgress: undefined };
  const theirs = await resultOf(task, chooseType(other, wanted, type?.place));
  const name = wanted || asWritten(type?.title ?? '') || 'it';
  const only = (row: Choice['row']): Types['listed'] => new Map([['chosen', { name, row }]]);
  return compareLanguages(
    { setup, listed: only(row) },
    { setup: other, listed: only(theirs.row) },
    context,
  );
}

const reader: Reader = {
  params: ['type', 'language', 'sizes', 'defines'],
  async read(text, context) {
    const setup = await setupOf(text, context, new Rows());
    const [wanted, remarks] = [context.params.type?.trim() ?? '', new Remarks()];
    const chosen: Row[] = [];
    const first: string[] = [];
    for (const [i, target] of TARGETS.entries()) {
      const task = partOf(context.task, i, TARGETS.length);
      const choice = await resultOf(task, chooseType({ ...setup, target }, wanted));
      const { unit, type, row } = choice;
      if (row instanceof OverLimit) throw errorOf(row);
      if (unit) remarks.add(unit, typeof row === 'number');
      const names = unit && type && !wanted && i === 0 ? typeNames(unit.file) : [];
      if (names.some((name) => name !== type?.key))
        first.push(`The last type is shown. The param "type" picks another: ${someOf(names)}.`);

      // A refusal on the target that was asked for ends the run, so it says all that may help.
      const isAsked = target === setup.target;
      const { differs, helps } = isAsked ? await secondOpinion(setup, choice, wanted, context) : {};
      if (differs) first.unshift(differs);
      const missing = isAsked && !unit?.withoutIncludes && unit?.preprocessor.missing;
      const hints = [missing && missing.size > 0 && missingIncludes(missing), helps]
        .filter(Boolean)
        .join('. ');
      const why = (refusal: Refusal): string => explain(refusal) + (hints ? ` (${hints}.)` : '');
      const number = row instanceof Refusal ? setup.rows.add('fault', row.place, why(row)) : row;
      chosen.push(['type', target, number, wanted]);
    }
    const assumed = remarks.assumptions.map((each) => ['assume', each]);
    return {
      rows: [...setup.rows.all, ...chosen, ...assumed],
      notes: [...first, ...remarks.notes],
    };
  },
};

export default reader;
