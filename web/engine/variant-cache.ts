// Which cache a variant runs with.
import type { Session } from './session.ts';

/** The cache of the variant with this label: as the engine takes it, and as people read it. */
export function cacheOf(
  { scenario, description }: Session,
  label: string,
): { spec: string; name: string } {
  const spec = /^cache=(.*)/.exec(label)?.[1] ?? scenario.cache ?? description.cache;
  const preset = description.cachePresets.find(({ name }) => name === spec);
  return { spec, name: preset ? `${spec} (${preset.spec})` : spec };
}
