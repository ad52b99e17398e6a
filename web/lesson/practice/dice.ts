/** The same numbers for the same seed, everywhere. */
export class Dice {
  constructor(private state: number) {}

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * limit);
  }

  /** So many different ones, in any order. */
  draw<T>(items: readonly T[], count = items.length): T[] {
    const left = [...items];
    return Array.from({ length: count }, () => left.splice(this.below(left.length), 1)).flat(
      1,
    ) as T[];
  }
}

export const range = (count: number, first = 0): number[] =>
  Array.from({ length: count }, (_, index) => first + index);
