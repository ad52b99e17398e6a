import { InputError } from '../engine/errors.ts';
import { checkScenario, parseScenario } from '../engine/scenario.ts';
import type { Scenario } from '../engine/types.ts';
import { SCENARIO_ATTRIBUTES, SCENARIO_PARTS } from './attributes.ts';

const inputs = (): Promise<typeof import('./inputs.ts')> => import('./inputs.ts');

/** The file at `src`, with the other attributes over it. Undefined for an element that awaits `load`. */
export async function scenarioOf(element: Element): Promise<Scenario | undefined> {
  if (!SCENARIO_ATTRIBUTES.some((name) => element.hasAttribute(name))) return undefined;
  const [src, input] = [element.getAttribute('src'), element.getAttribute('input')];
  const base = src ? parseScenario(await (await inputs()).textAt(src)) : undefined;
  const scene = element.getAttribute('scene') || base?.scene;
  if (!scene) throw new InputError('a figure needs a "scene" or a "src"');
  const given = Object.fromEntries(
    SCENARIO_PARTS.map((name) => [name, element.getAttribute(name)]),
  );
  const own = checkScenario({ ...given, scene });
  const written = { ...base, ...own };
  const { data, files } = input ? await (await inputs()).inputTexts(input, written) : {};
  const isC =
    scene === 'program' && data !== undefined && /^[^?#|]*\.c\s*([?#|]|$)/.test(input ?? '');
  return checkScenario({
    ...written,
    data: data ?? written.data,
    files: { ...written.files, ...files },
    params: { ...(isC && { language: 'c' }), ...base?.params, ...own.params },
  });
}
