// The lab's tool Point: while it is on, a click only chooses bytes, and a bar under the picture
// turns them into a focus or a note.

import { live } from 'lit/directives/live.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { ByteRange } from '../engine/boundary.ts';
import type { Session } from '../engine/session.ts';
import { icon, iconButton } from '../player/icons.ts';
import { type Pointed, samePlace } from '../player/playhead.ts';
import type { Stage } from '../player/stage.ts';
import { typedIn } from './fields.ts';
import { rangeBeside } from './shape-order.ts';

/** As in native/engine/plan.cpp. */
const LONGEST_NOTE = 300;

/** A button that has nothing to do keeps its focus, so it is marked and not disabled. */
const button = (label: string, action: () => void, idle: boolean): TemplateResult =>
  html`<button type="button" aria-disabled=${idle} @click=${() => idle || action()}>${label}</button>`;

function byAddress({ address, size }: ByteRange): string {
  return `0x${address.toString(16)}..0x${(address + BigInt(size - 1)).toString(16)}`;
}

export class PointingBar {
  /** A target that was typed, or used last. It stands until other bytes are pinned. */
  private written: { text: string; over: Pointed | undefined; bytes?: ByteRange } | undefined;
  private note = '';

  constructor(
    private readonly stage: Stage,
    private readonly layOut: () => void,
  ) {}

  private get player() {
    return this.stage.controls.player;
  }

  private flip(): void {
    this.stage.pointing = !this.stage.pointing;
    this.written = undefined;
    if (this.stage.pointing) this.stage.controls.playback.pause();
    this.stage.refresh();
  }

  toggle(): TemplateResult {
    const click = ({ detail }: MouseEvent): void => {
      this.flip();
      // Only after a key, whose click has no count. A phone's keyboard would cover the picture.
      if (detail === 0) document.querySelector<HTMLElement>('.pointing .target')?.focus();
    };
    return html`<button type="button" class="square point" aria-label="Point"
      title="Point: add a focus or a note" aria-pressed=${this.stage.pointing}
      @click=${click}>${icon('point')}</button>`;
  }

  template(): TemplateResult | typeof nothing {
    const { session, moments, versions } = this.player;
    if (!this.stage.pointing || !session) return nothing;
    const held = moments[0]?.pointing ?? [];
    const focus = held.find((op) => /^focus\s/i.test(op));
    const target = this.target();
    const submit = (action: () => void) => (event: Event) => {
      event.preventDefault();
      action();
    };
    const focusOn = (): void => this.addAbout(session, (path) => `${focus ?? 'focus'} ${path}`);
    const addNote = (): void => {
      const text = session.engine.opWord(this.note.trim());
      if (this.note.trim() !== '') this.addAbout(session, (path) => `note ${path} ${text}`, true);
    };
    return html`<div class="pointing" role="group" aria-label="Focus and notes"
      @keydown=${(event: KeyboardEvent) => this.key(event)}>
      <form @submit=${submit(focusOn)}>
        <input type="text" class="target" aria-label="Target" placeholder="Click a shape"
          title="Click a shape, choose one with ↑ and ↓, or type a path" spellcheck="false"
          autocomplete="off" autocapitalize="off" .value=${live(target)}
          @input=${(event: Event) => this.type(typedIn(event))} />
        ${iconButton('back', 'Previous shape', () => this.choose(-1))}
        ${iconButton('forward', 'Next shape', () => this.choose(1))}
        <button type="submit" aria-disabled=${target === ''}>${focus ? 'Add to focus' : 'Focus'}</button>
      </form>
      <form @submit=${submit(addNote)}>
        <input type="text" aria-label="Text of the note" placeholder="A note on it"
          maxlength=${LONGEST_NOTE} .value=${live(this.note)}
          @input=${(event: Event) => this.write(typedIn(event))} />
        <button type="submit" aria-disabled=${target === '' || this.note.trim() === ''}>Add note</button>
        ${button('Unfocus', () => this.add('unfocus'), held.length === 0)}
        ${iconButton('undo', 'Undo the last change', () => this.stage.controls.undo(), !versions.previous)}
      </form>
    </div>`;
  }

  private target(): string {
    const { pin, moving } = this.player;
    if (this.written && !samePlace(this.written.over, pin)) this.written = undefined;
    return this.written?.text ?? (pin && !moving ? pin.variant.instance.target(pin.range) : '');
  }

  private type(text: string): void {
    this.written = { text, over: this.player.pin };
    this.layOut();
  }

  private write(note: string): void {
    this.note = note;
    this.layOut();
  }

  private key(event: KeyboardEvent): void {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === 'Escape') {
      this.flip();
      document.querySelector<HTMLElement>('.card > .point')?.focus();
    } else if (by !== undefined && !event.shiftKey) {
      this.choose(by);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  private choose(by: number): void {
    const { stage, player } = this;
    const variant = player.session?.variants[stage.controls.followed];
    const range = rangeBeside(
      [stage.listOf('structure'), stage.listOf('memory')],
      player.pin?.range ?? this.written?.bytes,
      by,
    );
    if (!variant || !range) return;
    this.written = undefined;
    player.point('pin', { variant, range });
    this.layOut();
  }

  /** The bytes are unpinned, so that the picture is as a reader will see it, and stay the target. */
  private addAbout(session: Session, op: (target: string) => string, isNote = false): void {
    const { player } = this;
    this.stage.controls.playback.pause();
    void player.rested().then(() => {
      const text = this.target().trim();
      if (text === '') return;
      const bytes = this.written ? this.written.bytes : player.pin?.range;
      this.written = { text, over: undefined, bytes };
      player.point('pin', undefined);
      this.add(op(session.engine.opWord(text)), bytes && op(byAddress(bytes)), isNote);
    });
  }

  private add(op: string, otherwise?: string, isNote = false): void {
    this.stage.controls.playback.pause();
    this.player.insertPointing(op, otherwise).then(
      () => {
        if (isNote) this.note = '';
        this.layOut();
      },
      // The player shows what goes wrong.
      () => {},
    );
  }
}
