// Random DOT, held against Graphviz.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { graphIn } from './graphs.js';
import { needs, seeded } from './support.js';

const NAMES = [
  ...['a', 'b', 'c', 'd', '"a"', '<b>', '"c" + "d"', '1', '1.0', '-.5', 'é', '"x y"', '"node"'],
  ...['a:p', 'b:p:n', 'c:"x y"', '"q\\""', '"\\\\"', '"a\\\nb"', '"{"', '"//"', '"->"', 'graphs'],
  ...['<<i>x</i>>', '""', '"a\\\\b"', '"subgraph"', '"#"', '_1', '"\\n"', '"a\\\\\\"b"', '1.'],
];
const OPENINGS = ['', 'subgraph', 'subgraph s', 'subgraph "s"', 'SubGraph t', 'subgraph <s>'];
const ATTRIBUTES = [
  ...['[]', '[color=red]', '[a=b; c="]", d=<<b>x</b>>]', '[a=b][c=d]', '[key=k]', '[key=2,]'],
  ...['[dir=back]', '[label="a" + "b"]', '["x y"=1 z=-2.5]', '[label=""]'],
];
const OTHERS = [
  'rankdir=LR',
  '"a" = "b"',
  'graph [a=b]',
  'node [shape=box]',
  'EDGE [a=b]',
  'node []',
];
const GAPS = ['\n', ' /* -> { */ ', ' // z -> y {\n', '\n# 1 "x"\n', '\t'];
const HEADINGS = ['digraph', 'digraph G', 'strict digraph "a \\" {"', 'DIGRAPH 1', 'digraph <g>'];

function dotFile(random) {
  const pick = (list) => list[random(list.length)];
  const some = (most, make) => Array.from({ length: 1 + random(most) }, make);
  const gap = () => (random(6) ? ' ' : pick(GAPS));
  const name = () => pick(NAMES.slice(0, random(2) ? 4 : 99));
  const end = (depth) => {
    if (depth < 3 && random(4) === 0) return `${pick(OPENINGS)}${gap()}{${body(depth + 1)}}`;
    return random(10) ? name() : `${name()},${gap()}${name()}`;
  };
  const statement = (depth) => {
    if (random(8) === 0) return pick(OTHERS);
    const chain = some(3, () => end(depth)).join(`${gap()}->${gap()}`);
    return random(4) ? chain : chain + gap() + pick(ATTRIBUTES);
  };
  const body = (depth) => some(3, () => statement(depth) + (random(2) ? ';' : '') + gap()).join('');
  const text = `${gap()}${pick(HEADINGS)}${gap()}{${body(0)}}\n`;
  // Graphviz lets an edge with a key, in a subgraph, repeat even in a strict graph.
  return text.includes('strict') ? text.replaceAll('key=', 'color=') : text;
}

function asGraphvizReads(texts) {
  const program = String.raw`N { printf("N%s\001", $.name) }
    E { printf("E%s>%s\001", tail.name, head.name) } END_G { printf("\002") }`;
  const options = { input: texts.join(''), encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8 };
  const graphs = execFileSync('gvpr', [program], options).split('\x02').slice(0, -1);
  return graphs.map((graph) => {
    const named = (kind) =>
      graph.split('\x01').flatMap((item) => (item[0] === kind ? item.slice(1) : []));
    return { ids: named('N'), edges: named('E').sort() };
  });
}

async function asWeRead(text) {
  const { ids, edges } = await graphIn(text);
  return { ids, edges: edges.sort() };
}

test("nodes and edges equal Graphviz's on random graphs", needs('gvpr', '-V'), async () => {
  const random = seeded(1);
  const texts = Array.from({ length: 600 }, () => dotFile(random));
  const theirs = asGraphvizReads(texts);
  assert.equal(theirs.length, texts.length);
  for (const [index, text] of texts.entries())
    assert.deepEqual(await asWeRead(text).catch(({ message }) => message), theirs[index], text);
});
