// From the command line's words to a scenario.
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { InputError, quoted } from '../engine/errors.ts';
import { presetOf } from '../engine/node-host.ts';
import { checkScenario, parseScenario } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';
import { checkFileSize, decodeText } from '../input/decode.ts';
import { sceneFor } from '../input/recognise.ts';
import { fileProblem, type Options } from './options.ts';

async function readText(path: string): Promise<string> {
  if (path === '-') return decodeText(await buffer(process.stdin), 'standard input');
  try {
    checkFileSize((await stat(path)).size, path);
    return decodeText(await readFile(path), path);
  } catch (error) {
    throw error instanceof InputError ? error : fileProblem('read', path, error);
  }
}

async function fromFile(path: string): Promise<Scenario> {
  const text = await readText(path);
  const scene = sceneFor(text);
  if (scene) return { scene, data: text };
  if (/\.json$/i.test(path) || /^\s*\{/.test(text)) return parseScenario(text);
  throw new InputError(
    `${path} is not a scenario. If it is data, name a scene and add --data ${path}`,
  );
}

export async function scenarioOf(options: Options): Promise<Scenario> {
  const target = options.only('a scene or a scenario file; "cachewalk scenes" lists the scenes');
  const preset = options.get('preset');
  const named = preset === undefined ? { scene: target } : presetOf(target, preset);
  const base: Scenario = /[./\\]/.test(target) ? await fromFile(target) : named;
  const settings = options.all('set').map((setting) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (name === undefined)
      throw new InputError(`--set ${quoted(setting)}: write it as NAME=VALUE`);
    return [name, value];
  });
  const file = options.get('data');
  return checkScenario({
    ...base,
    params: { ...base.params, ...Object.fromEntries(settings) },
    data: file === undefined ? base.data : await readText(file),
    ops: options.all('ops').length > 0 ? options.all('ops') : base.ops,
    seed: options.get('seed') ?? base.seed,
    cache: options.get('cache') ?? base.cache,
    compare: options.get('compare') ?? base.compare,
    at: options.get('at') ?? base.at,
  });
}
