// The labelled controls that the settings and the dialogs are made of.

import { live } from 'lit/directives/live.js';
import { html, type TemplateResult } from 'lit/html.js';

export type Option = [value: string, text: string];

const MOST_LINES_SHOWN = 8000;

export const typedIn = (event: Event): string => (event.target as HTMLInputElement).value;

export const pickedIn = (event: Event): File[] => [
  ...((event.target as HTMLInputElement).files ?? []),
];

/** Also empties the field, so that a file which was put right can be chosen again. */
export function takePicked(event: Event): File[] {
  const files = pickedIn(event);
  (event.target as HTMLInputElement).value = '';
  return files;
}

/** Browsers take seconds to lay out a text area of a megabyte. */
export const isTooLongToShow = (text: string): boolean =>
  text.length >= 200_000 || text.split('\n', MOST_LINES_SHOWN).length === MOST_LINES_SHOWN;

export function menu<T extends string>(
  label: string,
  options: readonly (Option | T)[],
  current: string,
  choose: (value: T) => void,
): TemplateResult {
  const option = (each: Option | T): TemplateResult => {
    const [value, text] = typeof each === 'string' ? [each, each] : each;
    return html`<option value=${value} .selected=${live(value === current)}>${text}</option>`;
  };
  return html`<label class="param"><span>${label}</span>
    <select @change=${(event: Event) => choose(typedIn(event) as T)}>${options.map(option)}</select></label>`;
}

export function checkbox(label: string, checked: boolean, toggle: () => void): TemplateResult {
  return html`<label class="param"><input type="checkbox" .checked=${live(checked)} @change=${toggle} />${label}</label>`;
}

/** Reports each keystroke: a change on leaving the field could move the page under a click. */
export function textField(
  label: string,
  value: string,
  set: (value: string) => void,
  long = false,
): TemplateResult {
  return html`<label class="param ${long ? 'long' : ''}"><span>${label}</span>
    <input type="text" .value=${value} @input=${(event: Event) => set(typedIn(event).trim())} /></label>`;
}

/** A row of boxes that add to and take from `chosen`. */
export function choices<T extends string>(
  title: string,
  all: readonly T[],
  chosen: Set<T>,
  changed: () => void,
): TemplateResult {
  const toggle = (name: T): void => {
    if (!chosen.delete(name)) chosen.add(name);
    changed();
  };
  return html`<div class="choices" role="group" aria-label=${title}>
    <h3>${title}</h3>${all.map((name) => checkbox(name, chosen.has(name), () => toggle(name)))}
  </div>`;
}

/** `latest` is for text that may still be in the making when the button is clicked. */
export function copyButton(text: string, what: string, latest?: Promise<string>): TemplateResult {
  const copy = async (event: Event): Promise<void> => {
    const button = event.currentTarget as HTMLButtonElement;
    try {
      await navigator.clipboard.writeText(latest ? await latest : text);
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'Select it and copy';
    }
    setTimeout(() => button.replaceChildren('Copy'), 2000);
  };
  return html`<button type="button" class="copy" aria-label="Copy: ${what}" ?disabled=${text === ''} @click=${copy}>Copy</button>`;
}

/** Text to take away, under its name. */
export function snippet(
  name: string,
  text: string,
  rows: number,
  latest?: Promise<string>,
): TemplateResult {
  return html`<div class="snippet">
    <h3>${name}</h3>${copyButton(text, name, latest)}
    <textarea readonly aria-label=${name} rows=${rows} .value=${text}></textarea>
  </div>`;
}
