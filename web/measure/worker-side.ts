// What Measure's workers have in common. Each takes one order; the page cancels by ending it.
import { messageOf } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { Last } from './trial.ts';

/** `filesUrl` is the folder that holds kernels/ and wasm/. */
export function hostAt(filesUrl: string, scene: string): Host {
  const url = (path: string): string => `${filesUrl.replace(/\/$/, '')}/${path}`;
  return {
    scenes: [scene],
    url,
    async bytes(path) {
      const response = await fetch(url(path));
      if (!response.ok) throw new Error(`${path} could not be loaded (${response.status})`);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}

export function takeOrder<Order, Report>(
  carryOut: (order: Order, report: (report: Report) => void) => Promise<void>,
): void {
  const answer = (message: Report | Last): void => self.postMessage(message);
  self.onmessage = ({ data }: MessageEvent<Order>) => {
    carryOut(data, answer).then(
      () => answer({ kind: 'done' }),
      (error: unknown) => answer({ kind: 'failed', message: messageOf(error) }),
    );
  };
}
