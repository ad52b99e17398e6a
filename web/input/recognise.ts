// Which scene a file is for, where its beginning leaves no doubt.
import { normalised } from '../engine/line-ends.ts';
import { beginningOf } from '../engine/long-text.ts';
import { isCompilerRules } from './graph/make-sign.ts';
import { pointFormatOf } from './points/signs.ts';

const HEAD = 8192;
/** A header's first struct may come after a long licence, and many enums and functions. */
const CODE_HEAD = 2_000_000;
const LONGEST_LINK_TEXT = 200_000;
const LACKEY_BANNER = /^==\d+== Lackey\b/m;
const VALGRIND_LINE = /^(==|--|\*\*)\d+\1/;
const LACKEY_LINE = /^[ILSM]\s+(0x)?[\da-f]+,\s*\d+$/i;
const PIN_LINE = /^(0x)?[\da-f]+:\s*[RW]\s+(0x|[\da-f]{8})/i;
const PLAIN_LINE = /^[RW]\s+0x[\da-f]+(\s*,\s*\d+)?$/i;
const DIN_LINE = /^([0-4]|[rwimc])\s+(0x)?[\da-f]+(\s+(0x)?[\da-f]+)?$/i;
// Small decimal numbers could as well be points or edges.
const DIN_ADDRESS = /^\S\s+(0x|\d+[a-f]|[\da-f]{6})/i;
const DOT = /^\s*(strict\s+)?(di)?graph\b\s*("[^"]*"|[^\s{"]+)?\s*\{/i;
const FRAME_GRAPH = /"passes"\s*:/;
const MERMAID = /^\s*(```mermaid\s+)?(flowchart|graph)[ \t]+(TB|TD|BT|LR|RL)\b/;
const DECLARATION = /^[ \t]*(typedef\s+)?(struct|class|union)\b[^;{}=]{0,200}\{[^{}]*[;{]/m;

function isTrace(head: string, whole: boolean): boolean {
  if (LACKEY_BANNER.test(head) || head.startsWith('#cachewalk trace ')) return true;
  const lines = head
    .split('\n')
    .slice(0, whole ? undefined : -1)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#') && !VALGRIND_LINE.test(line));
  const fills = (form: RegExp): boolean =>
    lines.filter((line) => form.test(line)).length * 2 > lines.length;
  if ([LACKEY_LINE, PIN_LINE, PLAIN_LINE].some(fills)) return true;
  return lines.every((line) => DIN_LINE.test(line)) && lines.some((line) => DIN_ADDRESS.test(line));
}

const headOf = (text: string, length: number): string =>
  normalised(beginningOf(text).slice(0, length));

/** The id of the scene that takes `text` as its data, or undefined if that is not certain. */
export function sceneFor(text: string): string | undefined {
  const head = headOf(text, HEAD);
  if (/^#cachewalk program \d/.test(head)) return 'program';
  if (/^#cachewalk types \d/.test(head)) return 'struct';
  if (/^\s*cachewalk-recording\b/.test(head)) return 'recording';
  if (['obj', 'ply', 'geojson'].includes(pointFormatOf(head) ?? '')) return 'quadtree';
  if (isCompilerRules(head)) return 'kahn';
  if (/^\s*\{/.test(head)) return FRAME_GRAPH.test(head) ? 'kahn' : undefined;
  if (isTrace(head, text.length <= HEAD)) return 'trace';
  const code = headOf(text, CODE_HEAD)
    .replace(/^---\n.*?\n---\n/s, '')
    .replace(/\/\*.*?(\*\/|(?!.))|\/\/[^\n]*|^[ \t]*(#|%%)[^\n]*/gms, '');
  if (DOT.test(code) || MERMAID.test(code)) return 'kahn';
  return DECLARATION.test(code) ? 'struct' : undefined;
}

/** Whether a file is meant as a scenario, even a broken one. Frame graphs are JSON too. */
export function isScenario(text: string): boolean {
  const beginning = beginningOf(text);
  if (!/^\s*\{/.test(beginning) || FRAME_GRAPH.test(beginning)) return false;
  return [beginning, text].some((part) => /"scene"\s*:/.test(part));
}

export function isLesson(text: string): boolean {
  return /^\uFEFF?\s*#cachewalk lesson\b/.test(beginningOf(text));
}

/** The part from `#` on, if the text is nothing but a link to a run. */
export function linkIn(text: string): string | undefined {
  if (text.length > LONGEST_LINK_TEXT) return undefined;
  return /^\s*<?[^\s#]*(#(?:[^\s&]*&)*scene=[^\s>]+)>?\s*$/.exec(text)?.[1];
}
