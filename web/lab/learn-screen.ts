// What the lab knows of Learn. The screen itself is in learn/, and is loaded when it is first shown.
import type { LessonView } from '../learn/view.ts';

export const COURSE = '#learn';
export const FIRST_VISIT = '#lesson=cache';

export function isLearnAddress(hash: string): boolean {
  const fields = new URLSearchParams(hash.slice(1));
  return !fields.has('scene') && ['learn', 'lesson', 'practice'].some((name) => fields.has(name));
}

export interface LearnScreen {
  readonly shown: boolean;
  readonly title: string;
  /** Undefined on the course page. */
  readonly view: LessonView | undefined;
  open(hash: string): Promise<void>;
  /** The text of a lesson's file. */
  openOwn(text: string): void;
  close(): void;
  page(): unknown;
}
