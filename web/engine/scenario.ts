// Checks scenarios that come from outside, and reads the short forms of their parts.
import { InputError, lineAndColumn, quoted, unknownWord } from './errors.ts';
import { jsonFault } from './json-fault.ts';
import type { ParamValue, Preset, Scenario } from './types.ts';
import { withCommas } from './wording.ts';

export const VERSION = 1;
export const MOST_VARIANTS = 6;
export const SCENARIO_KEYS = [
  ...['version', 'scene', 'seed', 'params', 'data', 'ops', 'cache', 'compare', 'at', 'layout'],
  'files',
] as const;

const MOST_FILES = 2000;
const LONGEST = new Map([
  ['data', 400_000_000],
  ['ops', 8_000_000],
  ['layout', 8_000_000],
  ['the param "stdin"', 1_000_000],
  // Written as one text, with room for each character of that to be escaped.
  ['params', 2_100_000],
]);
const LONGEST_OTHER = 20_000;

/** `buckets=8 hash=identity`. Quotes protect spaces in a value. */
export function parseParams(text: string): Record<string, string> {
  const entries: [string, string][] = [];
  const setting = /[\s;]*([^\s;=]+)(=(?:"((?:\\.|[^"\\])*)"|(\S*)))?/gy;
  for (const [, name = '', assigned, inQuotes, bare = ''] of text.matchAll(setting)) {
    if (!assigned) throw new InputError(`params: write ${quoted(name)} as NAME=VALUE`);
    entries.push([name, inQuotes?.replace(/\\(.)/g, '$1') ?? bare.replace(/[;,]$/, '')]);
  }
  if (text.replace(setting, '').replace(/[\s;]/g, '') !== '') {
    throw new InputError(`params: write ${quoted(text)} as NAME=VALUE, with spaces between`);
  }
  return Object.fromEntries(entries);
}

export function formatParams(params: Record<string, ParamValue> = {}): string {
  const format = (value: string): string =>
    /[\s"]|[;,]$/.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value;
  return Object.entries(params)
    .map(([name, value]) => `${name}=${format(String(value))}`)
    .join(' ');
}

export interface Comparison {
  name: string;
  values: string[];
}

/** `NAME=A,B`. Values that hold commas themselves, as caches do, can be separated by `|`. */
export function parseCompare(text: string): Comparison {
  const [, name, list = ''] = /^\s*([^\s=]+)\s*=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InputError(`compare ${quoted(text)}: write it as NAME=VALUE,VALUE`);
  const cache = /(?:[\d.]+[a-z]*,\d+,\d+\/?)+(?:\+[\w=]+)*|[^\s,]+/gi;
  let values: string[] = list.split(/[|;]/);
  if (values.length === 1) values = name === 'cache' ? (list.match(cache) ?? []) : list.split(',');
  values = values.map((value) => value.trim()).filter(Boolean);
  if (values.length < 2 || values.length > MOST_VARIANTS) {
    throw new InputError(`compare ${quoted(text)}: give from 2 to ${MOST_VARIANTS} values`);
  }
  return { name, values };
}

export function checkVersion(version: unknown, what: string): void {
  if (version === undefined || String(version) === String(VERSION)) return;
  if (Number(version) > VERSION) {
    throw new InputError(
      `this ${what} is version ${Number(version)}, and this Cachewalk reads up to version ` +
        `${VERSION}. Open it with a newer Cachewalk.`,
    );
  }
  throw new InputError(`the ${what}'s version must be ${VERSION}, not ${shown(version)}`);
}

export function shown(value: unknown): string {
  if (typeof value === 'object' && value !== null)
    return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? quoted(value) : String(value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function checkText(key: string, value: unknown): string {
  if (typeof value !== 'string') throw new InputError(`${key} must be text, not ${shown(value)}`);
  const longest = LONGEST.get(key) ?? LONGEST_OTHER;
  if (value.length <= longest) return value;
  throw new InputError(`${key} is limited to ${withCommas(longest)} characters`);
}

function checkParams(params: unknown): Record<string, ParamValue> {
  const named = isRecord(params) ? params : parseParams(checkText('params', params));
  const check = ([name, value]: [string, unknown]): [string, ParamValue] => {
    const what = `the param ${quoted(name)}`;
    if (typeof value === 'number' || typeof value === 'boolean') return [name, value];
    if (typeof value === 'string') return [name, checkText(what, value)];
    throw new InputError(`${what} must be a number, text, true or false, not ${shown(value)}`);
  };
  return Object.fromEntries(Object.entries(named).map(check));
}

/** In a link or an attribute, they are written as JSON. */
function checkFiles(given: unknown): Record<string, string> {
  const files = typeof given === 'string' ? parseJson(given, 'files') : given;
  if (!isRecord(files))
    throw new InputError(`files must be an object of texts by name, not ${shown(files)}`);
  const entries = Object.entries(files);
  if (entries.length > MOST_FILES) throw new InputError(`files: the limit is ${MOST_FILES} files`);
  const check = ([name, text]: [string, unknown]): [string, string] => {
    if (typeof text === 'string')
      return [checkText('a file’s name', name), checkText('data', text)];
    throw new InputError(`files: ${quoted(name)} must be text, not ${shown(text)}`);
  };
  return Object.fromEntries(entries.map(check));
}

function checkSeed(seed: unknown): number {
  const value = typeof seed === 'string' && seed.trim() !== '' ? Number(seed) : seed;
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
  throw new InputError(`seed must be a whole number from 0 to 2^53 - 1, not ${shown(seed)}`);
}

/** Checks the form of a scenario. Its scene, params, ops and cache are checked when it is opened. */
export function checkScenario(input: unknown): Scenario {
  if (!isRecord(input)) throw new InputError(`a scenario must be an object, not ${shown(input)}`);
  checkVersion(input.version, 'scenario');
  for (const key of Object.keys(input)) {
    const known = key === '$schema' || SCENARIO_KEYS.some((each) => each === key);
    if (!known) throw unknownWord('scenario key', key, SCENARIO_KEYS);
  }
  if (input.scene == null) throw new InputError('a scenario needs a "scene"');
  const scenario: Scenario = { version: VERSION, scene: checkText('scene', input.scene).trim() };
  if (input.seed != null) scenario.seed = checkSeed(input.seed);
  if (input.params != null) scenario.params = checkParams(input.params);
  if (input.data != null) scenario.data = checkText('data', input.data);
  const files = checkFiles(input.files === '' ? {} : (input.files ?? {}));
  if (Object.keys(files).length > 0) scenario.files = files;
  if (input.ops != null) {
    const lines = Array.isArray(input.ops) ? input.ops : [input.ops];
    scenario.ops = checkText('ops', lines.map((line) => checkText('ops', line)).join('\n'));
  }
  for (const key of ['cache', 'compare', 'layout'] as const) {
    if (input[key] != null && input[key] !== '') scenario[key] = checkText(key, input[key]);
  }
  if (input.at != null) {
    scenario.at = typeof input.at === 'number' ? input.at : checkText('at', input.at);
  }
  return scenario;
}

/** An error names the line and column where the JSON breaks. */
export function parseJson(text: string, what = 'the scenario'): unknown {
  const clean = text.replace(/^\uFEFF/, '');
  try {
    return JSON.parse(clean);
  } catch (error) {
    const { offset, cause } = jsonFault(clean, error);
    const place = offset === undefined ? '' : `, ${lineAndColumn(clean, offset)}`;
    throw new InputError(`${what} is not valid JSON${place}: ${cause}`);
  }
}

export function parseScenario(text: string): Scenario {
  return checkScenario(parseJson(text));
}

export function presetScenario(scene: string, preset: Preset): Scenario {
  const { id: _id, title: _title, ...parts } = preset;
  return checkScenario({ scene, ...parts });
}

export function numberWithin(name: string, text: string, low: number, high: number): number {
  const value = Number(text.replace(/(px|x|×)$/, ''));
  if (value >= low && value <= high) return value;
  throw new InputError(`${name} must be a number from ${low} to ${high}, not ${quoted(text)}`);
}
