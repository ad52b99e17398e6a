// The lessons that a page can open: one of the course, someone's own, or practice.
import { InputError } from '../engine/errors.ts';
import { fetchBytes } from '../engine/fetch-bytes.ts';
import { courseLesson } from '../lesson/course.ts';
import type { Lesson } from '../lesson/lesson.ts';
import { Mistake } from '../lesson/mistake.ts';
import { pageHost } from '../player/page-host.ts';
import { course } from './course.ts';

/** With a mistake that is more than stale, it cannot be played. */
export interface Opened {
  lesson: Lesson | undefined;
  mistakes: Mistake[];
}

/** The tests have checked these, so they start at once. */
export async function fromCourse(id: string): Promise<Opened> {
  return { lesson: await courseLesson(pageHost, id, await course()), mistakes: [] };
}

export async function fromPractice(topic: string, seed: number): Promise<Opened> {
  const [{ practiceText }, { parseLesson }] = await Promise.all([
    import('../lesson/practice.ts'),
    import('../lesson/parse.ts'),
  ]);
  return { lesson: parseLesson(await practiceText(pageHost, topic, seed)), mistakes: [] };
}

/** Runs every beat first. */
export async function fromText(text: string): Promise<Opened> {
  const [{ parseLesson }, { checkLesson }] = await Promise.all([
    import('../lesson/parse.ts'),
    import('../lesson/check.ts'),
  ]);
  try {
    const lesson = parseLesson(text);
    return { lesson, mistakes: await checkLesson(pageHost, lesson) };
  } catch (error) {
    if (error instanceof Mistake) return { lesson: undefined, mistakes: [error] };
    throw error;
  }
}

export async function fromAddress(address: string): Promise<Opened> {
  const [bytes, { decodeText }] = await Promise.all([
    fetchBytes(address, address),
    import('../input/decode.ts'),
  ]);
  return fromText(decodeText(bytes, address));
}

/** Beats count from 1 where people write them. */
export function beatIndex(written: string | null | undefined, { beats }: Lesson): number {
  const number = written ? Number(written) : 1;
  if (Number.isInteger(number) && number >= 1) return Math.min(number, beats.length) - 1;
  throw new InputError(`the beat must be a number from 1 to ${beats.length}`);
}
