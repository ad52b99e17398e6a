// The card with the editor: its tabs, what the compiler said, and the program's input and output.

import { live } from 'lit/directives/live.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { withPlainLineEnds } from '../../engine/line-ends.ts';
import type { Diagnostic } from '../../engine/types.ts';
import { counted, withCommas } from '../../engine/wording.ts';
import { iconButton } from '../../player/icons.ts';
import { sentence } from '../../player/transport.ts';
import { COMPILER_SIZE } from '../../program/release.ts';
import { isTooLongToShow, typedIn } from '../fields.ts';
import { aboutDialog } from './about.ts';
import { fileTabs } from './file-tabs.ts';
import type { Listing } from './listing.ts';
import type { Tail } from './reading.ts';
import type { Workbench } from './workbench.ts';

const MOST_LISTED = 100;

export interface Disclosure {
  open: boolean;
  toggle(): void;
}

function problems({ verdict, session, isStale }: Workbench, listing: Listing): unknown {
  const { diagnostics = [], failure } = verdict ?? {};
  const notes = isStale ? [] : (session?.notes ?? []);
  if (diagnostics.length + notes.length === 0 && !failure) return nothing;
  const item = (each: Diagnostic): TemplateResult =>
    html`<li class="is-${each.severity}"><button type="button" class="remark" @click=${() => listing.goTo(each)}>
      <span class="where">${each.file}:${each.line}:${each.column}:</span>
      <span class="severity">${each.severity}:</span> ${each.message}
    </button></li>`;
  return html`<div class="problems" role=${failure ? 'alert' : 'status'} tabindex="0">
    <ul aria-label="Problems">
      ${diagnostics.slice(0, MOST_LISTED).map(item)}
      ${failure && diagnostics.length === 0 ? html`<li class="remark refusal">${sentence(failure)}</li>` : nothing}
      ${notes.map((note) => html`<li class="remark">${note}</li>`)}
    </ul>
  </div>`;
}

function notice(bench: Workbench): unknown {
  if (!bench.notice) return nothing;
  const { text, offer } = bench.notice;
  const dismiss = (): void => {
    bench.notice = undefined;
    bench.lab.layOut();
  };
  return html`<div class="offer" role="status">
    <span>${text}</span><button type="button" @click=${offer.take}>${offer.label}</button>
    ${iconButton('close', 'Dismiss', dismiss)}
  </div>`;
}

function standing(bench: Workbench, { ending, editor }: Listing): string {
  const { busy, isStale, hasCompiler, verdict, outcome, drafts } = bench;
  if (!drafts.isSafe) return 'This browser will not store the draft. Keep it with Share.';
  if (busy) return 'Working…';
  if (verdict?.failure)
    return verdict.diagnostics.length > 0 ? 'It does not compile.' : 'It did not run.';
  const limit = outcome?.program.params.limit;
  if (!isStale && ending?.moment.event === 'limit' && limit !== undefined)
    return `Stopped at ${withCommas(Number(limit))} million instructions.`;
  if (!hasCompiler) return `The first compile loads clang, ${COMPILER_SIZE}.`;
  if (isStale) return 'Not run yet.';
  return editor.hasFocus && !matchMedia('(pointer: coarse)').matches
    ? 'Escape leaves the editor.'
    : 'Click a line’s number to go to its next run.';
}

function input(bench: Workbench): TemplateResult {
  const { params } = bench.program;
  const set = (name: string) => (event: Event) =>
    bench.edit({}, { [name]: typedIn(event) || undefined });
  const stdin = String(params.stdin ?? '');
  const isHeld = isTooLongToShow(stdin);
  const held = `${counted(stdin.length, 'character')} kept. Typing replaces them.`;
  const paste = (event: ClipboardEvent): void => {
    const pasted = withPlainLineEnds(event.clipboardData?.getData('text/plain') ?? '');
    if (!isTooLongToShow(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    bench.edit({}, { stdin: value.slice(0, selectionStart) + pasted + value.slice(selectionEnd) });
  };
  return html`<div class="input">
    <label><span>Arguments</span>
      <input type="text" spellcheck="false" autocapitalize="off" .value=${live(String(params.args ?? ''))} @input=${set('args')} /></label>
    <label><span>Standard input</span>
      <textarea rows="2" spellcheck="false" autocapitalize="off" placeholder=${isHeld ? held : nothing}
        .value=${live(isHeld ? '' : stdin)} @input=${set('stdin')} @paste=${paste}></textarea></label>
  </div>`;
}

/** It is there from the start if the program ever writes, so that the editor keeps its size. */
function output({ ending, totals, whole }: Listing): unknown {
  if (!ending || !totals || ending.output.text + ending.errors.text === '') return nothing;
  const written = ({ text, skipped }: Tail): unknown => [
    skipped > 0 ? html`<i>${withCommas(skipped)} earlier characters are not shown.\n</i>` : nothing,
    text,
  ];
  const lines = (ending.output.text + ending.errors.text).trimEnd().split('\n', 4).length;
  return html`<div class="output of-${lines}">
    <span class="title">output${whole ? nothing : html`<br />so far`}</span>
    <div role="log" aria-live="off" aria-label="Output" tabindex="0"><pre>${written(totals.output)}<span class="errors">${written(totals.errors)}</span></pre></div>
  </div>`;
}

export function codeCard(
  bench: Workbench,
  listing: Listing,
  fields: Disclosure,
  run: () => unknown,
): TemplateResult {
  const counted = bench.linesAgree && (listing.ending?.profile.lines.length ?? 0) > 0;
  return html`<div class="pane code ${bench.isStale ? 'stale' : ''}" data-pane="source">
    <div class="heading">
      ${fileTabs(bench, listing)}
      <span class="note"></span>
      <button type="button" class="run ${bench.isStale ? 'primary' : ''}" title="Compile and run (Ctrl Enter)"
        @click=${run}>Run</button>
    </div>
    ${notice(bench)}
    <div class="legend">${
      counted
        ? html`simulated <span class="missed">misses</span><span class="roomy"> and accesses</span>${listing.whole ? ', whole run' : ' so far'}`
        : nothing
    }</div>
    ${listing.editor.element}
    <div class="standing" tabindex="-1">
      <span>${standing(bench, listing)}</span>
      <button type="button" class="link" aria-expanded=${fields.open} @click=${fields.toggle}>Input</button>
      <button type="button" class="link" title="What runs here, and what cannot"
        @click=${() => aboutDialog()}>wasm32, libc++</button>
    </div>
    ${problems(bench, listing)} ${fields.open ? input(bench) : nothing} ${bench.hasPicture ? output(listing) : nothing}
  </div>`;
}
