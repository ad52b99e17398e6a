// Each run of direction comments takes one line in the editor, until the caret or an error is in it.
import { type EditorState, type Extension, type Range, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';

const DIRECTION = /^(\s*)\/\/\s*@cw\s/;
/** One that is no longer than this fits its line anyway. */
const SHORT = 44;

class Summary extends WidgetType {
  constructor(private readonly text: string) {
    super();
  }

  override eq({ text }: Summary): boolean {
    return text === this.text;
  }

  /** So that a click puts the caret there. */
  override ignoreEvent(): boolean {
    return false;
  }

  override toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), {
      className: 'directions',
      textContent: `${this.text.replace(/\s*\n\s*\/\/\s*@cw/g, ';').slice(0, 40)}…`,
      title: this.text,
    });
  }
}

function runsIn({ doc }: EditorState): { from: number; to: number }[] {
  const runs: { from: number; to: number }[] = [];
  let at = 0;
  for (const line of doc.iterLines()) {
    const [indent, last] = [DIRECTION.exec(line)?.[1], runs.at(-1)];
    if (indent !== undefined && last?.to === at - 1) last.to = at + line.length;
    else if (indent !== undefined) runs.push({ from: at + indent.length, to: at + line.length });
    at += line.length + 1;
  }
  return runs.filter(({ from, to }) => to - from > SHORT);
}

export function foldedDirections(remarks: StateField<{ text: DecorationSet }>): Extension {
  const runs = StateField.define({
    create: runsIn,
    update: (before, { docChanged, state }) => (docChanged ? runsIn(state) : before),
  });
  const folds = (state: EditorState): DecorationSet => {
    const folded: Range<Decoration>[] = [];
    for (const { from, to } of state.field(runs)) {
      const start = state.doc.lineAt(from).from;
      let isOpen = state.selection.ranges.some((range) => range.from <= to && range.to >= start);
      state.field(remarks).text.between(start, to, () => {
        isOpen = true;
      });
      const widget = new Summary(state.sliceDoc(from, to));
      if (!isOpen) folded.push(Decoration.replace({ widget }).range(from, to));
    }
    return Decoration.set(folded);
  };
  return [runs, EditorView.decorations.compute([runs, remarks, 'selection'], folds)];
}
