// cachewalk/playwright: a fixture and matchers with which an article's claims are checked.
import { isRegExp } from 'node:util/types';
import { test as base, expect as baseExpect, type Locator } from '@playwright/test';
import { InputError, unknownWord } from '../engine/errors.ts';
import { isRecord, shown } from '../engine/scenario.ts';
import { valueAt } from '../engine/state-paths.ts';
import type { Position, Snapshot } from '../engine/types.ts';
import { CHROMIUM_FLAGS, findChromium } from '../node/chromium.ts';
import { serveFolder } from '../node/server.ts';
import { Figure, variantOf } from './figure-handle.ts';

export { Figure, variantOf };

export interface Where {
  /** By default, where the figure stands. */
  at?: Position;
  /** Under Compare: `soa`, or `layout=soa`. */
  variant?: string;
}

export interface CachewalkFixtures {
  /** A folder to serve during the test; `page.goto('/post.html')` then opens a file in it. */
  site: string | undefined;
  figure: (selector: string | Locator) => Figure;
}

/** For `use.launchOptions`: the Chromium on the PATH if there is one, with WebGL in software. */
export const launchOptions: { executablePath: string | undefined; args: string[] } = {
  executablePath: findChromium(),
  args: CHROMIUM_FLAGS,
};

export const test = base.extend<CachewalkFixtures>({
  site: [undefined, { option: true }],
  baseURL: async ({ site, baseURL }, use) => {
    const server = site === undefined ? undefined : await serveFolder(site);
    await use(server?.url ?? baseURL);
    await server?.close();
  },
  figure: async ({ page }, use) => {
    await use(
      (selector) => new Figure(typeof selector === 'string' ? page.locator(selector) : selector),
    );
  },
});

interface Verdict {
  pass: boolean;
  message: () => string;
}

function verdict(pass: boolean, snapshot: Snapshot, claim: string, found: string): Verdict {
  const name = [snapshot.scene, snapshot.variant].filter(Boolean).join(' with ');
  const place = `${name} at step ${snapshot.step} of ${snapshot.steps}`;
  return {
    pass,
    message: () => `Expected ${place} ${pass ? 'not ' : ''}to ${claim}, but ${found}`,
  };
}

/** A claim that cannot be checked throws, and so fails under `.not` as well. */
function snapshotAt(figure: Figure, where: Where, keys: (keyof Where)[]): Promise<Snapshot> {
  if (typeof figure?.snapshot !== 'function') {
    throw new InputError('this matcher takes a figure, as in expect(figure("#id"))');
  }
  if (!isRecord(where)) {
    throw new InputError(`say where with an object, such as { at: "end" }, not ${shown(where)}`);
  }
  const stray = Object.keys(where).find((key) => !keys.some((each) => each === key));
  if (stray !== undefined) throw unknownWord('option', stray, keys);
  const { at } = where as Where;
  return at === undefined ? figure.snapshot() : figure.seek(at, { exact: true });
}

function matches(actual: unknown, expected: unknown): boolean {
  try {
    baseExpect({ value: actual }).toMatchObject({ value: expected });
    return true;
  } catch {
    return false;
  }
}

async function fewer(
  figure: Figure,
  [one, other]: [string, string],
  where: Where,
  what: string,
  count: (snapshot: Snapshot) => number,
): Promise<Verdict> {
  const snapshot = await snapshotAt(figure, where, ['at']);
  const [first, second] = [variantOf(snapshot, String(one)), variantOf(snapshot, String(other))];
  if (first === second) throw new InputError(`name two variants, not ${first.variant} twice`);
  const [few, many] = [count(first), count(second)];
  const claim = `have fewer ${what} in ${one} than in ${other}`;
  return verdict(few < many, snapshot, claim, `they have ${few} and ${many}`);
}

export const expect = baseExpect.extend({
  /** Each key is a path into the state, such as `slots[3].key`. Objects match in part. */
  async toHaveState(figure: Figure, expected: Record<string, unknown>, where: Where = {}) {
    if (!isRecord(expected) || Object.keys(expected).length === 0) {
      throw new InputError('toHaveState takes paths and their values, such as { size: 2 }');
    }
    const snapshot = variantOf(await snapshotAt(figure, where, ['at', 'variant']), where.variant);
    const actual = Object.fromEntries(
      Object.entries(expected).map(([path, value]) => [path, valueAt(snapshot.state, path, value)]),
    );
    const [claim, found] = [expected, actual].map((each) => this.utils.stringify(each));
    return verdict(matches(actual, expected), snapshot, `have ${claim}`, `it has ${found}`);
  },

  /** Under Compare, without a `variant`: any of the captions on screen. */
  async toHaveCaption(figure: Figure, expected: string | RegExp, where: Where = {}) {
    if (typeof expected === 'string' ? expected === '' : !isRegExp(expected)) {
      throw new InputError(`toHaveCaption takes some text or a regexp, not ${shown(expected)}`);
    }
    const snapshot = variantOf(await snapshotAt(figure, where, ['at', 'variant']), where.variant);
    const captions = [...new Set((snapshot.variants ?? [snapshot]).map(({ caption }) => caption))];
    // Unlike `test`, `search` does not depend on the regexp's last use.
    const pass = captions.some((caption) =>
      typeof expected === 'string' ? caption.includes(expected) : caption.search(expected) >= 0,
    );
    return verdict(pass, snapshot, `say ${expected}`, `it says "${captions.join('" and "')}"`);
  },

  toFetchFewerLines(figure: Figure, one: string, other: string, where: Where = {}) {
    return fewer(
      figure,
      [one, other],
      where,
      'lines fetched',
      ({ cache }) => cache.bytesFetched / cache.lineSize,
    );
  },

  toMissLess(figure: Figure, one: string, other: string, where: Where = {}) {
    return fewer(figure, [one, other], where, 'misses', ({ cache }) => cache.levels[0].misses);
  },
});
