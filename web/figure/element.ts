// <cachewalk-figure>. This is all that a page runs until a figure nears the viewport: it reserves
// the room, and then fetches view.ts. It touches no browser API on import, for servers that render.
import type { Position, Scenario, Snapshot } from '../engine/types.ts';
import type { Members } from '../player/members.ts';
import { fetchAhead } from '../player/page-host.ts';
import {
  LOOK_ATTRIBUTES,
  naturalHeights,
  readLook,
  SCENARIO_ATTRIBUTES,
  WIDTHS,
} from './attributes.ts';
import frameStyles from './frame.css?inline';
import type { FigureView, Remembered } from './view.ts';

/** Chromium allows about 124 wasm instances on a page, and each variant is one. */
const MOST_INSTANCES = 48;

const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;
/** The figures that hold instances, least lately used first. */
const awake = new Set<CachewalkFigure>();
let sheet: CSSStyleSheet | undefined;

export class CachewalkFigure extends Base implements Members {
  static observedAttributes = [...SCENARIO_ATTRIBUTES, ...LOOK_ATTRIBUTES, 'lab', 'class', 'style'];

  readonly #box = document.createElement('div');
  readonly #nearness = new IntersectionObserver((entries) => this.#approach(entries), {
    rootMargin: '400px',
  });
  readonly #sight = new IntersectionObserver((entries) => {
    this.#visible = entries.at(-1)?.isIntersecting ?? false;
    this.#view?.setVisible(this.#visible);
  });
  readonly #changed = new Set<string>();
  readonly #failure = Object.assign(document.createElement('p'), { role: 'alert' });
  readonly #online = (): void => this.#wakeIfNear();
  #near = false;
  #visible = false;
  #view: FigureView | undefined;
  #waking: Promise<FigureView> | undefined;
  #remembered: Remembered | undefined;
  #calls = 0;

  constructor() {
    super();
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(frameStyles);
    }
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    this.#box.className = 'box';
    this.#box.append(document.createElement('slot'));
    root.append(this.#box);
  }

  get ready(): Promise<void> {
    const ready = this.#call((view) => view.opened);
    // The figure shows its own error, whether or not anyone waits for it.
    ready.catch(() => {});
    return ready;
  }

  load(scenario: Scenario): Promise<void> {
    return this.#call((view) => view.load(scenario));
  }

  run(ops: string): Promise<void> {
    return this.#call((view) => view.run(ops));
  }

  seek(position: Position, { animate = false, exact = false } = {}): Promise<void> {
    return this.#call((view) => view.seek(position, animate, exact));
  }

  snapshot(): Snapshot {
    const snapshot = this.#view?.snapshot() ?? this.#remembered?.snapshot;
    if (!snapshot) throw new Error('this figure has not loaded; await its `ready` first');
    return snapshot;
  }

  play(): void {
    if (this.#view) this.#view.play();
    else void this.#wake().then((view) => view.play());
  }

  pause(): void {
    if (this.#view) this.#view.pause();
    else void this.#waking?.then((view) => view.pause());
  }

  connectedCallback(): void {
    this.#reserveRoom();
    this.#nearness.observe(this);
    this.#sight.observe(this);
    addEventListener('online', this.#online);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    this.#sight.disconnect();
    removeEventListener('online', this.#online);
    // An element that is only being moved keeps its run.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#near = this.#visible = false;
      this.#sleep();
    });
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    if (this.isConnected) this.#reserveRoom();
    if (name === 'at' || SCENARIO_ATTRIBUTES.includes(name)) this.#remembered = undefined;
    if (!this.#view) return;
    if (this.#changed.size === 0) queueMicrotask(() => this.#applyChanges());
    this.#changed.add(name);
  }

  /** Follows a link in the prose. */
  static follow(event: MouseEvent): void {
    const link = event
      .composedPath()
      .find((each) => each instanceof HTMLElement && 'cachewalkAt' in each.dataset);
    if (!(link instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
    const id = link.getAttribute('href')?.split('#')[1] ?? '';
    const root = link.getRootNode() as Document | ShadowRoot;
    const figure = root.getElementById(id) ?? root.getElementById(decodeURIComponent(id));
    if (!(figure instanceof CachewalkFigure)) return;
    event.preventDefault();
    figure.scrollIntoView({ block: 'nearest' });
    figure.#call((view) => view.follow(link.dataset.cachewalkAt ?? '')).catch(() => {});
  }

  #applyChanges(): void {
    const names = [...this.#changed];
    this.#changed.clear();
    if (names.length > 0) this.#view?.attributesChanged(names);
  }

  #reserveRoom(): void {
    let look = readLook(() => undefined);
    try {
      look = readLook((name) => this.getAttribute(name));
    } catch {
      // The view reports it.
    }
    for (const width of WIDTHS) {
      const natural = naturalHeights(look, width);
      for (const [part, height] of Object.entries({
        ...natural,
        whole: look.height ?? natural.whole,
      }))
        this.#box.style.setProperty(`--${width}-${part}`, `${height}px`);
    }
    const { classList } = this.#box;
    classList.toggle(
      'shrinks',
      look.height === undefined && naturalHeights(look, 'narrow').picture > 0,
    );
    classList.toggle('paired', look.variants === 2);
    classList.toggle('switched', look.variants > 2);
  }

  #approach(entries: IntersectionObserverEntry[]): void {
    this.#near = entries.at(-1)?.isIntersecting ?? false;
    this.#wakeIfNear();
  }

  #wakeIfNear(): void {
    if (this.#near) this.#wake().catch(() => {});
  }

  async #call(action: (view: FigureView) => Promise<void>): Promise<void> {
    this.#calls++;
    try {
      const view = await this.#wake();
      this.#applyChanges();
      await action(view);
      await view.painted();
    } finally {
      this.#calls--;
      CachewalkFigure.#makeRoom(this);
    }
  }

  #wake(): Promise<FigureView> {
    awake.delete(this);
    awake.add(this);
    this.#view?.retry();
    if (!this.#waking) fetchAhead(this.getAttribute('scene'));
    const waking: Promise<FigureView> =
      this.#waking ??
      import('./view.ts').then(
        ({ FigureView }) => {
          if (this.#waking !== waking) throw new Error('this figure was removed');
          this.#failure.remove();
          this.#view = new FigureView(this, this.#box, this.#remembered);
          this.#view.setVisible(this.#visible);
          CachewalkFigure.#makeRoom(this);
          return this.#view;
        },
        () => this.#giveUp(),
      );
    this.#waking = waking;
    return waking;
  }

  /** The fallback content stays, with a line under it. The next occasion tries again. */
  #giveUp(): never {
    const message = 'This figure could not load its script.';
    const again = Object.assign(document.createElement('button'), {
      type: 'button',
      textContent: 'Try again',
      onclick: () => this.#wakeIfNear(),
    });
    this.#failure.replaceChildren(`${message} `, again);
    this.#box.append(this.#failure);
    this.#waking = undefined;
    const detail = { message };
    this.dispatchEvent(
      new CustomEvent('cachewalk-error', { detail, bubbles: true, composed: true }),
    );
    throw new Error(message);
  }

  #sleep(): void {
    this.#remembered = this.#view?.close(this.isConnected) ?? this.#remembered;
    this.#view = this.#waking = undefined;
    awake.delete(this);
  }

  /** Figures far from the viewport give up their instances, and are rebuilt from their scenario. */
  static #makeRoom(spared: CachewalkFigure): void {
    const weight = (figure: CachewalkFigure): number => figure.#view?.instances ?? 0;
    let total = [...awake].reduce((sum, figure) => sum + weight(figure), 0);
    for (const figure of awake) {
      if (total <= MOST_INSTANCES) return;
      if (figure === spared || figure.#near || figure.#calls > 0) continue;
      total -= weight(figure);
      figure.#sleep();
    }
  }
}

if (globalThis.customElements && !customElements.get('cachewalk-figure')) {
  customElements.define('cachewalk-figure', CachewalkFigure);
  document.addEventListener('click', CachewalkFigure.follow);
}
