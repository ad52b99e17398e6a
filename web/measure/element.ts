// <cachewalk-measure>: starts and cancels a trial, and shows its figures as they come.
import { html, LitElement, type TemplateResult } from 'lit';
import { messageOf } from '../engine/errors.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import { save } from '../player/save.ts';
import { KernelTrial } from './kernel-trial.ts';
import { styles } from './styles.ts';
import type { Outcome, Trial, Watcher } from './trial.ts';

export class MeasureElement extends LitElement {
  static override styles = styles;

  private scene = '';
  private trial: Trial | undefined;
  private running: AbortController | undefined;
  private progress = { share: 0, doing: '' };
  private outcome = { text: 'Loading…', failed: false };
  private closed = false;
  private width = 0;
  private readonly sizes = new ResizeObserver(([entry]) => {
    this.width = entry?.contentRect.width ?? 0;
    // Drawing changes the height, and an observer must not resize what it observes.
    requestAnimationFrame(() => this.requestUpdate());
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.sizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.sizes.disconnect();
    this.cancel();
  }

  async open(session: Session, filesUrl: string): Promise<void> {
    this.scene = session.scenario.scene;
    try {
      this.trial = isProgram(session.description)
        ? new (await import('./program/trial.ts')).ProgramTrial(session, filesUrl)
        : await KernelTrial.of(session, filesUrl);
      if (!this.closed) this.start(this.trial);
    } catch (error) {
      this.end({ text: messageOf(error), failed: true });
    }
  }

  close(): void {
    this.closed = true;
    this.cancel();
  }

  private start(trial: Trial): void {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    const update: Watcher['update'] = (progress = this.progress) => {
      if (!signal.aborted) this.progress = progress;
      this.requestUpdate();
    };
    this.outcome = { text: 'Measuring…', failed: false };
    update({ share: 0, doing: '' });
    void trial
      .run({ signal, update })
      .catch((error: unknown) => ({ text: messageOf(error), failed: true }))
      .then((outcome) => signal.aborted || this.end(outcome));
  }

  private cancel(): void {
    if (this.running) this.end({ text: 'Cancelled. The times so far are kept.', failed: false });
  }

  private end(outcome: Outcome): void {
    this.running?.abort();
    this.running = undefined;
    this.outcome = outcome;
    this.requestUpdate();
  }

  private controls(trial: Trial): TemplateResult {
    const saveCsv = (): void =>
      save(`cachewalk-${this.scene}-measure.csv`, new Blob([trial.csv()], { type: 'text/csv' }));
    return html`<div class="controls">
      ${trial.heading(() => this.start(trial))}
      <div class="buttons">
        <button @click=${() => (this.running ? this.cancel() : this.start(trial))}>
          ${this.running ? 'Cancel' : 'Run again'}
        </button>
        <button ?disabled=${!trial.hasFigures} @click=${saveCsv}>Save CSV</button>
      </div>
    </div>
    ${trial.about?.()}`;
  }

  protected override render(): TemplateResult {
    const { trial, running, outcome } = this;
    const shown = trial && this.width > 0 && (running || trial.hasFigures);
    return html`
      ${trial ? this.controls(trial) : ''}
      <p class="status ${outcome.failed ? 'failed' : ''}">
        <span role="status">${outcome.text}</span>
        <span class="doing">${running ? this.progress.doing : ''}</span>
      </p>
      <progress class=${running ? '' : 'idle'}
        aria-label="Progress" value=${this.progress.share}></progress>
      ${trial?.remarks().map((remark) => html`<p class="remark">${remark}</p>`)}
      ${shown ? trial.figures(this.width) : ''}`;
  }
}

const TAG = 'cachewalk-measure';

export function createMeasureElement(): MeasureElement {
  if (!customElements.get(TAG)) customElements.define(TAG, MeasureElement);
  return new MeasureElement();
}
