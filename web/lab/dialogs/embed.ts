import { html, nothing } from 'lit/html.js';
import { InputError, messageOf } from '../../engine/errors.ts';
import { EXTRAS, type Extra } from '../../engine/extras.ts';
import type { Session } from '../../engine/session.ts';
import { exportFile, pictureAddress } from '../../export/in-browser.ts';
import { openAt, type PictureOptions, rangeOf } from '../../export/request.ts';
import '../../figure/element.ts';
import { describeStep } from '../../export/alt-text.ts';
import { type Fields, fieldsOf } from '../../player/address.ts';
import { filesAddress } from '../../player/page-host.ts';
import { save } from '../../player/save.ts';
import { sentence } from '../../player/transport.ts';
import { withProgramsPacked } from '../../program/packing.ts';
import { PANES } from '../../render/arrangement.ts';
import { framingText, parseFraming } from '../../render/framing.ts';
import { Dialog } from '../dialog.ts';
import { type Embedding, embeddingOf } from '../embedding.ts';
import { checkbox, choices, menu, snippet, textField } from '../fields.ts';
import { saveScenario } from '../files.ts';
import type { Lab } from '../lab.ts';
import { publishedPanes } from '../pane-names.ts';
import { recall, remember } from '../preferences.ts';
import { SliderChoices } from '../slider-choices.ts';

const LOOPBACK = /^https?:\/\/(localhost|127\.|\[::1\])/;
const FALLBACKS = ['picture', 'picture file', 'text'] as const;
const FALLBACK_WIDTH = 720;
const NO_CODE: Embedding = { element: '', needsFile: false, iframe: '', markdown: '' };

export default async function embedDialog({ player, stage, panes: chosen }: Lab): Promise<void> {
  const { session, scenario } = player;
  if (!session || !scenario) return;
  const dialog = new Dialog('Embed in an article');
  const stored = { ...(await withProgramsPacked(session.standalone())), at: scenario.at ?? 'end' };
  const [panes, sliders] = [publishedPanes(chosen), new SliderChoices(session)];
  const offered = PANES.filter((pane) => pane !== 'table' || scenario.compare);
  const hidden = new Set<Extra>();
  const form = {
    view: framingText(stage.framingOnScreen()),
    controls: 'full',
    theme: 'auto' as 'auto' | 'light' | 'dark',
    from: '',
    to: '',
    autoplay: false,
    loop: false,
    fallback: 'picture' as (typeof FALLBACKS)[number],
    base: recall('served-from') ?? filesAddress ?? '',
  };
  const alt = describeStep(session);
  const preview = document.createElement('cachewalk-figure');
  let [code, fault] = [NO_CODE, ''];
  let latest = Promise.resolve(code);

  const look = (): Fields => {
    const texts = {
      panes: offered.filter((pane) => panes.has(pane)).join(' '),
      hide: EXTRAS.filter((extra) => hidden.has(extra)).join(' '),
      view: form.view,
      sliders: sliders.attribute(),
      from: form.from,
      to: form.to,
    };
    return {
      ...Object.fromEntries(Object.entries(texts).filter(([, value]) => value !== '')),
      ...(form.controls !== 'full' && { controls: form.controls }),
      ...(form.theme !== 'auto' && { theme: form.theme }),
      ...(form.autoplay && { autoplay: '' }),
      ...(form.loop && { loop: '' }),
    };
  };
  const pictureOptions = (dark: boolean): PictureOptions => {
    const { panes, hide, view } = look();
    return { panes, hide, view, alt, theme: dark ? 'dark' : 'light' };
  };
  /** A session of its own, since drawing would take the lab's pictures from under it. */
  let still: Promise<Session> | undefined;
  const fallback = async (): Promise<string | undefined> => {
    if (form.fallback === 'text') return undefined;
    if (form.fallback === 'picture file') return `${scenario.scene}.png`;
    still ??= openAt(player.host, stored);
    const options = pictureOptions(form.theme === 'dark');
    return pictureAddress(await still, { ...options, width: FALLBACK_WIDTH });
  };
  const write = async (): Promise<Embedding> => {
    const wanted = look();
    if (!wanted.panes) throw new InputError('choose at least one pane');
    parseFraming(form.view);
    await rangeOf(session, wanted);
    const attributes = { ...fieldsOf(stored), ...wanted };
    for (const name of preview.getAttributeNames())
      if (!(name in attributes)) preview.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) preview.setAttribute(name, value);
    return embeddingOf(
      fieldsOf(stored),
      fieldsOf(scenario),
      wanted,
      form.base,
      alt,
      await fallback(),
    );
  };
  /** Code that would open as an error is withheld. One change is worked out at a time. */
  const change = (parts: Partial<typeof form> = {}): void => {
    Object.assign(form, parts);
    if (parts.base !== undefined) remember('served-from', parts.base);
    latest = latest.then(async () => {
      try {
        [code, fault] = [await write(), ''];
      } catch (error) {
        [code, fault] = [NO_CODE, sentence(messageOf(error))];
      }
      dialog.update();
      return code;
    });
    dialog.update();
  };
  const codeFor = (name: string, part: 'element' | 'iframe' | 'markdown', rows: number): unknown =>
    snippet(
      name,
      code[part] ?? '',
      rows,
      latest.then((made) => made[part] ?? ''),
    );
  const savePicture = (): Promise<void> =>
    dialog.attempt(async () => {
      const dark = form.theme === 'auto' ? stage.theme.dark : form.theme === 'dark';
      save(`${scenario.scene}.png`, await exportFile(scenario, 'png', pictureOptions(dark)));
    });

  change();
  await latest;
  dialog.show(
    () => html`
      ${choices('Panes', offered, panes, change)}
      ${choices('Hide', EXTRAS, hidden, change)}
      ${sliders.template(change)}
      <div class="choices">
        <h3>Look</h3>
        ${menu('controls', ['full', 'minimal', 'none'], form.controls, (controls) => change({ controls }))}
        ${menu('theme', ['auto', 'light', 'dark'], form.theme, (theme) => change({ theme }))}
        ${textField('view', form.view, (view) => change({ view }), true)}
      </div>
      <div class="choices">
        <h3>Playing</h3>
        ${textField('from', form.from, (from) => change({ from }))} ${textField('to', form.to, (to) => change({ to }))}
        ${checkbox('autoplay', form.autoplay, () => change({ autoplay: !form.autoplay }))}
        ${checkbox('loop', form.loop, () => change({ loop: !form.loop }))}
      </div>
      <div class="choices">
        <h3>Files</h3>${textField('served from', form.base, (base) => change({ base }), true)}
        ${menu('without script', [...FALLBACKS], form.fallback, (fallback) => change({ fallback }))}
      </div>
      ${
        LOOPBACK.test(form.base)
          ? html`<p>
              That address works on this machine only. To publish, run <code>npx cachewalk copy SITE/cachewalk</code>
              and enter <code>/cachewalk/</code> above.
            </p>`
          : nothing
      }
      ${fault ? html`<p class="problem" role="alert">${fault}</p>` : nothing}
      ${codeFor('Element', 'element', 4)}
      ${
        code.needsFile
          ? html`<div><button type="button" @click=${() => saveScenario(stored)}>Save ${stored.scene}.json, to go beside the page</button></div>`
          : nothing
      }
      ${code.iframe === undefined ? html`<p>This run is too large for an iframe’s address.</p>` : codeFor('Iframe', 'iframe', 2)}
      ${codeFor('Markdown', 'markdown', 2)}
      <div><button type="button" ?disabled=${fault} @click=${savePicture}>Save ${stored.scene}.png for the Markdown${form.fallback === 'picture file' ? ' and the element' : ''}</button></div>
      <h3>Preview</h3>
      ${preview}`,
  );
}
