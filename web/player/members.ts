// The members and events that a figure and `window.cachewalk` have in common.
import type { CacheCounts, Position, Scenario, Snapshot, SourcePlace } from '../engine/types.ts';

export interface Members {
  /** Resolves once the scenario is painted, and rejects if it cannot be opened. */
  readonly ready: Promise<void>;
  /** Opens at the scenario's `at`, or else at its end. */
  load(scenario: Scenario): Promise<void>;
  /** Runs ops after the current one, in place of any that followed, and stands at their end. */
  run(ops: string): Promise<void>;
  /**
   * With `animate`, shapes travel there, and it resolves as they set off. A position outside the
   * range means the nearest step inside it; with `exact`, it is an error.
   */
  seek(position: Position, options?: { animate?: boolean; exact?: boolean }): Promise<void>;
  snapshot(): Snapshot;
  play(): void;
  pause(): void;
}

/** The detail of `cachewalk-step`. The state can be large, so it is left to `snapshot()`. */
export interface StepDetail {
  scene: string;
  step: number;
  steps: number;
  event: string;
  caption: string;
  source: SourcePlace;
  cache: CacheCounts;
}

/** The detail of `cachewalk-error`. */
export interface ErrorDetail {
  message: string;
}

declare global {
  interface HTMLElementTagNameMap {
    'cachewalk-figure': HTMLElement & Members;
    'cachewalk-lesson': HTMLElement & Pick<Members, 'ready' | 'snapshot'>;
  }
  interface GlobalEventHandlersEventMap {
    'cachewalk-step': CustomEvent<StepDetail>;
    'cachewalk-beat': CustomEvent<{ beat: number; beats: number }>;
    'cachewalk-error': CustomEvent<ErrorDetail>;
  }
}
