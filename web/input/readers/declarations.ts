// C and C++ declarations, for the scene struct. The text is read once for each target, since #if
// and the standard library differ between them. What cannot be known is refused, never guessed.
import { InputError, messageOf, unknownWord } from '../../engine/errors.ts';
import type { Row } from '../../engine/table.ts';
import { inSlices } from '../../engine/task.ts';
import { chooseType, typeNames } from '../cpp/choice.ts';
import { File } from '../cpp/file.ts';
import { type Given, parseSizes } from '../cpp/given.ts';
import { type Grammar, loadGrammar } from '../cpp/grammar.ts';
import { LIBRARY } from '../cpp/library.ts';
import { Preprocessor } from '../cpp/preprocessor.ts';
import { attempt, OverLimit, placeText, Refusal } from '../cpp/refusal.ts';
import { Resolver } from '../cpp/resolver.ts';
import { Rows } from '../cpp/rows.ts';
import { Scope } from '../cpp/scope.ts';
import {
  directivesFor,
  namesPlatform,
  predefinedFor,
  TARGETS,
  type Target,
} from '../cpp/targets.ts';
import { matchBrackets, type Token, tokenise } from '../cpp/tokens.ts';
import { parseDefines } from '../defines.ts';
import type { ReadContext, Reader, Reading } from '../reader.ts';

const LONGEST = 2_000_000;

interface Job {
  grammar: Grammar;
  rows: Rows;
  text: string;
  tokens: Token[];
  type: string;
  sizes: Given[];
  defines: string[];
  notes: Set<string>;
  assumptions: Set<string>;
  /** Names that #if asked about, and that were not defined. */
  undefinedNames: Set<string>;
}

const libraries = new Map<Target, Token[]>();

function libraryFor(target: Target): Token[] {
  const known = libraries.get(target);
  if (known) return known;
  const tokens = matchBrackets(
    new Preprocessor().run(tokenise(predefinedFor(target) + LIBRARY, false)),
  );
  libraries.set(target, tokens);
  return tokens;
}

const listOf = (names: string[]): string =>
  names.slice(0, 12).join(', ') + (names.length > 12 ? ', …' : '');

function explain({ message, unknown }: Refusal): string {
  const [first, ...others] = unknown;
  if (!first) return message;
  const also =
    others.length > 0 ? `; so ${others.length > 1 ? 'are' : 'is'} ${listOf(others)}` : '';
  const example = first.replace(/\s/g, '');
  return `${message}${also}. Paste the definition, or give size and alignment in the param "sizes": ${example}=SIZE:ALIGN`;
}

const errorOf = ({ place, message }: Refusal): InputError =>
  new InputError(`${['data', placeText(place)].filter(Boolean).join(', ')}: ${message}`);

/** The row of the chosen type on one target. */
function readFor(target: Target, job: Job): number {
  const preprocessor = new Preprocessor();
  preprocessor.run(tokenise(predefinedFor(target) + directivesFor(job.defines), false));
  for (const each of job.defines.filter((one) => /^\w+=$/.test(one)))
    preprocessor.macros.blank.add(each.slice(0, -1));
  const tokens = matchBrackets(preprocessor.run(job.tokens));
  for (const error of preprocessor.errors) job.notes.add(`On ${target}, ${error}`);
  for (const name of preprocessor.undefinedNames) job.undefinedNames.add(name);

  const library = new Scope(undefined, '', true);
  const global = new Scope(library, '', false);
  const resolver = new Resolver(job.grammar, job.rows, target, job.sizes, global);
  const file = new File(resolver, job.text, job.tokens);
  file.enter(libraryFor(target), library);
  file.enter(tokens, global);
  const type = chooseType(file, global, job.type);
  if (!type) {
    if (job.type) throw new Refusal(unknownWord('type', job.type, typeNames(file)).message);
    const advice =
      file.templates.length > 0
        ? `, only templates. Name an instance in the param "type", as in ${file.templates.at(-1)}<int>`
        : '';
    throw new Refusal(`it defines no struct, class or union${advice}`);
  }
  const others = typeNames(file).filter((name) => name !== type.key);
  if (!job.type && others.length > 0 && target === TARGETS[0]) {
    job.notes.add(
      `The last type is shown. The param "type" picks another: ${listOf(typeNames(file))}.`,
    );
  }
  file.chosen = type.key;
  const row = type.row();
  if (!type.isClass) throw new Refusal(`${job.type} is not a struct, class or union`);
  for (const assumption of resolver.assumptions) job.assumptions.add(assumption);
  if (file.passedOver.size > 0) {
    job.assumptions.add(
      `These macros are not defined, and are taken to change no layout: ${listOf([...file.passedOver])}.`,
    );
  }
  return row;
}

function readOrRefuse(target: Target, job: Job): number | Refusal {
  try {
    return attempt(() => readFor(target, job));
  } catch (error) {
    // Each kind of nesting has a limit, but several kinds together can still exhaust the stack.
    if (!/call stack|recursion/.test(messageOf(error))) throw error;
    throw new InputError('data: its declarations are nested too deeply');
  }
}

/** Every named class on the param's target, each in a row `listed`. */
export async function surveyRows(_text: string, _context: ReadContext): Promise<Reading> {
  throw new InputError('headers are not listed yet');
}

const reader: Reader = {
  params: ['type', 'sizes', 'defines'],
  async read(text, { params, bytes, task }) {
    if (text.length > LONGEST) throw new InputError('data: declarations are limited to 2 MB');
    const tokens = attempt(() => tokenise(text));
    if (tokens instanceof Refusal) throw errorOf(tokens);
    const job: Job = {
      sizes: parseSizes(params.sizes ?? ''),
      defines: parseDefines(params.defines ?? ''),
      grammar: await loadGrammar(bytes),
      rows: new Rows(),
      text,
      tokens,
      type: params.type?.trim() ?? '',
      notes: new Set(),
      assumptions: new Set(),
      undefinedNames: new Set(),
    };
    const chosen: Row[] = [];
    await inSlices(task, () => {
      const target = TARGETS[chosen.length];
      if (!target) return undefined;
      const result = readOrRefuse(target, job);
      if (result instanceof OverLimit) throw errorOf(result);
      const row =
        result instanceof Refusal ? job.rows.add('fault', result.place, explain(result)) : result;
      return chosen.push(['type', target, row, job.type]) / TARGETS.length;
    });
    const asked = [...job.undefinedNames].filter((name) => !namesPlatform(name));
    if (asked.length > 0) {
      job.assumptions.add(
        `#if takes these as not defined; the param "defines" sets them: ${listOf(asked)}.`,
      );
    }
    const assumptions = [...job.assumptions];
    const rows = [...job.rows.all, ...chosen, ...assumptions.map((each) => ['assume', each])];
    return { rows, notes: [...job.notes, ...assumptions] };
  },
};

export default reader;
