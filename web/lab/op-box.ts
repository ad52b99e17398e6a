// The field for ops, with completion, help on the op being typed, and earlier entries under ↑.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { ParsedOp } from '../engine/boundary.ts';
import { InputError } from '../engine/errors.ts';
import type { OpDescription } from '../engine/types.ts';
import type { Controls } from '../player/controls.ts';

/** Stands for the letter that comes next, so that the parser shows which word it would be in. */
const CARET = '\u2038';

interface Suggestion {
  /** What is missing from the word being typed. */
  rest: string;
  shown: string;
  help: string;
}

export class OpBox {
  private readonly entered: string[] = [];
  private text = '';
  private listing = false;
  private running = false;
  private chosen = -1;
  private recalled = 0;

  constructor(
    private readonly controls: Controls,
    private readonly changed: () => void,
  ) {}

  private get input(): HTMLInputElement | null {
    return document.querySelector('#ops');
  }

  private get ops(): OpDescription[] {
    return this.controls.player.session?.description.ops ?? [];
  }

  focus(): void {
    this.input?.focus();
  }

  template(): TemplateResult {
    const examples = this.ops.filter((op) => !op.common).slice(0, 2);
    const suggested = examples.map((op) => op.example).join('; ');
    const options = this.suggestions().map(({ rest, shown, help }, index) => {
      const pick = (event: Event): void => {
        event.preventDefault();
        this.complete(rest);
      };
      return html`<li id="op-${index}" role="option" aria-selected=${index === this.chosen} @mousedown=${pick}>
        <code>${shown}</code><span>${help}</span>
      </li>`;
    });
    const submit = (event: Event): void => {
      event.preventDefault();
      void this.submit();
    };
    const focus = (event: Event): void => {
      this.listing = event.type === 'focus';
      queueMicrotask(this.changed);
    };
    const typed = (): void => this.write(this.input?.value ?? '');
    return html`<form class="op-box" @submit=${submit}>
      <input id="ops" type="text" aria-label="Ops" role="combobox" aria-controls="op-list"
        aria-autocomplete="list" aria-expanded=${options.length > 0}
        aria-activedescendant=${this.chosen < 0 ? nothing : `op-${this.chosen}`}
        autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go"
        placeholder=${suggested ? `Your own ops, such as: ${suggested}` : 'Your own ops'}
        @paste=${(event: ClipboardEvent) => this.paste(event)} @input=${typed} @click=${typed} @focus=${focus} @blur=${focus}
        @keydown=${(event: KeyboardEvent) => this.key(event)} />
      <button>Run</button>
      <ul id="op-list" role="listbox" aria-label="Ops of this scene" ?hidden=${options.length === 0}>${options}</ul>
    </form>`;
  }

  /** Undefined while a quote is open. */
  private parse(text: string): ParsedOp[] | undefined {
    try {
      return this.controls.player.session?.engine.parseOps(text);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** The words of the op being typed, of which the last may be empty. A comment has none. */
  private typedWords(): string[] {
    const text = this.text + CARET;
    const op = (this.parse(text) ?? this.parse(`${text}"`))?.at(-1);
    const words = op ? [op.name, ...op.args] : [];
    const last = words.pop();
    return last?.endsWith(CARET) ? [...words, last.slice(0, -1)] : [];
  }

  private suggestions(): Suggestion[] {
    const words = this.listing ? this.typedWords() : [];
    const typed = words.at(-1) ?? '';
    const restOf = (word: string): string => word.slice(typed.length);
    if (words.length === 1) {
      return this.ops
        .filter(({ name }) => name.startsWith(typed))
        .map(({ name, usage, help }) => ({ rest: restOf(`${name} `), shown: usage, help }));
    }
    const params = this.controls.player.session?.description.params ?? [];
    const live = params.filter(
      (param) => words[0] === 'set' && param.live && param.name.startsWith(typed),
    );
    if (live.length > 0)
      return live.map(({ name, help }) => ({ rest: restOf(`${name}=`), shown: name, help }));
    const forms = this.ops.filter(({ name }) => name === words[0]);
    return forms.map(({ usage, help }) => ({ rest: '', shown: usage, help }));
  }

  private write(text: string): void {
    const { input } = this;
    if (input && input.value !== text) input.value = text;
    [this.text, this.chosen, this.listing] = [text, -1, true];
    this.changed();
  }

  /** A field of one line would run pasted lines together. */
  private paste(event: ClipboardEvent): void {
    const { input } = this;
    const pasted = event.clipboardData?.getData('text/plain').trim() ?? '';
    const ops = /[\r\n]/.test(pasted) && this.parse(pasted)?.map(({ text }) => text);
    if (!input || !ops) return;
    event.preventDefault();
    input.setRangeText(ops.join('; '), input.selectionStart ?? 0, input.selectionEnd ?? 0, 'end');
    this.write(input.value);
  }

  private complete(rest: string): void {
    this.write(this.text + rest);
  }

  private key(event: KeyboardEvent): void {
    const suggestions = this.suggestions();
    const [first, chosen] = [suggestions[0], suggestions[this.chosen]];
    if (event.key === 'ArrowDown') {
      this.chosen = Math.min(this.chosen + 1, suggestions.length - 1);
    } else if (event.key === 'ArrowUp' && this.chosen >= 0) {
      this.chosen--;
    } else if (event.key === 'ArrowUp') {
      this.recalled = Math.min(this.recalled + 1, this.entered.length);
      this.write(this.entered.at(-this.recalled) ?? this.text);
    } else if ((event.key === 'Enter' || event.key === 'Tab') && chosen) {
      this.complete(chosen.rest);
    } else if (event.key === 'Tab' && !event.shiftKey && first?.rest && this.typedWords().at(-1)) {
      this.complete(first.rest);
    } else if (event.key === 'Escape') {
      this.input?.blur();
    } else {
      return;
    }
    event.preventDefault();
    this.changed();
  }

  private async submit(): Promise<void> {
    const text = this.text.trim();
    if (text === '' || this.running) return;
    // The list would cover the progress of long work, and its Cancel.
    [this.running, this.listing] = [true, false];
    this.changed();
    // Ops that fail stay in the field, to be fixed.
    const ran = await this.controls.enter(text).then(
      () => true,
      () => false,
    );
    this.running = false;
    if (ran) this.entered.push(text);
    if (ran && this.text.trim() === text) this.write('');
    [this.recalled, this.listing] = [0, false];
    this.changed();
  }
}
