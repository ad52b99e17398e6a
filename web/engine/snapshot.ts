// The snapshot of a run at its present step, as docs/scenarios.md describes it.
import type { HashedState } from './boundary.ts';
import type { Snapshot } from './types.ts';
import type { Variant } from './variant.ts';

interface Shown {
  description: { id: string };
  variants: Variant[];
  step: number;
  steps: number;
}

export function plainCaption(caption: string): string {
  return caption.replaceAll('\x01', '').replaceAll('\x02', '');
}

/** All but the states is read at once. Those can be large, and are asked for by the result. */
export function snapshotOf(
  { description: { id: scene }, variants, step, steps }: Shown,
  stateOf: (variant: Variant) => HashedState,
): () => Snapshot {
  const parts = variants.map((variant) => {
    const { instance, steps } = variant;
    const { step, event, caption, source, cache } = instance.moment();
    const profile = instance.profile();
    return (): Snapshot => {
      const { hash, state } = stateOf(variant);
      return {
        ...{ scene, step, steps, event, caption: plainCaption(caption), hash },
        // The engine says 0 while nothing is marked, but a snapshot always names a line.
        source: { ...source, line: Math.max(1, source.line) },
        ...{ state, cache, ...(profile && { profile }) },
      };
    };
  });
  return () => {
    const all = parts.map((part) => part());
    const whole = { ...(all[0] as Snapshot), step, steps };
    if (all.length === 1) return whole;
    const labelled = all.map((each, index) => ({ variant: variants[index]?.label ?? '', ...each }));
    return { ...whole, variants: labelled };
  };
}
