// The variants on screen, timed at a single size: the short form of Measure, for a lesson.
import type { Session } from '../engine/session.ts';
import { contrast } from './contrast.ts';
import type { Report } from './measurement.ts';
import { matchesIn, planFor, screenOf } from './on-screen.ts';
import { timingWorker } from './timing-worker.ts';
import { inWorker } from './trial.ts';
import type { Order } from './worker.ts';

/** `onTime` gets each variant's label and its median, in nanoseconds for one entity. */
export async function timeAtOneSize(
  session: Session,
  filesUrl: string,
  size: number,
  signal: AbortSignal,
  onTime: (label: string, time: number) => void,
): Promise<{ entity: string; remarks: string[] }> {
  const { scene, seed = 1 } = session.scenario;
  const screen = screenOf(session);
  const plan = await planFor(scene, screen);
  const [workload] = plan.workloads;
  const remarks = contrast(matchesIn(plan, workload, screen));
  const order: Order = { scene, seed, screen, filesUrl, cache: '', workload: 0, size };
  await inWorker<Report>(timingWorker(), order, signal, (report) => {
    if (report.kind === 'time')
      onTime(workload.series[report.series]?.label ?? '', report.time.median);
    if (report.kind === 'note') remarks.push(report.text);
  });
  return { entity: plan.entity, remarks };
}
