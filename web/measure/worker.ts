// The worker that times a scene's kernels.
import { measure, type Report, type Setting } from './measurement.ts';
import { planFor, type Screen } from './on-screen.ts';
import { hostAt, takeOrder } from './worker-side.ts';

export interface Order extends Setting {
  filesUrl: string;
  screen: Screen;
  workload: number;
}

takeOrder<Order, Report>(async (order, answer) => {
  const { workloads } = await planFor(order.scene, order.screen);
  const workload = workloads[order.workload] ?? workloads[0];
  const host = hostAt(order.filesUrl, order.scene);
  for await (const report of measure(host, order, workload)) answer(report);
});
