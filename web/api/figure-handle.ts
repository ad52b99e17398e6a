// A <cachewalk-figure> as a Playwright test holds it.
import type { Locator } from '@playwright/test';
import { unknownWord } from '../engine/errors.ts';
import type { Position, Scenario, Snapshot } from '../engine/types.ts';
import type { Members } from '../player/members.ts';

type Call = ['seek', Position, exact: boolean] | ['run', string] | ['load', Scenario] | [];

/** How long a loaded page may take to define the element, as one that imports it lazily does. */
const DEFINITION_MS = 5000;

export class Figure {
  constructor(readonly locator: Locator) {}

  /**
   * Each of these pauses the figure, waits until it is painted, and returns its snapshot. A
   * position that the figure does not show is an error, but `start` and `end` mean its own ends
   * unless `exact` is given.
   */
  seek(
    position: Position,
    { exact = position !== 'start' && position !== 'end' } = {},
  ): Promise<Snapshot> {
    return this.call(['seek', position, exact]);
  }

  run(ops: string): Promise<Snapshot> {
    return this.call(['run', ops]);
  }

  load(scenario: Scenario): Promise<Snapshot> {
    return this.call(['load', scenario]);
  }

  snapshot(at?: Position): Promise<Snapshot> {
    return at === undefined ? this.call([]) : this.seek(at);
  }

  /** The same pixels on every run in one browser: paused, with nothing in motion or pointed at. */
  async screenshot(at?: Position): Promise<Buffer> {
    await this.locator.scrollIntoViewIfNeeded();
    await this.locator.page().mouse.move(-1, -1);
    await this.seek(at ?? (await this.snapshot()).step);
    await this.locator.evaluate(() => document.fonts.ready.then(() => {}));
    return this.locator.screenshot({ animations: 'disabled' });
  }

  private async awaitDefinition(): Promise<void> {
    const tag = await this.locator.evaluate(({ localName }) => localName);
    if (tag !== 'cachewalk-figure') {
      throw new Error(`${this.locator} is a <${tag}>, not a <cachewalk-figure>`);
    }
    const missing = await this.locator.evaluate(async (_, ms) => {
      const late = new Promise<undefined>((resolve) => {
        if (document.readyState === 'complete') setTimeout(resolve, ms);
        else addEventListener('load', () => setTimeout(resolve, ms));
      });
      if (await Promise.race([customElements.whenDefined('cachewalk-figure'), late]))
        return undefined;
      return [...document.scripts].flatMap(({ src }) => src || []);
    }, DEFINITION_MS);
    if (!missing) return;
    throw new Error(
      'The page has not loaded cachewalk.js, so <cachewalk-figure> is not defined. ' +
        `Its scripts are: ${missing.join(', ') || 'none'}. Check the script's address, and that ` +
        '"npx cachewalk copy" has put the files there.',
    );
  }

  private async call(request: Call): Promise<Snapshot> {
    await this.awaitDefinition();
    return this.locator.evaluate(async (element, call) => {
      const figure = element as unknown as Members;
      if (call[0] === 'load') await figure.load(call[1]);
      await figure.ready;
      figure.pause();
      if (call[0] === 'seek') await figure.seek(call[1], { exact: call[2] });
      if (call[0] === 'run') await figure.run(call[1]);
      await figure.ready;
      return figure.snapshot();
    }, request);
  }
}

/** The variant named `soa` or `layout=soa`; with no name, the snapshot itself. */
export function variantOf(snapshot: Snapshot, name: string | undefined): Snapshot {
  if (name === undefined) return snapshot;
  const variants = snapshot.variants ?? [];
  const found = variants.find(({ variant }) => variant === name || variant?.endsWith(`=${name}`));
  if (found) return found;
  throw unknownWord(
    'variant',
    name,
    variants.map(({ variant }) => variant ?? ''),
  );
}
