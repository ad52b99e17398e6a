// `compare: "data=a.cwr|b.cwr"`: which text each variant gets, and how a message names it.
import { CompileError } from './compile-error.ts';
import { failedOp, InputError, quoted, unknownWord } from './errors.ts';
import { parseCompare } from './scenario.ts';
import type { Diagnostic, Scenario } from './types.ts';

type Texts = Pick<Scenario, 'data' | 'files' | 'compare'>;

const LABEL = 'data=';
/** Whatever a program's main file was called, the compiler calls it this. */
const MAIN_FILE = /^main\.c(pp)?$/;

/** The names of the files that are compared. Empty if something else is, or nothing. */
export function comparedNames({ compare = '' }: Pick<Scenario, 'compare'>): string[] {
  return /^\s*data\s*=/.test(compare) ? parseCompare(compare).values : [];
}

/** The value of `compare` for these files. */
export function comparisonOf(names: string[]): string {
  const awkward = names.find((name) => /[|;]/.test(name));
  if (awkward === undefined) return LABEL + names.join('|');
  throw new InputError(`${quoted(awkward)} cannot be compared, since its name holds | or ;`);
}

/** The name of the file that a variant runs, from its label. */
export function comparedName(label: string): string | undefined {
  return label.startsWith(LABEL) ? label.slice(LABEL.length) : undefined;
}

/** A file of a variant's program, by the name that its user knows. */
export function nameIn(label: string, file: string): string {
  return (MAIN_FILE.test(file) ? comparedName(label) : undefined) ?? file;
}

export function languageOf(name: string): string | undefined {
  if (name.endsWith('.c')) return 'c';
  return /\.(cc|cpp|cxx|c\+\+)$/i.test(name) ? 'c++' : undefined;
}

/**
 * The compared name that stands for `data`, which has none of its own. That is the first, unless it
 * looks like a slip for one of `files`. A program's can always be called main.cpp or main.c.
 */
export function nameOfData({ data, files = {}, compare }: Texts): string | undefined {
  const names = data === undefined ? [] : comparedNames({ compare });
  const main = names.find((name) => MAIN_FILE.test(name) && !Object.hasOwn(files, name));
  const [first] = names;
  if (main !== undefined || first === undefined || Object.hasOwn(files, first)) return main;
  const endingOf = (name: string): string => /\.\w+$/.exec(name)?.[0] ?? '';
  const mayBeMeant = ([name, text]: [string, string]): boolean =>
    !names.includes(name) &&
    endingOf(name) === endingOf(first) &&
    // A source without a main is a part of every program.
    (languageOf(name) === undefined || /\bmain\s*\(/.test(text));
  return Object.entries(files).some(mayBeMeant) ? undefined : first;
}

/** The text of each compared file by its name, in the order of the variants. */
export function comparedTexts(scenario: Texts): Map<string, string> {
  const { data, files = {} } = scenario;
  const [own, texts] = [nameOfData(scenario), new Map<string, string>()];
  for (const name of comparedNames(scenario)) {
    if (texts.has(name)) throw new InputError(`compare: ${quoted(name)} is named twice`);
    const text = Object.hasOwn(files, name) ? files[name] : name === own ? data : undefined;
    if (text === undefined) {
      const known = [...(own === undefined ? [] : [own]), ...Object.keys(files)];
      const { message } = unknownWord('file to compare', name, known);
      throw new InputError(known.length > 0 ? message : `${message} No files were given.`);
    }
    texts.set(name, text);
  }
  return texts;
}

/** Without `data`, the first compared file is the one that stays when Compare is turned off. */
export function withFirstAsData(scenario: Scenario): Scenario {
  const [first] = comparedNames(scenario);
  const { data, files = {}, scene, params } = scenario;
  if (data !== undefined || first === undefined || !Object.hasOwn(files, first)) return scenario;
  const isC = scene === 'program' && languageOf(first) === 'c';
  return { ...scenario, data: files[first], ...(isC && { params: { ...params, language: 'c' } }) };
}

/** The reverse, so that a link does not hold that file twice. */
export function withoutRepeatedData(scenario: Scenario): Scenario {
  const [{ data, ...rest }, [first]] = [scenario, comparedNames(scenario)];
  return first !== undefined && scenario.files?.[first] === data ? rest : scenario;
}

export function diagnosticsIn(label: string, diagnostics: Diagnostic[]): Diagnostic[] {
  const renamed = (message: string): string =>
    message.replace(/(?<= )main\.c(pp)?\b/g, (file) => nameIn(label, file));
  return diagnostics.map((each) => ({
    ...each,
    file: nameIn(label, each.file),
    message: renamed(each.message),
  }));
}

/** What a reader or a scene said of "data", said of a variant's file. */
export function wordedFor(label: string, message: string): string {
  const name = comparedName(label);
  if (name === undefined || message.startsWith(`${name}:`)) return message;
  const subject = /^(data(?=[:,] )|main\.c(pp)?(?=:))/;
  return subject.test(message) ? message.replace(subject, () => name) : `${name}: ${message}`;
}

/** The same error, saying which of the compared files it arose with. */
export function blamedOn(label: string, error: unknown): unknown {
  const name = comparedName(label);
  if (name === undefined || !(error instanceof InputError)) return error;
  if (error instanceof CompileError) {
    const placed = new CompileError(diagnosticsIn(label, error.diagnostics));
    const first = placed.diagnostics.find(({ severity }) => severity === 'error');
    if (!first || first.file === name) return placed;
    // A shared header may be at fault in one program only.
    return new CompileError([
      ...placed.diagnostics,
      { file: name, line: 1, column: 1, severity: 'error', message: 'this does not compile' },
    ]);
  }
  // An op's number has to stay at the front.
  const isOfOp = failedOp(error) !== undefined;
  error.message = isOfOp ? `${error.message} (with ${name})` : wordedFor(label, error.message);
  return error;
}
