// Opening data. What is refused stays here, beside the params that say how to read it.

import { live } from 'lit/directives/live.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { isBinary } from '../../binary/kinds.ts';
import { magicOf } from '../../binary/read.ts';
import { messageOf } from '../../engine/errors.ts';
import type { ParamDescription, Scenario } from '../../engine/types.ts';
import { isScenario, linkIn } from '../../input/recognise.ts';
import { Dialog } from '../dialog.ts';
import { isTooLongToShow, pickedIn, typedIn } from '../fields.ts';
import { textOf } from '../files.ts';
import type { Lab } from '../lab.ts';
import { openDialog } from '../open-dialog.ts';
import { openDropped } from '../open-dropped.ts';
import { openText, type Refused, takerOf } from '../open-text.ts';

class DataDialog {
  private readonly dialog = new Dialog('Open data');
  private text = '';
  private fileName: string | undefined;
  /** The headers that go with the text, until other text takes its place. */
  private files: Scenario['files'];
  private refusal = '';
  /** Those of the data on screen, until other text takes its place. */
  private inherited: Record<string, string> = {};
  private typed: Record<string, string> = {};

  constructor(
    private readonly lab: Lab,
    refused: Refused | undefined,
  ) {
    const { data = '', params = {}, files } = lab.player.session?.scenario ?? {};
    if (refused) {
      [this.text, this.fileName] = [refused.text, refused.fileName];
      [this.files, this.inherited] = [refused.files, refused.params ?? {}];
      void this.attempt(() => Promise.reject(refused.error));
    } else if (data !== '' && !isTooLongToShow(data) && !data.startsWith('#cachewalk')) {
      [this.text, this.files] = [data, files];
      const entries = Object.entries(params).map(([name, value]) => [name, String(value)]);
      this.inherited = Object.fromEntries(entries);
    }
    this.dialog.element.addEventListener('cancel', () => lab.player.cancel());
    this.dialog.show(() => this.content());
  }

  /** The params that belong to the data, and any other that was set here or that a refusal names. */
  private get params(): ParamDescription[] {
    if (isScenario(this.text) || linkIn(this.text)) return [];
    const named = this.refusal.match(/\w+(?==)/g) ?? [];
    return (takerOf(this.lab, this.text)?.params ?? []).filter(
      ({ name, ofData }) => ofData || name in this.typed || named.some((word) => word === name),
    );
  }

  private given(name: string): string | undefined {
    return this.typed[name] ?? this.inherited[name];
  }

  private attempt(action: () => Promise<void>): Promise<void> {
    return this.dialog.attempt(() =>
      action().catch((error: unknown) => {
        this.refusal = messageOf(error);
        this.lab.player.report(undefined);
        throw error;
      }),
    );
  }

  private async open(): Promise<void> {
    const params = this.params.flatMap(({ name }) => {
      const value = this.given(name)?.trim();
      return value ? [[name, value]] : [];
    });
    await openText(this.lab, this.text, Object.fromEntries(params), this.fileName, this.files);
    this.dialog.close();
  }

  private choose(event: Event): void {
    const files = pickedIn(event);
    const [file] = files;
    if (!file) return;
    void this.attempt(async () => {
      if (files.length > 1 || isBinary(await magicOf(file))) {
        // The page has room for its progress.
        this.dialog.close();
        return openDropped(this.lab, file, { files, entries: [], params: this.typed });
      }
      const text = await textOf(file);
      // What was set for a file that was refused is not meant for the next.
      if (this.refusal && text !== this.text) this.typed = {};
      [this.text, this.fileName, this.inherited, this.files] = [text, file.name, {}, undefined];
      await this.open();
    });
  }

  private field({ name, help, kind, choices, default: usual }: ParamDescription): TemplateResult {
    const set = (event: Event): void => {
      const { checked } = event.target as HTMLInputElement;
      this.typed[name] = kind === 'flag' ? String(checked) : typedIn(event);
    };
    const value = this.given(name) ?? String(usual);
    const option = (each: string): TemplateResult =>
      html`<option .selected=${each === value}>${each}</option>`;
    let control = html`<input type="text" spellcheck="false" .value=${live(value)} @input=${set} />`;
    if (kind === 'flag')
      control = html`<input type="checkbox" .checked=${live(value === 'true')} @change=${set} />`;
    if (choices) control = html`<select @change=${set}>${choices.map(option)}</select>`;
    return html`<label class="param"><span>${name}</span>${control}</label><p>${help}</p>`;
  }

  private content(): TemplateResult {
    const { text, fileName, params } = this;
    const held = isTooLongToShow(text);
    const replacing = ({ target }: Event): void => {
      const { selectionStart, selectionEnd, textLength } = target as HTMLTextAreaElement;
      if (selectionEnd - selectionStart === textLength)
        [this.inherited, this.fileName, this.files] = [{}, undefined, undefined];
    };
    const typed = (event: Event): void => {
      this.text = typedIn(event);
      this.dialog.update();
    };
    const submit = (event: Event): void => {
      event.preventDefault();
      void this.attempt(() => this.open());
    };
    const choose = (event: Event): void => this.choose(event);
    const compare = (): void => {
      this.dialog.close();
      void openDialog(this.lab, 'compare-files');
    };
    const kept = `${fileName ?? 'Your text'} is kept, but is too long to show. Type here to replace it.`;
    return html`
      <p>${takerOf(this.lab, text)?.inputHelp || 'This scene takes no data of its own.'}</p>
      <p>
        A link, a saved scenario, a graph, C++ declarations, a binary, a trace or a recording opens in its own
        scene. Several headers open together. You can also drop files on the page. Nothing leaves this browser.
      </p>
      <label class="choices"><h3>A file</h3>
        <input type="file" multiple @change=${choose} /></label>
      <label class="choices"><h3>A folder of C or C++</h3>
        <input type="file" webkitdirectory @change=${choose} /></label>
      ${this.lab.player.session?.description.input ? html`<div><button type="button" @click=${compare}>Compare several files…</button></div>` : nothing}
      <textarea rows="11" aria-label="Data" placeholder=${held ? kept : 'Or paste it here'} spellcheck="false" autofocus
        .value=${held ? '' : text} @beforeinput=${replacing} @input=${typed}></textarea>
      <form class="reading" @submit=${submit}>
        ${params.length > 0 ? html`<h3>How to read ${fileName ?? 'it'}</h3>` : nothing}
        ${params.map((param) => this.field(param))}
        <button class="primary">Open</button>
      </form>`;
  }
}

export default function dataDialog(lab: Lab, refused?: Refused): void {
  new DataDialog(lab, refused);
}
