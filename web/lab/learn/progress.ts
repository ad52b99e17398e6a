// How far the reader has come in each lesson of the course.
import { recall, remember } from '../preferences.ts';

export interface Progress {
  /** The one that was open last, and the furthest that has been, from 1. Both are 0 at first. */
  beat: number;
  furthest: number;
}

export function progressIn(id: string): Progress {
  const [beat = 0, furthest = 0] = (recall(`lesson-${id}`) ?? '')
    .split(' ')
    .map((text) => Number(text) || 0);
  return { beat, furthest };
}

export function noteProgress(id: string, beat: number): void {
  remember(`lesson-${id}`, `${beat} ${Math.max(beat, progressIn(id).furthest)}`);
  remember('lesson', id);
}

export const latestLesson = (): string | undefined => recall('lesson');
