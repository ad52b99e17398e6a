// Exports in Node: SVG and HTML directly, the others through a headless Chromium.
import { readFile } from 'node:fs/promises';
import { InputError, messageOf } from '../engine/errors.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import type { Scenario } from '../engine/types.ts';
import { framesOf } from '../export/frames.ts';
import { standalonePage, svgPicture } from '../export/markup.ts';
import type { RenderInPage, RenderOrder } from '../export/render-page.ts';
import { type Format, type PictureOptions, sheetOptions } from '../export/request.ts';
import { drawSheet } from '../export/sheet.ts';
import { CHROMIUM_FLAGS, findChromium } from './chromium.ts';
import { filesFolder, nodeHost } from './host.ts';
import { serveFolder } from './server.ts';

const DATA_PATH = '/scenario-data';

async function inChromium(
  { data, ...scenario }: Scenario,
  format: Format,
  options: PictureOptions,
): Promise<Uint8Array> {
  const { chromium } = await import('playwright-core');
  const browser = await chromium
    .launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS })
    .catch(() => {
      throw new InputError(
        `.${format} needs Chromium or Chrome, and none would start. Put one on the PATH, name it in ` +
          'CACHEWALK_CHROMIUM, or run "npx playwright-core install chromium". .svg needs no browser.',
      );
    });
  const texts = new Map(data === undefined ? [] : [[DATA_PATH.slice(1), () => data]]);
  const server = await serveFolder(filesFolder, [0], {}, texts);
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}render.html`);
    const download = page.waitForEvent('download', { timeout: 0 });
    // After a refusal nothing waits for it.
    download.catch(() => {});
    const dataAddress = data === undefined ? undefined : DATA_PATH;
    const refusal = await page.evaluate(
      (order) => (window as unknown as { cachewalkRender: RenderInPage }).cachewalkRender(order),
      { scenario, dataAddress, format, options } satisfies RenderOrder,
    );
    if (refusal !== undefined) throw new InputError(refusal);
    return await readFile(await (await download).path());
  } catch (error) {
    if (error instanceof InputError) throw error;
    const [cause] = messageOf(error).split('\n');
    throw new InputError(
      `the browser failed while it made the .${format}, perhaps for lack of memory (${cause}). ` +
        '.svg needs no browser.',
    );
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}

/** Nothing is cut to fit, so a picture can come out taller than was asked for. */
async function heightOf(
  session: Session,
  format: Format,
  options: PictureOptions,
): Promise<number> {
  if (format === 'gif' || format === 'mp4') {
    for await (const { list } of framesOf(nodeHost, session, options, {})) return list.height;
  }
  return (await drawSheet(nodeHost, session, sheetOptions(options))).height;
}

/** Of the step at which the session stands. */
export async function pictureOf(
  session: Session,
  format: Format,
  options: PictureOptions,
  onNote: (note: string) => void = () => {},
): Promise<Uint8Array> {
  const at = session.step;
  if (options.height !== undefined && format !== 'html') {
    const height = await heightOf(session, format, options);
    if (height > Math.round(options.height)) {
      onNote(
        `these panes need a height of ${height}, not ${options.height}. Choose fewer for less.`,
      );
    }
  }
  if (format === 'svg') return Buffer.from(await svgPicture(nodeHost, session, options));
  if (format === 'html') return Buffer.from(await standalonePage(nodeHost, session, options));
  // The page has no compiler.
  const scenario = isProgram(session.description) ? session.standalone() : session.scenario;
  return inChromium({ ...scenario, at }, format, options);
}
