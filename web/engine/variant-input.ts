// What each variant of a scenario is made from: its settings, and the texts that it reads.
import type { LoadSettings } from './boundary.ts';
import { comparedTexts, languageOf, nameOfData } from './compared-data.ts';
import { isCompiled } from './is-compiled.ts';
import type { Accompaniment } from './preparation.ts';
import { parseCompare } from './scenario.ts';
import type { Scenario } from './types.ts';

export interface VariantInput {
  /** Such as `probing=linear`; empty without Compare. */
  label: string;
  settings: Pick<LoadSettings, 'params' | 'cache' | 'seed' | 'compare'>;
  data: string | undefined;
  rest: Accompaniment & Required<Omit<Accompaniment, 'name'>>;
}

/** The compared files share the others. One that is compiled runs as it was built. */
function comparedFiles(scenario: Scenario, usual: VariantInput): VariantInput[] {
  const texts = comparedTexts(scenario);
  const shared = Object.entries(scenario.files ?? {}).filter(([name]) => !texts.has(name));
  const { params } = usual.settings;
  return [...texts].map(([name, data]) => {
    const hasLanguage = name === nameOfData(scenario) && 'language' in params;
    const language = scenario.scene === 'program' && !hasLanguage && languageOf(name);
    const own = language ? { ...params, language } : params;
    // A header's includes are found from its folder, which its name tells.
    const all =
      scenario.scene === 'struct' && name.includes('/') ? [[name, data], ...shared] : shared;
    return {
      label: `data=${name}`,
      settings: { ...usual.settings, params: own, compare: ['data', ...texts.keys()] },
      data,
      rest: isCompiled(data)
        ? { files: {}, given: [] }
        : { files: Object.fromEntries(all), given: Object.keys(own), name },
    };
  });
}

export function variantInputs(scenario: Scenario): [VariantInput, ...VariantInput[]] {
  const { params = {}, cache = '', seed = 1, compare, data, files = {} } = scenario;
  const inputOf = (label: string, settings: VariantInput['settings']): VariantInput => ({
    ...{ label, settings, data },
    rest: { files, given: Object.keys(settings.params) },
  });
  const usual = inputOf('', { params, cache, seed });
  if (compare === undefined) return [usual];
  const { name, values } = parseCompare(compare);
  const inputFor = (value: string): VariantInput =>
    inputOf(`${name}=${value}`, {
      params: name === 'cache' ? params : { ...params, [name]: value },
      cache: name === 'cache' ? value : cache,
      seed,
      compare: [name, ...values],
    });
  const all = name === 'data' ? comparedFiles(scenario, usual) : values.map(inputFor);
  return all as [VariantInput, ...VariantInput[]];
}
