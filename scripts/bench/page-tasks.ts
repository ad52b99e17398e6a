// Uses the lab or a figure on a large run, and finds the longest task of the page's thread in each activity.
import type { Page } from 'playwright-core';
import type { Members } from '../../web/player/members.ts';
import { SetupError } from '../shell.ts';
import { clock } from './contenders.ts';
import type { LargeRun } from './largest-runs.ts';

declare const cachewalk: Members;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
  /** The processor's share of `dur`, in microseconds. */
  tdur?: number;
  args: { name?: string };
}

const PLAY_MS = 3000;
/** For what follows a move, such as writing the address. */
const AFTERMATH_MS = 700;

async function longestTask(page: Page, activity: () => Promise<unknown>): Promise<number> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await activity();
  await page.waitForTimeout(AFTERMATH_MS);
  const events: TraceEvent[] = JSON.parse(String(await browser?.stopTracing())).traceEvents;
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
  const pages = new Set(events.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf));
  const tasks = events.filter((each) => each.name === 'RunTask' && pages.has(threadOf(each)));
  if (tasks.length === 0) throw new SetupError('The trace has no tasks of the page.');
  const key = clock.kind === 'cpu' ? 'tdur' : 'dur';
  return Math.round(
    tasks.reduce((most, task) => Math.max(most, task[key] ?? task.dur ?? 0), 0) / 1000,
  );
}

const FIGURE_PAGE = `<!doctype html><script type="module" src="cachewalk.js"></script>
<cachewalk-figure scene="colony" ops="" panes="structure memory cache source"></cachewalk-figure>
<script>window.cachewalk = document.querySelector('cachewalk-figure');</script>`;

/** What the page's server must have besides the built site. */
export function filesFor({ files }: LargeRun): [string, () => string | Promise<Buffer>][] {
  return [['figure.html', () => FIGURE_PAGE], ...Object.entries(files ?? {})];
}

/** Returns the way to drop them, so that fetching is not timed. */
async function fetchFiles(page: Page, names: string[]): Promise<() => Promise<unknown>> {
  const transfer = await page.evaluateHandle(async (names) => {
    const transfer = new DataTransfer();
    for (const name of names)
      transfer.items.add(new File([await (await fetch(name)).blob()], name));
    return transfer;
  }, names);
  return () =>
    transfer.evaluate(
      (dataTransfer) =>
        new Promise<void>((resolve, reject) => {
          addEventListener('cachewalk-step', () => resolve());
          addEventListener('cachewalk-error', (event) =>
            reject((event as CustomEvent).detail.message),
          );
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
        }),
    );
}

/** Milliseconds by activity. */
export async function useRun(
  page: Page,
  folder: string,
  { scenario, files, ops, inFigure }: LargeRun,
): Promise<Record<string, number>> {
  await page.goto(folder + (inFigure ? 'figure.html' : 'index.html#scene=colony&ops='));
  await page.evaluate(() => cachewalk.ready);
  const open = (): Promise<void> => page.evaluate((each) => cachewalk.load(each), scenario);
  if (files) await open();
  const begin = files ? await fetchFiles(page, Object.keys(files)) : open;
  const load = await longestTask(page, async () => {
    await begin();
    await page.evaluate(() => cachewalk.ready);
    if (ops) await page.evaluate((ops) => cachewalk.run(ops), ops);
  });
  const steps = Number(await page.locator('.scrubber').getAttribute('max'));
  const seek = await longestTask(page, async () => {
    for (const share of [0.3, 0.9, 0.6])
      await page.evaluate((step) => cachewalk.seek(step), Math.round(steps * share));
  });
  const play = await longestTask(page, async () => {
    for (const from of [Math.round(steps * 0.6), steps]) {
      await page.evaluate((step) => cachewalk.seek(step).then(() => cachewalk.play()), from);
      await page.waitForTimeout(PLAY_MS);
      await page.evaluate(() => cachewalk.pause());
    }
    await page.evaluate(() => cachewalk.ready);
  });
  return { load, seek, play };
}
