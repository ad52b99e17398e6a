// What a list of lessons says of each.
import type { Lesson } from './lesson.ts';
import { plainText } from './prose.ts';

interface BeatOutline {
  title: string;
  scene: string;
  /** What it asks the reader to predict. */
  question?: string;
  /** What it asks the reader to do. */
  exercise?: string;
}

export interface Outline {
  id: string;
  title: string;
  summary: string;
  scenes: string[];
  beats: BeatOutline[];
}

export function outlineOf(id: string, { title, summary, beats }: Lesson): Outline {
  const outlines = beats.map(({ title, figure, question, exercise }) => ({
    title,
    scene: figure.scenario.scene,
    ...(question && { question: plainText(question.ask) }),
    ...(exercise && { exercise: plainText(exercise.ask) }),
  }));
  return {
    id,
    title,
    summary,
    scenes: [...new Set(outlines.map(({ scene }) => scene))],
    beats: outlines,
  };
}
