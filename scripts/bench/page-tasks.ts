// Uses the lab on a large run, and finds the longest task of the page's thread in each activity.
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

export type Timer = (page: Page, activity: () => Promise<unknown>) => Promise<number>;

const PLAY_MS = 3000;
/** For what follows a move, such as writing the address. */
const AFTERMATH_MS = 700;

export const longestTask: Timer = async (page, activity) => {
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
};

async function drop(page: Page, name: string): Promise<void> {
  await page.evaluate(async (name) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await (await fetch('dropped')).blob()], name));
    const opened = new Promise((resolve, reject) => {
      addEventListener('cachewalk-step', resolve);
      addEventListener('cachewalk-error', (event) => reject((event as CustomEvent).detail.message));
    });
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    await opened;
  }, name);
}

/** Milliseconds by activity. `folder` serves the file's text as `dropped`. */
export async function useLab(
  page: Page,
  folder: string,
  { scenario, file }: LargeRun,
  timed = longestTask,
): Promise<Record<string, number>> {
  await page.goto(`${folder}index.html#scene=colony&ops=`);
  await page.evaluate(() => cachewalk.ready);
  const open = (): Promise<void> => page.evaluate((each) => cachewalk.load(each), scenario);
  if (file) await open();
  const load = await timed(page, async () => {
    await (file ? drop(page, file.name) : open());
    if (file) await page.evaluate((ops) => cachewalk.run(ops), file.ops);
  });
  const steps = Number(await page.getByRole('slider', { name: 'Timeline' }).getAttribute('max'));
  const seek = await timed(page, async () => {
    for (const share of [0.3, 0.9, 0.6])
      await page.evaluate((step) => cachewalk.seek(step), Math.round(steps * share));
  });
  const play = await timed(page, async () => {
    for (const from of [Math.round(steps * 0.6), steps]) {
      await page.evaluate((step) => cachewalk.seek(step).then(cachewalk.play), from);
      await page.waitForTimeout(PLAY_MS);
      await page.evaluate(() => cachewalk.pause());
    }
    await page.evaluate(() => cachewalk.ready);
  });
  return { load, seek, play };
}
