// What the editor draws on and beside its lines: the step, the compiler's remarks and the profile.
import {
  type EditorState,
  type Extension,
  type Range,
  RangeSet,
  StateEffect,
  StateField,
} from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  gutterLineClass,
  ViewPlugin,
} from '@codemirror/view';
import type { Diagnostic, ProfileCounts } from '../../engine/types.ts';
import { counted, withCommas } from '../../engine/wording.ts';
import { foldedDirections } from './editor-directions.ts';

const LONGEST_BAR = 30;

/** What a run has to say about one file. Lines count from 1. */
export interface RunMarks {
  line?: number | undefined;
  isFault?: boolean;
  callers: number[];
  counts: (ProfileCounts & { line: number })[];
  /** In any file. */
  mostMisses: number;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const brief = (count: number): string => (count < 1000 ? String(count) : compact.format(count));

class Counts extends GutterMarker {
  constructor(
    private readonly counts: ProfileCounts,
    private readonly width: number,
  ) {
    super();
  }

  override eq({ counts, width }: Counts): boolean {
    const { misses, accesses } = this.counts;
    return counts.misses === misses && counts.accesses === accesses && width === this.width;
  }

  override toDOM(): Node {
    const { misses, accesses } = this.counts;
    const part = (className: string, textContent = ''): HTMLElement =>
      Object.assign(document.createElement('span'), { className, textContent });
    const [all, bar] = [part('counts'), part('bar')];
    bar.style.width = `${this.width}px`;
    all.title = `${withCommas(misses)} of ${counted(accesses, 'access', 'accesses')} missed, simulated`;
    if (misses > 0) all.append(bar, part('misses', brief(misses)));
    all.append(part('accesses', brief(accesses)));
    return all;
  }
}

class LineClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }

  override eq(other: LineClass): boolean {
    return other.elementClass === this.elementClass;
  }
}

/** Marks that move with the text. */
class Layer {
  private readonly text: Range<Decoration>[] = [];
  private readonly classes: Range<GutterMarker>[] = [];
  private readonly counts: Range<GutterMarker>[] = [];

  constructor(private readonly state: EditorState) {}

  line(line: number, name: string, attributes: Record<string, string> = {}): void {
    if (line < 1 || line > this.state.doc.lines) return;
    const { from } = this.state.doc.line(line);
    this.text.push(Decoration.line({ class: name, attributes }).range(from));
    this.classes.push(new LineClass(name).range(from));
  }

  underline({ line, column, severity, message }: Diagnostic): void {
    const at = placeIn(this.state, line, column);
    const isComment = this.state.sliceDoc(at, at + 2) === '//';
    const end = isComment ? this.state.doc.lineAt(at).to : at + 1;
    const { from, to } = this.state.wordAt(at) ?? { from: at, to: end };
    const mark = Decoration.mark({ class: severity, attributes: { title: message } });
    if (to <= this.state.doc.lineAt(at).to) this.text.push(mark.range(from, to));
    else if (at > this.state.doc.lineAt(at).from) this.text.push(mark.range(at - 1, at));
  }

  beside(line: number, marker: GutterMarker): void {
    if (line <= this.state.doc.lines)
      this.counts.push(marker.range(this.state.doc.line(line).from));
  }

  done(): Marks {
    const [classes, counts] = [RangeSet.of(this.classes, true), RangeSet.of(this.counts, true)];
    return { text: Decoration.set(this.text, true), classes, counts };
  }
}

interface Marks {
  text: DecorationSet;
  classes: RangeSet<GutterMarker>;
  counts: RangeSet<GutterMarker>;
}

export function placeIn({ doc }: EditorState, line: number, column: number): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + Math.max(0, column - 1), to);
}

function marksField<Given>(draw: (layer: Layer, given: Given) => void) {
  const set = StateEffect.define<Given>();
  const field = StateField.define<Marks>({
    create: (state) => new Layer(state).done(),
    update({ text, classes, counts }, { effects, changes, state }) {
      const effect = effects.findLast((each) => each.is(set));
      if (!effect)
        return {
          text: text.map(changes),
          classes: classes.map(changes),
          counts: counts.map(changes),
        };
      const layer = new Layer(state);
      draw(layer, effect.value);
      return layer.done();
    },
    provide: (own) => [
      EditorView.decorations.from(own, ({ text }) => text),
      gutterLineClass.from(own, ({ classes }) => classes),
    ],
  });
  return { set, field };
}

const run = marksField<RunMarks | undefined>((layer, marks) => {
  if (!marks) return;
  const { line, isFault, callers, counts, mostMisses } = marks;
  for (const caller of new Set(callers)) if (caller !== line) layer.line(caller, 'caller');
  if (line) layer.line(line, isFault ? 'fault' : 'marked', { 'aria-current': 'step' });
  for (const each of counts) {
    const width = Math.max(3, Math.round((LONGEST_BAR * each.misses) / Math.max(1, mostMisses)));
    if (each.line > 0) layer.beside(each.line, new Counts(each, width));
  }
});

const remarks = marksField<Diagnostic[]>((layer, diagnostics) => {
  for (const diagnostic of diagnostics.filter(({ severity }) => severity !== 'note')) {
    layer.line(diagnostic.line, `${diagnostic.severity}-line`, { title: diagnostic.message });
    layer.underline(diagnostic);
  }
});

export const markRun = run.set;
export const markRemarks = remarks.set;

/** A line that wraps hangs under its own start. */
function hangsIn({ state, viewport }: EditorView): DecorationSet {
  const hangs: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const style = `--hang: ${Math.min(text.search(/[^ ]|$/), 12) + 4}ch`;
    if (!text.includes('\t')) hangs.push(Decoration.line({ attributes: { style } }).range(from));
    at = to + 1;
  }
  return Decoration.set(hangs);
}

const hanging = ViewPlugin.define(
  (view) => ({
    hangs: hangsIn(view),
    update({ docChanged, viewportChanged }) {
      if (docChanged || viewportChanged) this.hangs = hangsIn(view);
    },
  }),
  { decorations: ({ hangs }) => hangs },
);

export const editorMarks: Extension = [
  run.field,
  remarks.field,
  foldedDirections(remarks.field),
  gutter({
    class: 'cm-profile',
    side: 'after',
    markers: ({ state }) => state.field(run.field).counts,
  }),
  EditorView.lineWrapping,
  hanging,
];
