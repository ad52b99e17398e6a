// Measure's worker. It takes one order; the page cancels by ending it.
import { messageOf } from '../engine/errors.ts';
import { measure, type Report, type Setting } from './measurement.ts';
import { planFor, type Screen } from './on-screen.ts';

export interface Order extends Setting {
  /** The folder that holds kernels/ and wasm/. */
  filesUrl: string;
  screen: Screen;
  workload: number;
}

export type Answer = Report | { kind: 'done' } | { kind: 'failed'; message: string };

const answer = (message: Answer): void => self.postMessage(message);

async function carryOut(order: Order): Promise<void> {
  const url = (path: string): string => `${order.filesUrl.replace(/\/$/, '')}/${path}`;
  const host = {
    scenes: [order.scene],
    url,
    async bytes(path: string) {
      const response = await fetch(url(path));
      if (!response.ok) throw new Error(`${path} could not be loaded (${response.status})`);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
  const { workloads } = await planFor(order.scene, order.screen);
  const workload = workloads[order.workload] ?? workloads[0];
  for await (const report of measure(host, order, workload)) answer(report);
}

self.onmessage = ({ data }: MessageEvent<Order>) => {
  carryOut(data).then(
    () => answer({ kind: 'done' }),
    (error: unknown) => answer({ kind: 'failed', message: messageOf(error) }),
  );
};
