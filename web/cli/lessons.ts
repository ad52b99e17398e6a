// `cachewalk lessons` and `cachewalk worksheet`.
import { basename, extname, resolve } from 'node:path';
import { InputError } from '../engine/errors.ts';
import { checkLesson } from '../lesson/check.ts';
import { courseLesson, courseOf } from '../lesson/course.ts';
import type { Lesson } from '../lesson/lesson.ts';
import { Mistake } from '../lesson/mistake.ts';
import { outlineOf } from '../lesson/outline.ts';
import { parseLesson } from '../lesson/parse.ts';
import { LARGEST_SEED, MOST_QUESTIONS, practiceText } from '../lesson/practice.ts';
import { worksheetOf } from '../lesson/worksheet.ts';
import { nodeHost } from '../node/host.ts';
import { Options } from './options.ts';
import { readText, writeResult } from './text-files.ts';

/** Runs every beat. The error has each mistake as FILE:LINE, which editors can follow. */
async function checkedLesson(path: string): Promise<Lesson> {
  const text = await readText(path);
  let mistakes: Mistake[];
  try {
    const lesson = parseLesson(text);
    mistakes = await checkLesson(nodeHost, lesson);
    if (mistakes.length === 0) return lesson;
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    mistakes = [error];
  }
  throw new InputError(
    mistakes.map(({ line, problem }) => `${path}:${line}: ${problem}`).join('\n'),
  );
}

export async function lessons(args: string[]): Promise<void> {
  const options = new Options(args, []);
  const course = options.first === '' ? await courseOf(nodeHost) : [];
  const outlines = await Promise.all(
    course.map(async ({ id }) => outlineOf(id, await courseLesson(nodeHost, id, course))),
  );
  const refusals: string[] = [];
  for (const path of options.first === '' ? [] : options.several('a lesson file')) {
    try {
      outlines.push(outlineOf(basename(path, extname(path)), await checkedLesson(path)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error.message);
    }
  }
  if (refusals.length > 0) throw new InputError(refusals.join('\n'));
  console.log(JSON.stringify(outlines, null, 2));
}

async function lessonToPrint(options: Options): Promise<Lesson> {
  const named = options.get('lesson');
  if (named === undefined) {
    const topic = options.only('a topic to practise, or give --lesson');
    const count = Math.round(options.number('count', 1, MOST_QUESTIONS) ?? 0) || undefined;
    return parseLesson(
      await practiceText(nodeHost, topic, options.number('seed', 0, LARGEST_SEED) ?? 1, count),
    );
  }
  options.none();
  if (options.get('seed') ?? options.get('count'))
    throw new InputError('--seed and --count are for a topic, not for --lesson');
  return /[./\\]/.test(named)
    ? checkedLesson(named)
    : courseLesson(nodeHost, named, await courseOf(nodeHost));
}

export async function worksheet(args: string[]): Promise<void> {
  const options = new Options(args, ['output', 'key', 'seed', 'count', 'lesson']);
  const output = options.get('output');
  if (!output || !/\.html?$/i.test(output))
    throw new InputError('name the sheet with -o, as in -o sheet.html');
  const keyPath = options.get('key') ?? output.replace(/(\.html?)$/i, '-key$1');
  if (resolve(keyPath) === resolve(output)) throw new InputError('the key needs a file of its own');
  const { sheet, key } = await worksheetOf(nodeHost, await lessonToPrint(options));
  await writeResult(output, sheet);
  await writeResult(keyPath, key);
  console.log(`Wrote ${output} and its key, ${keyPath}. Print them from a browser.`);
}
