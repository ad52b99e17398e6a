// Where compared programs wait for each other: at the marks that all of them pass.
import type { Variant } from './variant.ts';

type Marks = Variant['marks'];

/** The step of each mark, by its name and how often that has come. */
function byTurn(marks: Marks): Map<string, number> {
  const turns = new Map<string, number>();
  return new Map(
    marks.map(({ name, step }) => {
      turns.set(name, (turns.get(name) ?? 0) + 1);
      return [`${name}:${turns.get(name)}`, step];
    }),
  );
}

/**
 * For each program, the last step before each meeting. A mark that comes in another order than in
 * the first program is no meeting.
 */
export function stepsBeforeMeetings(programs: Marks[]): number[][] {
  const all = programs.map(byTurn);
  const before = all.map((): number[] => []);
  for (const turn of all[0]?.keys() ?? []) {
    const steps = all.map((marks) => (marks.get(turn) ?? 0) - 1);
    const gains = steps.map((step, index) => step - (before[index]?.at(-1) ?? 0));
    if (Math.min(...gains) < 0 || Math.max(...gains) === 0) continue;
    for (const [index, step] of steps.entries()) before[index]?.push(step);
  }
  return before;
}
