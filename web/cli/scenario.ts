// From the command line's words to a scenario.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { comparedNames } from '../engine/compared-data.ts';
import { InputError, quoted } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { checkScenario, parseScenario } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';
import { isHeaderPath } from '../input/header-names.ts';
import { isLesson, sceneFor } from '../input/recognise.ts';
import { nodeHost, presetOf } from '../node/host.ts';
import { definesMain, isSourcePath } from '../program/mains.ts';
import { comparedFiles } from './compared-files.ts';
import { binaryAt, diskFile, typesOf } from './data-files.ts';
import { filesAt, headerScenario } from './header-files.ts';
import type { DiskFile } from './include-graph.ts';
import type { Options } from './options.ts';
import { programFiles } from './program-files.ts';
import type { Request } from './terminal.ts';

function scenarioIn({ path, text }: DiskFile): Scenario {
  if (isLesson(text))
    throw new InputError(`${path} is a lesson. "cachewalk lessons ${path}" checks it.`);
  const scene = sceneFor(text) ?? (isHeaderPath(path) ? 'struct' : undefined);
  const asProgram = `To run it, use "cachewalk run program --data ${path}".`;
  const isProgram = isSourcePath(path) && definesMain(text);
  if (scene === 'struct' && isProgram)
    console.error(`note: this is the layout of a type in ${path}. ${asProgram}`);
  if (scene) return { scene, data: text };
  if (isProgram) throw new InputError(`${path} is a program, not a scenario. ${asProgram}`);
  if (/\.json$/i.test(path) || /^\s*\{/.test(text)) return parseScenario(text);
  throw new InputError(
    `${path} is not a scenario. If it is data, name a scene and add --data ${path}`,
  );
}

function settingsIn(options: Options): Record<string, string> {
  const settings = options.all('set').map((setting) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (name === undefined)
      throw new InputError(`--set ${quoted(setting)}: write it as NAME=VALUE`);
    return [name, value];
  });
  return Object.fromEntries(settings);
}

async function withData(base: Scenario, given: DiskFile[], options: Options): Promise<Request> {
  const [first, ...later] = given;
  const folders = options.all('include');
  const names = comparedNames({ compare: options.get('compare') ?? base.compare });
  if (base.scene !== 'program' && !(base.scene === 'struct' && first) && folders.length > 0)
    throw new InputError('-I is for a program’s source or for headers, given with --data');
  if (first && names.length > 0) {
    // The scenario may have some of the files itself, and its own data may be the first.
    const isGiven = (name: string): boolean =>
      given.some(({ path }) => [path, basename(path)].includes(name));
    const isHeld = (name: string, index: number): boolean =>
      Object.hasOwn(base.files ?? {}, name) || (index === 0 && base.data !== undefined);
    const wanted = names.filter((name, index) => isGiven(name) || !isHeld(name, index));
    const { files, paths } = await comparedFiles(base.scene, wanted, given, folders);
    return { scenario: { ...base, files: { ...base.files, ...files } }, paths };
  }
  if (base.scene === 'program' && first) {
    const chosen = settingsIn(options).language;
    const { data, files, language, paths } = await programFiles([first, ...later], folders, chosen);
    const { language: _language, ...others } = base.params ?? {};
    const params = language === 'c' ? { ...others, language } : others;
    return { scenario: { ...base, params, data, files: { ...base.files, ...files } }, paths };
  }
  if (base.scene === 'struct' && first && given.every(({ text }) => !/^#cachewalk /.test(text)))
    return { scenario: await headerScenario(base, [first, ...later], folders), paths: new Map() };
  if (later.length > 0) {
    const compare = `--compare "data=${given.map(({ path }) => path).join('|')}"`;
    throw new InputError(`the scene ${base.scene} takes one --data, or several with ${compare}`);
  }
  return { scenario: { ...base, data: first?.text ?? base.data }, paths: new Map() };
}

/** `files` are the data that comes before that of --data. */
async function requestFrom(start: Scenario, files: DiskFile[], options: Options): Promise<Request> {
  const named = options.all('data');
  const data = await (start.scene === 'struct' ? filesAt(named) : Promise.all(named.map(diskFile)));
  const { scenario: base, paths } = await withData(start, [...files, ...data], options);
  const scenario = checkScenario({
    ...base,
    params: { ...base.params, ...settingsIn(options) },
    ops: options.all('ops').length > 0 ? options.all('ops') : base.ops,
    seed: options.get('seed') ?? base.seed,
    cache: options.get('cache') ?? base.cache,
    compare: options.get('compare') ?? base.compare,
    at: options.get('at') ?? base.at,
  });
  const binaries = options.all('binary');
  if (binaries.length === 0) return { scenario, paths };
  const { withBinaries } = await import('./traced-binaries.ts');
  return { scenario: await withBinaries(scenario, binaries, paths), paths };
}

/** For the words `FILE…`, which are a program's files. */
export async function programRequest(options: Options): Promise<Request> {
  const files = await Promise.all(options.several('a C or C++ file').map(diskFile));
  return requestFrom({ scene: 'program' }, files, options);
}

/** For the words `FILE…`, which are binaries or headers. */
export async function layoutsRequest(options: Options): Promise<Request> {
  const paths = options.several('a binary, headers or a folder');
  const binaries = (await Promise.all(paths.map(binaryAt))).filter((path) => path !== undefined);
  if (binaries.length === 0) {
    const files = await filesAt(paths);
    const trace = files.find(({ text }) => sceneFor(text) === 'trace')?.path;
    if (trace === undefined) return requestFrom({ scene: 'struct' }, files, options);
    throw new InputError(
      `${trace} is a trace, and holds no types. Name the binary that was traced.`,
    );
  }
  if (binaries.length < paths.length) {
    const other = paths.find((path) => !binaries.some((binary) => binary.startsWith(path)));
    throw new InputError(`${other} is not a binary. Name either binaries or headers.`);
  }
  return requestFrom({ scene: 'struct', data: await typesOf(binaries) }, [], options);
}

/** For the word `SCENE|FILE`. */
export async function requestOf(options: Options): Promise<Request> {
  const target = options.only('a scene or a scenario file; "cachewalk scenes" lists the scenes');
  const preset = options.get('preset');
  const named = preset === undefined ? { scene: target } : presetOf(target, preset);
  // An executable's name often has no ending.
  const isFile =
    !nodeHost.scenes.includes(target) && statSync(target, { throwIfNoEntry: false })?.isFile();
  if (!isFile && !/[./\\]/.test(target)) return requestFrom(named, [], options);
  const file = await diskFile(target);
  const scenario = scenarioIn(file);
  const isData = scenario.data === file.text;
  const isNamed =
    isCompiled(file.text) ||
    (isData && scenario.scene === 'struct' && !/^#cachewalk /.test(file.text)) ||
    (isData && options.all('data').length > 0 && options.get('compare')?.trim().startsWith('data'));
  return isNamed
    ? requestFrom({ scene: scenario.scene }, [file], options)
    : requestFrom(scenario, [], options);
}
