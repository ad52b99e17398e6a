// A random graph, stopped in the middle of its sort.
import type { Host } from '../../engine/host.ts';
import { Session } from '../../engine/session.ts';
import { type Dice, range } from './dice.ts';
import type { Draft } from './topic.ts';

const NODES = [...'ABCDEFG'];
const EDGES = 9;

/** From a step at which a node has been taken, to the last step before the next one is. */
interface Turn {
  from: number;
  to: number;
  events: string[];
}

async function turnsOf(session: Session): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const step of range(session.steps, 1)) {
    await session.seek(step);
    const [{ event }, turn] = [session.engine.moment(), turns.at(-1)];
    if (event === 'pop') turns.push({ from: step, to: step, events: [] });
    else if (turn && (event === 'ready' || event === 'remove-edge')) {
      turn.to = step;
      turn.events.push(event);
    }
  }
  return turns;
}

export async function kahnBeat(dice: Dice, index: number, host: Host): Promise<Draft> {
  const order = dice.draw(NODES);
  const pairs = order.flatMap((from, at) =>
    order.slice(at + 1, at + 4).map((to) => `edge ${from} ${to}`),
  );
  const ops = `node ${NODES.join(' ')}; ${dice.draw(pairs, EDGES).join('; ')}; sort`;
  const readied = ({ events }: Turn): number => events.filter((event) => event === 'ready').length;
  const asksWhich = index % 2 === 0;
  const turns = await turnsOf(await Session.open(host, { scene: 'kahn', ops }));
  const fitting = turns.filter(
    (turn) => turn.events.length > 1 && (!asksWhich || readied(turn) === 1),
  );
  const turn = fitting[dice.below(fitting.length)];
  if (!turn) return kahnBeat(dice, index, host);
  const { from, to } = turn;
  const common = {
    before:
      'The sort has just taken {state.order[-1]}, and will now remove the arrows that leave it. The number on a node counts the arrows that still point at it.',
    figure: { scene: 'kahn', ops, from, to },
    after: range(to - from, from + 1)
      .map((step) => `- {caption at ${step}}`)
      .join('\n'),
  };
  const which = {
    ask: 'Which node is next to join the queue?',
    answer: 'state.queue[-1]',
    choice: NODES,
  };
  const many = {
    ask: 'How many nodes will join the queue?',
    answer: 'state.queue.length - state.queue.length at from',
    choice: range(4).map(String),
  };
  return {
    title: asksWhich ? 'Which node is next?' : 'How many are ready?',
    ...common,
    question: asksWhich ? which : many,
  };
}
