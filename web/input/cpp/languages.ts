// Where C and C++ lay the same text out differently.
import { writeTable } from '../../engine/table.ts';
import type { TypeLayout } from '../../engine/types.ts';
import { counted, withCommas } from '../../engine/wording.ts';
import { surveyOf } from '../../layouts/survey.ts';
import type { ReadContext } from '../reader.ts';
import type { Listed } from './every-type.ts';
import { Rows } from './rows.ts';
import { TARGETS } from './targets.ts';
import type { Setup } from './unit.ts';

export const inOtherLanguage = (setup: Setup): Setup => ({
  ...setup,
  rows: new Rows(setup.rows.most),
  language: setup.language === 'c' ? 'c++' : 'c',
});

export interface Types {
  setup: Setup;
  /** By something that is the same for a type in both languages. */
  listed: Map<string, Listed>;
}

async function layoutsOf(
  { setup, listed }: Types,
  { host, task }: ReadContext,
): Promise<Map<string, TypeLayout>> {
  const rows = [...listed].flatMap(([id, { row }]) =>
    typeof row === 'number' ? [['listed', id, row]] : [],
  );
  const options = { target: TARGETS.indexOf(setup.target), withFields: true };
  const { layouts } = await surveyOf(host, writeTable([...setup.rows.all, ...rows]), options, task);
  return new Map(layouts.map((layout) => [layout.name, layout]));
}

function differenceOf(own: TypeLayout, other: TypeLayout): string | undefined {
  if (own.size !== other.size) return `${counted(other.size, 'byte')}, not ${withCommas(own.size)}`;
  if (own.align !== other.align) return `aligned to ${other.align}, not ${own.align}`;
  return JSON.stringify(own.fields) === JSON.stringify(other.fields) ? undefined : 'other offsets';
}

/** `differs` names types that both can lay out, and `helps` those that only `other` can. */
export async function compareLanguages(
  own: Types,
  other: Types,
  context: ReadContext,
): Promise<{ differs?: string; helps?: string }> {
  if (![...other.listed.values()].some(({ row }) => typeof row === 'number')) return {};
  const [ours, theirs] = [await layoutsOf(own, context), await layoutsOf(other, context)];
  const [differing, helped]: [string[], string[]] = [[], []];
  for (const [id, { name }] of own.listed) {
    const [a, b] = [ours.get(id), theirs.get(id)];
    const difference = a && b && differenceOf(a, b);
    if (difference) differing.push(`${name} (${difference})`);
    if (b && !a) helped.push(name);
  }
  const { language, target } = other.setup;
  const [here, there] = [own.setup.language.toUpperCase(), language.toUpperCase()];
  const lead = `This is read as ${here}. In ${there} it would differ on ${target}`;
  const remedy = `If it is ${there}, set language=${language}`;
  return {
    ...(differing.length > 0 && {
      differs: `${lead}: ${differing.join(', ')}. ${remedy}.`,
    }),
    ...(helped.length > 0 && {
      helps: `${there} has a layout for ${helped.join(', ')}. ${remedy}`,
    }),
  };
}
