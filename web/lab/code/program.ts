// A program as the editor holds it: a scenario whose data and files are source text.
import type { Session } from '../../engine/session.ts';
import type { ParamValue, Scenario } from '../../engine/types.ts';
import { isCompiled, settingsOf, sourcesOf } from '../../program/compiled.ts';
import { BUILD_PARAMS, mainFileOf, orderFor, type Sources } from '../../program/order.ts';

export type Program = Omit<Scenario, 'at'> & Sources & { params: Record<string, ParamValue> };

const tidy = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** The session is needed only for the tour, whose text the scenario lacks. */
export function programOf({ at: _at, ...scenario }: Scenario, session?: Session): Program {
  const data = scenario.data ?? session?.engine.tour({}).data ?? '';
  const held = isCompiled(data) ? sourcesOf(data) : { data, files: {} };
  const usual: Record<string, unknown> = { ...orderFor({ data: '', files: {} }, {}) };
  const built = Object.entries(isCompiled(data) ? settingsOf(data) : {});
  const files = Object.entries({ ...held.files, ...scenario.files })
    .filter(([, text]) => !isCompiled(text))
    .map(([name, text]) => [name.replace(/^(\.\/)+/, ''), tidy(text)]);
  const unusual = Object.fromEntries(built.filter(([name, value]) => value !== usual[name]));
  const params = { ...(unusual as Record<string, string>), ...scenario.params };
  return { ...scenario, params, data: tidy(held.data), files: Object.fromEntries(files) };
}

export const mainNameOf = ({ params }: Program): string => mainFileOf(String(params.language));

export function textIn(program: Program, file: string): string | undefined {
  if (file === mainNameOf(program)) return program.data;
  return Object.hasOwn(program.files, file) ? program.files[file] : undefined;
}

export function sameSources(one: Sources, other: Sources): boolean {
  const names = Object.keys(one.files);
  return (
    one.data === other.data &&
    names.length === Object.keys(other.files).length &&
    names.every((name) => one.files[name] === other.files[name])
  );
}

export function sameParams(one: Program, other: Program, names: readonly string[]): boolean {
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
