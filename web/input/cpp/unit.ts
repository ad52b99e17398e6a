// A translation unit: files with all that they include, preprocessed for one target and language.
import { InputError, messageOf } from '../../engine/errors.ts';
import { markNames } from './c-names.ts';
import { File } from './file.ts';
import type { Given } from './given.ts';
import type { Grammar } from './grammar.ts';
import type { Header, Headers } from './headers.ts';
import { libraryOf } from './library.ts';
import { Preprocessor } from './preprocessor.ts';
import { attempt, Refusal } from './refusal.ts';
import { Resolver } from './resolver.ts';
import type { Rows } from './rows.ts';
import { Scope } from './scope.ts';
import { directivesFor, type Language, predefinedFor, type Target } from './targets.ts';
import { matchBrackets, type Token, tokenise } from './tokens.ts';

export interface Setup {
  grammar: Grammar;
  headers: Headers;
  sizes: Given[];
  defines: string[];
  rows: Rows;
  target: Target;
  language: Language;
}

export interface Unit {
  roots: Header[];
  preprocessor: Preprocessor;
  file: File;
  global: Scope;
  /** Why the files that it includes were left out, if they were. */
  withoutIncludes?: Refusal;
}

/** Work that gives the share of it that is done, between the slices in which it runs. */
export type Sliced<Result> = Generator<number, Result>;

const libraries = new Map<string, Token[]>();

function libraryFor({ target, language }: Setup): Token[] {
  const text = predefinedFor(target, language) + libraryOf(language);
  const tokens =
    libraries.get(text) ?? matchBrackets(new Preprocessor().run(tokenise(text, false)));
  libraries.set(text, tokens);
  return tokens;
}

export function orRefusal<Result>(work: () => Result): Result | Refusal {
  try {
    return attempt(work);
  } catch (error) {
    // Each kind of nesting has a limit, but several kinds together can still exhaust the stack.
    if (!/call stack|recursion/.test(messageOf(error))) throw error;
    throw new InputError('data: its declarations are nested too deeply');
  }
}

function unitOf(setup: Setup, roots: Header[], preprocessor: Preprocessor): Unit {
  const { grammar, rows, target, language, sizes, defines, headers } = setup;
  preprocessor.run(tokenise(predefinedFor(target, language) + directivesFor(defines), false));
  for (const each of defines.filter((one) => /^\w+=$/.test(one)))
    preprocessor.macros.blank.add(each.slice(0, -1));
  const tokens: Token[] = [];
  for (const root of roots) if (!preprocessor.read.has(root)) preprocessor.runFile(root, tokens);
  if (language === 'c') markNames(tokens);

  const library = new Scope(undefined, '', true);
  const global = new Scope(library, '', false);
  const file = new File(new Resolver(grammar, rows, target, language, sizes, global), headers);
  file.enter(libraryFor(setup), library);
  file.enter(matchBrackets(tokens), global);
  return { roots, preprocessor, file, global };
}

/** An included file that cannot be read stops only the types that need it. */
export function readUnit(setup: Setup, roots: Header[]): Unit | Refusal {
  const preprocessor = new Preprocessor(setup.headers);
  const unit = orRefusal(() => unitOf(setup, roots, preprocessor));
  if (!(unit instanceof Refusal) || roots.length > 1 || preprocessor.read.size < 2) return unit;
  const alone = orRefusal(() => unitOf(setup, roots, new Preprocessor()));
  return alone instanceof Refusal ? unit : { ...alone, withoutIncludes: unit };
}
