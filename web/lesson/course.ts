// The lessons that come with Cachewalk. The build lists them in lessons.json, in the course's order,
// and parses each, so that a reader needs no Markdown parser.
import { unknownWord } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { textFrom } from '../engine/host.ts';
import type { Lesson } from './lesson.ts';

export interface Listing {
  id: string;
  title: string;
  summary: string;
  /** The scene of each. */
  beats: string[];
}

export async function courseOf(host: Host): Promise<Listing[]> {
  return JSON.parse(await textFrom(host, 'lessons.json'));
}

export async function courseLesson(host: Host, id: string, course: Listing[]): Promise<Lesson> {
  const ids = course.map((each) => each.id);
  if (!ids.includes(id)) throw unknownWord('lesson', id, ids);
  return JSON.parse(await textFrom(host, `lessons/${id}.json`));
}
