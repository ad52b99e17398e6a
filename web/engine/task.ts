// Long work runs in slices, so that a page can paint, show progress and cancel between them.

export interface Task {
  signal?: AbortSignal | undefined;
  /** How long it may keep the page waiting at a time, if that is longer than usual. */
  sliceMs?: number | undefined;
  /** When the page last had a turn. Parts of the work share it, so that theirs do not add up. */
  turn?: { at: number };
  /**
   * Called only once the work has proved long, with a share from 0 to 1, and with words for
   * work that is not running a scene, such as "Compiling…".
   */
  onProgress?: ((share: number, doing?: string) => void) | undefined;
  /**
   * Is handed a way to end a program's run early and keep what has run, and undefined once that is
   * over. The function says whether it could.
   */
  onStoppable?: ((stop: (() => boolean) | undefined) => void) | undefined;
}

/** About a millisecond of the engine's time. */
export const WORK_AT_A_TIME = 20_000;
export const SLICE_MS = 24;

// Timers are clamped to 4 ms, and to a second in a background tab; messages are not.
export function breathe(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

export class Slices {
  /** Of the work, so far. */
  share = 0;
  private readonly turn: { at: number };

  constructor(private readonly task: Task) {
    this.turn = task.turn ?? { at: performance.now() };
  }

  get isDue(): boolean {
    return performance.now() >= this.deadline;
  }

  /** For work that had better come to the end of a unit first. */
  get isOverdue(): boolean {
    return performance.now() >= this.deadline + SLICE_MS;
  }

  get isCancelled(): boolean {
    return this.task.signal?.aborted ?? false;
  }

  async rest(): Promise<void> {
    this.task.onProgress?.(Math.min(this.share, 1));
    await breathe();
    this.turn.at = performance.now();
  }

  private get deadline(): number {
    return this.turn.at + (this.task.sliceMs ?? SLICE_MS);
  }
}

/** Gives the page a turn if it has waited since that time for longer than a slice. */
export async function restIfLong(since: number): Promise<void> {
  if (performance.now() - since > SLICE_MS) await breathe();
}

type Share = number | undefined;

/** Calls `more` until it returns undefined in place of the share that is done. */
export async function inSlices(
  task: Task,
  more: (slices: Slices) => Share | Promise<Share>,
): Promise<void> {
  const slices = new Slices(task);
  for (;;) {
    const result = more(slices);
    const share = typeof result === 'object' ? await result : result;
    if (share === undefined) return;
    if (!slices.isDue) continue;
    slices.share = share;
    await slices.rest();
    task.signal?.throwIfAborted();
  }
}

/** The part of `task` that is item `index` of `count`. */
export function partOf(task: Task, index: number, count: number): Task {
  return {
    ...task,
    onProgress: (share, doing) => task.onProgress?.((index + share) / count, doing),
  };
}
