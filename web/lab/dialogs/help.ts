import { html, type TemplateResult } from 'lit/html.js';
import { GLOSSARY } from '../../engine/glossary.ts';
import { Dialog } from '../dialog.ts';
import type { Lab } from '../lab.ts';

export type Entry = [term: string, meaning: string];

export const WORDS: Entry[] = [
  ...GLOSSARY.map(({ name, meaning }): Entry => [name, meaning]),
  [
    'simulated',
    'Counted by a model of a cache, fed with the accesses that the C++ really made. Measure times your machine.',
  ],
];

const KEYS: Entry[] = [
  ['Space', 'Play or pause'],
  ['← →', 'One step'],
  ['Shift ← →', 'One op'],
  ['Home, End', 'The start, the end'],
  ['/', 'Type ops. Tab completes, and ↑ recalls. They replace whatever follows the current op.'],
  ['Ctrl Z', 'Undo the last change'],
  ['Escape', 'Restore an enlarged pane, or else unpin'],
  ['drag', 'Resize the panes, at the gap between them. A double-click there resets them.'],
  [
    'click',
    'Pin a shape, byte or line in every pane, to jump to its last write, fetch or eviction',
  ],
];

export function section(title: string, entries: Entry[]): TemplateResult {
  const rows = entries.map(
    ([term, meaning]) => html`<dt><code>${term}</code></dt><dd>${meaning}</dd>`,
  );
  return html`<h3>${title}</h3><dl class="reference" tabindex="0">${rows}</dl>`;
}

export default function helpDialog({ player }: Lab): void {
  const { ops = [], params = [] } = player.session?.description ?? {};
  new Dialog('Help').show(() => [
    section('Keys', KEYS),
    section(
      'Ops of this scene',
      ops.map(({ usage, help }) => [usage, help]),
    ),
    section(
      'Its params',
      params.map(({ name, help }) => [name, help]),
    ),
    section('Words', WORDS),
  ]);
}
