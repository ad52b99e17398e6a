// Runs every beat of a lesson, and lists what is wrong with it.
import { InputError, quoted, unknownWord } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { Session } from '../engine/session.ts';
import { barValues } from './bars.ts';
import { evaluate, holds } from './formula.ts';
import type { Action, Beat, Exercise, Lesson } from './lesson.ts';
import { Mistake, placed } from './mistake.ts';
import { filled } from './prose.ts';
import { failedChecks, openFigure, sightsNow, type Worked, workOut } from './working.ts';

/** An exercise has to be done after each of its buttons has been pressed this often, in turn. */
const ROUNDS = 8;
const MOST_STEPS = 500;

function checkControls({ fields, sliders, line }: Exercise, { description }: Session): void {
  const [ops, params] = [description.ops, description.params].map((all) =>
    all.map(({ name }) => name),
  );
  for (const field of fields) {
    const name = field.ops.split(/[;\n]/).at(-1)?.trim().split(/\s/)[0] ?? '';
    if (!ops?.includes(name)) throw placed(field.line, unknownWord('op', name, ops ?? []));
  }
  const unknown = sliders.find(({ name }) => !params?.includes(name));
  if (unknown) throw placed(line, unknownWord('slider', unknown.name, params ?? []));
}

/** Does what a reader would, and yields after each thing. Each button has to work as the first, too. */
async function* attempts(
  { buttons }: Exercise,
  session: Session,
  { first, last }: Worked,
): AsyncGenerator<void> {
  const start = session.ops;
  const press = async ({ ops, line }: Action, before: string): Promise<void> => {
    try {
      await session.setOps(session.withOps(ops, before));
    } catch (error) {
      throw placed(line, error);
    }
  };
  for (const button of buttons) await press(button, start);
  if (buttons.length > 0) await session.setOps(start);
  for (let round = 0; round < ROUNDS; round++) {
    for (const button of buttons) yield await press(button, session.ops);
  }
  for (
    let step = first + 1;
    buttons.length === 0 && step <= Math.min(last, first + MOST_STEPS);
    step++
  )
    yield await session.seek(step);
}

async function tryOut(
  beat: Beat,
  exercise: Exercise,
  session: Session,
  worked: Worked,
): Promise<void> {
  const { buttons, until, line } = exercise;
  checkControls(exercise, session);
  filled(exercise.ask, worked.sights, worked.stale);
  for await (const _ of attempts(exercise, session, worked)) {
    const sights = sightsNow(worked, session);
    if (until && !holds(until, sights)) continue;
    worked.stale = worked.stale.concat(failedChecks(beat.figure, sights));
    filled(beat.after, sights, worked.stale);
    return;
  }
  if (until) evaluate(until, sightsNow(worked, session));
  const how = buttons.length > 0 ? 'pressing the buttons in turn' : 'stepping';
  worked.stale.push(
    new Mistake(until?.line ?? line, `${how} never makes ${quoted(until?.text ?? '')} true`, true),
  );
}

export async function checkBeat(host: Host, beat: Beat): Promise<Worked> {
  const { figure, exercise } = beat;
  const session = await openFigure(host, figure);
  const worked = await workOut(beat, session);
  barValues(figure, worked.sights);
  const named = figure.fields.find(({ key }) => key === 'names');
  if (named && figure.names.length > 0 && figure.names.length !== session.variants.length)
    throw new Mistake(
      named.line,
      `there are ${figure.names.length} names for ${session.variants.length} variants`,
    );
  if (exercise) await tryOut(beat, exercise, session, worked);
  return worked;
}

/** The first mistake of each beat, and all its stale claims, by line. */
export async function checkLesson(host: Host, { beats }: Lesson): Promise<Mistake[]> {
  const mistakes: Mistake[] = [];
  for (const beat of beats) {
    try {
      for (const stale of (await checkBeat(host, beat)).stale) mistakes.push(stale);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      mistakes.push(
        error instanceof Mistake ? error : new Mistake(beat.figure.line, error.message),
      );
    }
  }
  const distinct = new Map(mistakes.map((mistake) => [mistake.message, mistake]));
  return [...distinct.values()].sort((a, b) => a.line - b.line);
}
