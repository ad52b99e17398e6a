import { InputError } from '../engine/errors.ts';
import { checkScenario, parseScenario } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';
import { decodeText } from '../input/decode.ts';
import { fetchBytes } from '../player/page-host.ts';
import { SCENARIO_ATTRIBUTES, SCENARIO_PARTS } from './attributes.ts';

/** The file at `src`, with the other attributes over it. Undefined for an element that awaits `load`. */
export async function scenarioOf(element: Element): Promise<Scenario | undefined> {
  if (!SCENARIO_ATTRIBUTES.some((name) => element.hasAttribute(name))) return undefined;
  const fetched = async (name: string): Promise<string | undefined> => {
    const address = element.getAttribute(name);
    return address ? decodeText(await fetchBytes(address, address), address) : undefined;
  };
  const [file, input] = await Promise.all([fetched('src'), fetched('input')]);
  const base = file === undefined ? undefined : parseScenario(file);
  const scene = element.getAttribute('scene') || base?.scene;
  if (!scene) throw new InputError('a figure needs a "scene" or a "src"');
  const given = Object.fromEntries(
    SCENARIO_PARTS.map((name) => [name, element.getAttribute(name)]),
  );
  const own = checkScenario({ ...given, scene, data: input ?? given.data });
  const isC = scene === 'program' && /^[^?#]*\.c([?#]|$)/.test(element.getAttribute('input') ?? '');
  return {
    ...base,
    ...own,
    params: { ...(isC && { language: 'c' }), ...base?.params, ...own.params },
  };
}
