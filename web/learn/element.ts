// <cachewalk-lesson>. Like a figure, it reserves its room and fetches the rest when it is near.
import type { Snapshot } from '../engine/types.ts';
import { fetchBeatAhead } from './course.ts';
import type { LessonView } from './view.ts';

const USUAL_HEIGHT = 660;
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

export class CachewalkLesson extends Base {
  static observedAttributes = ['lesson', 'src', 'practice', 'seed', 'beat', 'height', 'theme'];

  readonly #sheet = new CSSStyleSheet();
  readonly #fallback = document.createElement('slot');
  readonly #nearness = new IntersectionObserver((entries) => this.#approach(entries), {
    rootMargin: '200px',
  });
  #view: LessonView | undefined;
  #waking: Promise<LessonView> | undefined;

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [this.#sheet];
    root.append(this.#fallback);
    this.addEventListener('keydown', (event) => this.#view?.key(event));
  }

  /** Resolves once the beat is painted, and rejects if the lesson has a mistake. */
  get ready(): Promise<void> {
    const ready = this.#wake().then((view) => view.ready);
    ready.catch(() => {});
    return ready;
  }

  /** Of the beat's figure. */
  snapshot(): Snapshot {
    if (!this.#view) throw new Error('this lesson has not loaded; await its `ready` first');
    return this.#view.play.player.snapshot();
  }

  connectedCallback(): void {
    this.#reserveRoom();
    this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    // An element that is only being moved keeps its place in the lesson.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#view?.close();
      this.#view = this.#waking = undefined;
    });
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (name === 'height') this.#reserveRoom();
    else if (this.#view && before !== now) {
      const view = this.#view;
      this.#waking = import('./embedded.ts').then(({ update }) => update(this, view, name));
    }
  }

  #reserveRoom(): void {
    const asked = Number.parseFloat(this.getAttribute('height') ?? '');
    const height = asked >= 200 ? `${asked}px` : `min(${USUAL_HEIGHT}px, 100svh)`;
    this.#sheet.replaceSync(`:host(:not([hidden])) { display: block; height: ${height}; }`);
  }

  #approach(entries: IntersectionObserverEntry[]): void {
    const near = entries.at(-1)?.isIntersecting ?? false;
    this.#view?.stage.setVisible(near);
    if (near) this.#wake().catch(() => {});
  }

  /** If the script does not come, the fallback content stays, and the next occasion tries again. */
  #wake(): Promise<LessonView> {
    if (!this.#waking) fetchBeatAhead(this.getAttribute('lesson'), this.getAttribute('beat'));
    this.#waking ??= import('./embedded.ts').then(
      ({ embed }) => {
        this.#fallback.remove();
        this.#view ??= embed(this);
        return this.#view;
      },
      (error: unknown) => {
        this.#waking = undefined;
        throw error;
      },
    );
    return this.#waking;
  }
}

if (globalThis.customElements && !customElements.get('cachewalk-lesson')) {
  customElements.define('cachewalk-lesson', CachewalkLesson);
}
