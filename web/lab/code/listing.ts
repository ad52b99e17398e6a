// Keeps the editor in step with the program and its run: which file is open, and what is marked.

import type { Moment } from '../../engine/boundary.ts';
import { comparedName } from '../../engine/compared-data.ts';
import type { Diagnostic, SourcePlace } from '../../engine/types.ts';
import { tabOf } from './compared-programs.ts';
import { Editor } from './editor.ts';
import type { RunMarks } from './editor-marks.ts';
import { runOfLine } from './place.ts';
import { isEditable, mainNameOf, textIn } from './program.ts';
import { type Reading, readingOf } from './reading.ts';
import type { Verdict, Workbench } from './workbench.ts';

export class Listing {
  readonly editor: Editor;
  /** The open file. */
  file = '';
  /** The library header that the run was last in. It has a tab, and cannot be edited. */
  header: { name: string; text: string } | undefined;
  /** Whether the profile and the output are those of the whole run, and not up to this step. */
  whole = false;
  /** The present step. */
  reading: Reading | undefined;
  private moment: Moment | undefined;
  private openings = 0;
  private marked: unknown[] = [];
  private verdict: Verdict | undefined;

  constructor(private readonly bench: Workbench) {
    this.editor = new Editor({
      edited: (text) => {
        const { program } = bench;
        const files = { ...program.files, [this.file]: text };
        bench.edit(this.file === mainNameOf(program) ? { data: text } : { files });
      },
      sought: (line, forwards) => this.seek(line, forwards),
      left: () => this.handOverKeys(),
    });
  }

  get ending(): Reading | undefined {
    return this.bench.outcome?.endings[this.bench.lab.controls.followed];
  }

  /** What the profile and the output are taken from. */
  get totals(): Reading | undefined {
    return this.whole ? this.ending : this.reading;
  }

  /** The tab of a compared program also makes that the variant to follow. */
  open(file: string): void {
    const { session, lab } = this.bench;
    const variant = session?.variants.find(({ label }) => comparedName(label) === file);
    if (variant && variant !== session?.variants[lab.controls.followed]) {
      lab.controls.preferred = variant.label;
      lab.player.point('pin', undefined);
      lab.stage.refresh();
    }
    this.file = file;
    lab.layOut();
  }

  /** The tab of a file that the followed variant runs. */
  tabOf(file: string): string {
    const { session, lab } = this.bench;
    return tabOf(session, lab.controls.followed, file);
  }

  goTo({ file, line, column }: Diagnostic): void {
    this.open(file);
    this.editor.placeCaret(line, column);
  }

  /** Called before each rendering of the page. It does only what has become necessary. */
  update(): void {
    const { bench, editor } = this;
    const { program, linesAgree, verdict } = bench;
    const isOther = this.openings !== bench.openings;
    if (isOther) {
      editor.forget();
      [this.openings, this.file, this.header] = [bench.openings, '', undefined];
    }
    const moved = this.read() && linesAgree;
    const source = this.reading?.moment.source;
    // A run that comes of typing leaves the reader where they are.
    const stays = editor.hasFocus && bench.isRenewing;
    const follows = moved && !stays && source !== undefined && source.line > 0;
    const { params, compare = '' } = bench.outcome?.program ?? {};
    // A compared program that is compiled brings headers of its own.
    if (params?.library !== 'into' && comparedName(compare) === undefined) this.header = undefined;
    if (follows) this.follow(source.file);

    const own = textIn(program, this.file);
    if (own === undefined && this.file !== this.header?.name) this.file = mainNameOf(program);
    const text = textIn(program, this.file);
    const turned = editor.show(
      this.file,
      text ?? this.header?.text ?? '',
      !isEditable(program, this.file),
    );
    const marked = [this.reading, this.totals, linesAgree];
    if (turned || marked.some((each, index) => each !== this.marked[index]))
      editor.mark(linesAgree ? this.marks() : undefined);
    if (turned || verdict !== this.verdict) {
      const fits = verdict !== undefined && textIn(verdict.program, this.file) === text;
      editor.remark(fits ? verdict.diagnostics.filter(({ file }) => file === this.file) : []);
    }
    [this.marked, this.verdict] = [marked, verdict];
    if (follows) editor.reveal(source.line);
  }

  /** Returns whether the run has moved. */
  private read(): boolean {
    const { session, lab } = this.bench;
    const variant = session?.variants[lab.controls.followed];
    const moment = variant && lab.player.moments[lab.controls.followed];
    if (moment === this.moment || (variant && lab.player.moving)) return false;
    [this.moment, this.reading] = [moment, variant && readingOf(variant)];
    return true;
  }

  private follow(file: string): void {
    const { program, session, lab } = this.bench;
    this.file = this.tabOf(file);
    if (textIn(program, this.file) !== undefined || this.header?.name === file) return;
    const text = session?.variants[lab.controls.followed]?.instance.sourceText(file);
    this.header = text ? { name: file, text } : undefined;
  }

  private marks(): RunMarks | undefined {
    const { reading, totals, file } = this;
    if (!reading || !totals) return undefined;
    const { source, event } = reading.moment;
    const isHere = (place: SourcePlace): boolean => this.tabOf(place.file) === file;
    return {
      line: isHere(source) ? source.line : undefined,
      isFault: event === 'fault',
      callers: reading.callers.flatMap((each) => (isHere(each) ? each.line : [])),
      counts: totals.profile.lines.filter(isHere),
      mostMisses: totals.profile.lines[0]?.misses ?? 0,
    };
  }

  private seek(line: number, forwards: boolean): void {
    const { lab, linesAgree } = this.bench;
    const { controls, player } = lab;
    const tab = this.file;
    player.report(linesAgree ? undefined : 'run this text first: the last run has other lines');
    if (!linesAgree) return;
    controls.go((session, task) => {
      const variant = session.variants[controls.followed] ?? session.variants[0];
      const main = variant.instance.mainFile();
      const place = { file: this.tabOf(main) === tab ? main : tab, line };
      return runOfLine(session, variant, place, forwards, task);
    });
  }

  /** The arrow keys then step, and Tab goes on from the editor. */
  private handOverKeys(): void {
    this.editor.element.parentElement?.querySelector<HTMLElement>('.standing')?.focus();
  }
}
