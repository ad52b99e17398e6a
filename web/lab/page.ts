// The lab's layout.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { Session } from '../engine/session.ts';
import { canMeasure } from '../measure/panel.ts';
import { icon, iconButton } from '../player/icons.ts';
import { notices, speedMenu, stepCount, transportButtons } from '../player/transport.ts';
import { cards } from './cards.ts';
import { actions, dialogButton, header } from './header.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';
import { sceneList } from './scene-list.ts';
import { settings } from './settings.ts';

function subject(lab: Lab): TemplateResult {
  const description = lab.player.session?.description;
  const action = (name: string, label: string): TemplateResult =>
    dialogButton(lab, name, label, description !== undefined);
  return html`<button type="button" class="square menu" aria-label="Scenes" aria-controls="scenes"
      aria-expanded=${lab.ui.menu} @click=${() => lab.set({ menu: !lab.ui.menu })}>${icon('menu')}</button>
    <h1>${description?.title ?? 'Loading…'}</h1>
    <p class="lesson" title=${description?.lesson ?? ''}>${description?.lesson}</p>
    ${actions(lab, [
      action('data', 'Open data…'),
      description && canMeasure(description.id) ? action('measure', 'Measure') : nothing,
      action('share', 'Share'),
      action('embed', 'Embed'),
      action('export', 'Export'),
      action('present', 'Present'),
    ])}`;
}

function readerNotes(lab: Lab, { notes }: Session): TemplateResult | typeof nothing {
  if (notes.length === 0 || lab.ui.notesRead) return nothing;
  return html`<div class="card reader-notes" role="status">
    <p tabindex="0">${notes.join(' ')}</p>${iconButton('close', 'Dismiss', () => lab.set({ notesRead: true }))}
  </div>`;
}

function footer(lab: Lab): TemplateResult {
  const { controls, player, stage } = lab;
  const clear = (): void => {
    controls.playback.pause();
    const { session } = player;
    if (session?.hasSpareSample) {
      const { data: _data, layout: _layout, ...settings } = session.scenario;
      // The player shows what goes wrong.
      lab.open({ ...settings, ops: '' }).catch(() => {});
    } else void player.replaceOps('');
    lab.opBox.focus();
  };
  return html`<div class="card console">
    <div class="transport">
      ${transportButtons(controls, true)} ${stage.scrubber.template()} ${stepCount(player)} ${speedMenu(controls)}
    </div>
    <div class="entry">
      ${lab.opBox.template()}
      <button type="button" ?disabled=${!player.versions.previous} @click=${() => controls.undo()}>Undo</button>
      <button type="button" title="Start again with no ops" @click=${clear}>Clear</button>
      <button type="button" class="all-ops" @click=${() => openDialog(lab, 'ops')}>Edit all…</button>
      <span class="keys"><kbd>Space</kbd> play <kbd>← →</kbd> step</span>
      <button type="button" @click=${() => openDialog(lab, 'help')}>Help</button>
    </div>
  </div>`;
}

export function labPage(lab: Lab): TemplateResult {
  const { session } = lab.player;
  return html`<div class="lab ${lab.ui.dropping ? 'dropping' : ''}">
    ${header(lab, subject(lab))} ${sceneList(lab)}
    <main>
      ${session ? html`${settings(lab, session)} ${readerNotes(lab, session)} ${cards(lab, session)} ${footer(lab)}` : nothing}
      ${notices(lab.controls)}
    </main>
  </div>`;
}
