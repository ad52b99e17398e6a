// The source pane: the file that is running, with the line of this step marked.
import { mayPass, messageOf } from '../engine/errors.ts';
import { sourceFile } from '../engine/host.ts';
import type { Player } from './player.ts';

const KEYWORDS =
  'alignas|auto|bool|break|case|char|class|const|constexpr|continue|default|delete|do|double|else|' +
  'enum|explicit|false|final|float|for|if|inline|int|namespace|new|nullptr|operator|override|' +
  'private|protected|public|return|sizeof|static|struct|switch|template|this|true|typename|union|' +
  'unsigned|using|virtual|void|while';
const TOKEN = new RegExp(`(//.*)|("(?:\\\\.|[^"\\\\])*")|\\b(${KEYWORDS})\\b|^(#.*)|(->\\w?)`, 'g');
const TOKEN_CLASSES = ['comment', 'string', 'keyword', 'comment', 'arrow'];
const MOST_LINES = 20_000;

function lineElement(text: string): HTMLElement {
  const line = document.createElement('div');
  const indent = text.length - text.trimStart().length;
  line.style.setProperty('--hang', `${Math.min(indent, 16) + 4}ch`);
  let done = 0;
  for (const match of text.length < 400 ? text.matchAll(TOKEN) : []) {
    const token = document.createElement('span');
    token.className = TOKEN_CLASSES[match.slice(1).findIndex(Boolean)] ?? '';
    token.textContent = match[0];
    line.append(text.slice(done, match.index), token);
    done = match.index + match[0].length;
  }
  line.append(text.slice(done));
  return line;
}

export class SourcePane {
  readonly element = document.createElement('div');
  /** Resolves once the current step's file is on show. */
  shown: Promise<void> = Promise.resolve();
  private readonly note = document.createElement('span');
  private readonly scroller = document.createElement('div');
  private readonly code = document.createElement('code');
  private readonly resizes = new ResizeObserver(() => this.centre());
  private readonly files = new Map<string, Promise<string>>();
  private text: string | undefined;
  private marked: HTMLElement | undefined;

  constructor(private readonly player: Player) {
    const [heading, title] = [document.createElement('div'), document.createElement('span')];
    this.element.className = 'pane source';
    this.element.dataset.pane = 'source';
    [heading.className, title.className, this.note.className] = ['heading', 'title', 'note'];
    title.textContent = 'source';
    Object.assign(this.scroller, { className: 'listing', tabIndex: 0, role: 'group' });
    this.scroller.ariaLabel = 'C++ source';
    heading.append(title, this.note);
    this.scroller.append(this.code);
    this.element.append(heading, this.scroller);
    this.resizes.observe(this.scroller);
  }

  close(): void {
    this.resizes.disconnect();
  }

  refresh(): void {
    const { session, moments, host, pin } = this.player;
    const index = Math.max(0, pin ? (session?.variants.indexOf(pin.variant) ?? 0) : 0);
    const [variant, place] = [session?.variants[index], moments[index]?.source];
    if (!variant || !place || this.player.moving) return;
    const own = variant.instance.sourceText(place.file);
    if (!own && !this.files.has(place.file)) {
      const missing = (error: unknown): string => {
        if (mayPass(error)) this.files.delete(place.file);
        return `// ${messageOf(error)}`;
      };
      this.files.set(place.file, sourceFile(host, place.file).catch(missing));
    }
    const shown = Promise.resolve(own || this.files.get(place.file)).then((text = '') => {
      if (this.shown !== shown) return;
      this.note.textContent = [variant.label, place.file.split('/').at(-1)]
        .filter(Boolean)
        .join(' · ');
      if (text !== this.text)
        this.code.replaceChildren(...text.split('\n', MOST_LINES).map(lineElement));
      this.text = text;
      this.mark(this.code.children[place.line - 1] as HTMLElement | undefined);
    });
    this.shown = shown;
  }

  private mark(line: HTMLElement | undefined): void {
    if (line === this.marked) return;
    this.marked?.removeAttribute('aria-current');
    line?.setAttribute('aria-current', 'step');
    this.marked = line;
    this.centre();
  }

  /** The code above a step is what it just ran, so more of that is shown. */
  private centre(): void {
    const { scroller, marked } = this;
    if (!marked) return;
    const share = (marked.offsetTop - scroller.scrollTop) / scroller.clientHeight;
    if (share < 0.25 || share > 0.82)
      scroller.scrollTop = marked.offsetTop - scroller.clientHeight * 0.58;
  }
}
