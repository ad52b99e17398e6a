import { type OpenOptions, Session } from '../../../web/engine/session.ts';
import { nodeHost } from '../../../web/node/host.ts';
import { script } from '../contenders.ts';
import { randomFractions } from '../inputs.ts';
import { type Contender, expectEqual, race } from '../race.ts';
import type { Row } from '../row.ts';

const RESIDENT = 1000;
const keys = Array.from({ length: 100 }, (_, index) => -1 - index).join(' ');
/** Leaves the table as large as it found it. */
const ROUND = `insert ${keys}; find random 100; erase ${keys};`;

function history(rounds: number, options?: OpenOptions): Promise<Session> {
  const ops = `insert random ${RESIDENT}; ${ROUND.repeat(rounds)}`;
  const params = { buckets: 2048, hash: 'mixed' };
  return Session.open(nodeHost, { scene: 'robin-hood', params, ops }, options);
}

/** Its result is the state that its last seek found, beside that of plain playback. */
async function seeker(steps: number): Promise<Contender & { steps: number }> {
  const [start, later] = [(await history(0)).steps, (await history(20)).steps];
  const rounds = Math.round(((steps - start) * 20) / (later - start));
  const session = await history(rounds);
  const random = randomFractions();
  const contender = script({
    run: () => session.seek(Math.floor(random() * session.steps)),
    async result() {
      const played = await history(rounds, { keyframeBudget: 0 });
      await played.seek(session.step);
      return { sought: session.snapshot().hash, played: played.snapshot().hash };
    },
  });
  return { ...contender, steps: session.steps };
}

export default {
  about: 'a random seek in a robin-hood history of 1,000,000 steps / in one of 10,000',
  target: { atMost: 3 },
  builds: ['robin-hood'],
  async run() {
    const [long, short] = [await seeker(1_000_000), await seeker(10_000)];
    const check = (results: Record<string, unknown>): void => {
      for (const hashes of Object.values(results)) expectEqual(hashes as Record<string, string>);
    };
    const times = await race({ long, short }, { runs: 200, check });
    const details = { ...times, longSteps: long.steps, shortSteps: short.steps };
    return { ratio: times.long / times.short, details };
  },
} satisfies Row;
