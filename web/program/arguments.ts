// The words of the param `args`, which the scene splits as a shell does.

const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^ \t\n])+/gs;

/** As they are written, with their quotes. */
export const argumentWords = (args: string): string[] => args.match(WORD) ?? [];

/** What the program gets for a word. */
export function unquoted(word: string): string {
  const part = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs;
  return word.replace(
    part,
    (_, double?: string, single?: string, escaped?: string) =>
      double?.replace(/\\(.)/gs, '$1') ?? single ?? escaped ?? '',
  );
}

/** With `argv[index]` set to `value`. `filler` gives those before it that are missing. */
export function withArgument(
  args: string,
  index: number,
  value: string,
  filler: (index: number) => string,
): string {
  const wordFor = (text: string): string =>
    /^[^\s"'\\]+$/.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
  const words = argumentWords(args);
  while (words.length < index - 1) words.push(wordFor(filler(words.length + 1)));
  words[index - 1] = wordFor(value);
  return words.join(' ');
}
