// What the blocks `figure`, `question`, `try` and `terms` mean.
import { InputError, quoted, unknownWord } from '../engine/errors.ts';
import type { Term } from '../engine/glossary.ts';
import { checkScenario, numberWithin, parseParams } from '../engine/scenario.ts';
import { parseSlider } from '../engine/sliders.ts';
import type { Scenario } from '../engine/types.ts';
import { parsePanes } from '../render/arrangement.ts';
import { type Block, partsOf } from './block.ts';
import { parseFormula } from './formula.ts';
import type { Action, Bar, Choice, Exercise, Figure, Question } from './lesson.ts';
import { inlineProse } from './markdown.ts';
import { Mistake } from './mistake.ts';

const SCENARIO_KEYS = ['scene', 'params', 'data', 'seed', 'cache', 'compare'] as const;
const FIGURE_KEYS = 'preset setup ops from to panes scale hide names speed measure'.split(' ');
const SCALES = new Map(Object.entries({ bytes: 0, lines: 1, whole: 6 }));
/** The mark between a figure's `setup` and its `ops`. */
const READY = 'ready';

function scenarioOf(block: Block, usual: Figure | undefined): Scenario {
  const scene = block.text('scene') || usual?.scenario.scene || block.need('scene', String);
  const { compare: _compare, ops: _ops, ...shared } = usual?.scenario ?? { scene };
  const scenario: Scenario = shared.scene === scene ? shared : { scene };
  for (const key of SCENARIO_KEYS) {
    const own = block.get(key, (value) => checkScenario({ scene, [key]: value }));
    if (own && key !== 'params') Object.assign(scenario, { [key]: own[key] });
  }
  const params = { ...scenario.params, ...block.get('params', parseParams) };
  const [setup, ops] = [block.text('setup'), block.text('ops')];
  const all = setup === undefined ? ops : `${setup}\nmark ${READY}\n${ops ?? ''}`;
  // An empty key stays, since it clears a preset's.
  const empty = SCENARIO_KEYS.filter(
    (key) => scenario[key] === undefined && block.text(key) === '',
  );
  return {
    ...Object.fromEntries(empty.map((key) => [key, undefined])),
    ...checkScenario({ ...scenario, params, ops: all }),
  };
}

function barOf(value: string, line: number): Bar {
  const [formula = '', noun, label] = partsOf(value);
  if (noun === undefined)
    throw new InputError('write a bar as FIGURE | NOUN, as in misses | misses');
  return { formula: parseFormula(formula, line), noun, label };
}

function hidesDetails(value: string): boolean {
  if (value === 'details' || value === 'nothing') return value === 'details';
  throw unknownWord('value of hide', value, ['details', 'nothing']);
}

function levelOf(value: string): number {
  const level = SCALES.get(value);
  if (level === undefined) throw unknownWord('scale', value, [...SCALES.keys()]);
  return level;
}

/** A beat in the scene of the `usual` figure takes over its settings, but not its ops or Compare. */
export function readFigure(block: Block, usual: Figure | undefined): Figure {
  block.allow([...SCENARIO_KEYS, ...FIGURE_KEYS], ['bar', 'check']);
  const scenario = scenarioOf(block, usual);
  const to = block.text('to') || 'end';
  const panes = block.get('panes', (value) => parsePanes(value.replace('cache-table', 'cache')));
  return {
    scenario,
    preset: block.text('preset'),
    from: block.text('from') || (block.text('setup') === undefined ? 'start' : READY),
    to: to === 'never' ? undefined : to,
    panes: panes?.length ? panes : ['structure', 'caption'],
    tabular: block.text('panes')?.includes('cache-table') ?? false,
    withoutDetails: block.get('hide', hidesDetails) ?? usual?.withoutDetails ?? false,
    level: block.get('scale', levelOf),
    names: block.get('names', partsOf) ?? [],
    bars: block.each('bar', barOf),
    checks: block.each('check', parseFormula),
    speed: block.get('speed', (value) => numberWithin('speed', value, 0.01, 1000)) ?? 1,
    measure: block.get('measure', (value) => Math.round(numberWithin('measure', value, 1, 1e6))),
    line: block.line,
    fields: [...block.fields, ...(usual?.fields ?? [])],
  };
}

/** `VALUE`, then perhaps `as LABEL`, then perhaps `| REASON`. */
function choiceOf(written: string, line: number): Choice {
  const [head = '', ...reason] = partsOf(written);
  const [, value, label] = /^(.+?)(?:(?<!\s)\s+as\s+(.+))?$/s.exec(head) ?? [];
  if (value === undefined) throw new InputError('a choice needs a value');
  return {
    value,
    label: label === undefined ? undefined : inlineProse(label, line),
    reason: inlineProse(reason.join(' | '), line),
  };
}

export function readQuestion(block: Block): Question {
  block.allow(['ask', 'answer'], ['choice']);
  const choices = block.each('choice', choiceOf);
  const seen = new Set<string>();
  const repeated = choices.findIndex(({ value }, at) => seen.add(value).size === at);
  if (repeated >= 0)
    throw new Mistake(
      block.all('choice')[repeated]?.line ?? block.line,
      'this choice is given twice',
    );
  const answer = block.need('answer', (value, line) => {
    const [, kind = 'exact', formula = ''] = /^(?:(about|least|most)\s+)?(.*)$/s.exec(value) ?? [];
    if (
      kind === 'about' &&
      (choices.length < 2 || choices.some((each) => !(Number(each.value) > 0)))
    )
      throw new InputError('"about" needs two or more choices, each a number above 0');
    return { kind: kind as Question['kind'], answer: parseFormula(formula, line) };
  });
  return { ask: block.need('ask', inlineProse), ...answer, choices };
}

function actionOf(value: string, line: number): Action {
  const [label, ops] = partsOf(value);
  if (label && ops) return { label, ops, line };
  throw new InputError(`write ${quoted(value)} as LABEL | OPS`);
}

export function readExercise(block: Block): Exercise {
  block.allow(['ask', 'until'], ['button', 'field', 'slider']);
  // Not everyone can point at a picture, and the check presses the buttons too.
  const adds = ['button', 'field', 'slider'].some((key) => block.all(key).length > 0);
  block.need(adds ? 'button' : 'until', String);
  return {
    ask: block.need('ask', inlineProse),
    buttons: block.each('button', actionOf),
    fields: block.each('field', actionOf),
    sliders: block.each('slider', parseSlider),
    until: block.get('until', parseFormula),
    line: block.line,
  };
}

export function readTerms({ fields }: Block): Term[] {
  return fields.map(({ key, value, line }) => {
    if (value === '') throw new Mistake(line, `say what ${quoted(key)} means`);
    return { name: key, meaning: value.replace(/\s+/g, ' '), role: 'accent' };
  });
}
