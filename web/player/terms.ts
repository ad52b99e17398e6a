// A term that explains itself where it stands: in a sentence, or over a pane's own text. Styles are
// set as properties, since a strict content security policy refuses the attribute.
import { html, type TemplateResult } from 'lit/html.js';
import type { DisplayList } from '../engine/display-list.ts';
import { findTerm, GLOSSARY, type Term } from '../engine/glossary.ts';
import { placeOfWords } from '../render/canvas.ts';
import type { Theme } from '../render/theme.ts';

const MARGIN = 8;
const NAMES = GLOSSARY.map(({ name }) => name).sort((a, b) => b.length - a.length);
const ANY_TERM = new RegExp(`\\b(${NAMES.join('|')})(e?s)?\\b`, 'g');

/** The note goes with the next click elsewhere, or with Escape. */
function explain(button: HTMLElement, { name, meaning }: Term): void {
  // Before Safari 17 and Firefox 125, a term has only its tooltip.
  if (!button.showPopover) return;
  const note = Object.assign(document.createElement('div'), {
    className: 'meaning',
    popover: 'auto',
    role: 'note',
  });
  note.append(Object.assign(document.createElement('b'), { textContent: name }), meaning);
  note.addEventListener('toggle', () => note.matches(':popover-open') || note.remove());
  button.addEventListener('blur', () => note.remove(), { once: true });
  button.closest('.figure, .lesson-view, main')?.append(note);
  note.showPopover();
  const [word, own] = [button.getBoundingClientRect(), note.getBoundingClientRect()];
  const below = word.bottom + own.height + 2 * MARGIN < innerHeight;
  note.style.left = `${Math.max(MARGIN, Math.min(word.left, innerWidth - own.width - MARGIN))}px`;
  note.style.top = `${below ? word.bottom + MARGIN / 2 : word.top - own.height - MARGIN / 2}px`;
}

function opener(term: Term): (event: Event) => void {
  return ({ currentTarget }) => explain(currentTarget as HTMLElement, term);
}

/** Not a button element, which could not break across lines or keep its full stop with it. */
export function termButton(term: Term, text: string): TemplateResult {
  const pressed = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    opener(term)(event);
  };
  return html`<span role="button" tabindex="0" class="term" .style=${`color: var(--cw-${term.role})`}
    title=${term.meaning} @click=${opener(term)} @keydown=${pressed}>${text}</span>`;
}

/** The text, with each of the glossary's terms in it as a button. */
export function withTerms(text: string): unknown[] {
  const parts: unknown[] = [];
  let done = 0;
  for (const { 0: words, index } of text.matchAll(ANY_TERM)) {
    const term = findTerm(words);
    if (!term) continue;
    parts.push(text.slice(done, index), termButton({ ...term, role: 'muted' }, words));
    done = index + words.length;
  }
  return [...parts, text.slice(done)];
}

/** A transparent button over the first use of each term in a pane's drawn text. */
export function termsOver({ shapes }: DisplayList, theme: Theme): TemplateResult[] {
  const buttons = new Map<Term, TemplateResult>();
  for (const shape of shapes) {
    for (const { 0: words, index } of shape.text.matchAll(ANY_TERM)) {
      const term = findTerm(words);
      if (!term || buttons.has(term)) continue;
      const { x, y, w, h } = placeOfWords(shape, index, index + words.length, theme);
      const place = `left: ${x}px; top: ${y}px; width: ${w}px; height: ${h}px`;
      buttons.set(
        term,
        html`<button type="button" class="term drawn-term" .style=${place}
        aria-label="What “${term.name}” means" title=${term.meaning} @click=${opener(term)}></button>`,
      );
    }
  }
  return GLOSSARY.flatMap((term) => buttons.get(term) ?? []);
}
