// Fits a scene's plan to the variants on screen. Kernels are compiled for fixed settings, so each
// variant gets the nearest.
import type { Session } from '../engine/session.ts';
import { type Plan, planOf, type Series, sizesOf, type Workload } from './plan.ts';

export interface ShownVariant {
  /** Such as `layout=soa`; empty without Compare. */
  label: string;
  /** Every param at the step on screen, in the scene's order. */
  params: Record<string, string>;
}

export interface Screen {
  defaults: Record<string, string>;
  variants: ShownVariant[];
}

/** A series as the stand-in for a variant. */
export interface Match {
  variant: ShownVariant;
  workload: Workload;
  series: Series;
  differences: { name: string; shown: string; timed: string }[];
  /** A param that the scene lists earlier outweighs all later ones. */
  distance: number;
}

export function screenOf({ description, variants }: Session): Screen {
  return {
    defaults: Object.fromEntries(description.params.map((each) => [each.name, `${each.default}`])),
    variants: variants.map(({ label, instance }) => ({ label, params: instance.moment().params })),
  };
}

const comparedIn = ({ label }: ShownVariant): string => label.split('=')[0] ?? '';
export const differs = ({ differences, variant }: Match): boolean =>
  differences.some(({ name }) => name === comparedIn(variant));

/** The params that bear on a series, as its kernel has them. */
export function timedParams(plan: Plan, series: Series, { defaults }: Screen): [string, string][] {
  const { params, ignores = [] } = series;
  if (!params) return [];
  return Object.entries(defaults)
    .filter(([name]) => !plan.ignores.includes(name) && !ignores.includes(name))
    .map(([name, usual]) => [name, String(params[name] ?? usual)]);
}

function nearest(
  plan: Plan,
  workloads: Workload[],
  variant: ShownVariant,
  screen: Screen,
): Match | undefined {
  const order = Object.keys(screen.defaults);
  const match = (workload: Workload, series: Series): Match => {
    const differences = timedParams(plan, series, screen)
      .map(([name, timed]) => ({ name, timed, shown: variant.params[name] ?? timed }))
      .filter(({ timed, shown }) => timed !== shown && Number(timed) !== Number(shown));
    const distance = differences.reduce((sum, { name }) => sum + 2 ** -order.indexOf(name), 0);
    return { variant, workload, series, differences, distance };
  };
  const all = workloads.flatMap((workload) =>
    workload.series.filter(({ params }) => params).map((series) => match(workload, series)),
  );
  return all.sort((a, b) => a.distance - b.distance)[0];
}

/** For each variant on screen, the nearest series of this workload. */
export function matchesIn(plan: Plan, workload: Workload, screen: Screen): Match[] {
  return screen.variants.flatMap((variant) => nearest(plan, [workload], variant, screen) ?? []);
}

/** One line for each variant that has a kernel of its own, if two or more have. */
function comparison(matches: Match[]): Workload | undefined {
  const own = matches.filter((match) => !differs(match));
  const lines = own.filter(
    ({ series }, index) => own.findIndex((each) => each.series.kernel === series.kernel) === index,
  );
  const [first, second] = lines;
  if (!first || !second) return undefined;
  const abouts = [...new Set(lines.map(({ workload }) => workload.about))];
  const labelled = (about: string): string => {
    const sharing = lines.filter(({ workload }) => workload.about === about);
    return `${sharing.map(({ variant }) => variant.label).join(', ')}: ${about}`;
  };
  return {
    ...first.workload,
    title: 'The variants on screen',
    about: (abouts.length > 1 ? abouts.map(labelled) : abouts).join(' '),
    sizes: sizesOf(first.workload).filter((size) =>
      lines.every(({ workload }) => sizesOf(workload).includes(size)),
    ),
    series: lines.map(({ series, variant }) => ({ ...series, label: variant.label })),
  };
}

/** The scene's plan, beginning with the workload that is nearest to what is on screen. */
export async function planFor(scene: string, screen: Screen): Promise<Plan> {
  const plan = await planOf(scene, screen.variants[0]?.params ?? screen.defaults);
  const matches: Match[] = [];
  for (const variant of screen.variants) {
    const { workloads } = await planOf(scene, variant.params);
    const match = nearest(plan, workloads, variant, screen);
    if (match) matches.push(match);
  }
  const first = comparison(matches) ?? matches[0]?.workload ?? plan.workloads[0];
  return {
    ...plan,
    workloads: [first, ...plan.workloads.filter(({ title }) => title !== first.title)],
  };
}

/** The labels of the compared variants that a series stands for. */
export function variantsOf(series: Series, matches: Match[]): string[] {
  const own = matches.filter((match) => match.series === series && !differs(match));
  return own.flatMap(({ variant }) => variant.label || []);
}
