// What a file looks like when it is in none of a reader's formats. Lists and tables have so little
// syntax that almost any text passes for one, so their readers ask here first.
import { InputError, quoted } from '../engine/errors.ts';

const HEAD = 20_000;
const MOST_WORDS = 7;

const OPENINGS: [kind: string, sign: RegExp][] = [
  ['XML or HTML', /^<(\?xml|!doctype|!--|html|svg)/i],
  ['JSON', /^(\{\s*["}]|\[\s*([[{"\]]|-?\d[\d.]*\s*[,\]]))/],
  ['an STL mesh', /^solid\b.*\n\s*facet /],
  ['a PLY mesh', /^ply\s+format /],
  ['an OFF mesh', /^C?OFF\s+\d+ \d+ \d+\s/],
  ['a PDF', /^%PDF-/],
  ['a script', /^#!\s?\//],
  ['a patch', /^(diff -|--- .*\n\+\+\+ )/],
  ['a Graphviz graph', /^(strict\s+)?(di)?graph\b[^{\n]*\s*\{/],
  ['a Mermaid diagram', /^(flowchart|graph) (TB|TD|BT|LR|RL)\b/],
];

const CODE = new RegExp(
  [
    /^\s*#\s*(include *[<"]|define |ifn?def |pragma )/,
    /^\s*((import|using|package) \S+;|from \S+ import |(def|fn|func|function) \w+\()/,
    /^\s*((else|end)?if ?\(|\}[,;)]*$)|\) *[;{]$|^\s+return\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** A file is of the first kind whose sign is on at least that share of its lines. */
const LINES: [kind: string, share: number, sign: RegExp][] = [
  ['a drawn tree, as from npm ls or tree', 0.3, /^[\s│|]*([├└]─|[+`\\|]-+ )/],
  ['an OBJ mesh', 0.6, /^(v[nt]?|f)( +-?\d[\d./e-]*){3}/],
  ['XML or HTML', 0.5, /^\s*<\/?[a-z][\w:-]*( .*)?\/?>/i],
  ['SQL', 0.1, /^\s*(create (table|index|view) |insert into |select .* from |alter table )/i],
  ['source code', 0.2, CODE],
  ['a Makefile', 0.1, /^\t.*\$[(@<]|^\.PHONY *:|^\t@?(g?cc|g\+\+|clang|rm|echo) /],
  [
    'a log',
    0.5,
    /^\[?(\d{4}-\d\d-\d\d[T ]|\w{3} +\d+ )?\d\d:\d\d:\d\d([.,]\d+)?\S{0,7} +\S+ +\p{L}/u,
  ],
  ['a log', 0.5, /^[^,;\t]{0,40}\b(INFO|WARN|WARNING|ERROR|DEBUG)\]?:? +\S|^\S+ - \S+ \[\d+\//],
  ['Markdown', 0.4, /^(#{2,6} |[-*] (?!.*: )\S+ \S)|\]\(\S+\)/],
  ['YAML, or lines of "name: value"', 0.5, /^\s*(- +\S|["']?[\w./-]+["']?:(\s|$))/],
  [
    'settings, such as INI or TOML',
    0.6,
    /^(\[[\w. "-]+\]$|(export )?[\w.[\]-]+ *=(?![=>]) *[^\s=])/,
  ],
];

/** Plain words between separators, which no program or log begins with. */
const HEADER = /^"?\p{L}[\p{L}\p{N}_ ]*"?([,;\t]"?\p{L}[\p{L}\p{N}_ ]*"?)+$/u;

function firstLines(text: string): string[] {
  const lines = text.slice(0, HEAD).split('\n', 400);
  return lines
    .map((line) => line.slice(0, 300).trimEnd())
    .filter((line) => !/^\s*($|#( |$)|\/\/|\/?\*( |\*|\/|$)(?<!^\* ))/.test(line));
}

function kindOf(text: string): string | undefined {
  const lines = firstLines(text);
  if (HEADER.test(lines[0] ?? '')) return undefined;
  const head = lines.join('\n').trimStart();
  const holds = (share: number, sign: RegExp): boolean =>
    lines.filter((line) => sign.test(line)).length >= Math.max(1, share * lines.length);
  const opening = OPENINGS.find(([, sign]) => sign.test(head));
  return (opening ?? LINES.find(([, share, sign]) => holds(share, sign)))?.[0];
}

/** `advice` says what the reader takes. */
export function looksLike(kind: string, advice: string): InputError {
  return new InputError(`data: this looks like ${kind}. ${advice}`);
}

export function refuseForeign(text: string, advice: string): void {
  const kind = kindOf(text);
  if (kind) throw looksLike(kind, advice);
}

const isSentence = (text: string): boolean =>
  text.split(/\s+/, MOST_WORDS + 1).length > (/[.!?]$/.test(text) ? 3 : MOST_WORDS) ||
  text.includes('。');

/** One word, or a few with a name's punctuation. It closes its brackets, and is no statement. */
function isName(text: string): boolean {
  const isOpen = text.split(/[([{]/).length !== text.split(/[)\]}]/).length;
  if (text.length > 1 && (isOpen || /.[;\\]$|^[-=~*]{4}/.test(text))) return false;
  return !/\s/.test(text) || !(isSentence(text) || /^(?!#\d)[!-'*-/:;]|["$=;{}\\`]/.test(text));
}

/** Keys and nodes have names. A few odd ones do no harm. */
export function checkNames(cells: { number: number; text: string }[], advice: string): void {
  const odd = cells.filter(({ text }) => !isName(text));
  const [first] = odd;
  if (!first || odd.length < Math.min(cells.length, Math.max(2, cells.length / 5))) return;
  const kind = isSentence(first.text) ? 'running text' : 'code or markup';
  throw looksLike(`${kind}, as in line ${first.number}, ${quoted(first.text)}`, advice);
}
