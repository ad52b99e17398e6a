// The parts of a lab or a figure that hold state of their own, kept in step with the player.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { DRAWN_PANES, type DrawnPane } from '../engine/boundary.ts';
import type { DisplayList } from '../engine/display-list.ts';
import type { Extra } from '../engine/extras.ts';
import type { Session } from '../engine/session.ts';
import type { Framing } from '../render/framing.ts';
import { loadGpu } from '../render/gpu-loader.ts';
import { LIGHT, type Theme } from '../render/theme.ts';
import { afterPainting } from './after-painting.ts';
import { ComparisonTable } from './comparison.ts';
import type { Controls } from './controls.ts';
import { watchFonts } from './late-fonts.ts';
import { Pane } from './pane.ts';
import type { Change } from './playhead.ts';
import { Scrubber } from './scrubber.ts';
import { SourcePane } from './source.ts';
import type { Manner, Surroundings } from './surroundings.ts';

/** At 60 ticks a second, words, figures and memory maps are a blur, so only the structure keeps up. */
const FULL_DRAW_MS = 120;

export class Stage implements Surroundings {
  theme: Theme = LIGHT;
  visible = true;
  editable = true;
  pointing = false;
  manner: Manner = {};
  hidden: readonly Extra[] = [];
  framing: Framing = {};
  readonly scrubber = new Scrubber(this);
  readonly source: SourcePane;
  readonly comparison: ComparisonTable;
  private readonly panes = new Map<DrawnPane, Pane[]>();
  private session: Session | undefined;
  private nextFullDraw = 0;
  private behind = false;
  private readonly unsubscribe: () => void;
  private readonly unwatchFonts = watchFonts(() => this.refresh());

  /** `layOut` puts the stage's parts into the page; it is called before they are drawn. */
  constructor(
    readonly controls: Controls,
    readonly guest: boolean,
    private readonly layOut: () => void,
  ) {
    this.source = new SourcePane(controls.player);
    this.comparison = new ComparisonTable(controls.player);
    this.unsubscribe = controls.player.subscribe((change) => this.changed(change));
    controls.playback.onFrame = () => {
      for (const pane of this.panes.get('structure') ?? []) pane.paint();
    };
  }

  /** That pane of every variant. */
  group(kind: DrawnPane): TemplateResult {
    const variants = this.session?.variants ?? [];
    const panes = this.panes.get(kind) ?? variants.map((variant) => new Pane(kind, variant, this));
    this.panes.set(kind, panes);
    for (const [index, { element }] of panes.entries())
      element.classList.toggle('followed', index === this.controls.followed);
    return html`<div class="variants of-${panes.length} ${kind}-panes">${panes.map(({ element }) => element)}</div>`;
  }

  /** For a phone, which shows `least` or more variants one at a time. */
  switcher(least = 3): TemplateResult | typeof nothing {
    const { controls } = this;
    const variants = this.session?.variants ?? [];
    if (variants.length < least) return nothing;
    const follow = (label: string): void => {
      controls.preferred = label;
      controls.player.point('pin', undefined);
      this.refresh();
    };
    const buttons = variants.map(
      ({ label }, index) => html`<button type="button" aria-pressed=${index === controls.followed}
        @click=${() => follow(label)}>${controls.nameOf(label)}</button>`,
    );
    return html`<div class="variant-switcher for-${variants.length}" role="group" aria-label="Variant in the picture">${buttons}</div>`;
  }

  has(kind: DrawnPane): boolean {
    return this.panes.get(kind)?.some(({ element }) => element.offsetHeight > 0) ?? false;
  }

  /** What that pane of the followed variant shows. */
  listOf(kind: DrawnPane): DisplayList | undefined {
    return this.has(kind) ? this.panes.get(kind)?.[this.controls.followed]?.list : undefined;
  }

  /** The view on screen. Under Compare, that of the followed variant unless only another is moved. */
  framingOnScreen(): Framing {
    const parts = [...this.panes.values()].map(
      (panes) => [panes[this.controls.followed], ...panes].find((pane) => pane?.isMoved)?.framing,
    );
    return Object.assign({}, ...parts);
  }

  /** Every pane takes this view, wherever its reader had moved it. */
  reframe(framing: Framing): void {
    this.framing = framing;
    for (const pane of [...this.panes.values()].flat()) pane.resetView();
  }

  refresh(): void {
    this.layOut();
    this.draw((pane) => pane.refresh());
  }

  paintUnseen(): void {
    if (this.visible) return;
    this.visible = true;
    this.refresh();
    this.visible = false;
  }

  setVisible(visible: boolean): void {
    if (visible === this.visible) return;
    this.visible = visible;
    this.controls.playback.setVisible(visible);
    if (visible) this.refresh();
  }

  close(): void {
    this.unsubscribe();
    this.unwatchFonts();
    this.controls.playback.pause();
    this.controls.player.cancel();
    this.closePanes();
    this.scrubber.close();
    this.source.close();
    this.comparison.close();
  }

  private closePanes(): void {
    for (const pane of [...this.panes.values()].flat()) pane.close();
    this.panes.clear();
  }

  /** A first picture waits neither for all of its scene nor for the renderer. */
  private async fetchTheRest(): Promise<void> {
    const { session, controls } = this;
    const join = async (): Promise<void> => {
      await session?.variants[0].module.complete();
      await controls.player.completed();
    };
    const render = async (): Promise<void> => {
      if (session && !controls.hasCalls && (await loadGpu())) this.draw((pane) => pane.paint());
    };
    await Promise.all([join(), render()]);
  }

  private draw(action: (pane: Pane) => void): void {
    const { chores } = this.controls.player;
    // The structure goes first, since another pane may have to wait for the rest of the scene.
    for (const pane of DRAWN_PANES.flatMap((kind) => this.panes.get(kind) ?? []))
      chores.add(() => action(pane));
    if (this.source.element.isConnected) chores.add(() => this.source.refresh());
  }

  private changed(change: Change): void {
    const { player, playback } = this.controls;
    if (player.session !== this.session) {
      this.closePanes();
      afterPainting(() => this.fetchTheRest());
    }
    this.session = player.session;
    const now = performance.now();
    if (change === 'step' && playback.ticking && now < this.nextFullDraw) {
      this.behind = true;
      for (const pane of this.panes.get('structure') ?? []) pane.refresh();
      return;
    }
    this.layOut();
    const moved = change === 'step' || change === 'scenario';
    if (moved || change === 'pin' || (this.behind && !playback.ticking)) {
      this.behind = player.moving;
      this.draw((pane) => pane.stepped(moved ? player.transition : 0));
      player.chores.add(() => {
        const end = performance.now();
        this.nextFullDraw = end + Math.max(FULL_DRAW_MS, 4 * (end - now));
      });
    } else if (change === 'hover') {
      this.draw((pane) => pane.paint(true));
    }
  }
}
