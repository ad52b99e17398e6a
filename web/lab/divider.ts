// The handle between two panes, for a pointer, a finger and the keyboard. It follows the ARIA
// window splitter pattern: https://www.w3.org/WAI/ARIA/apg/patterns/windowsplitter/
import { html, type TemplateResult } from 'lit/html.js';

export interface Divider {
  label: string;
  /** A vertical divider has panes to its left and right. */
  orientation: 'vertical' | 'horizontal';
  value: { now: number; min: number; max: number; text: string };
  /** Returns the way to put the divider so many pixels from where it is now, within its limits. */
  grab(element: HTMLElement): (pixels: number) => void;
  reset(): void;
}

const KEY_PIXELS = 16;
const SHIFTED_KEY_PIXELS = 80;

function drag({ orientation, grab }: Divider, down: PointerEvent): void {
  if (down.button !== 0 || !down.isPrimary) return;
  const element = down.currentTarget as HTMLElement;
  const axis = orientation === 'vertical' ? 'clientX' : 'clientY';
  const move = grab(element);
  const stop = new AbortController();
  const { signal } = stop;
  const moved = (event: PointerEvent): void => {
    if (event.pointerId === down.pointerId) move(event[axis] - down[axis]);
  };
  element.setPointerCapture(down.pointerId);
  element.addEventListener('pointermove', moved, { signal });
  for (const name of ['pointerup', 'pointercancel'])
    element.addEventListener(name, () => stop.abort(), { signal });
}

function press({ orientation, grab, reset }: Divider, event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = event.shiftKey ? SHIFTED_KEY_PIXELS : KEY_PIXELS;
  const moves: Record<string, number> =
    orientation === 'vertical'
      ? { ArrowLeft: -step, ArrowRight: step }
      : { ArrowUp: -step, ArrowDown: step };
  const pixels = { ...moves, Home: -Infinity, End: Infinity }[event.key];
  if (pixels) grab(event.currentTarget as HTMLElement)(pixels);
  else if (event.key === 'Enter') reset();
  else return;
  event.preventDefault();
}

/** A click does not focus it, so after a drag the arrow keys still step through the run. */
export function divider(model: Divider): TemplateResult {
  const { label, orientation, value } = model;
  return html`<div class="divider" role="separator" tabindex="0" aria-label=${label}
    aria-orientation=${orientation} aria-valuenow=${value.now} aria-valuetext=${value.text}
    aria-valuemin=${value.min} aria-valuemax=${value.max}
    title="Drag to resize; double-click to reset"
    @pointerdown=${(event: PointerEvent) => drag(model, event)}
    @mousedown=${(event: Event) => event.preventDefault()}
    @keydown=${(event: KeyboardEvent) => press(model, event)} @dblclick=${model.reset}></div>`;
}
