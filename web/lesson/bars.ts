// The bars under a beat's picture: both sides, each with its number.
import { evaluateNumber, followsRun, isSimulated, type Sights } from './formula.ts';
import type { Figure } from './lesson.ts';

export interface BarValue {
  label: string;
  value: number;
  noun: string;
  simulated: boolean;
  /** Whether it counts as the beat plays, and is not that of some other place in the run. */
  grows?: boolean;
}

export function barValues({ bars, names }: Figure, sights: Sights): BarValue[] {
  const variants = sights.get('') ?? [];
  return bars.flatMap(({ formula, noun, label }) =>
    (label === undefined ? variants : variants.slice(0, 1)).map(({ value }, index) => ({
      label: label ?? names[index] ?? value,
      value: evaluateNumber(formula, sights, index),
      noun,
      simulated: isSimulated(formula, variants),
      grows: followsRun(formula),
    })),
  );
}

/** A noun is written `miss/misses` where one of them needs another word. */
export function nounFor({ noun, value }: BarValue): string {
  const [one = '', many = one] = noun.split('/');
  return value === 1 ? one : many;
}
