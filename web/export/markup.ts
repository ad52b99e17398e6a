// The exports that are text, and so need no browser: SVG, the element, and a self-contained page.
import type { Host } from '../engine/host.ts';
import { textFrom } from '../engine/host.ts';
import { positionOf } from '../engine/position.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import { checkSliders, parseSliders } from '../engine/sliders.ts';
import { type Fields, fieldsOf } from '../player/address.ts';
import { escapeMarkup, toSvg } from '../render/svg.ts';
import { describeStep } from './alt-text.ts';
import { openAt, type PictureOptions, rangeOf, sheetOptions, themeOf } from './request.ts';
import { drawSheet } from './sheet.ts';

export async function svgPicture(
  host: Host,
  session: Session,
  options: PictureOptions,
): Promise<string> {
  const list = await drawSheet(host, session, sheetOptions(options));
  return toSvg(list, themeOf(options), options.alt ?? describeStep(session));
}

/** Line ends, tabs and braces are written as entities, which Markdown, MDX and templates leave alone. */
export function attributeText(value: string): string {
  return escapeMarkup(value)
    .replace(/[\t\n\r{}]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replaceAll('&#34;', '&quot;');
}

/** SVG packs to about a tenth of this. More would make an article's source unwieldy. */
export const LONGEST_INLINE_PICTURE = 160_000;

/** Escapes only what an address, an attribute or a template would misread, so that it packs well. */
export function svgAddress(svg: string): string {
  const escaped = encodeURIComponent(svg.trim());
  return `data:image/svg+xml,${escaped.replace(/%(20|2C|2F|3A|3D)/g, (code) => decodeURIComponent(code))}`;
}

/** What is inside the element is shown where no script runs: the picture, or else its words. */
export function elementMarkup(attributes: Fields, alt: string, picture?: string): string {
  const written = Object.entries(attributes).map(([name, value]) =>
    value === '' && name !== 'ops' && name !== 'data' ? name : `${name}="${attributeText(value)}"`,
  );
  const fallback = picture
    ? `<img alt="${attributeText(alt)}" width="100%" src="${attributeText(picture)}" />`
    : `<p>${attributeText(alt)}</p>`;
  return `<cachewalk-figure ${written.join(' ')}>\n  ${fallback}\n</cachewalk-figure>`;
}

function dataAddress(bytes: Uint8Array): string {
  const parts: string[] = [];
  for (let at = 0; at < bytes.length; at += 8192) {
    parts.push(String.fromCharCode(...bytes.subarray(at, at + 8192)));
  }
  return `data:application/octet-stream;base64,${btoa(parts.join(''))}`;
}

/** One file that runs offline. It holds just the files that opening this scenario asks for. */
export async function standalonePage(
  host: Host,
  session: Session,
  options: PictureOptions,
): Promise<string> {
  const scenario = { ...session.standalone(), at: positionOf(session.timeline, session.step) };
  const files: Record<string, string> = {};
  const bytes = async (path: string): Promise<Uint8Array<ArrayBuffer>> => {
    const content = await host.bytes(path);
    files[path] = dataAddress(content);
    return content;
  };
  const check = await openAt({ scenes: host.scenes, readers: host.readers, bytes }, scenario);
  const { panes, width, height } = sheetOptions(options);
  // A program holds its own sources.
  if (panes.includes('source') && !isProgram(session.description)) {
    const sources = await textFrom(host, 'sources.json');
    await Promise.all((JSON.parse(sources) as string[]).map(bytes));
  }
  await rangeOf(check, options);
  const { from, to, theme, speed, sliders, hide, view } = options;
  checkSliders(parseSliders(sliders ?? ''), session.description);
  const shown = { height, panes: panes.join(' '), hide, view };
  const look = Object.entries({ from, to, theme, speed, sliders, ...shown })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, String(value)]);
  const still = svgAddress(await svgPicture(host, session, options));
  const figure = elementMarkup(
    { ...fieldsOf(scenario), ...Object.fromEntries(look) },
    options.alt ?? describeStep(session),
    still.length <= LONGEST_INLINE_PICTURE ? still : undefined,
  );
  const script = await textFrom(host, 'standalone.js');
  const { title, lesson } = session.description;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="${escapeMarkup(theme ?? 'light dark')}">
<title>${escapeMarkup(title)}</title>
<link rel="icon" href="data:,">
<style>main { max-width: ${width}px; margin: 24px auto; font-family: system-ui, sans-serif }</style>
<main>
<h1>${escapeMarkup(title)}</h1>
<p>${escapeMarkup(lesson)}</p>
${figure}
</main>
<script type="application/json" id="cachewalk-files">${JSON.stringify(files)}</script>
<script type="module">${script.replace(/<(\/script|!--)/gi, '\\x3c$1')}</script>
</html>
`;
}
