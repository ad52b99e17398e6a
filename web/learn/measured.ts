// The variants of a beat, timed on the reader's machine at one size.
import { messageOf } from '../engine/errors.ts';
import type { Session } from '../engine/session.ts';
import { withCommas } from '../engine/wording.ts';
import type { BarValue } from '../lesson/bars.ts';
import type { Controls } from '../player/controls.ts';
import { filesAddress } from '../player/page-host.ts';

export class Measured {
  bars: BarValue[] = [];
  note = 'Measuring…';
  running = true;
  private readonly stop = new AbortController();

  constructor(
    readonly session: Session,
    controls: Controls,
    size: number,
    private readonly changed: () => void,
  ) {
    this.run(controls, size)
      .catch((error: unknown) => {
        this.note = `Measure failed: ${messageOf(error)}`;
      })
      .finally(() => {
        this.running = false;
        changed();
      });
  }

  cancel(): void {
    this.stop.abort();
  }

  private async run(controls: Controls, size: number): Promise<void> {
    if (!filesAddress) throw new Error('this site does not have the files that it needs.');
    const { timeAtOneSize } = await import('../measure/one-size.ts');
    const { entity, remarks } = await timeAtOneSize(
      this.session,
      filesAddress,
      size,
      this.stop.signal,
      (label, value) => {
        this.bars.push({ label: controls.nameOf(label), value, noun: 'ns', simulated: false });
        this.changed();
      },
    );
    const how = `Measured on this machine: time per ${entity}, at a size of ${withCommas(size)}.`;
    this.note = [how, ...remarks].join(' ');
  }
}
