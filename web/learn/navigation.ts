// The ways from beat to beat, and the line that says where the reader is.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { counted } from '../engine/wording.ts';
import type { LessonPlayer } from './lesson-player.ts';
import { type Context, link } from './prose.ts';

/** Where Next leads from the last beat. */
export interface Onward {
  label: string;
  href: string;
}

const MOST_DOTS = 14;

export function dots(play: LessonPlayer): unknown {
  const { lesson, index } = play;
  if (!lesson || lesson.beats.length > MOST_DOTS) return nothing;
  const all = lesson.beats.map(({ title }, at) => {
    const name = `${at + 1}. ${title}`;
    return html`<button type="button" class="dot ${at <= index ? 'reached' : ''}" aria-label=${name} title=${name}
      aria-current=${at === index ? 'step' : nothing} @click=${() => void play.go(at)}></button>`;
  });
  return html`<div class="dots" role="group" aria-label=${lesson.title}>${all}</div>`;
}

function where({ lesson, index, showing, player }: LessonPlayer): string {
  const beat = `${index + 1} of ${lesson?.beats.length}`;
  const ops = player.session?.timeline.ops.filter(({ start, end }) => end > start) ?? [];
  if (showing?.index !== index || !showing.beat.byOp || ops.length === 0) return beat;
  if (showing.beat.byLine) return `${beat} · step ${player.step} of ${player.last}`;
  if (player.step === 0) return `${beat} · ${counted(ops.length, 'op')} to come`;
  const op = ops.findIndex(({ end }) => end >= player.step);
  return `${beat} · op ${op + 1} of ${ops.length}: ${ops[op]?.text.slice(0, 40)}`;
}

export function turning(
  play: LessonPlayer,
  onward: Onward | undefined,
  context: Context,
): TemplateResult {
  const { index, lesson, showing } = play;
  const isLast = index + 1 === lesson?.beats.length;
  const look = showing?.phase === 'done' ? 'primary' : '';
  const next = html`<button type="button" class=${isLast ? '' : look} aria-disabled=${isLast}
    @click=${() => isLast || void play.go(index + 1)}>Next</button>`;
  return html`<div class="turning">
    <button type="button" aria-disabled=${index === 0} @click=${() => index > 0 && void play.go(index - 1)}>Back</button>
    <p class="where" role="status">${where(play)}</p>
    ${isLast && onward ? link(onward.href, onward.label, context, `button ${look}`) : next}
  </div>`;
}
