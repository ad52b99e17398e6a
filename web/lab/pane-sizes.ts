// The sizes that the reader has given the lab's panes, kept from one visit to the next.
import { isRecord } from '../engine/scenario.ts';
import { recall, remember } from './preferences.ts';

function recalled(): [string, number][] {
  try {
    const stored: unknown = JSON.parse(recall('pane-sizes') ?? '{}');
    const entries = isRecord(stored) ? Object.entries(stored) : [];
    return entries.filter((entry): entry is [string, number] => Number.isFinite(entry[1]));
  } catch {
    return [];
  }
}

export class PaneSizes {
  private readonly sizes = new Map(recalled());

  constructor(private readonly changed: () => void) {}

  get(key: string): number | undefined {
    return this.sizes.get(key);
  }

  /** A key without a size goes back to its usual one. */
  set(changes: [key: string, size?: number][]): void {
    for (const [key, size] of changes) {
      if (size === undefined) this.sizes.delete(key);
      else this.sizes.set(key, size);
    }
    remember('pane-sizes', JSON.stringify(Object.fromEntries(this.sizes)));
    this.changed();
  }
}
