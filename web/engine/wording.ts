// Numbers and lists, as messages and pages write them.

export const withCommas = (value: number): string => value.toLocaleString('en');

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

/** "a, b and c". */
export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
