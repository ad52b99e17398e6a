// The words under the picture: each variant's caption, and what lies in the bytes pointed at.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { ByteRange } from '../engine/boundary.ts';
import type { Controls } from './controls.ts';
import { iconButton } from './icons.ts';

function stressed(caption: string): (string | TemplateResult)[] {
  return caption
    .replaceAll('\x02', '\x01')
    .split('\x01')
    .map((part, index) => (index % 2 ? html`<strong>${part}</strong>` : part));
}

export function captions(controls: Controls, seen = true): TemplateResult {
  const { player, playback, followed } = controls;
  const { session, moments } = player;
  const alike = moments.every(({ caption }) => caption === moments[0]?.caption);
  // Steps that come faster than speech would only jam a screen reader.
  const rushing =
    playback.playing && session && playback.paceAt(session, player.step).ms / playback.speed < 400;
  const lines = (alike ? moments.slice(0, 1) : moments).map(({ caption }, index) => {
    const label = controls.nameOf(session?.variants[index]?.label ?? '');
    return html`<p class=${alike || index === followed ? 'followed' : ''}>${alike ? nothing : html`<span class="variant">${label}</span> `}${stressed(caption)}</p>`;
  });
  return html`<div class="caption ${alike ? '' : 'several'}" data-pane=${seen ? 'caption' : nothing} role="status" tabindex=${seen ? 0 : nothing}
    aria-live=${rushing ? 'off' : 'polite'}>${lines}</div>`;
}

export function readout(controls: Controls): TemplateResult {
  const { player, playback } = controls;
  const { session, moments, pin, hover } = player;
  const access = moments[0]?.access;
  const latest = access && { address: BigInt(access.address), size: access.size };
  const range: ByteRange | undefined = (hover ?? pin)?.range ?? latest;
  const variant = (hover ?? pin)?.variant ?? session?.variants[0];
  const place = range && !player.moving && player.ifPossible(() => variant?.instance.place(range));
  if (!place || !variant) {
    return html`<div class="readout"><span class="hint">Point at a shape, a byte or a line; click to pin it.</span></div>`;
  }
  const { path, value, activity, isLine, cached } = place;
  const words = [value ? `${path} = ${value}` : path, activity].filter(Boolean).join(' · ');
  const jump = (
    label: string,
    kind: 'write' | 'fetch' | 'evict',
    forwards: boolean,
    never: string,
  ) => {
    const go = (): void => {
      playback.pause();
      void player.jump(variant, { kind, ...range }, forwards, never);
    };
    return html`<button type="button" @click=${go}>${label}</button>`;
  };
  const pinned = pin?.range.address === range.address && pin.range.size === range.size;
  const invitation =
    controls.hasCalls && hover
      ? html`<span class="count">click to find its last write</span>`
      : nothing;
  return html`<div class="readout">
    <span class="place" title=${words}>0x${range.address.toString(16)} ${words}</span>
    ${
      pinned
        ? html`<span class="jumps">
            ${jump('Last write', 'write', false, `nothing has written ${isLine ? 'this line' : 'these bytes'} up to this step`)}
            ${jump('Fetch', 'fetch', false, 'this line has not been fetched up to this step')}
            ${jump('Eviction', 'evict', cached, cached ? 'this line stays in the cache to the end' : 'this line has not been evicted up to this step')}
            ${iconButton('close', 'Unpin', () => player.point('pin', undefined))}
          </span>`
        : invitation
    }
  </div>`;
}
