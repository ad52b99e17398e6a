// The Dear ImGui panel: it hands each step to native/inspector, and carries out what comes back.

import { live } from 'lit/directives/live.js';
import { html, render } from 'lit/html.js';
import { readTable, writeTable } from '../engine/table.ts';
import type { Variant } from '../engine/variant.ts';
import { watchFonts } from '../player/late-fonts.ts';
import { pageHost } from '../player/page-host.ts';
import type { Stage } from '../player/stage.ts';
import { typedIn } from './fields.ts';
import { Glyphs } from './glyphs.ts';
import { missPlots } from './miss-plots.ts';

interface Module {
  HEAPU8: Uint8Array;
  _inspector_start(): number;
  _inspector_input(size: number): number;
  _inspector_frame(width: number, height: number, ratio: number, fontsChanged: boolean): number;
}

/** ImGui takes one queued event a frame, and a further frame to show what came of it. */
const FRAMES_AFTER_INPUT = 5;
/** In play and under a dragged scrubber, figures change faster than they can be read. */
const LEAST_INTERVAL_MS = 150;
const INPUTS = ['mousemove', 'mousedown', 'mouseup', 'mouseleave', 'wheel', 'keydown', 'keyup'];

export class InspectorPane {
  readonly element = document.createElement('div');
  private readonly canvas = document.createElement('canvas');
  private module: Module | undefined;
  private starting = false;
  private fontsChanged = false;
  private framesLeft = 0;
  private request = 0;
  private timer = 0;
  private drawnAt = 0;
  private hovering = false;
  private typing = false;
  private content: unknown;
  /** The label of the variant that the reader chose. */
  private chosen = '';

  constructor(private readonly stage: Stage) {
    const { canvas, element } = this;
    element.className = 'pane inspector';
    Object.assign(canvas, { id: 'canvas', tabIndex: -1, role: 'img' });
    canvas.ariaLabel =
      'Dear ImGui inspector. Its numbers and params are also elsewhere on this page.';
    this.layOut(canvas);
    new ResizeObserver(() => this.refresh(2)).observe(element);
    for (const name of INPUTS)
      canvas.addEventListener(name, () => this.refresh(FRAMES_AFTER_INPUT), { passive: true });
    canvas.addEventListener('focus', () => this.typing || canvas.blur());
    addEventListener('mouseup', () => this.module && this.refresh(2));
    canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // or the browser would not restore it
      this.explain('is waiting for its WebGL context');
    });
    canvas.addEventListener('webglcontextrestored', () => {
      this.layOut(canvas);
      this.rebuild();
    });
    watchFonts(() => this.rebuild());
    stage.controls.player.subscribe((change) => {
      if (change === 'scenario' || change === 'pin') this.layOut(this.content);
      if (change === 'error' || this.timer) return;
      const wait = this.drawnAt + LEAST_INTERVAL_MS - performance.now();
      this.timer = window.setTimeout(() => {
        this.timer = 0;
        this.refresh(2);
      }, wait);
    });
  }

  get takesKeys(): boolean {
    return document.activeElement === this.canvas;
  }

  refresh(frames = 1): void {
    this.framesLeft = Math.max(this.framesLeft, frames);
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      if (!this.canvas.isConnected) return;
      if (this.module) this.frame(this.module);
      else if (!this.starting)
        this.start().catch(() => this.explain('could not start; it needs WebGL 2'));
      if (--this.framesLeft > 0) this.refresh();
    });
  }

  /** Under Compare: the one with pinned bytes, or else the one chosen. */
  private get variant(): Variant | undefined {
    const { pin, session } = this.stage.controls.player;
    const chosen = session?.variants.find(({ label }) => label === this.chosen);
    return pin?.variant ?? chosen ?? session?.variants[0];
  }

  private variantMenu(): unknown {
    const { player } = this.stage.controls;
    const labels = player.session?.variants.map(({ label }) => label) ?? [];
    if (labels.length < 2) return undefined;
    const choose = (event: Event): void => {
      this.chosen = typedIn(event);
      player.point('pin', undefined);
      this.refresh(2);
    };
    const option = (label: string): unknown =>
      html`<option value=${label} .selected=${live(label === this.variant?.label)}>${label}</option>`;
    return html`<select class="variant" aria-label="Inspected variant" @change=${choose}>${labels.map(option)}</select>`;
  }

  private layOut(content: unknown): void {
    this.content = content;
    const heading = html`<span class="title">inspector</span>${this.variantMenu()}<span class="note">Dear ImGui</span>`;
    render(
      html`<div class="heading">${heading}</div><div class="frame">${content}</div>`,
      this.element,
    );
  }

  private explain(what: string): void {
    this.layOut(html`<p>The inspector ${what}.</p>`);
  }

  /** With a new atlas of glyphs, ImGui also makes its shaders and buffers anew. */
  private rebuild(): void {
    this.fontsChanged = true;
    this.refresh(2);
  }

  private async start(): Promise<void> {
    this.starting = true;
    const script = pageHost.url?.('inspector/inspector.js') ?? '';
    const [{ default: make }, wasmBinary] = await Promise.all([
      import(/* @vite-ignore */ script) as Promise<{ default(settings: object): Promise<Module> }>,
      pageHost.bytes('inspector/inspector.wasm'),
    ]);
    const glyphs = new Glyphs(() => this.stage.theme);
    const module = await make({ canvas: this.canvas, wasmBinary, glyphs });
    // SDL looks the canvas up in the document; the next refresh tries again.
    this.starting = this.canvas.isConnected;
    if (!this.starting) return;
    this.send(module, document.title);
    if (!module._inspector_start()) throw new Error('no context');
    this.module = module;
    this.refresh(2);
  }

  private send(module: Module, text: string): void {
    const bytes = new TextEncoder().encode(text);
    const pointer = module._inspector_input(bytes.length);
    module.HEAPU8.set(bytes, pointer);
  }

  private frame(module: Module): void {
    const { player } = this.stage.controls;
    const { pin, hover, session, moving, first, last, step } = player;
    const { variant } = this;
    const [width, height] = [this.canvas.offsetWidth, this.canvas.offsetHeight];
    if (!session || !variant || moving || width === 0 || height === 0) return;
    const lit = (hover?.variant === variant ? hover : pin)?.range;
    const added = [
      ...this.stage.theme.colours.map((colour) => ['colour', colour.slice(1)]),
      ...(lit ? [['lit', lit.address.toString(16), lit.size]] : []),
      ['place', (step - first) / Math.max(1, last - first)],
      ...missPlots(session, variant, first, last),
    ];
    this.send(module, variant.instance.inspection(pin?.range) + writeTable(added));
    const ratio = devicePixelRatio;
    const at = module._inspector_frame(
      Math.round(width * ratio),
      Math.round(height * ratio),
      ratio,
      this.fontsChanged,
    );
    const reply = module.HEAPU8.subarray(at, module.HEAPU8.indexOf(0, at));
    [this.fontsChanged, this.drawnAt] = [false, performance.now()];
    this.obey(readTable(new TextDecoder().decode(reply)), variant);
  }

  private obey(requests: string[][], variant: Variant): void {
    const { controls } = this.stage;
    const { player } = controls;
    const asked = (name: string): boolean => requests.some(([kind]) => kind === name);
    if (this.hovering && !asked('hover')) player.point('hover', undefined);
    this.hovering = asked('hover');
    // SDL swallows every key, Tab too, so the canvas has the focus only while a field is edited.
    this.typing = asked('typing');
    if (this.typing) this.canvas.focus();
    else this.canvas.blur();
    for (const [kind, first = '', second = ''] of requests) {
      if (kind === 'hover' || kind === 'pin') {
        player.point(kind, { variant, range: { address: BigInt(first), size: Number(second) } });
      } else if (kind === 'set') {
        controls.setParam(first, second);
      } else if (kind === 'seek') {
        const step = Math.round(player.first + Number(first) * (player.last - player.first));
        controls.playback.pause();
        if (step !== player.step) player.scrub(step);
      } else if (kind === 'tab') {
        this.element.dataset.tab = first;
      }
    }
  }
}
