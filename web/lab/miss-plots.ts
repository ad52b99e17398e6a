// The inspector's plots of simulated misses, as rows of its table.
import type { Session } from '../engine/session.ts';
import type { Row } from '../engine/table.ts';
import type { Variant } from '../engine/variant.ts';

const BINS = 80;

/** The total starts again at each `reset-counters`, as the counts everywhere else do. */
export function missPlots(
  { timeline }: Session,
  variant: Variant,
  first: number,
  last: number,
): Row[] {
  const upTo = (step: number): number => variant.missesUpTo(timeline.stepOf(variant, step));
  const resets = timeline.ops.filter(({ name, end }) => name === 'reset-counters' && end <= last);
  const counted = (step: number): number =>
    upTo(step) - upTo(resets.findLast(({ end }) => end <= step)?.end ?? 0);
  const bins = Math.max(1, Math.min(BINS, last - first));
  const edge = (bin: number): number => Math.round(first + ((last - first) * bin) / bins);
  const each = Array.from({ length: bins }, (_, bin) => upTo(edge(bin + 1)) - upTo(edge(bin)));
  const totals = Array.from({ length: bins + 1 }, (_, bin) => counted(edge(bin)));
  const title = resets.length > 0 ? 'Their total since reset-counters' : 'Their running total';
  return [
    ['plot', 'Simulated misses along the run', ...each],
    ['plot', title, ...totals],
  ];
}
