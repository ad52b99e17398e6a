// A program may ask for a snapshot at any time, and gets that of the step on screen. So one is taken
// before the run leaves that step: at once if that is quick, and else in slices.
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Snapshot } from '../engine/types.ts';

const COSTLY_MS = 60;

export class Snapshots {
  /** Of the step on screen, for the length of a move. */
  held: Snapshot | undefined;
  /** In place of that, if it would have frozen the page. */
  private kept: (() => Snapshot) | undefined;
  private watched = false;
  /** The session of which one took long, or undefined once one has been quick. */
  private costly: WeakRef<Session> | undefined;
  /** A costly one that a program has asked for since the run last moved. */
  private given: Snapshot | undefined;

  /** For a program that asks. */
  take(session: Session): Snapshot {
    this.watched = true;
    const snapshot = this.timed(session);
    this.given = this.costly && snapshot;
    return snapshot;
  }

  /** For a program that asks during a move. */
  during(): Snapshot {
    this.watched = true;
    this.held ??= this.kept?.();
    if (this.held) return this.held;
    throw new Error('the run is on its way to another step; await that first');
  }

  /** Without `wanted`, only if a program has asked before. */
  hold(session: Session | undefined, wanted: boolean): void {
    // A simulation's state is only a checksum.
    const mayFreeze = session?.description.simulation ? session.isHuge : session?.isLarge;
    const isQuick = !mayFreeze || (this.watched && this.costly?.deref() !== session);
    const takes = session && isQuick && (wanted || this.watched);
    this.held = this.given ?? (takes ? this.timed(session) : undefined);
  }

  /** After `hold`, for one that was too costly for that. */
  async keep(session: Session, wanted: boolean, task: Task): Promise<void> {
    if (!this.held && (wanted || this.watched)) this.kept = await session.keepSnapshot(task);
  }

  moved(): void {
    this.given = this.kept = undefined;
  }

  private timed(session: Session): Snapshot {
    const started = performance.now();
    const snapshot = session.snapshot();
    this.costly = performance.now() - started > COSTLY_MS ? new WeakRef(session) : undefined;
    return snapshot;
  }
}
