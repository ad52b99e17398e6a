// Runs a beat, and works out what it says: the figures in its text, and the answer to its question.
import { InputError, messageOf, quoted, unknownWord } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { textFrom } from '../engine/host.ts';
import { checkScenario, presetScenario } from '../engine/scenario.ts';
import { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Position, Scenario, SceneDescription } from '../engine/types.ts';
import {
  evaluate,
  evaluateNumber,
  type Formula,
  inWords,
  positionsIn,
  type Sights,
  sightsOf,
} from './formula.ts';
import { type Beat, type Choice, type Figure, proseIn, type Question } from './lesson.ts';
import { Mistake, placed } from './mistake.ts';
import { filled, type Prose, valuesIn } from './prose.ts';

export interface WorkedChoice extends Choice {
  label: Prose;
}

export interface WorkedQuestion {
  ask: Prose;
  /** Empty where the reader types the answer. */
  choices: WorkedChoice[];
  /** The value of the right choice. */
  answer: string;
}

export interface Worked {
  first: number;
  last: number;
  sights: Sights;
  before: Prose;
  question: WorkedQuestion | undefined;
  /** In an exercise it speaks of the reader's own run, and is not filled in yet. */
  after: Prose;
  stale: Mistake[];
}

/** Gives an error of the engine's the line of the key that holds what it quotes. */
export function inFigure({ fields, line }: Figure, error: unknown): unknown {
  const words =
    /"(.+?)…?"/s.exec(messageOf(error))?.[1] ?? /^\w+/.exec(messageOf(error))?.[0] ?? '';
  const field = fields.find(
    ({ key, value }) => !['bar', 'check', 'names'].includes(key) && value.includes(words),
  );
  const rows = field?.value.slice(0, field.value.indexOf(words)).split('\n').length ?? 1;
  return placed(field && words ? field.line + rows - 1 : line, error);
}

export async function scenarioOf(host: Host, { scenario, preset }: Figure): Promise<Scenario> {
  if (preset === undefined) return scenario;
  const scenes: SceneDescription[] = JSON.parse(await textFrom(host, 'scenes.json'));
  const presets = scenes.find(({ id }) => id === scenario.scene)?.presets ?? [];
  const found = presets.find(({ id }) => id === preset);
  if (!found)
    throw unknownWord(
      'preset',
      preset,
      presets.map(({ id }) => id),
    );
  const base = presetScenario(scenario.scene, found);
  return checkScenario({ ...base, ...scenario, params: { ...base.params, ...scenario.params } });
}

export async function openFigure(host: Host, figure: Figure): Promise<Session> {
  try {
    return await Session.open(host, await scenarioOf(host, figure));
  } catch (error) {
    throw inFigure(figure, error);
  }
}

function formulasIn(beat: Beat): Formula[] {
  const { figure, question, exercise } = beat;
  return [
    ...valuesIn(proseIn(beat)).map(({ formula }) => formula),
    ...figure.bars.map(({ formula }) => formula),
    ...figure.checks,
    ...[question?.answer, exercise?.until].filter((formula) => formula !== undefined),
  ];
}

/** The variant with the least or the most. */
function winner({ kind, answer }: Question, sights: Sights): string {
  const all = sights.get('') ?? [];
  const scores = all.map((_, index) => evaluateNumber(answer, sights, index));
  const best = kind === 'least' ? Math.min(...scores) : Math.max(...scores);
  if (all.length < 2) throw new Mistake(answer.line, `"${kind}" needs a figure that compares`);
  const [first, second] = all.filter((_, index) => scores[index] === best);
  return second ? 'same' : (first?.value ?? '');
}

function answerTo(question: Question, sights: Sights): string {
  const { kind, answer, choices } = question;
  if (kind === 'least' || kind === 'most') return winner(question, sights);
  if (kind === 'exact') {
    const value = evaluate(answer, sights);
    return Number.isInteger(value) ? String(value) : inWords(value);
  }
  const exact = evaluateNumber(answer, sights);
  const distance = ({ value }: Choice): number => Math.abs(Math.log(Number(value) / exact));
  return [...choices].sort((a, b) => distance(a) - distance(b))[0]?.value ?? '';
}

function workQuestion(
  question: Question,
  { names }: Figure,
  sights: Sights,
  stale: Mistake[],
): WorkedQuestion {
  const answer = answerTo(question, sights);
  const variants = (sights.get('') ?? []).map(({ value }) => value);
  const byVariant = question.kind === 'least' || question.kind === 'most';
  const bare = (value: string): Choice => ({ value, label: undefined, reason: [] });
  const choices = [...question.choices];
  if (byVariant && choices.length === 0) choices.push(...variants.map(bare));
  if (choices.length > 0 && !choices.some(({ value }) => value === answer)) {
    const problem = `the run's answer is ${quoted(answer)}, which is not among the choices`;
    stale.push(new Mistake(question.answer.line, problem, true));
    choices.push(bare(answer));
  }
  const worked = choices.map(({ value, label, reason }) => ({
    value,
    label: label
      ? filled(label, sights, stale)
      : [(byVariant && names[variants.indexOf(value)]) || value],
    reason: filled(reason, sights, stale),
  }));
  return { ask: filled(question.ask, sights, stale), choices: worked, answer };
}

/** Whether a typed or chosen answer is the right one. */
export function isRight({ answer }: WorkedQuestion, given: string): boolean {
  const tidy = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/(?<=\d),(?=\d{3})/g, '');
  return (
    tidy(given) === tidy(answer) ||
    (tidy(given) !== '' && Number(tidy(given)) === Number(tidy(answer)))
  );
}

/** The checks that the run does not bear out. */
export function failedChecks({ checks }: Figure, sights: Sights): Mistake[] {
  return checks
    .filter((check) => evaluate(check, sights) !== true)
    .map(({ line, text }) => new Mistake(line, `${quoted(text)} does not hold in the run`, true));
}

/** It leaves the session at no step in particular. */
export async function workOut(beat: Beat, session: Session, task: Task = {}): Promise<Worked> {
  const { figure, question, exercise } = beat;
  const stepAt = (position: Position): Promise<number> =>
    session
      .resolve(position, task)
      .catch((error: unknown) => Promise.reject(inFigure(figure, error)));
  const [first, last] = [await stepAt(figure.from), await stepAt(figure.to ?? 'end')];
  if (first > last)
    throw inFigure(figure, new InputError(`from: ${quoted(String(figure.from))} comes after "to"`));
  const sights: Sights = new Map();
  for (const formula of formulasIn(beat)) {
    for (const at of ['', ...positionsIn(formula)].filter((each) => !sights.has(each))) {
      const position = at === '' ? last : at === 'from' ? first : at;
      await session
        .seek(position, task)
        .catch((error: unknown) => Promise.reject(placed(formula.line, error)));
      sights.set(at, sightsOf(session));
    }
  }
  const stale = exercise ? [] : failedChecks(figure, sights);
  return {
    ...{ first, last, sights, stale },
    before: filled(beat.before, sights, stale),
    question: question && workQuestion(question, figure, sights, stale),
    after: exercise ? beat.after : filled(beat.after, sights, stale),
  };
}

/** The same sights, with the step that the session shows now in place of the beat's end. */
export function sightsNow({ sights }: Worked, session: Session): Sights {
  return new Map(sights).set('', sightsOf(session));
}
