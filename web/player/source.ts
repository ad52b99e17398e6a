// The source pane: the file that is running, with the statement that did this step's work marked.
import { messageOf } from '../engine/errors.ts';
import { type ShownSource, shownSource } from '../engine/source.ts';
import type { Player } from './player.ts';
import { SourceLines } from './source-lines.ts';

export class SourcePane {
  readonly element = document.createElement('div');
  /** Checked, it shows the file with its probes. */
  readonly probes = document.createElement('input');
  /** Resolves once the current step's file is on show. */
  shown: Promise<void> = Promise.resolve();
  private readonly note = document.createElement('span');
  private readonly label = document.createElement('label');
  private readonly scroller = document.createElement('div');
  private readonly lines = new SourceLines();
  private readonly code = this.lines.element;
  private readonly resizes = new ResizeObserver(() => this.reveal());
  private source: ShownSource | undefined;

  constructor(private readonly player: Player) {
    const [heading, title] = [document.createElement('div'), document.createElement('span')];
    this.element.className = 'pane source';
    this.element.dataset.pane = 'source';
    [heading.className, title.className, this.note.className] = ['heading', 'title', 'note'];
    title.textContent = 'source';
    Object.assign(this.scroller, { className: 'listing', tabIndex: 0, role: 'group' });
    this.scroller.ariaLabel = 'C++ source';
    Object.assign(this.probes, { type: 'checkbox', role: 'switch' });
    this.probes.addEventListener('change', () => this.refresh());
    this.label.title = 'Show the calls that report each access and step';
    this.label.append(this.probes, 'probes');
    heading.append(title, this.note, this.label);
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
    const shown = shownSource(host, variant.instance, place, this.probes.checked)
      // The switch stays, so that the reader can go back to the form that did arrive.
      .catch((error: unknown) => ({ text: `// ${messageOf(error)}`, opening: 1, hasProbes: true }))
      .then((source) => {
        if (this.shown !== shown) return;
        const name = place.file.split('/').at(-1);
        this.note.textContent = [variant.label, name].filter(Boolean).join(' · ');
        this.code.classList.toggle('faulted', moments[index]?.event === 'fault');
        this.show(source);
      });
    this.shown = shown;
  }

  private show(source: ShownSource): void {
    const before = this.source;
    const isNewText = source.text !== before?.text;
    this.source = source;
    this.label.hidden = !source.hasProbes;
    if (!isNewText && String(source.marked) === String(before.marked)) return;
    if (isNewText) this.lines.show(source.text);
    for (const line of this.code.querySelectorAll('.marked')) {
      line.className = '';
      line.ariaCurrent = null;
    }
    const lines = this.markedLines();
    for (const line of lines) line.className = 'marked';
    if (lines[0]) lines[0].ariaCurrent = 'step';
    this.reveal();
  }

  private markedLines(): HTMLElement[] {
    const [first, last] = this.source?.marked ?? [1, 0];
    const lines = Array.from({ length: last - first + 1 }, (_, at) => this.lines.at(first + at));
    return lines.filter((line) => line !== undefined);
  }

  /** Scrolls only when the mark comes near an edge, so that a loop can be followed by eye. */
  private reveal(): void {
    const { scroller, source } = this;
    const lines = this.markedLines();
    const [first, last] = [lines[0], lines.at(-1)];
    if (!first || !last) {
      scroller.scrollTop = this.lines.at(source?.opening ?? 1)?.offsetTop ?? 0;
      return;
    }
    const spare = Math.max(
      0,
      scroller.clientHeight - last.offsetTop - last.offsetHeight + first.offsetTop,
    );
    const above = first.offsetTop - scroller.scrollTop;
    if (above < spare * 0.15 || above > spare * 0.85)
      scroller.scrollTop = first.offsetTop - spare / 2;
  }
}
