// The lessons that a page can open: one of the course, someone's own, or practice.
import { InputError } from '../engine/errors.ts';
import { decodeText } from '../input/decode.ts';
import { checkLesson } from '../lesson/check.ts';
import { courseLesson, courseOf, type Outline } from '../lesson/course.ts';
import type { Lesson } from '../lesson/lesson.ts';
import { Mistake } from '../lesson/mistake.ts';
import { parseLesson } from '../lesson/parse.ts';
import { fetchBytes, pageHost } from '../player/page-host.ts';

/** With a mistake that is more than stale, it cannot be played. */
export interface Opened {
  lesson: Lesson | undefined;
  mistakes: Mistake[];
}

let outlines: Promise<Outline[]> | undefined;

export function course(): Promise<Outline[]> {
  outlines ??= courseOf(pageHost).catch((error: unknown) => {
    outlines = undefined;
    throw error;
  });
  return outlines;
}

/** The tests have checked these, so they start at once. */
export async function fromCourse(id: string): Promise<Opened> {
  return { lesson: await courseLesson(pageHost, id, await course()), mistakes: [] };
}

export async function fromPractice(topic: string, seed: number): Promise<Opened> {
  const { practiceText } = await import('../lesson/practice.ts');
  return { lesson: parseLesson(await practiceText(pageHost, topic, seed)), mistakes: [] };
}

/** Runs every beat first. */
export async function fromText(text: string): Promise<Opened> {
  try {
    const lesson = parseLesson(text);
    return { lesson, mistakes: await checkLesson(pageHost, lesson) };
  } catch (error) {
    if (error instanceof Mistake) return { lesson: undefined, mistakes: [error] };
    throw error;
  }
}

export async function fromAddress(address: string): Promise<Opened> {
  return fromText(decodeText(await fetchBytes(address, address), address));
}

/** Beats count from 1 where people write them. */
export function beatIndex(written: string | null | undefined, { beats }: Lesson): number {
  const number = written ? Number(written) : 1;
  if (Number.isInteger(number) && number >= 1) return Math.min(number, beats.length) - 1;
  throw new InputError(`the beat must be a number from 1 to ${beats.length}`);
}
