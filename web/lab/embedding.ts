// The three ways into an article, as text to paste.
import { attributeText, elementMarkup } from '../export/markup.ts';
import { naturalHeights, readLook, SCENARIO_PARTS } from '../figure/attributes.ts';
import { type Fields, writeAddress } from '../player/address.ts';

/** A longer scenario goes into a file, where an article's source stays readable. */
const LONGEST_INLINE = 8000;

export interface Embedding {
  element: string;
  /** Whether `element` refers to a scenario file. */
  needsFile: boolean;
  /** Undefined if the scenario is too large for a link. */
  iframe: string | undefined;
  markdown: string;
}

/** `stored` is the scenario with its data parsed, and `own` as the lab has it. */
export async function embeddingOf(
  stored: Fields,
  own: Fields,
  look: Fields,
  base: string,
  alt: string,
  picture: string | undefined,
): Promise<Embedding> {
  const folder = base === '' || base.endsWith('/') ? base : `${base}/`;
  const needsFile = SCENARIO_PARTS.some((name) => (stored[name]?.length ?? 0) > LONGEST_INLINE);
  const { compare, at } = stored;
  const inFile = { src: `${stored.scene}.json`, ...(compare && { compare }), ...(at && { at }) };
  const script = `<script type="module" src="${attributeText(folder)}cachewalk.js"></script>`;
  const element = `${script}\n${elementMarkup({ ...(needsFile ? inFile : stored), ...look }, alt, picture)}`;

  const all = { ...stored, ...look };
  const [framed, linked] = await Promise.all([
    writeAddress(all),
    writeAddress({ ...own, ...(look.panes && { panes: look.panes }) }),
  ]);
  const { whole: height } = naturalHeights(
    readLook((name) => all[name]),
    'middle',
  );
  const iframe =
    framed &&
    `<iframe src="${attributeText(folder)}embed.html#${framed.replaceAll('&', '&amp;')}" title="${attributeText(alt)}" ` +
      `width="100%" height="${height}" frameborder="0" loading="lazy"></iframe>`;
  const image = `![${alt.replace(/\s+/g, ' ').replace(/[\\[\]<>`*_&{}]/g, '\\$&')}](${stored.scene}.png)`;
  const markdown = linked
    ? `[${image}](${folder.replace(/[ ()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}index.html#${linked})`
    : image;
  return { element, needsFile, iframe, markdown };
}
