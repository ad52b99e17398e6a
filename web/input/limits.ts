// Counting is far quicker than parsing, so a file well beyond a limit is refused at once.
import { InputError } from '../engine/errors.ts';
import { withCommas } from '../engine/wording.ts';

/** For titles, headers, comments and keywords, which a quick count cannot tell from data. */
const SLACK = 1000;

function checkRoughly(count: number, most: number, what: string): void {
  if (count > most + SLACK) {
    throw new InputError(`data: the limit is ${withCommas(most)} ${what}`);
  }
}

/** `pattern` must be global. */
export function checkCount(text: string, pattern: RegExp, most: number, what: string): void {
  for (let count = 0; pattern.test(text); count++) checkRoughly(count, most, what);
}

/** Gives a function to call with each name met, which throws once too many differ. */
export function nameCounter(most: number, what: string): (name: string) => void {
  const names = new Set<string>();
  return (name) => checkRoughly(names.add(name).size, most, what);
}

/** A spreadsheet's empty rows, which hold only separators, do not count. */
export function checkRows(text: string, most: number): void {
  checkCount(text, /[^\s,;].*/g, most, 'rows');
}

export function checkLineLengths(text: string, most: number): void {
  for (let start = 0, number = 1; start + most < text.length; number++) {
    const end = text.indexOf('\n', start);
    if (end < 0 || end - start > most) {
      const limit = withCommas(most);
      throw new InputError(`data, line ${number}: a line is limited to ${limit} characters`);
    }
    start = end + 1;
  }
}
