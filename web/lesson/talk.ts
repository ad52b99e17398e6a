// A list of scenarios as a lesson without prose.
import type { Scenario } from '../engine/types.ts';
import type { Pane } from '../render/arrangement.ts';
import type { Beat, Lesson } from './lesson.ts';

export interface Slide {
  title: string;
  scenario: Scenario;
}

export function talkOf([first, ...others]: [Slide, ...Slide[]], panes: Pane[]): Lesson {
  const beatOf = ({ title, scenario: { at: _at, ...scenario } }: Slide): Beat => ({
    ...{ title, before: [], after: [], byOp: true, byLine: scenario.scene === 'program' },
    figure: {
      ...{ scenario, from: 'start', to: undefined, panes, speed: 1 },
      ...{ names: [], bars: [], checks: [], line: 0, fields: [] },
    },
  });
  return { title: 'Talk', summary: '', terms: [], beats: [beatOf(first), ...others.map(beatOf)] };
}
