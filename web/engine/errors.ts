/** Bad input. The message names the cause and the place, and is meant for the user. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A file did not come. Without a status, the server did not answer. */
export class NotFetched extends InputError {
  constructor(
    what: string,
    readonly status?: number,
  ) {
    super(`could not load ${what}: ${status === undefined ? 'no answer' : `status ${status}`}`);
  }
}

/** Whether trying again may help. A script that cannot be imported gives a TypeError. */
export function mayPass(error: unknown): boolean {
  if (!(error instanceof NotFetched)) return error instanceof TypeError;
  const { status = 500 } = error;
  return status >= 500 || status === 408 || status === 429;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

/** The number of the op that the engine refused, if that is what went wrong. */
export function failedOp(error: unknown): number | undefined {
  const number = error instanceof InputError ? /^op (\d+), /.exec(error.message)?.[1] : undefined;
  return number === undefined ? undefined : Number(number);
}

export function quoted(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

export function lineAndColumn(text: string, offset: number): string {
  const before = text.slice(0, offset);
  const column = [...before.slice(before.lastIndexOf('\n') + 1)].length + 1;
  return `line ${before.split('\n').length}, column ${column}`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replace = (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replace, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** Words the error as the engine does: the unknown word, the nearest valid one, and all of them. */
export function unknownWord(what: string, word: string, valid: readonly string[]): InputError {
  const typed = word.slice(0, 40).toLowerCase();
  const distance = (each: string): number => {
    const known = each.slice(0, 40).toLowerCase();
    return typed.length > 1 && known.startsWith(typed) ? 1 : editDistance(typed, known);
  };
  const [nearest] = valid.slice(0, 500).sort((a, b) => distance(a) - distance(b));
  const near = nearest !== undefined && distance(nearest) <= Math.max(2, typed.length / 2);
  const hint = near ? ` Did you mean ${quoted(nearest)}?` : '';
  const more = valid.length > 24 ? ', …' : '.';
  const all = valid.length > 0 ? ` Choose from: ${valid.slice(0, 24).join(', ')}${more}` : '';
  return new InputError(`unknown ${what} ${quoted(word)}.${hint}${all}`);
}
