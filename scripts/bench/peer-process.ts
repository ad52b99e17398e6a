// The other end of isolated.ts. It gets a PeerSetup, and then numbers of runs to time; 0 asks for
// the result.
import { clock, script } from './contenders.ts';
import type { PeerSetup } from './isolated.ts';
import type { Contender } from './race.ts';

let contender: Contender | undefined;

async function answer(message: PeerSetup | number): Promise<unknown> {
  if (message === 0) return contender?.result();
  if (typeof message === 'number') return contender?.time(message);
  clock.kind = message.clock;
  contender = script((await import(`./peers/${message.peer}.ts`)).default(message.input));
  return undefined;
}

process.on('message', async (message: PeerSetup | number) => {
  process.send?.({ value: await answer(message) });
});
process.send?.({ value: 'listening' });
