// CodeMirror, with a document for each file. It lives in a shadow root, where it adopts its style
// sheet; elsewhere it would add a style element, which a strict content security policy refuses.
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { cpp } from '@codemirror/lang-cpp';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import type { Diagnostic } from '../../engine/types.ts';
import { editorMarks, markRemarks, markRun, placeIn, type RunMarks } from './editor-marks.ts';
import { editorTheme } from './editor-theme.ts';

export interface EditorListener {
  edited(text: string): void;
  /** The reader asks for the line's next run, or the one before. */
  sought(line: number, forwards: boolean): void;
  /** Escape was pressed, and the focus should move on. */
  left(): void;
}

interface Page {
  state: EditorState;
  text: string;
  scroll: number;
}

/** Left to itself, Chromium gives the new text an inline style, and a strict policy complains. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== 'insertText' || !data || state.selection.main.empty || state.readOnly)
    return false;
  view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

export class Editor {
  readonly element = Object.assign(document.createElement('div'), { className: 'listing' });
  private readonly view: EditorView;
  /** Each keeps its own caret and its own undo. */
  private readonly pages = new Map<string, Page>();
  private page: Page | undefined;
  private pointedAt = 0;
  /** The line of the step. */
  private line: number | undefined;

  constructor(private readonly listener: EditorListener) {
    const root = this.element.attachShadow({ mode: 'open' });
    this.view = new EditorView({ root, parent: root });
    this.element.addEventListener('pointerdown', () => {
      this.pointedAt = performance.now();
      this.view.setTabFocusMode(false);
    });
    new ResizeObserver(() => {
      if (this.line && !this.hasFocus) this.reveal(this.line);
    }).observe(this.element);
    // Someone who tabs through the page passes on. Once they type, Tab indents.
    this.view.contentDOM.addEventListener('focus', () =>
      this.view.setTabFocusMode(performance.now() - this.pointedAt > 500),
    );
    this.element.addEventListener('keydown', ({ key }) => {
      if (key !== 'Tab' && key !== 'Shift') this.view.setTabFocusMode(false);
    });
  }

  get hasFocus(): boolean {
    return document.activeElement === this.element;
  }

  /** For another program, whose files have no history. */
  forget(): void {
    this.pages.clear();
  }

  /** Returns whether that is another document than before. */
  show(file: string, text: string, readOnly: boolean): boolean {
    const { view } = this;
    let page = this.pages.get(file);
    if (page?.text !== text) {
      const state = EditorState.create({ doc: text, extensions: this.extensions(file, readOnly) });
      page = { state, text, scroll: 0 };
      this.pages.set(file, page);
    }
    if (page === this.page) return false;
    if (this.page)
      Object.assign(this.page, { state: view.state, scroll: view.scrollDOM.scrollTop });
    this.page = page;
    view.setState(page.state);
    this.scroll(() => page.scroll);
    return true;
  }

  mark(marks: RunMarks | undefined): void {
    this.line = marks?.line;
    this.view.dispatch({ effects: markRun.of(marks) });
  }

  remark(diagnostics: Diagnostic[]): void {
    this.view.dispatch({ effects: markRemarks.of(diagnostics) });
  }

  /** Scrolls only when the line comes near an edge, so that a loop can be followed by eye. */
  reveal(line: number): void {
    this.scroll(({ state, scrollDOM: { scrollTop, clientHeight } }) => {
      const { top, height } = this.view.lineBlockAt(placeIn(state, line, 1));
      const [above, spare] = [top - scrollTop, clientHeight - height];
      return above < spare * 0.1 || above > spare * 0.9 ? top - spare / 2 : scrollTop;
    });
  }

  placeCaret(line: number, column: number): void {
    const anchor = placeIn(this.view.state, line, column);
    this.pointedAt = performance.now();
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
    this.reveal(line);
  }

  /** CodeMirror's own scrolling would move the page too, and with it the picture. */
  private scroll(read: (view: EditorView) => number): void {
    const write = (top: number, { scrollDOM }: EditorView): void => {
      scrollDOM.scrollTop = top;
    };
    this.view.requestMeasure({ key: this, read, write });
  }

  private extensions(file: string, readOnly: boolean): Extension {
    const { listener } = this;
    const seek = ({ state }: EditorView, at: number, forwards: boolean): boolean => {
      listener.sought(state.doc.lineAt(at).number, forwards);
      return true;
    };
    const leave = (): boolean => {
      listener.left();
      return true;
    };
    return [
      lineNumbers({
        domEventHandlers: {
          mousedown: () => true,
          click: (view, { from }, event) => seek(view, from, !(event as MouseEvent).shiftKey),
        },
      }),
      keymap.of([
        // The page runs the program.
        { key: 'Mod-Enter', run: () => true },
        {
          key: 'Alt-Enter',
          run: (view) => seek(view, view.state.selection.main.head, true),
          shift: (view) => seek(view, view.state.selection.main.head, false),
        },
        ...searchKeymap,
        { key: 'Escape', run: leave },
        ...[...defaultKeymap, ...historyKeymap, indentWithTab],
      ]),
      [history(), cpp(), indentOnInput(), bracketMatching(), highlightSpecialChars()],
      [editorMarks, editorTheme, EditorState.readOnly.of(readOnly)],
      EditorView.contentAttributes.of({ 'aria-label': `Source of ${file}`, tabindex: '0' }),
      EditorView.domEventHandlers({
        // The page takes files, which would otherwise be pasted into this one.
        drop: ({ dataTransfer }) => !!dataTransfer?.files.length,
        beforeinput: typeOverSelection,
      }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged || !this.page) return;
        this.page.text = state.doc.toString();
        listener.edited(this.page.text);
      }),
    ];
  }
}
