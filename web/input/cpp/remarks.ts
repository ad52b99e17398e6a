// What the reader tells its user: what a layout takes for granted, and why there is none.
import { withCommas } from '../../engine/wording.ts';
import { asWritten } from './c-names.ts';
import type { Header } from './headers.ts';
import { preprocessedFor } from './preprocessed.ts';
import { placeText, type Refusal } from './refusal.ts';
import { namesPlatform } from './targets.ts';
import type { Unit } from './unit.ts';

const MOST_NAMED = 12;
export const ALL_TYPES = '"cachewalk layouts", or Types… in the lab, lists them all';

const whole = (names: Iterable<string>): string => [...names].join(', ');
const firstOf = (names: Iterable<string>): string =>
  whole([...names].slice(0, MOST_NAMED)) + ([...names].length > MOST_NAMED ? ', …' : '');

/** Of types. The sentence that it ends needs a full stop. */
export function someOf(names: string[]): string {
  const more = names.length - MOST_NAMED;
  const shown = whole(names.slice(0, MOST_NAMED));
  return more > 0 ? `${shown} and ${withCommas(more)} more. ${ALL_TYPES}` : shown;
}

export function explain({ message, unknown }: Refusal): string {
  const [first, ...others] = unknown;
  if (!first) return message;
  const also = others.length > 0 ? `; so ${others.length > 1 ? 'are' : 'is'} ${whole(others)}` : '';
  const example = first.replace(/\s/g, '');
  const remedy = 'Paste the definition, or give size and alignment in the param "sizes"';
  return `${message}${also}. ${remedy}: ${example}=SIZE:ALIGN`;
}

const causeOf = ({ place, message }: Refusal): string =>
  asWritten([placeText(place), message].filter(Boolean).join(': '));

export function missingIncludes(missing: ReadonlySet<string>): string {
  const [verb, them] = missing.size > 1 ? ['were', 'them'] : ['was', 'it'];
  const remedy = `Open ${them} with the other files, or on the command line name a folder with -I`;
  return `The included ${whole(missing)} ${verb} not found. ${remedy}`;
}

export class Remarks {
  private readonly own = new Set<string>();
  private readonly assumed = new Set<string>();
  private readonly missing = new Set<string>();
  private readonly passedOver = new Set<string>();
  private readonly undefinedNames = new Set<string>();
  private readonly seen = new Set<Header>();

  note(text: string): void {
    this.own.add(text);
  }

  /** Once its types have been laid out, or with `isUsed` false, refused. */
  add({ file, preprocessor, roots, withoutIncludes }: Unit, isUsed = true): void {
    for (const error of preprocessor.errors) this.note(`On ${file.resolver.target}, ${error}`);
    for (const name of preprocessor.undefinedNames)
      if (!namesPlatform(name)) this.undefinedNames.add(name);
    if (!isUsed) return;
    for (const each of file.resolver.assumptions) this.assumed.add(each);
    for (const name of file.passedOver) this.passedOver.add(name);
    for (const name of withoutIncludes ? [] : preprocessor.missing) this.missing.add(name);
    for (const header of preprocessor.read) this.addOrigin(header);
    if (withoutIncludes)
      this.note(
        `${roots[0]?.name ?? 'It'} is read without its includes: ${causeOf(withoutIncludes)}.`,
      );
    if (roots.length > 1)
      this.assumed.add('A file lacks an #include, so the files are read as one text.');
  }

  addUnread([root]: Header[], refusal: Refusal): void {
    this.note(`${root?.name ?? 'The data'} cannot be read: ${causeOf(refusal)}.`);
  }

  addSkipped(headers: Header[]): void {
    const names = whole(headers.map(({ name = '' }) => name));
    if (names) this.note(`These are included only where an #if is false, and not read: ${names}.`);
  }

  private addOrigin(header: Header): void {
    const system = this.seen.has(header) ? undefined : preprocessedFor(header.text);
    this.seen.add(header);
    if (system === undefined) return;
    this.assumed.add(
      `${header.name ?? 'The text'} was preprocessed for ${system || 'one system'}, and has that ` +
        'system’s typedefs and #if branches. Its layouts for other targets may be wrong.',
    );
  }

  private assumptionsWith(listOf: typeof whole): string[] {
    const lists: [Set<string>, string][] = [
      [this.passedOver, 'These macros are not defined, and are taken to change no layout'],
      [this.undefinedNames, '#if takes these as not defined; the param "defines" sets them'],
    ];
    const filled = lists.filter(([names]) => names.size > 0);
    return [...this.assumed, ...filled.map(([names, lead]) => `${lead}: ${listOf(names)}.`)];
  }

  /** For the picture, which has one line for them. */
  get assumptions(): string[] {
    return this.assumptionsWith(firstOf);
  }

  /** The assumptions are among them, with every name. */
  get notes(): string[] {
    const missing = this.missing.size > 0 ? [`${missingIncludes(this.missing)}.`] : [];
    return [...this.own, ...missing, ...this.assumptionsWith(whole)].map(asWritten);
  }
}
