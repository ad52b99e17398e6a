// Showing a step of a large run takes several long pieces of work. Each gets a task of its own.
import { breathe, SLICE_MS } from '../engine/task.ts';

export class Chores {
  private waiting: (() => void)[] | undefined;
  private since = 0;

  /** Does it now, unless that would add to a long task of `spread`. */
  add(chore: () => void): void {
    const isLate = this.waiting?.length || performance.now() - this.since > SLICE_MS;
    if (this.waiting && isLate) this.waiting.push(chore);
    else chore();
  }

  /** Resolves when this, and all that it adds, is done. */
  async spread(first: () => void): Promise<void> {
    const waiting = [first];
    this.waiting = waiting;
    try {
      for (let chore = waiting.shift(); chore; chore = waiting.shift()) {
        if (chore !== first) await breathe();
        this.since = performance.now();
        chore();
      }
    } finally {
      this.waiting = undefined;
    }
  }
}
