// The lessons that come with Cachewalk. The build lists them in lessons.json, in the course's order.
import { unknownWord } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { Lesson } from './lesson.ts';
import { parseLesson } from './parse.ts';
import { plainText } from './prose.ts';

export interface BeatOutline {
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

const textOf = async (host: Host, path: string): Promise<string> =>
  new TextDecoder().decode(await host.bytes(path));

export async function courseOf(host: Host): Promise<Outline[]> {
  return JSON.parse(await textOf(host, 'lessons.json'));
}

export async function courseLesson(host: Host, id: string, course: Outline[]): Promise<Lesson> {
  const ids = course.map((each) => each.id);
  if (!ids.includes(id)) throw unknownWord('lesson', id, ids);
  return parseLesson(await textOf(host, `lessons/${id}.md`));
}
