// How panes and variants share a space. The lab, a figure and an exported picture all ask here.

import type { Moment } from '../engine/boundary.ts';
import { unknownWord } from '../engine/errors.ts';

export const PANES = ['structure', 'memory', 'cache', 'source', 'caption', 'table'] as const;
export type Pane = (typeof PANES)[number];

/** `table` is Compare's table of figures, and is left out where nothing is compared. */
export const USUAL_PANES: Pane[] = ['structure', 'memory', 'caption', 'table'];

export function parsePanes(text: string): Pane[] {
  const names = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  for (const name of names) {
    if (!PANES.some((pane) => pane === name)) throw unknownWord('pane', name, PANES);
  }
  return PANES.filter((pane) => names.includes(pane));
}

/** Variants stand side by side while each keeps a usable width. */
export function variantColumns(count: number, width: number): number {
  const most = Math.max(1, Math.floor(width / 270));
  return Math.ceil(count / Math.ceil(count / most));
}

/** Compare's table, with its heading row: the scene's own figures and the cache's. */
export function comparisonRows(labels: string[], moments: Moment[]): string[][] {
  const rows = moments.map(
    ({ metrics, cache }): Record<string, number> => ({
      ...metrics,
      'simulated misses': cache.levels[0].misses,
      'lines fetched': cache.bytesFetched / cache.lineSize,
      '% of bytes used':
        cache.bytesFetched && Math.round((100 * cache.bytesUsed) / cache.bytesFetched),
      'model cycles': cache.cycles,
    }),
  );
  const names = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value: number | undefined): string =>
    value?.toLocaleString('en', { maximumFractionDigits: 2 }) ?? '';
  return [
    [labels[0]?.split('=')[0] ?? '', ...names],
    ...rows.map((row, index) => [
      valueIn(labels[index] ?? ''),
      ...names.map((name) => cell(row[name])),
    ]),
  ];
}

/** `soa`, of the label `layout=soa`. */
export function valueIn(label: string): string {
  return label.slice(label.indexOf('=') + 1);
}
