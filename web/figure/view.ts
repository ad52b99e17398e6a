// A figure that is awake: its player, kept in step with the element's attributes and its page.
import { html, nothing, render } from 'lit/html.js';
import { mayPass, NotFetched } from '../engine/errors.ts';
import { checkSliders } from '../engine/sliders.ts';
import type { Position, Scenario, Snapshot } from '../engine/types.ts';
import { fieldsOf, writeAddress } from '../player/address.ts';
import { Controls } from '../player/controls.ts';
import { sendEvents } from '../player/events.ts';
import { exactStep } from '../player/exact-step.ts';
import { KeyFocus } from '../player/keys.ts';
import { labAddress, pageHost } from '../player/page-host.ts';
import {
  applyTheme,
  motionIsReduced,
  pageIsDark,
  readTheme,
  watchPageTheme,
} from '../player/page-theme.ts';
import playerStyles from '../player/player.css?inline';
import { AS_GUEST, Player } from '../player/player.ts';
import type { Version } from '../player/run.ts';
import { Stage } from '../player/stage.ts';
import { notices } from '../player/transport.ts';
import type { Versions } from '../player/versions.ts';
import { parseFraming } from '../render/framing.ts';
import { type Look, readLook, SCENARIO_ATTRIBUTES } from './attributes.ts';
import figureStyles from './figure.css?inline';
import { figureParts } from './parts.ts';
import { scenarioOf } from './scenario.ts';
import sliderStyles from './slider-controls.css?inline';

/** What a figure needs to come back as it was. */
export interface Remembered {
  version: Version;
  versions: Versions;
  playing: boolean;
  snapshot: Snapshot | undefined;
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(playerStyles + figureStyles + sliderStyles);

export class FigureView {
  opened: Promise<void> = Promise.resolve();
  private readonly player = new Player(pageHost, AS_GUEST);
  private readonly controls = new Controls(this.player);
  private readonly stage = new Stage(this.controls, true, () => this.layOut());
  private readonly frame = document.createElement('div');
  private readonly unwatch = watchPageTheme(() => this.restyle());
  private look: Look = readLook(() => undefined);
  /** The attribute `view`, as it was last read. */
  private viewText = '';
  private link: string | undefined;
  private linkTimer = 0;
  private linkRequests = 0;
  /** The reading of the attributes that is under way, and whether to play once it is done. */
  private opening: object | undefined;
  private wish: 'play' | 'pause' | undefined;
  /** The file that did not come, and what was being opened. */
  private unfetched: { error: unknown; remembered: Remembered | undefined } | undefined;

  constructor(
    private readonly element: HTMLElement,
    private readonly box: HTMLElement,
    remembered: Remembered | undefined,
  ) {
    const root = box.getRootNode() as ShadowRoot;
    root.adoptedStyleSheets = [...new Set([...root.adoptedStyleSheets, sheet])];
    this.frame.className = 'figure';
    this.frame.role = 'group';
    const keyFocus = new KeyFocus(this.frame);
    this.frame.addEventListener('keydown', (event) => {
      if (this.look.controls !== 'none' && !keyFocus.claims(event)) this.controls.key(event);
    });
    box.append(this.frame);
    sendEvents(this.player, element);
    this.player.subscribe((change) => change !== 'hover' && this.renewLink());
    this.setOpened(this.open(remembered));
  }

  get instances(): number {
    return this.player.session?.variants.length ?? this.look.variants;
  }

  load(scenario: Scenario): Promise<void> {
    const before = this.opened;
    const loaded = before
      .catch(() => {})
      .then(async () => {
        this.pause();
        await this.player.load(scenario);
        this.unfetched = undefined;
      });
    // A failed load leaves the figure as it was, and so as ready as it was.
    this.setOpened(loaded.catch(() => before));
    return loaded;
  }

  async run(ops: string): Promise<void> {
    await this.takeOver();
    await this.player.runOps(ops);
    // What the page's own program does is the author's, and no reset takes it away.
    this.player.versions.original = this.player.version;
  }

  async seek(position: Position, animated = false, exact = false): Promise<void> {
    await this.takeOver();
    const where = exact ? exactStep(this.player, position) : position;
    await this.player.seek(where, animated ? undefined : 0);
  }

  /** For a link in the prose, which speaks of the author's run and not of the reader's. */
  async follow(position: Position): Promise<void> {
    await this.takeOver();
    await this.player.reset();
    await this.player.seek(position);
  }

  /** Tries again if a file failed to come. Unless `insisting`, not one that the server says it lacks. */
  retry(insisting = false): void {
    const { error, remembered } = this.unfetched ?? {};
    if (error && (insisting || mayPass(error))) this.setOpened(this.open(remembered));
  }

  snapshot(): Snapshot {
    return this.player.snapshot();
  }

  play(): void {
    if (this.opening) this.wish = 'play';
    else this.controls.playback.play();
  }

  pause(): void {
    if (this.opening) this.wish = 'pause';
    this.controls.playback.pause();
  }

  setVisible(visible: boolean): void {
    if (visible) this.restyle();
    this.stage.setVisible(visible);
  }

  /** A program that moves a figure gets it painted even off screen. */
  async painted(): Promise<void> {
    await this.player.rested();
    this.stage.paintUnseen();
    if (this.player.moving && this.player.session?.isPartial) {
      await this.player.completed();
      this.stage.paintUnseen();
    }
    await this.stage.source.shown;
  }

  attributesChanged(names: string[]): void {
    if (names.every((name) => name === 'class' || name === 'style')) {
      this.restyle();
    } else if (!this.player.session || names.some((name) => SCENARIO_ATTRIBUTES.includes(name))) {
      this.setOpened(this.open(undefined));
    } else {
      this.setOpened(this.opened.catch(() => {}).then(() => this.relook(names)));
    }
  }

  close(withSnapshot: boolean): Remembered | undefined {
    const { version, versions, moving } = this.player;
    const { playing } = this.controls.playback;
    const snapshot = version && withSnapshot && !moving ? this.snapshot() : undefined;
    const remembered = version && { version, versions, playing, snapshot };
    this.opening = undefined;
    this.stage.close();
    this.unwatch();
    clearTimeout(this.linkTimer);
    this.frame.remove();
    this.box.classList.remove('live');
    return remembered;
  }

  private setOpened(opened: Promise<void>): void {
    this.opened = opened;
    opened.catch(() => {});
  }

  /** A figure with a mistake in its look can still be moved. */
  private async takeOver(): Promise<void> {
    const failure = await this.opened.then(
      () => undefined,
      (error: unknown) => error,
    );
    if (failure && !this.player.session) throw failure;
    if (!failure && this.player.error) this.player.report(undefined);
    this.pause();
  }

  private attribute(name: string): string | undefined {
    return this.element.getAttribute(name) || undefined;
  }

  private fail(error: unknown): never {
    this.player.report(error);
    throw error;
  }

  private readLook(): void {
    try {
      this.look = readLook((name) => this.element.getAttribute(name));
      this.readView();
    } catch (error) {
      this.fail(error);
    } finally {
      this.restyle();
    }
    const { loop, speed, controls, hidden } = this.look;
    this.stage.hidden = hidden;
    this.frame.classList.toggle('without-headings', hidden.includes('headings'));
    Object.assign(this.controls.playback, { loop, speed });
    this.stage.editable = controls !== 'none';
    if (controls === 'none') this.frame.removeAttribute('tabindex');
    else this.frame.tabIndex = 0;
  }

  /** A reader's own view stays until the author's changes. */
  private readView(): void {
    const text = this.attribute('view') ?? '';
    if (text !== this.viewText) this.stage.reframe(parseFraming(text));
    this.viewText = text;
  }

  private checkSliders(): void {
    const { session } = this.player;
    try {
      if (session) checkSliders(this.look.sliders, session.description);
    } catch (error) {
      this.fail(error);
    }
  }

  private async relook(names: string[]): Promise<void> {
    this.player.report(undefined);
    this.readLook();
    this.checkSliders();
    this.stage.refresh();
    if (names.includes('at') || names.includes('autoplay')) this.pause();
    if (names.includes('at')) await this.player.seek(this.attribute('at') ?? 'end', 0);
    if (names.includes('autoplay') && this.look.autoplay) this.play();
  }

  private async open(remembered: Remembered | undefined): Promise<void> {
    const opening = {};
    [this.opening, this.unfetched] = [opening, undefined];
    this.controls.playback.pause();
    try {
      this.readLook();
      if (remembered) await this.player.resume(remembered.version, remembered.versions);
      else await this.showAttributes(opening);
    } catch (error) {
      if ((error instanceof NotFetched || mayPass(error)) && opening === this.opening) {
        this.unfetched = { error, remembered };
        this.player.offer({ label: 'Try again', take: () => this.retry(true) });
      }
      throw error;
    } finally {
      if (opening === this.opening) this.opening = undefined;
    }
    // The attributes have changed meanwhile, and whoever waits for this wants the new ones.
    if (this.opening) return this.opened;
    const plays = remembered?.playing ?? (this.look.autoplay && !motionIsReduced());
    if (this.frame.parentNode && (this.wish ? this.wish === 'play' : plays)) this.play();
    this.wish = undefined;
  }

  private async showAttributes(opening: object): Promise<void> {
    const scenario = await scenarioOf(this.element).catch((error) => this.fail(error));
    if (!scenario || opening !== this.opening) return;
    const [from, to] = [this.attribute('from'), this.attribute('to')];
    const at = this.attribute('at') ?? scenario.at ?? from;
    await this.player.load(scenario, {
      from,
      to,
      at: at ?? (this.look.autoplay ? 'start' : undefined),
    });
    this.checkSliders();
  }

  private restyle(): void {
    const { element, frame, look, stage, box } = this;
    const dark = look.theme === 'auto' ? pageIsDark(element) : look.theme === 'dark';
    const theme = readTheme(element, frame, dark);
    if (JSON.stringify(theme) === JSON.stringify(stage.theme) && box.style.colorScheme) return;
    stage.theme = theme;
    applyTheme(box, theme);
    stage.refresh();
  }

  private renewLink(): void {
    clearTimeout(this.linkTimer);
    const lab = labAddress(this.element.getAttribute('lab'));
    const { scenario } = this.player;
    if (!lab || !scenario || this.look.controls !== 'full') return;
    const renew = async (): Promise<void> => {
      const request = ++this.linkRequests;
      const address = await writeAddress(fieldsOf(scenario));
      if (request !== this.linkRequests) return;
      this.link = address && `${lab}#${address}`;
      if (this.frame.parentNode) this.layOut();
    };
    const costly = this.controls.playback.playing || (scenario.data?.length ?? 0) > 10_000;
    if (costly && this.linkRequests > 0) this.linkTimer = window.setTimeout(renew, 300);
    else void renew();
  }

  private layOut(): void {
    const { session } = this.player;
    this.box.classList.toggle('live', session !== undefined);
    this.frame.ariaLabel = `Figure: ${session?.description.title ?? 'not loaded'}`;
    const parts = session ? figureParts(this.stage, this.look, this.link) : nothing;
    render(html`${parts}${notices(this.controls)}`, this.frame);
  }
}
