// <cachewalk-measure>: chooses a workload, runs it in a worker, and shows the figures as they come.
import { html, LitElement, type TemplateResult } from 'lit';
import { messageOf } from '../engine/errors.ts';
import type { Session } from '../engine/session.ts';
import { valueIn } from '../render/arrangement.ts';
import { method, plots, table } from './figures.ts';
import { planFor, screenOf } from './on-screen.ts';
import type { Plan } from './plan.ts';
import { Results } from './results.ts';
import { styles } from './styles.ts';
import type { Answer, Order } from './worker.ts';

/** A scene's own cache is tiny, to be watched; this one is like the cache that is being timed. */
const USUAL_CACHE = '32K,8,64';

interface Subject {
  plan: Plan;
  /** Titles by spec. */
  caches: Map<string, string>;
  order: Order;
}

export class MeasureElement extends LitElement {
  static override styles = styles;

  private subject: Subject | undefined;
  private results: Results | undefined;
  private worker: Worker | undefined;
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

  /** Begins with the workload that is nearest to the session's present step. */
  async open(session: Session, filesUrl: string): Promise<void> {
    const { scene, seed = 1, cache } = session.scenario;
    try {
      const caches = new Map(
        session.description.cachePresets.map(({ spec, title }) => [spec, title]),
      );
      for (const { label } of session.variants) {
        const own = label.startsWith('cache=') ? valueIn(label) : cache;
        if (own && !caches.has(own)) caches.set(own, `This run's: ${own}`);
      }
      const screen = screenOf(session);
      const order = { scene, seed, screen, filesUrl, cache: USUAL_CACHE, workload: 0 };
      this.subject = { plan: await planFor(scene, screen), caches, order };
      if (!this.closed) this.start();
    } catch (error) {
      this.end(messageOf(error), true);
    }
  }

  close(): void {
    this.closed = true;
    this.cancel();
  }

  private start(change: Partial<Order> = {}): void {
    if (!this.subject) return;
    this.worker?.terminate();
    const { plan } = this.subject;
    const order = Object.assign(this.subject.order, change);
    const results = new Results(
      plan,
      plan.workloads[order.workload] ?? plan.workloads[0],
      order,
      order.screen,
    );
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if (this.worker === worker) this.receive(results, data);
    };
    worker.onerror = ({ message }) => {
      if (this.worker === worker) this.end(message || 'The worker could not be started.', true);
    };
    worker.postMessage(order);
    this.worker = worker;
    this.results = results;
    this.progress = { share: 0, doing: '' };
    this.outcome = { text: 'Measuring…', failed: false };
    this.requestUpdate();
  }

  private receive(results: Results, answer: Answer): void {
    if (answer.kind === 'done') this.end(results.summary(), results.figures.length === 0);
    else if (answer.kind === 'failed') this.end(answer.message, true);
    else if (answer.kind === 'progress') this.progress = answer;
    else results.add(answer);
    this.requestUpdate();
  }

  private cancel(): void {
    if (this.worker) this.end('Cancelled. The figures so far are kept.', false);
  }

  private end(text: string, failed: boolean): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.outcome = { text, failed };
    this.requestUpdate();
  }

  private save(results: Results): void {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([results.csv()], { type: 'text/csv' }));
    link.download = `cachewalk-${results.setting.scene}-measure.csv`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  private controls({ plan, caches, order }: Subject, results: Results): TemplateResult {
    const chosen = (event: Event): string => (event.target as HTMLSelectElement).value;
    const option = (value: string | number, title: string, current: string | number) =>
      html`<option value=${value} ?selected=${value === current}>${title}</option>`;
    return html`<div class="controls">
      <label>Work
        <select @change=${(event: Event) => this.start({ workload: Number(chosen(event)) })}>
          ${plan.workloads.map(({ title }, index) => option(index, title, order.workload))}
        </select>
      </label>
      <label>Simulated cache
        <select ?disabled=${!results.simulated}
          @change=${(event: Event) => this.start({ cache: chosen(event) })}>
          ${[...caches].map(([spec, title]) => option(spec, title, order.cache))}
        </select>
      </label>
      <div class="buttons">
        <button @click=${() => (this.worker ? this.cancel() : this.start())}>
          ${this.worker ? 'Cancel' : 'Run again'}
        </button>
        <button ?disabled=${results.figures.length === 0} @click=${() => this.save(results)}>
          Save CSV
        </button>
      </div>
    </div>
    <p class="about">${results.workload.about} It makes its own data, and does not repeat this run's ops.</p>
    ${results.contrast().map((sentence) => html`<p class="remark">${sentence}</p>`)}`;
  }

  protected override render(): TemplateResult {
    const { subject, results, worker, outcome } = this;
    const shown = results && this.width > 0 && (worker || results.figures.length > 0);
    return html`
      ${subject && results ? this.controls(subject, results) : ''}
      <p class="status ${outcome.failed ? 'failed' : ''}">
        <span role="status">${outcome.text}</span>
        <span class="doing">${worker ? this.progress.doing : ''}</span>
      </p>
      <progress class=${worker ? '' : 'idle'} aria-label="Progress" value=${this.progress.share}></progress>
      ${results?.remarks().map((remark) => html`<p class="remark">${remark}</p>`)}
      ${shown ? [plots(results, this.width), method(results), table(results)] : ''}`;
  }
}

const TAG = 'cachewalk-measure';

export function createMeasureElement(): MeasureElement {
  if (!customElements.get(TAG)) customElements.define(TAG, MeasureElement);
  return new MeasureElement();
}
