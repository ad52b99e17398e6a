// The player's commands, run one at a time in the order in which they were given.
import type { Task } from '../engine/task.ts';

/** Progress that is shown sooner than this only flickers. */
const QUIET_MS = 250;

export type Work = (task: Task) => Promise<void>;

export interface QueueListener {
  progressed(share: number, doing?: string): void;
  /** Called whether or not anyone awaits the command. A cancelled one fails with an AbortError. */
  failed(error: unknown): void;
}

interface Command {
  work: Work;
  readonly series: unknown;
  readonly stop: AbortController;
  readonly done: Promise<void>;
}

export class Queue {
  /** The first is running, or about to. */
  private readonly commands: Command[] = [];
  private running: Command | undefined;
  private endEarly: (() => boolean) | undefined;
  private end: Promise<void> = Promise.resolve();

  constructor(private readonly listener: QueueListener) {}

  get isCancelled(): boolean {
    return this.running?.stop.signal.aborted ?? false;
  }

  /** Whether the command after the running one is of this series. */
  isNext(series: unknown): boolean {
    return this.commands[1]?.series === series;
  }

  /**
   * Of the commands of one `series`, such as the moves of a drag, only the newest matters: it
   * takes the place of one that still waits at the end of the queue.
   */
  add(work: Work, series?: unknown): Promise<void> {
    const last = this.commands.at(-1);
    if (series && last && last.series === series && last !== this.running) {
      last.work = work;
      return last.done;
    }
    const done = this.end.then(() => this.run(command));
    const command: Command = { work, series, stop: new AbortController(), done };
    this.commands.push(command);
    this.end = done.catch(() => {});
    return done;
  }

  /** Stops the running command; given a series, only one of that series. The rest still run. */
  cancel(series?: unknown): void {
    if (!series || this.running?.series === series) this.running?.stop.abort();
  }

  /** The same for a reader, who gets to keep what a program has done so far. */
  stop(): void {
    if (!this.endEarly?.()) this.cancel();
  }

  /** Resolves once all that was added so far is done or has failed. */
  rested(): Promise<void> {
    return this.end;
  }

  private async run(command: Command): Promise<void> {
    const started = performance.now();
    const onProgress = (share: number, doing?: string): void => {
      if (performance.now() - started >= QUIET_MS) this.listener.progressed(share, doing);
    };
    const onStoppable: Task['onStoppable'] = (stop) => {
      this.endEarly = stop;
    };
    this.running = command;
    try {
      await command.work({ signal: command.stop.signal, onProgress, onStoppable });
    } catch (error) {
      this.listener.failed(error);
      throw error;
    } finally {
      this.running = undefined;
      this.commands.shift();
    }
  }
}
