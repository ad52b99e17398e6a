// The buttons around the timeline, and the lines that report on the player.

import { keyed } from 'lit/directives/keyed.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { withCommas } from '../engine/wording.ts';
import type { Controls } from './controls.ts';
import { iconButton } from './icons.ts';
import type { Offer } from './notice.ts';
import { SPEEDS } from './playback.ts';
import type { Player } from './player.ts';

/** With `strides`, there are buttons for an op at a time, or for a program's calls. */
export function transportButtons(controls: Controls, strides: boolean): TemplateResult {
  const { player, playback, hasCalls } = controls;
  const [atStart, atEnd] = [player.step <= player.first, player.step >= player.last];
  const playing = playback.playing;
  const before = hasCalls
    ? [
        iconButton(
          'back-out',
          'Back out of this call',
          () => controls.stride('out', false),
          atStart,
        ),
        iconButton('back-over', 'Back over calls', () => controls.stride('over', false), atStart),
      ]
    : iconButton('previous', 'Previous op', () => controls.previousOp(), atStart);
  const after = hasCalls
    ? [
        iconButton('over', 'Step over', () => controls.stride('over', true), atEnd),
        iconButton('out', 'Step out', () => controls.stride('out', true), atEnd),
      ]
    : iconButton('next', 'Next op', () => controls.nextOp(), atEnd);
  return html`<div class="buttons">
    ${strides ? before : nothing}
    ${iconButton('back', 'Step back', () => controls.back(), atStart)}
    ${iconButton(playing ? 'pause' : 'play', playing ? 'Pause' : 'Play', () => playback.toggle())}
    ${iconButton('forward', 'Step forward', () => controls.forward(), atEnd && !player.endless)}
    ${strides ? after : nothing}
  </div>`;
}

export function speedMenu({ playback, player }: Controls): TemplateResult {
  const chosen = (event: Event): void => {
    playback.speed = Number((event.target as HTMLSelectElement).value);
    player.notify('status');
  };
  const speeds = [...new Set([...SPEEDS, playback.speed])].sort((a, b) => a - b);
  return html`<select class="speed" aria-label="Speed" @change=${chosen}>
    ${speeds.map((speed) => html`<option value=${speed} .selected=${speed === playback.speed}>${speed}×</option>`)}
  </select>`;
}

export function stepCount({ step, first, last }: Player): TemplateResult {
  const shown = (value: number): string => withCommas(value - first);
  return html`<span class="count">${shown(step)} / ${shown(last)}</span>`;
}

export function sentence(message: string): string {
  return message.replace(
    /^[a-z]+\b(?![-=:/]|\.\w)/,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );
}

function offered(offer: Offer | undefined): TemplateResult | typeof nothing {
  return offer ? html`<button type="button" @click=${offer.take}>${offer.label}</button>` : nothing;
}

/** It goes when its animation ends, which waits while the reader is at it. */
function loss(player: Player): unknown {
  const { notice } = player;
  if (!notice) return nothing;
  const dismiss = (): void => player.dismiss();
  return keyed(
    notice,
    html`<div class="notice loss" @animationend=${dismiss}>
      <span>${notice.text}</span>${offered(notice.offer)}${iconButton('close', 'Dismiss', dismiss)}
    </div>`,
  );
}

/**
 * Errors, what a change has cost, long work, and a machine that cannot keep up. `told` is an error
 * that the page shows in a place of its own.
 */
export function notices({ player, playback }: Controls, told?: string): TemplateResult {
  const { error, progress } = player;
  const rate = playback.slowRate;
  return html`<div class="notices">
    <div aria-live="polite">${loss(player)}</div>
    ${
      error === undefined || error === told
        ? nothing
        : html`<div class="notice error" role="alert">
            <span>${sentence(error)}</span>${offered(player.remedy)}
            ${player.session ? iconButton('close', 'Dismiss', () => player.report(undefined)) : nothing}
          </div>`
    }
    ${
      progress === undefined
        ? nothing
        : html`<div class="notice">
            <span>${player.doing}</span>
            <progress aria-label="Progress" .value=${progress}></progress>
            <button type="button" @click=${() => player.stop()}>Cancel</button>
          </div>`
    }
    ${
      rate === undefined
        ? nothing
        : html`<div class="notice slow">
            Running slower than real time: ${rate.toFixed(rate < 10 ? 1 : 0)} ticks a second, measured.
          </div>`
    }
  </div>`;
}
