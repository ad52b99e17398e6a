// The worker that times a scene's kernels.
import { measure, type Report, type Setting } from './measurement.ts';
import { planFor, type Screen } from './on-screen.ts';
import { hostAt, takeOrder } from './worker-side.ts';

export interface Order extends Setting {
  filesUrl: string;
  screen: Screen;
  workload: number;
  /** Times this size alone, and simulates nothing. */
  size?: number;
}

takeOrder<Order, Report>(async (order, answer) => {
  const { workloads } = await planFor(order.scene, order.screen);
  const whole = workloads[order.workload] ?? workloads[0];
  const series = whole.series.map(({ simulate: _simulate, ...timed }) => timed);
  const workload = order.size === undefined ? whole : { ...whole, series, sizes: [order.size] };
  const host = hostAt(order.filesUrl, order.scene);
  for await (const report of measure(host, order, workload)) answer(report);
});
