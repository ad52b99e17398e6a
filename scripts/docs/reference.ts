// The parts of the manual that come from the scenes' own descriptions. In a page, each stands
// between two comments: <!-- params --> and <!-- end -->.
import type { ParamDescription, SceneDescription } from '../../web/engine/types.ts';

const plain = (text: string): string => text.replace(/[|<*_]/g, '\\$&');
const code = (text: unknown): string =>
  text === '' ? '' : `\`${String(text).replaceAll('|', '\\|')}\``;

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length === 0
    ? ''
    : [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

function values({ kind, choices, min, max }: ParamDescription): string {
  if (choices) return choices.map(code).join(', ');
  if (kind === 'flag') return '`true`, `false`';
  return kind === 'text' ? 'text' : `${min?.toLocaleString('en')} to ${max?.toLocaleString('en')}`;
}

/** The parts that a page has to have, by name. */
type Parts = Record<string, string>;

function sceneParts({ cache, params, ops, presets }: SceneDescription): Parts {
  const settings = table(
    ['param', 'default', 'values', 'meaning'],
    params.map((each) => [
      code(each.name) + (each.live ? ' (live)' : ''),
      code(each.default),
      values(each),
      plain(each.help),
    ]),
  );
  const live = params.some((each) => each.live)
    ? 'The op `set` can change a param marked live in the middle of a run.\n'
    : '';
  const own = table(
    ['op', 'what it does'],
    ops.filter((op) => !op.common).map((op) => [code(op.usage), plain(op.help)]),
  );
  return {
    params: `${settings}\n\n${live}The default [cache](../cache.md) is ${code(cache)}.`,
    ops: `${own}\n\nEvery scene also takes the [common ops](../scenarios.md#ops).`,
    presets: table(
      ['preset', 'what it shows'],
      presets.map((preset) => [code(preset.id), plain(preset.title)]),
    ),
  };
}

/** Each page that has such parts, by its path. */
export function referencePages(scenes: SceneDescription[]): [string, Parts][] {
  const rows = scenes.map(({ id, title, lesson }) => [
    `[${plain(title)}](scenes/${id}.md)`,
    code(id),
    plain(lesson),
  ]);
  return [
    ['docs/scenes.md', { scenes: table(['scene', 'id', 'what it teaches'], rows) }],
    ...scenes.map((scene): [string, Parts] => [`docs/scenes/${scene.id}.md`, sceneParts(scene)]),
  ];
}

export function withParts(page: string, parts: Parts): string {
  let text = page;
  for (const [name, part] of Object.entries(parts)) {
    const place = new RegExp(`<!-- ${name} -->.*?<!-- end -->`, 's');
    if (part !== '' && !place.test(text))
      throw new Error(`${/^# .*/.exec(page)} lacks <!-- ${name} --> and <!-- end -->`);
    text = text.replace(place, () => `<!-- ${name} -->\n\n${part.trim()}\n\n<!-- end -->`);
  }
  return text;
}
