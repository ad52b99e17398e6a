// What the lab knows of Your code. The screen itself is in code/, and is loaded with the first program.
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import type { Escort } from '../player/player.ts';

export const SOURCE_NAME =
  /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp|tcc|def|cwp)$/i;

/** Only a real drop has entries, which lead into folders. */
export interface Dropped {
  files: File[];
  entries: FileSystemEntry[];
  /** How to read them, if they were picked in the dialog that asks. */
  params?: Record<string, string>;
}

export interface CodeScreen {
  /** It stays on show while its program does not compile, whatever the player holds. */
  readonly shown: boolean;
  /** The editor's text and settings, as source. */
  readonly linked: Scenario;
  /** The same, but compiled if that is how it came. */
  readonly runnable: Scenario;
  /** Whether the run that is arriving already has its entry in the history. */
  readonly hasEntry: boolean;
  escort: Escort;
  /** A step worth looking at, in a session that stands at its end. */
  openingStep(session: Session, task: Task): Promise<number>;
  /** Comes back from another scene to the program that was left. False if there is none. */
  resume(): boolean;
  /** False if they have nothing for a program. */
  takeFiles(dropped: Dropped): Promise<boolean>;
  /** Whether the key press is the screen's own. */
  takes(event: KeyboardEvent): boolean;
  page(): unknown;
}
