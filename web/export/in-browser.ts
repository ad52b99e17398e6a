// Every format, made in a page. The lab calls this, and the command line through render.html.
import type { DisplayList } from '../engine/display-list.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Scenario } from '../engine/types.ts';
import { pageHost } from '../player/page-host.ts';
import { leastThinning, paintCanvas } from '../render/canvas.ts';
import { loadGpu } from '../render/gpu-loader.ts';
import { withThinningNote } from '../render/thinning.ts';
import { describeStep } from './alt-text.ts';
import { encodeGif, encodeMp4, encodePng, type Film } from './encoders.ts';
import { framesOf } from './frames.ts';
import { LONGEST_INLINE_PICTURE, standalonePage, svgAddress, svgPicture } from './markup.ts';
import { type Format, openAt, type PictureOptions, sheetOptions, themeOf } from './request.ts';
import { drawSheet } from './sheet.ts';

async function painter(
  session: Session,
  format: Format,
  options: PictureOptions,
): Promise<(list: DisplayList) => HTMLCanvasElement> {
  const theme = themeOf(options);
  const letters = 'aä…→'; // Fonts come in parts, by script.
  await Promise.all(
    [theme.font, theme.monoFont].map((font) => document.fonts.load(`12px ${font}`, letters)),
  );
  const ratio = options.scale ?? (format === 'gif' ? 1 : 2);
  const isPlain = isProgram(session.description);
  if (!isPlain) await loadGpu();
  const canvas = document.createElement('canvas');
  // Video encoders take only even sizes.
  const even = (size: number): number =>
    format === 'mp4' ? (Math.ceil((size * ratio) / 2) * 2) / ratio : size;
  return (list) => {
    const sized = { ...list, width: even(list.width), height: even(list.height) };
    const thinning = leastThinning(sized);
    const how = { theme, ratio, lag: 0, thinning };
    paintCanvas(canvas, withThinningNote(sized, thinning), how, isPlain);
    return canvas;
  };
}

/** The present step as an address that holds the picture: sharp SVG, unless that is long. */
export async function pictureAddress(session: Session, options: PictureOptions): Promise<string> {
  const svg = svgAddress(await svgPicture(pageHost, session, options));
  if (svg.length <= LONGEST_INLINE_PICTURE) return svg;
  const paint = await painter(session, 'png', { ...options, scale: 1 });
  const list = await drawSheet(pageHost, session, sheetOptions(options));
  const pixels = paint(list).toDataURL('image/webp', 0.7);
  return pixels.length < svg.length ? pixels : svg;
}

export async function exportFile(
  scenario: Scenario,
  format: Format,
  options: PictureOptions,
  task: Task = {},
): Promise<Blob> {
  const session = await openAt(pageHost, scenario, task);
  if (format === 'svg')
    return new Blob([await svgPicture(pageHost, session, options)], { type: 'image/svg+xml' });
  if (format === 'html')
    return new Blob([await standalonePage(pageHost, session, options)], { type: 'text/html' });

  const paint = await painter(session, format, options);
  if (format === 'png') {
    const list = await drawSheet(pageHost, session, sheetOptions(options));
    return encodePng(paint(list), options.alt ?? describeStep(session));
  }
  async function* film(): Film {
    for await (const { list, ms } of framesOf(pageHost, session, options, task))
      yield { canvas: paint(list), ms };
  }
  return format === 'gif' ? encodeGif(film()) : encodeMp4(film());
}
