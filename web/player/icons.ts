import { html, type TemplateResult } from 'lit/html.js';

const PATHS = {
  play: 'M5 3.2v9.6L13 8z',
  pause: 'M4.5 3.5h1.8v9H4.5zM9.7 3.5h1.8v9H9.7z',
  back: 'M10 3.5 5.5 8 10 12.5',
  forward: 'M6 3.5 10.5 8 6 12.5',
  previous: 'M3.5 3.5v9M12 3.5 7.5 8 12 12.5',
  next: 'M12.5 3.5v9M4 3.5 8.5 8 4 12.5',
  over: 'M2.5 9a5.5 5.5 0 0 1 10.6-1.5M13.5 3.8v4h-4M7.5 12.5h1',
  'back-over': 'M13.5 9A5.5 5.5 0 0 0 2.9 7.5M2.5 3.8v4h4M7.5 12.5h1',
  out: 'M4 13.5v-4a4 4 0 0 1 4-4h5M10 2.5l3 3-3 3',
  'back-out': 'M12 13.5v-4a4 4 0 0 0-4-4H3M6 2.5l-3 3 3 3',
  rename: 'M3 13l.7-3L11 2.7 13.3 5 6 12.3z',
  up: 'M4 10l4-4 4 4',
  down: 'M4 6l4 4 4-4',
  plus: 'M4 8h8M8 4v8',
  minus: 'M4 8h8',
  reset: 'M3.5 8a4.5 4.5 0 1 0 1.4-3.3M4.5 2v3h3',
  undo: 'M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6',
  close: 'M4 4l8 8M12 4l-8 8',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  theme: 'M13 9.5A5.5 5.5 0 0 1 6.5 3 5.5 5.5 0 1 0 13 9.5z',
  rows: 'M2.5 3.5h11v9h-11zM2.5 6.5h11M2.5 9.5h11M6.5 3.5v9',
  point: 'M4 2.5v9.5l2.7-2.4 1.8 4 1.7-.8-1.8-3.9H12z',
  away: 'M7 3.5H3.5v9h9V9M9.5 3h3.5v3.5M13 3 8 8',
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
}

/** A button that has nothing to do keeps its focus, so it is marked and not disabled. */
export function iconButton(
  name: keyof typeof PATHS,
  label: string,
  action: () => void,
  idle = false,
): TemplateResult {
  return html`<button type="button" class="square ${name}" aria-label=${label} title=${label}
    aria-disabled=${idle} @click=${action}>${icon(name)}</button>`;
}
