// Long work runs in slices, so that a page can paint, show progress and cancel between them.

export interface Task {
  signal?: AbortSignal | undefined;
  /** Runs to its end without giving the page a turn. */
  unbroken?: boolean;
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
const SLICE_MS = 24;

// Timers are clamped to 4 ms, and to a second in a background tab; messages are not.
function breathe(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** Calls `more` until it returns undefined in place of the share that is done. */
export async function inSlices(task: Task, more: () => number | undefined): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  for (let share = more(); share !== undefined; share = more()) {
    if (task.unbroken || performance.now() < deadline) continue;
    task.onProgress?.(Math.min(share, 1));
    await breathe();
    task.signal?.throwIfAborted();
    deadline = performance.now() + SLICE_MS;
  }
}

/** The part of `task` that is item `index` of `count`. */
export function partOf(task: Task, index: number, count: number): Task {
  return {
    ...task,
    onProgress: (share, doing) => task.onProgress?.((index + share) / count, doing),
  };
}
