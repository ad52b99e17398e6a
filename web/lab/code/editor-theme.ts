// The editor's look. Its colours are the page's --cw- variables, so it follows the theme.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const tint = (role: string, percent: number): string =>
  `color-mix(in srgb, var(--cw-${role}) ${percent}%, transparent)`;

const colours = HighlightStyle.define([
  {
    tag: [tags.keyword, tags.bool, tags.null, tags.standard(tags.typeName)],
    color: 'var(--cw-field3)',
  },
  { tag: [tags.string, tags.character, tags.escape], color: 'var(--cw-field0)' },
  { tag: tags.number, color: 'var(--cw-field4)' },
  { tag: [tags.comment, tags.processingInstruction], color: 'var(--cw-muted)' },
]);

const layout = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--code-size)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': {
    overflow: 'auto',
    fontFamily: 'var(--cw-mono-font)',
    fontVariantLigatures: 'none',
    letterSpacing: '-0.02em',
    lineHeight: '1.6',
    scrollbarWidth: 'thin',
  },
  '.cm-textfield': { fontSize: 'var(--code-size)' },
  '.cm-content': { padding: '0 0 8px', caretColor: 'var(--cw-ink)' },
  '.cm-line': {
    padding: '0 2px 0 calc(4px + var(--hang, 0ch))',
    textIndent: 'calc(-1 * var(--hang, 0ch))',
  },
  '.cm-gutters': { border: 'none', color: 'var(--cw-muted)', background: 'var(--cw-paper)' },
  '.cm-lineNumbers .cm-gutterElement': {
    minWidth: '38px',
    padding: '0 8px 0 6px',
    fontSize: '12px',
    lineHeight: 'calc(1.6 * var(--code-size))',
    cursor: 'pointer',
  },
  '.cm-lineNumbers .cm-gutterElement:hover': {
    color: 'var(--cw-field0)',
    textDecoration: 'underline',
  },
  '.caller': { background: tint('accent', 6) },
  '.cm-lineNumbers .caller': { boxShadow: `inset 3px 0 ${tint('accent', 40)}` },
  '.marked': { background: tint('accent', 13) },
  '.cm-lineNumbers .marked': { boxShadow: 'inset 3px 0 var(--cw-accent)' },
  '.fault, .error-line': { background: tint('bad', 11) },
  '.cm-lineNumbers .fault, .cm-lineNumbers .error-line': {
    color: 'var(--cw-bad)',
    boxShadow: 'inset 3px 0 var(--cw-bad)',
  },
  '.error, .warning': { textDecoration: 'underline wavy', textDecorationSkipInk: 'none' },
  '.error': { textDecorationColor: 'var(--cw-bad)' },
  '.warning': { textDecorationColor: 'var(--cw-accent)' },
  '.cm-lineNumbers .warning-line': { color: 'var(--cw-accent)', fontWeight: '700' },
  '.directions': {
    padding: '1px 5px',
    borderRadius: '5px',
    color: 'var(--cw-muted)',
    background: 'var(--cw-surface)',
    fontSize: '11px',
    whiteSpace: 'nowrap',
    cursor: 'pointer',
  },
  '.counts': {
    display: 'flex',
    gap: '5px',
    alignItems: 'center',
    justifyContent: 'end',
    height: 'calc(1.6 * var(--code-size))',
    paddingRight: '10px',
    fontSize: '11px',
  },
  '.counts .bar': {
    display: 'var(--bars, block)',
    height: '9px',
    borderRadius: '5px',
    background: 'var(--cw-bad)',
  },
  '.counts .misses': { color: 'var(--cw-bad)', fontWeight: '600' },
  '.counts .accesses': { display: 'var(--bars, block)', width: '5ch', textAlign: 'right' },
  '.cm-profile': { width: 'var(--profile-width)' },
  '&.cm-focused .cm-matchingBracket': { background: tint('field0', 16) },
  '.cm-searchMatch': { background: tint('field0', 16) },
  '.cm-searchMatch-selected': { outline: '1px solid var(--cw-field0)' },
  '.cm-panels': {
    color: 'inherit',
    borderColor: 'var(--cw-line)',
    background: 'var(--cw-surface)',
  },
  '.cm-textfield, .cm-button': {
    border: '1px solid var(--cw-line)',
    borderRadius: '5px',
    color: 'inherit',
    background: 'var(--cw-paper)',
    fontSize: 'inherit',
  },
  '.cm-panel.cm-search label': { fontSize: '12px' },
  '.cm-panel.cm-search [name=close]': { color: 'inherit' },
});

export const editorTheme = [layout, syntaxHighlighting(colours)];
