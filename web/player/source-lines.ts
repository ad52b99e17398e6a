// A file's lines, coloured. Those of a long file are made as they come near the view.
import { LEFT_OUT } from '../engine/source.ts';

const KEYWORDS =
  'alignas|auto|bool|break|case|char|class|const|constexpr|continue|default|delete|do|double|else|' +
  'enum|explicit|false|final|float|for|if|inline|int|namespace|new|nullptr|operator|override|' +
  'private|protected|public|return|sizeof|static|struct|switch|template|this|true|typename|union|' +
  'unsigned|using|virtual|void|while';
const TOKEN = new RegExp(`(//.*)|("(?:\\\\.|[^"\\\\])*")|\\b(${KEYWORDS})\\b|^(#.*)|(->\\w?)`, 'g');
const TOKEN_CLASSES = ['comment', 'string', 'keyword', 'comment', 'arrow'];
const LINES_AT_A_TIME = 400;
const LONGEST_LINE = 2000;

function lineElement(text: string, index: number): HTMLElement {
  const line = document.createElement('div');
  line.dataset.line = String(index + 1);
  line.hidden = text === LEFT_OUT;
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
  line.append(text.slice(done, LONGEST_LINE), text.length > LONGEST_LINE ? '…' : '');
  return line;
}

export class SourceLines {
  readonly element = document.createElement('code');
  private texts: string[] = [];
  private made: HTMLElement[] = [];
  /** Each stands in for LINES_AT_A_TIME lines. */
  private gaps: Element[] = [];
  private readonly sightings = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting) this.at(this.gaps.indexOf(target) * LINES_AT_A_TIME + 1);
  });

  show(text: string): void {
    this.sightings.disconnect();
    [this.texts, this.made, this.gaps] = [text.split('\n'), [], []];
    for (let left = this.texts.length; left > 0; left -= LINES_AT_A_TIME) {
      const gap = document.createElement('div');
      gap.style.height = `${Math.min(left, LINES_AT_A_TIME)}lh`;
      this.gaps.push(gap);
      this.sightings.observe(gap);
    }
    const digits = String(this.texts.length).length;
    this.element.style.setProperty('--more-digits', `${Math.max(0, digits - 3)}ch`);
    this.element.replaceChildren(...this.gaps);
    this.at(1);
  }

  /** By its number, from 1. */
  at(line: number): HTMLElement | undefined {
    const part = Math.floor((line - 1) / LINES_AT_A_TIME);
    const [gap, first] = [this.gaps[part], part * LINES_AT_A_TIME];
    if (gap?.parentNode) {
      const texts = this.texts.slice(first, first + LINES_AT_A_TIME);
      const lines = texts.map((text, index) => lineElement(text, first + index));
      for (const [index, each] of lines.entries()) this.made[first + index] = each;
      this.sightings.unobserve(gap);
      gap.replaceWith(...lines);
    }
    return this.made[line - 1];
  }
}
