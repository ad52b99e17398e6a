// A program as the editor holds it: a scenario whose data and files are source text.
import { comparedNames, nameOfData, withFirstAsData } from '../../engine/compared-data.ts';
import { isCompiled } from '../../engine/is-compiled.ts';
import { normalised } from '../../engine/line-ends.ts';
import type { Session } from '../../engine/session.ts';
import type { ParamValue, Scenario } from '../../engine/types.ts';
import { checkProgramFile, settingsOf, sourcesOf } from '../../program/compiled.ts';
import { otherPrograms } from '../../program/mains.ts';
import { BUILD_PARAMS, mainFileOf, orderFor, type Sources } from '../../program/order.ts';
import { Recent } from '../../program/recent.ts';

export type Program = Omit<Scenario, 'at'> & Sources & { params: Record<string, ParamValue> };

/** Under these names Embed stores the builds of one program for its variants. */
const STORED_BUILD = /^variant-\d\.cwp$/;
const mainSources = new Recent<string>(16e6);

/** The editor asks at every step. The run says what is wrong with a damaged file. */
function mainSourceOf(compiled: string): string {
  const known = mainSources.get(compiled);
  if (known !== undefined) return known;
  const { data } = readable(compiled);
  mainSources.set(compiled, data, compiled.length);
  return data;
}

function readable(compiled: string): Sources {
  try {
    return sourcesOf(compiled);
  } catch {
    return { data: '', files: {} };
  }
}

/** The params with which a compiled program was built, where they are not the usual ones. */
function unusualSettings(data: string): Record<string, string> {
  const usual: Record<string, unknown> = { ...orderFor({ data: '', files: {} }, {}) };
  const built = Object.entries(isCompiled(data) ? settingsOf(data) : {});
  return Object.fromEntries(built.filter(([name, value]) => value !== usual[name])) as Record<
    string,
    string
  >;
}

/** The session is needed only for the tour, whose text the scenario lacks. */
export function programOf(given: Scenario, session?: Session): Program {
  const { at: _at, ...scenario } = withFirstAsData(given);
  const data = scenario.data ?? session?.engine.tour({}).data ?? '';
  if (isCompiled(data))
    checkProgramFile(data, nameOfData(scenario) ?? comparedNames(scenario)[0] ?? 'data');
  const held = isCompiled(data) ? sourcesOf(data) : { data, files: {} };
  const [compared, unusual] = [comparedNames(scenario), unusualSettings(data)];
  const texts = { ...held.files, ...scenario.files };
  const first = nameOfData(scenario) ?? compared[0] ?? '';
  // As params, its settings would also apply to the sources that it is compared with.
  const staysCompiled =
    Object.keys(unusual).length > 0 &&
    compared.some((name) => name !== first && !isCompiled(texts[name] ?? ''));
  if (staysCompiled) texts[first] ??= data;
  // The first compared file is in the editor once, as the main one, if it can be known as that.
  else if (texts[first] === data) {
    const { [first]: _first, ...others } = texts;
    if (nameOfData({ ...scenario, files: others }) === first) delete texts[first];
  }
  const files = Object.entries(texts)
    .filter(
      ([name, text]) => compared.includes(name) || !(STORED_BUILD.test(name) && isCompiled(text)),
    )
    .map(([name, text]) => [
      compared.includes(name) ? name : name.replace(/^(\.\/)+/, ''),
      normalised(text),
    ]);
  const params = { ...(!staysCompiled && unusual), ...scenario.params };
  return { ...scenario, params, data: normalised(held.data), files: Object.fromEntries(files) };
}

/** Compare may give the main file a name of its own. */
export const mainNameOf = (program: Program): string =>
  nameOfData(program) ?? mainFileOf(String(program.params.language));

export function textIn(program: Program, file: string): string | undefined {
  if (file === mainNameOf(program)) return program.data;
  const text = Object.hasOwn(program.files, file) ? program.files[file] : undefined;
  return text !== undefined && isCompiled(text) ? mainSourceOf(text) : text;
}

export const isEditable = (program: Program, file: string): boolean =>
  file === mainNameOf(program) ||
  (Object.hasOwn(program.files, file) && !isCompiled(program.files[file] ?? ''));

/** Throws an InputError if the compiler could not take files of these names. */
export function checkFileNames(program: Program): void {
  const apart = [...comparedNames(program), ...otherPrograms(program)];
  const parts = Object.entries(program.files).filter(([name]) => !apart.includes(name));
  orderFor({ data: program.data, files: Object.fromEntries(parts) }, program.params);
}

export function sameSources(one: Sources, other: Sources): boolean {
  const names = Object.keys(one.files);
  return (
    one.data === other.data &&
    names.length === Object.keys(other.files).length &&
    names.every((name) => one.files[name] === other.files[name])
  );
}

function sameParams(one: Program, other: Program, names: readonly string[]): boolean {
  return names.every((name) => String(one.params[name] ?? '') === String(other.params[name] ?? ''));
}

/** Whether the same compiled program serves both. */
export function sameBuild(one: Program, other: Program): boolean {
  return sameSources(one, other) && sameParams(one, other, BUILD_PARAMS);
}

/** Whether both do the same when they run. */
export function sameRun(one: Program, other: Program): boolean {
  return sameBuild(one, other) && sameParams(one, other, ['args', 'stdin']);
}

/** A param that is undefined is taken out. */
export function withParams(
  program: Program,
  changes: Record<string, ParamValue | undefined>,
): Program {
  const all = Object.entries({ ...program.params, ...changes });
  const params = all.filter((entry): entry is [string, ParamValue] => entry[1] !== undefined);
  return { ...program, params: Object.fromEntries(params) };
}

/** Whether a text is an edit of another, and not a replacement: half of its lines are still there. */
export function resembles(before: string, after: string): boolean {
  const present = new Set(after.split('\n').map((line) => line.trim()));
  const worded = before.split('\n').filter((line) => /\w/.test(line));
  const gone = worded.filter((line) => !present.has(line.trim())).length;
  return gone < 2 || gone * 2 <= worded.length;
}

/** An example's tiny cache or its macros would mislead about a program that is pasted over it. */
export function withoutSettingsOf(example: Program, program: Program): Program {
  const own = Object.entries(program.params).filter(
    ([name, value]) => value !== example.params[name],
  );
  const unless = (key: 'cache' | 'compare') =>
    program[key] === example[key] ? undefined : program[key];
  return {
    ...program,
    params: Object.fromEntries(own),
    cache: unless('cache'),
    compare: unless('compare'),
  };
}
