// A lesson as data. parse.ts makes one of a file, and talk.ts of a list of scenarios.
import type { Term } from '../engine/glossary.ts';
import type { Slider } from '../engine/sliders.ts';
import type { Position, Scenario } from '../engine/types.ts';
import type { Pane } from '../render/arrangement.ts';
import type { Field } from './block.ts';
import type { Formula } from './formula.ts';
import type { Prose } from './prose.ts';

export interface Bar {
  formula: Formula;
  noun: string;
  /** Without one, there is a bar for each variant. */
  label: string | undefined;
}

export interface Figure {
  /** Its keys override those of the preset. */
  scenario: Scenario;
  preset?: string | undefined;
  from: Position;
  /** Undefined where the run may grow: by the reader's ops, or as a simulation plays on. */
  to: Position | undefined;
  panes: Pane[];
  /** Whether the cache pane is a table. */
  tabular?: boolean;
  withoutDetails?: boolean;
  /** Of the memory pane, as its − and + set it. */
  level?: number | undefined;
  /** Of the variants, in order. */
  names: string[];
  bars: Bar[];
  /** What the prose takes for granted. */
  checks: Formula[];
  speed: number;
  /** The number of entities with which the reader can time the variants. */
  measure?: number | undefined;
  line: number;
  /** As they were written, to find the line of one that the engine refuses. */
  fields: Field[];
}

export interface Choice {
  value: string;
  label: Prose | undefined;
  /** For a reader who chose it wrongly. */
  reason: Prose;
}

export interface Question {
  ask: Prose;
  /** `about` takes the nearest choice; `least` and `most` name a variant. */
  kind: 'exact' | 'about' | 'least' | 'most';
  answer: Formula;
  /** With none, and an exact answer, the reader types it. */
  choices: Choice[];
}

export interface Action {
  label: string;
  ops: string;
  line: number;
}

/** Something for the reader to do, by these controls or by pointing at the picture. */
export interface Exercise {
  ask: Prose;
  /** With none, the reader steps through the figure's own run. */
  buttons: Action[];
  /** What is typed follows the ops. */
  fields: Action[];
  sliders: Slider[];
  /** Without it, anything that the reader does will do. */
  until: Formula | undefined;
  line: number;
}

export interface Beat {
  title: string;
  before: Prose;
  figure: Figure;
  question?: Question | undefined;
  exercise?: Exercise | undefined;
  /** Shown once the figure has played, or the exercise is done. */
  after: Prose;
  /** A clicker stops after each op, and not only at the end. */
  byOp?: boolean;
  /** A program is all one op, so there a press takes one step. */
  byLine?: boolean;
}

export interface Lesson {
  title: string;
  summary: string;
  /** For the course page. */
  picture?: Figure | undefined;
  /** Its own, and then the glossary's. */
  terms: Term[];
  beats: [Beat, ...Beat[]];
}

/** All that the beat may say, as one text. */
export function proseIn({ before, question, exercise, after }: Beat): Prose {
  const choices = question?.choices.flatMap(({ label = [], reason }) => [...label, ...reason]);
  return [...before, ...(question?.ask ?? exercise?.ask ?? []), ...(choices ?? []), ...after];
}
