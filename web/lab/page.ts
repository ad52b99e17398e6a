// The lab's layout.
import { html, nothing, type TemplateResult } from 'lit';
import type { Session } from '../engine/session.ts';
import { canMeasure } from '../measure/panel.ts';
import { captions, readout } from '../player/captions.ts';
import { icon, iconButton } from '../player/icons.ts';
import { notices, speedMenu, stepCount, transportButtons } from '../player/transport.ts';
import { copyButton } from './fields.ts';
import type { Lab } from './lab.ts';
import { openDialog } from './open-dialog.ts';
import type { LabPane } from './pane-names.ts';
import { sceneList } from './scene-list.ts';
import { settings } from './settings.ts';

function header(lab: Lab): TemplateResult {
  const description = lab.player.session?.description;
  const action = (name: string, label: string): TemplateResult =>
    html`<button type="button" ?disabled=${!description} @click=${() => openDialog(lab, name)}>${label}</button>`;
  return html`<header>
    <button type="button" class="square menu" aria-label="Scenes" aria-controls="scenes"
      aria-expanded=${lab.ui.menu} @click=${() => lab.set({ menu: !lab.ui.menu })}>${icon('menu')}</button>
    <span class="brand">Cachewalk</span>
    <h1>${description?.title ?? 'Loading…'}</h1>
    <p class="lesson" title=${description?.lesson ?? ''}>${description?.lesson}</p>
    <div class="actions">
      ${action('data', 'Open data…')}
      ${description && canMeasure(description.id) ? action('measure', 'Measure') : nothing}
      ${action('share', 'Share')} ${action('embed', 'Embed')} ${action('export', 'Export')}
      ${action('present', 'Present')} ${iconButton('theme', 'Switch between light and dark', () => lab.flipTheme())}
    </div>
  </header>`;
}

function listing({ player }: Lab): TemplateResult | typeof nothing {
  const shown = player.moments[0]?.listing;
  if (!shown) return nothing;
  return html`<div class="card pane generated">
    <div class="heading">
      <span class="title">${shown.title}</span><span class="note"></span>${copyButton(shown.text, shown.title)}
    </div>
    <pre tabindex="0">${shown.text}</pre>
  </div>`;
}

function readerNotes(lab: Lab, { notes }: Session): TemplateResult | typeof nothing {
  if (notes.length === 0 || lab.ui.notesRead) return nothing;
  return html`<div class="card reader-notes" role="status">
    <p>${notes.join(' ')}</p>${iconButton('close', 'Dismiss', () => lab.set({ notesRead: true }))}
  </div>`;
}

function panes(lab: Lab, session: Session): TemplateResult {
  const { stage, controls } = lab;
  const card = (pane: LabPane, content: () => unknown): unknown =>
    lab.panes.has(pane) ? html`<div class="card ${pane}-card">${content()}</div>` : nothing;
  const structure = html`<div class="card structure-card">
    ${lab.panes.has('structure') ? stage.group('structure') : nothing} ${captions(controls)}
  </div>`;
  const source = card('source', () => stage.source.element);
  const memory = card('memory', () => html`${stage.group('memory')} ${readout(controls)}`);
  const cache = card('cache', () => stage.group('cache'));
  const inspector = card('inspector', () => lab.inspector.element);
  if (session.variants.length === 1) {
    return html`<div class="panes single">
      <div class="row upper">${structure}<div class="column">${source}${listing(lab)}</div></div>
      <div class="row">${memory}${cache}${inspector}</div>
    </div>`;
  }
  return html`<div class="panes compared by-${session.variants.length}">
    ${structure}
    <div class="card">${stage.comparison.template()}</div>
    ${memory}${cache}
    <div class="row">${source}${listing(lab)}${inspector}</div>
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
    ${header(lab)} ${sceneList(lab)}
    <main>
      ${session ? html`${settings(lab, session)} ${readerNotes(lab, session)} ${panes(lab, session)} ${footer(lab)}` : nothing}
      ${notices(lab.controls)}
    </main>
  </div>`;
}
