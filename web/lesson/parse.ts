// From a lesson's file to a lesson. docs/lessons.md describes the format.
import type { Token } from 'markdown-it';
import { unknownWord } from '../engine/errors.ts';
import { findTerm, GLOSSARY, type Term } from '../engine/glossary.ts';
import { checkVersion } from '../engine/scenario.ts';
import { Block } from './block.ts';
import { readExercise, readFigure, readQuestion, readTerms } from './blocks.ts';
import { type Beat, type Figure, type Lesson, proseIn } from './lesson.ts';
import { markdown, proseOf } from './markdown.ts';
import { Mistake, onLine } from './mistake.ts';
import { leavesOf, plainText } from './prose.ts';

const LONGEST = 2_000_000;
const MOST_BEATS = 200;
const BLOCKS = ['figure', 'question', 'try', 'terms'];
/** Any other fence is taken for a misspelt block. */
const CODE = ['', 'c', 'cpp', 'c++', 'text'];

/** What stands under one heading. */
interface Section {
  title: string;
  line: number;
  blocks: Block[];
  /** The text before its first block, and after it. */
  before: Token[];
  after: Token[];
}

function sectionsOf(tokens: Token[]): Section[] {
  const sections: Section[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const [section, line] = [sections.at(-1), (token.map?.[0] ?? 0) + 1];
    const isHeading = token.type === 'heading_open' && token.level === 0 && token.tag <= 'h2';
    if (isHeading ? (token.tag === 'h1') !== !section : !section) {
      throw new Mistake(
        line,
        'a lesson has one "# Title" at its top, and a "## Title" for each beat',
      );
    }
    const kind = token.type === 'fence' ? token.info.trim() : '';
    if (isHeading) {
      const title = plainText(proseOf(tokens[at + 1]?.children ?? [], line));
      if (title === '') throw new Mistake(line, 'this heading needs a title');
      sections.push({ title, line, blocks: [], before: [], after: [] });
      at += 2;
    } else if (BLOCKS.includes(kind)) {
      const rows = token.content.split('\n').length;
      if ((token.map?.[1] ?? 0) - line < rows || /^(```|~~~|## )/m.test(token.content))
        throw new Mistake(line, `this ${kind} block is never closed`);
      section?.blocks.push(new Block(kind, token.content, line));
    } else if (CODE.includes(kind)) {
      section?.[section.blocks.length > 0 ? 'after' : 'before'].push(token);
    } else
      throw new Mistake(line, unknownWord('block', kind, [...BLOCKS, ...CODE.slice(1)]).message);
  }
  return sections;
}

/** The section's one block of any of these kinds. */
function only({ blocks }: Section, ...kinds: string[]): Block | undefined {
  const [first, second] = blocks.filter(({ kind }) => kinds.includes(kind));
  if (!second) return first;
  throw new Mistake(
    second.line,
    `there can be only one ${kinds.join(' or ')} block under a heading`,
  );
}

function beatOf(section: Section, usual: Figure | undefined): Beat {
  const [shown, turn] = [only(section, 'figure'), only(section, 'question', 'try')];
  if (!shown) throw new Mistake(section.line, 'this beat needs a figure block');
  const figure = readFigure(shown, usual);
  const exercise = turn?.kind === 'try' ? readExercise(turn) : undefined;
  const question = turn?.kind === 'question' ? readQuestion(turn) : undefined;
  const [to] = shown.all('to');
  const grows = (exercise?.buttons.length ?? 0) > 0;
  if (grows && to)
    throw new Mistake(to.line, 'a try block with buttons adds to the run, so it has no "to"');
  if (question && to && figure.to === undefined)
    throw new Mistake(to.line, 'a question needs a run that ends');
  return {
    title: section.title,
    before: proseOf(section.before),
    figure: grows ? { ...figure, from: 'end', to: undefined } : figure,
    question,
    exercise,
    after: proseOf(section.after),
  };
}

function checkTerms(beat: Beat, terms: Term[]): void {
  for (const part of leavesOf(proseIn(beat))) {
    if (typeof part === 'string' || !('term' in part) || findTerm(part.term, terms)) continue;
    const { message } = unknownWord(
      'term',
      part.term,
      terms.map(({ name }) => name),
    );
    throw new Mistake(part.line, `${message} A terms block defines your own.`);
  }
}

/** Throws the first mistake in its form. Those that only a run can show are left to `checkLesson`. */
export function parseLesson(text: string): Lesson {
  const [opening, version] = /^\uFEFF?\s*#cachewalk lesson[ \t]+(\S+)/.exec(text) ?? [];
  if (!opening)
    throw new Mistake(1, 'this is not a lesson, which begins with "#cachewalk lesson 1"');
  if (text.length > LONGEST) throw new Mistake(1, 'a lesson has at most 2,000,000 characters');
  onLine(1, () => checkVersion(version, 'lesson'));
  const body = opening.replace(/[^\r\n]/g, '') + text.slice(opening.length);
  const [head, ...rest] = sectionsOf(markdown.parse(body, {}));
  const misplaced = head && only(head, 'question', 'try');
  if (misplaced) throw new Mistake(misplaced.line, 'this belongs in a beat, under a "## Title"');
  const usual = head && only(head, 'figure');
  const picture = usual && readFigure(usual, undefined);
  if (rest.length > MOST_BEATS)
    throw new Mistake(rest[MOST_BEATS]?.line ?? 1, `a lesson has at most ${MOST_BEATS} beats`);
  const [first, ...others] = rest.map((section) => beatOf(section, picture));
  if (!head || !first)
    throw new Mistake(head?.line ?? 1, 'a lesson needs a beat: a "## Title" and a figure block');
  const own = [head, ...rest].flatMap(({ blocks }) =>
    blocks.filter(({ kind }) => kind === 'terms'),
  );
  const terms = [...own.flatMap(readTerms), ...GLOSSARY];
  for (const beat of [first, ...others]) checkTerms(beat, terms);
  const summary = plainText(proseOf([...head.before, ...head.after]));
  return { title: head.title, summary, picture, terms, beats: [first, ...others] };
}
