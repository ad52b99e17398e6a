// Racing JavaScript in a process of its own. Growing a wasm memory detaches an ArrayBuffer, and from
// then on V8 checks every typed array in that isolate, which costs such code up to a third.
import { fork } from 'node:child_process';
import { join } from 'node:path';
import { root, SetupError } from '../shell.ts';
import { clock } from './contenders.ts';
import type { Contender } from './race.ts';

export interface PeerSetup {
  peer: string;
  input: unknown;
  clock: typeof clock.kind;
}

/** peers/PEER.ts default-exports a function from `input` to the work that `script` takes. */
export async function isolatedScript(peer: string, input: unknown): Promise<Contender> {
  const child = fork(join(root, 'scripts/bench/peer-process.ts'), {
    cwd: root,
    execArgv: ['--import', 'tsx'],
    serialization: 'advanced',
  });
  const ended = new Promise<undefined>((resolve) => child.on('exit', () => resolve(undefined)));
  const answer = async (): Promise<unknown> => {
    const next = new Promise<{ value: unknown }>((resolve) => child.once('message', resolve));
    const message = await Promise.race([next, ended]);
    if (!message) throw new SetupError(`The peer ${peer} ended without an answer.`);
    return message.value;
  };
  const request = (message: PeerSetup | number): Promise<unknown> => {
    child.send(message);
    return answer();
  };
  await answer();
  await request({ peer, input, clock: clock.kind });
  return {
    time: async (runs) => Number(await request(runs)),
    result: () => request(0),
    close: () => child.kill(),
  };
}
