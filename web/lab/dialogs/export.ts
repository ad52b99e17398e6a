import { html, nothing } from 'lit/html.js';
import { InputError } from '../../engine/errors.ts';
import { EXTRAS, type Extra } from '../../engine/extras.ts';
import { describeStep } from '../../export/alt-text.ts';
import { exportFile } from '../../export/in-browser.ts';
import { FORMATS, type Format } from '../../export/request.ts';
import { save } from '../../player/save.ts';
import { PANES } from '../../render/arrangement.ts';
import { framingText } from '../../render/framing.ts';
import { Dialog } from '../dialog.ts';
import { choices, copyButton, menu, textField, typedIn } from '../fields.ts';
import { saveScenario } from '../files.ts';
import type { Lab } from '../lab.ts';
import { publishedPanes } from '../pane-names.ts';
import { SliderChoices } from '../slider-choices.ts';

const ABOUT: Record<Format, string> = {
  svg: 'SVG of this step',
  png: 'PNG of this step',
  gif: 'GIF of the range',
  mp4: 'MP4 of the range',
  html: 'HTML that runs offline',
};

export default function exportDialog({ player, stage, panes: chosen }: Lab): void {
  const { session, scenario } = player;
  if (!session || !scenario) return;
  const dialog = new Dialog('Export');
  const panes = publishedPanes(chosen);
  const offered = PANES.filter((pane) => pane !== 'table' || scenario.compare);
  const sliders = new SliderChoices(session);
  const hidden = new Set<Extra>();
  const form = {
    view: framingText(stage.framingOnScreen()),
    width: '960',
    theme: (stage.theme.dark ? 'dark' : 'light') as 'light' | 'dark',
    from: 'start',
    to: 'end',
    speed: '1',
    alt: describeStep(session),
  };
  let work: { stop: AbortController; share: number } | undefined;
  const set = (parts: Partial<typeof form>): void => {
    Object.assign(form, parts);
    dialog.update();
  };

  const make = (format: Format): Promise<void> =>
    dialog.attempt(async () => {
      const shown = offered.filter((pane) => panes.has(pane));
      if (shown.length === 0) throw new InputError('choose at least one pane');
      const job = { stop: new AbortController(), share: 0 };
      const onProgress = (share: number): void => {
        job.share = share;
        dialog.update();
      };
      const to = format === 'html' && form.to === 'end' ? undefined : form.to || undefined;
      const numbers = { width: Number(form.width), speed: Number(form.speed) };
      const options = {
        ...form,
        ...numbers,
        from: form.from || undefined,
        to,
        panes: shown.join(' '),
        sliders: (format === 'html' && sliders.attribute()) || undefined,
        hide: [...hidden].join(' ') || undefined,
        view: form.view || undefined,
      };
      work = job;
      onProgress(0);
      try {
        save(
          `${scenario.scene}.${format}`,
          await exportFile(scenario, format, options, { signal: job.stop.signal, onProgress }),
        );
      } finally {
        work = undefined;
      }
    });

  dialog.element.addEventListener('close', () => work?.stop.abort());
  dialog.show(
    () => html`
      ${choices('Panes', offered, panes, dialog.update)}
      ${choices('Hide', EXTRAS, hidden, dialog.update)}
      <div class="choices">
        <h3>Look</h3>
        ${menu('width', ['400', '640', '800', '960', '1280', '1920'], form.width, (width) => set({ width }))}
        ${menu('theme', ['light', 'dark'], form.theme, (theme) => set({ theme }))}
        ${textField('view', form.view, (view) => set({ view }), true)}
      </div>
      <div class="choices">
        <h3>Range</h3>
        ${textField('from', form.from, (from) => set({ from }))} ${textField('to', form.to, (to) => set({ to }))}
        ${menu('speed', ['0.5', '1', '2', '4', '16'], form.speed, (speed) => set({ speed }))}
      </div>
      <details><summary>What readers of the HTML may change</summary>${sliders.template(dialog.update)}</details>
      <div class="snippet">
        <h3>Alt text</h3>${copyButton(form.alt, 'alt text')}
        <textarea rows="2" aria-label="Alt text" .value=${form.alt} @input=${(event: Event) => set({ alt: typedIn(event) })}></textarea>
      </div>
      <div class="choices">
        ${FORMATS.map((format) => html`<button type="button" ?disabled=${work} @click=${() => make(format)}>${ABOUT[format]}</button>`)}
        <button type="button" @click=${() => saveScenario(scenario)}>Scenario file</button>
      </div>
      ${
        work
          ? html`<div class="choices">
              <progress aria-label="Exporting" .value=${work.share}></progress>
              <button type="button" @click=${() => work?.stop.abort()}>Cancel</button>
            </div>`
          : nothing
      }`,
  );
}
