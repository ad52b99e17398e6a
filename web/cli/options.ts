// The command line's words.
import { InputError, quoted, unknownWord } from '../engine/errors.ts';

export const SCENARIO_OPTIONS = 'set ops data include binary cache seed compare at preset'.split(
  ' ',
);

const SHORT: Record<string, string> = { '-o': 'output', '-I': 'include' };

export class Options {
  private readonly words: string[] = [];
  private readonly values = new Map<string, string[]>();

  /** Every option but the `switches` takes a value, which may therefore begin with a dash. */
  constructor(
    args: string[],
    private readonly known: string[],
    switches: string[] = [],
  ) {
    const rest = [...args];
    for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
      if (!/^-./.test(arg)) {
        this.words.push(arg);
        continue;
      }
      // As for a compiler, a folder may follow -I with no space.
      const [, flag = '', inline] =
        /^(-I)=?(.+)$/s.exec(arg) ?? /^([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      const name = SHORT[flag] ?? flag.slice(2);
      if (!known.includes(name))
        throw unknownWord(
          'option',
          flag,
          known.map((each) => `--${each}`),
        );
      const isSwitch = switches.includes(name);
      if (isSwitch && inline !== undefined) throw new InputError(`${flag} takes no value`);
      const value = isSwitch ? '' : (inline ?? rest.shift());
      if (value === undefined) throw new InputError(`${flag} needs a value`);
      this.values.set(name, [...this.all(name), value]);
    }
  }

  all(name: string): string[] {
    return this.values.get(name) ?? [];
  }

  get(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  number(name: string, low: number, high: number): number | undefined {
    const text = this.get(name);
    if (text === undefined) return undefined;
    if (text.trim() !== '' && Number(text) >= low && Number(text) <= high) return Number(text);
    throw new InputError(`--${name} must be a number from ${low} to ${high}, not ${quoted(text)}`);
  }

  /** The first word that is not an option. */
  get first(): string {
    return this.words[0] ?? '';
  }

  /** All such words, of which there must be one. */
  several(what: string): string[] {
    if (this.words.length === 0) throw new InputError(`name ${what}`);
    return this.words;
  }

  /** The one word that is not an option. */
  only(what: string): string {
    const word = this.words.shift();
    if (word === undefined) throw new InputError(`name ${what}`);
    this.none();
    return word;
  }

  none(): void {
    const [extra] = this.words;
    if (extra === undefined) return;
    const files = this.known.includes('data') ? ', and give each of several files with --data' : '';
    throw new InputError(`unexpected ${quoted(extra)}. Put a value with spaces in quotes${files}.`);
  }
}
