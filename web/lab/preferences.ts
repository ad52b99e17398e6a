// What the lab remembers from one visit to the next. A browser may refuse to store anything, and the
// lab then starts afresh each time.

type Shelf = 'localStorage' | 'sessionStorage';

export function recall(name: string, shelf: Shelf = 'localStorage'): string | undefined {
  try {
    return window[shelf].getItem(`cachewalk-${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(
  name: string,
  value: string | undefined,
  shelf: Shelf = 'localStorage',
): void {
  try {
    if (value === undefined) window[shelf].removeItem(`cachewalk-${name}`);
    else window[shelf].setItem(`cachewalk-${name}`, value);
  } catch {
    // Refused, or full.
  }
}

export function namesKept(prefix: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(`cachewalk-${prefix}`))
      .map((key) => key.slice('cachewalk-'.length));
  } catch {
    return [];
  }
}
