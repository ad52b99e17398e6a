// Flowcharts, held against Mermaid's own parser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseFlowchart } from '@mermaid-js/diagram-flowchart/language';
import { graphIn } from './graphs.js';
import { seeded } from './support.js';

/** Undefined if Mermaid finds a mistake. A link to a subgraph is one to each of its nodes. */
function asMermaidReads(text) {
  const { model, diagnostics } = parseFlowchart(text);
  const isBroken = diagnostics.some(({ severity }) => severity === 'error');
  if (isBroken || model.edges.some(({ type }) => type === 'INVALID')) return undefined;
  const membersOf = (id, above = []) => {
    const group = model.subgraphs.find((each) => each.id === id);
    if (above.includes(id)) return [];
    return group ? group.nodes.flatMap((each) => membersOf(each, [...above, id])) : [id];
  };
  const nodesOf = (id) => (membersOf(id).length > 0 ? membersOf(id) : [id]);
  const edges = model.edges.flatMap(({ start, end, type }) => {
    if (type === 'arrow_open') return [];
    const pairs = nodesOf(start).flatMap((from) => nodesOf(end).map((to) => [from, to]));
    const back = type.startsWith('double') ? pairs.map((pair) => pair.toReversed()) : [];
    return [...pairs, ...back].map((pair) => pair.join('>'));
  });
  const ids = new Set(model.vertices.flatMap(({ id }) => nodesOf(id)));
  return { ids: [...ids].sort(), edges: edges.sort() };
}

async function asWeRead(text) {
  const { ids, edges } = await graphIn(text, { undirected: 'skip' });
  return { ids: ids.sort(), edges: edges.sort() };
}

const words = (text) => text.trim().split(/\s+/);
const NAMES =
  words(`a b c d s1 s2 R&D a.b a-b x o ox box n1 v2.5 é 日本 a_b a/b a:b C# n50% it's a,b
  a=b a"b endgame classes styled direction graphs link click.js a+b a* $x v`);
const SHAPES = [
  ...[
    '[x]',
    '(x y)',
    '([x])',
    '[[x]]',
    '[(x)]',
    '((x))',
    '(((x)))',
    '>x]',
    '{x}',
    '{{x}}',
    '(-x-)',
  ],
  ...[
    '[/x/]',
    '[\\x\\]',
    '[/x\\]',
    '[\\x/]',
    '[a --> b]',
    '["a] --> (b"]',
    '[a; b %% c]',
    '[a\nb]',
  ],
  ...['["`**x**`"]', '[a & b]', ':::hot', '[x]:::a-b', '@{ shape: rect, label: "}" }', '[/x]y/]'],
  ...['[|borders:lt|x]', '["a" b]', '@{\n  shape: cyl\n}'],
];
const LINKS = [
  ...words(`--> ---> --- ---- -.-> -..-> -.- ==> ===> === --o --x ==o -.-x <--> o--o x--x
    <==> <-.-> o--> x--> <--x <--o <--- ~~~ -->|x| ---|x| -->|"a|b"|`),
  ...[' e1@-->', ' edge-2@==>', ' .->', ' .-'],
  ...['-- x -->', '--x y-->', '-- a-b --o', '-. x .->', '== x ==>', '-- x ---', '<-- x -->'],
  ...[
    'o-- x --o',
    '-- "a --> b" -->',
    '--> |x|',
    '-. x -.->',
    '-- a\nb -->',
    '-. x ..-',
    '-- x .-> y -->',
  ],
  ...['== a --> b ==>', '-- a === b -->', '-- no -->', '--yes-->', '-- hello-->', '-- box--x'],
];
const OTHERS = [
  ...['%% a --> z', 'classDef hot fill:#f00,color:red', 'class a,b hot', 'style a fill:#f00'],
  ...['style q color:red', 'linkStyle default stroke:red', 'click a "x" "y --> z"', 'direction LR'],
  ...['%%{init: {"a": 1}}%%', 'click a call f(1)'],
];
const HEADINGS = [
  'graph TD',
  'flowchart LR',
  'flowchart',
  'graph >',
  'flowchart-elk RL',
  'graph BR',
];
const PREAMBLES = ['', '', 'accTitle: a --> z\n', 'accDescr {\n a --> z\n}\n'];
const TITLES = ['s1', 's2', 's1 [One]', 's2["Two ]"]', 'Two words', '"s1"', 's2 (x)', ''];

function flowchart(random) {
  const pick = (list) => list[random(list.length)];
  const some = (most, make) => Array.from({ length: 1 + random(most) }, make);
  const gap = () => (random(3) ? ' ' : '');
  const node = () => pick(NAMES.slice(0, random(3) ? 6 : 99)) + (random(4) ? '' : pick(SHAPES));
  const group = () => (random(6) ? node() : `${node()} & ${node()}`);
  // A tail x or o needs a space before it, and a line without a head one after it.
  const spaced = (line) => line.replace(/^[xo]/, ' $&').replace(/[-=]$/, '$& ');
  const link = () => gap() + spaced(random(2) ? '-->' : pick(LINKS)) + gap();
  const chain = () => some(3, group).reduce((text, next) => text + link() + next);
  const statement = (depth) => {
    if (random(4) === 0 && depth < 2) return `subgraph ${pick(TITLES)}\n${body(depth + 1)}\nend`;
    return random(8) ? some(2, chain).join(';') : pick(OTHERS);
  };
  const body = (depth) => some(3, () => statement(depth)).join('\n');
  return `${pick(HEADINGS)}\n${pick(PREAMBLES)}${body(0)}\n`;
}

test("nodes and edges equal those of Mermaid's parser on random flowcharts", async () => {
  const random = seeded(1);
  let valid = 0;
  for (let round = 0; round < 3000; round++) {
    const text = flowchart(random);
    const theirs = asMermaidReads(text);
    if (!theirs) continue;
    valid++;
    assert.deepEqual(await asWeRead(text).catch(({ message }) => message), theirs, text);
  }
  assert.ok(valid > 1500, `${valid}`);
});
