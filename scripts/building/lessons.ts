// The course's files: each lesson, the list of them, and a picture of each for the course page.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../web/engine/scenario.ts';
import type { Listing } from '../../web/lesson/course.ts';
import type { Lesson } from '../../web/lesson/lesson.ts';
import { Mistake } from '../../web/lesson/mistake.ts';
import { parseLesson } from '../../web/lesson/parse.ts';
import { stillsOf } from '../../web/lesson/still.ts';
import { openFigure } from '../../web/lesson/working.ts';
import { nodeHost } from '../../web/node/host.ts';
import { DARK, LIGHT } from '../../web/render/theme.ts';
import { readSource, root, SetupError } from '../shell.ts';

const FOLDER = 'content/lessons';
const PICTURE = { width: 480, height: 250 };

export interface LessonFile {
  id: string;
  path: string;
  text: string;
  lesson: Lesson;
}

/** In the course's order, which is that of the numbers that their names begin with. */
export function lessonFiles(): LessonFile[] {
  const names = readdirSync(join(root, FOLDER)).filter((name) => name.endsWith('.md'));
  return names.sort().map((name) => {
    const path = `${FOLDER}/${name}`;
    const text = readSource(path);
    try {
      return { id: name.replace(/^\d+-|\.md$/g, ''), path, text, lesson: parseLesson(text) };
    } catch (error) {
      throw error instanceof Mistake
        ? new SetupError(`${path}:${error.line}: ${error.problem}`)
        : error;
    }
  });
}

/** A scenario's key that is undefined clears its preset's, and JSON would leave it out. */
function keepingEmptyKeys(key: string, value: unknown): unknown {
  if (key !== 'scenario' || !isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, each ?? null]));
}

/** By the path at which each is served. */
export function courseTexts(): [string, string][] {
  const files = lessonFiles();
  const list = files.map(({ id, lesson: { title, summary, beats } }): Listing => {
    return { id, title, summary, beats: beats.map(({ figure }) => figure.scenario.scene) };
  });
  return [
    ['lessons.json', JSON.stringify(list)],
    ...files.flatMap(({ id, text, lesson }): [string, string][] => [
      [`lessons/${id}.md`, text],
      [`lessons/${id}.json`, JSON.stringify(lesson, keepingEmptyKeys)],
    ]),
  ];
}

/** These need every scene to be built. */
export async function coursePictures(): Promise<[string, string][]> {
  const pictures: [string, string][] = [];
  for (const { id, lesson } of lessonFiles()) {
    const figure = lesson.picture ?? lesson.beats[0].figure;
    const session = await openFigure(nodeHost, figure);
    await session.seek(figure.to ?? 'end');
    for (const [name, theme] of Object.entries({ light: LIGHT, dark: DARK }))
      pictures.push([
        `lessons/${id}-${name}.svg`,
        stillsOf(figure, session, PICTURE, theme)[0]?.svg ?? '',
      ]);
  }
  return pictures;
}
