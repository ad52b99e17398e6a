import { Session } from '../../../web/engine/session.ts';
import type { Json, Scenario } from '../../../web/engine/types.ts';
import { nodeHost } from '../../../web/node/host.ts';
import { SetupError } from '../../shell.ts';
import { script } from '../contenders.ts';
import { randomFractions } from '../inputs.ts';
import { type Contender, race, worstOf } from '../race.ts';
import type { Outcome, Row } from '../row.ts';

interface Work {
  scenario(items: number): Omit<Scenario, 'scene'>;
  /** How many items the final state accounts for. */
  items(state: Record<string, Json>): unknown;
}

function lines(count: number, line: (random: () => number, index: number) => string): string {
  const random = randomFractions();
  return Array.from({ length: count }, (_, index) => line(random, index)).join('\n');
}

const keys = (count: number): string =>
  lines(count, (random) => `${Math.round(random() * 2 ** 31)}`);
const lengthOf = (list: Json | undefined): unknown => Array.isArray(list) && list.length;

/** The items are edges, five to a node, each leading to a later node. */
function graph(edges: number): string {
  const nodes = edges / 5;
  return lines(edges, (random, index) => {
    const from = index % (nodes - 1);
    return `n${from} n${from + 1 + Math.floor(random() * (nodes - 1 - from))}`;
  });
}

// Where a scene takes data, it comes as the text of a file, through the scene's reader.
// The simulations run `trace`, as a plain tick would be traced at the smaller count only.
const WORK: Record<string, Work> = {
  'robin-hood': { scenario: (items) => ({ data: keys(items) }), items: ({ size }) => size },
  colony: {
    scenario: (items) => ({ data: keys(items), ops: `erase random ${items / 2}; iterate` }),
    items: ({ size, visited }) => Number(size) + Number(lengthOf(visited)),
  },
  quadtree: {
    scenario: (items) => ({
      data: lines(
        items,
        (random) => `${(random() * 1e3).toFixed(3)},${(random() * 1e3).toFixed(3)}`,
      ),
      ops: 'query 0 0 1000 1000',
    }),
    items: ({ result }) => lengthOf(result),
  },
  kahn: {
    scenario: (items) => ({ data: graph(items) }),
    items: ({ order }) => Number(lengthOf(order)) * 5,
  },
  particles: {
    scenario: (items) => ({ params: { count: items }, ops: 'trace' }),
    items: ({ alive }) => alive,
  },
  boids: {
    scenario: (items) => ({ params: { count: items }, ops: 'trace' }),
    items: ({ count }) => count,
  },
};

function loader(scene: string, work: Work, items: number): Contender {
  const scenario = { scene, ...work.scenario(items) };
  let session: Session | undefined;
  return script({
    async run() {
      session = await Session.open(nodeHost, scenario);
    },
    result: () => Number(work.items(session?.snapshot().state ?? {})) / items,
  });
}

export default {
  about: 'time to load and run 100,000 items / 10,000; the worst core scene',
  target: { atMost: 14 },
  builds: Object.keys(WORK),
  async run() {
    const outcomes: Record<string, Outcome> = {};
    for (const [scene, work] of Object.entries(WORK)) {
      // A population in churn holds its count only roughly.
      const check = (shares: Record<string, unknown>): void => {
        if (Object.values(shares).every((share) => Math.abs(Number(share) - 1) < 0.02)) return;
        throw new SetupError(`${scene} did not end with its items: ${JSON.stringify(shares)}`);
      };
      const contenders = {
        large: loader(scene, work, 100_000),
        small: loader(scene, work, 10_000),
      };
      const times = await race(contenders, { check });
      outcomes[scene] = { ratio: times.large / times.small, details: times };
    }
    return worstOf(outcomes);
  },
} satisfies Row;
