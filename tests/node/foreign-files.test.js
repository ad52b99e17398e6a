// Files that are no graph, points or keys are refused by name, and plain lists still open.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import graph from '../../web/input/readers/graph.ts';
import keys from '../../web/input/readers/keys.ts';
import points from '../../web/input/readers/points.ts';

const read = (reader, text, params = {}) => reader.read(text, { params, task: {} });
const keysIn = async (text, params) => (await read(keys, text, params)).rows.flat();

const FOREIGN = [
  ['source code', '#include <stdio.h>\nint main() {\n  p->x = f(1, 2);\n  return 0;\n}'],
  ['source code', 'import os\n\ndef area(w, h):\n    return w * h\n'],
  ['a script', '#!/bin/sh\ncd build\nmake all\n'],
  [
    'a log',
    '2024-05-01 12:00:00,123 INFO started 2 workers\n2024-05-01 12:00:01,456 WARN slow 3 s',
  ],
  ['a log', 'May  1 12:00:00 box sshd[7]: opened\nMay  1 12:00:09 box sshd[7]: closed'],
  ['a log', '10.0.0.1 - - [01/May/2024:12:00:00 +0000] "GET / HTTP/1.1" 200 512'],
  ['YAML', 'name: build\non: push\njobs:\n  test:\n    image: node\n'],
  ['YAML', 'name: app\nversion: 1\n'],
  ['INI or TOML', '[server]\nport = 80\nhost = "local"\n'],
  ['XML or HTML', '<?xml version="1.0"?>\n<points>\n<p x="1" y="2"/>\n</points>'],
  ['XML or HTML', '<ul>\n<li>one two</li>\n<li>three four</li>\n</ul>'],
  ['Markdown', '# Plan\n\n## Steps\n\n- buy milk\n- see [the list](list.md)\n'],
  ['SQL', 'CREATE TABLE t (a int, b int);\nINSERT INTO t VALUES (1, 2);'],
  ['an STL mesh', 'solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0'],
  ['a patch', 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-1 2\n+3 4'],
  ['a drawn tree', 'app@1.0.0 /srv/app\n├── log@1.0.0\n└── rand@2.0.0'],
  ['a drawn tree', 'app@1.0.0 /srv/app\n+-- log@1.0.0\n`-- rand@2.0.0'],
  ['a Makefile', 'CC = gcc\napp: a.o\n\t$(CC) -o $@ $^\n'],
  [
    'running text',
    'The cache holds lines of memory that were used lately.\nIt is small and it is fast.',
  ],
];

for (const [name, reader] of Object.entries({ graph, points, keys })) {
  test(`the reader of ${name} names a foreign file, and says what to give`, async () => {
    for (const [kind, text] of FOREIGN) {
      const message = new RegExp(`looks like .*${kind}.*\\. Give `);
      await assert.rejects(read(reader, text), { name: 'InputError', message }, text);
    }
    const manifest = '{\n  "name": "app",\n  "files": ["dist"]\n}';
    await assert.rejects(read(reader, manifest), { name: 'InputError', message: /JSON/ });
  });
}

test("one reader's formats are foreign to the others", async () => {
  await assert.rejects(read(graph, 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3'), /an OBJ mesh/);
  await assert.rejects(read(points, 'digraph {\n1 -> 2\n}'), /a Graphviz graph/);
  await assert.rejects(read(keys, 'flowchart LR\na --> b'), /a Mermaid diagram/);
  await assert.rejects(read(keys, '[1, 2, 3]'), /JSON.*one key a line/);
});

test('keys of every usual sort are read as they stand', async () => {
  for (const list of [
    ['New York', 'São Paulo', "St. John's", 'Washington (state)'],
    ['Acme Inc.', 'R&D Ltd.', 'The Lord of the Rings'],
    ['if', 'else', 'return', 'import', 'select', 'graph', '{', '}', ';'],
    ['std::vector<int>', 'operator=', 'main()', 'a[0]'],
    ['https://example.org/a?b=1', 'ada@example.org', 'C:\\src\\a.c', '/usr/lib'],
    ['2024-05-01 12:00:00', '2024-05-01 12:00:01'],
    ['{6B29FC40-CA47}', '{7C30AD51-DB58}'],
    ['YQ==', 'YWI=', 'user:1', '#ff0000'],
    ['ERROR', 'WARN', 'INFO'],
  ]) {
    assert.deepEqual(await keysIn(list.join('\n')), list);
  }
});

test('a named column is read whatever it holds', async () => {
  assert.deepEqual(await keysIn('a = 1\nb = 2', { column: '1' }), ['a = 1', 'b = 2']);
  assert.deepEqual(await keysIn('id,code\n1,f(x);\n2,g(y);'), ['1', '2']);
  assert.deepEqual(await keysIn(',word\n0,oak\n1,elm'), ['oak', 'elm']);
});

test('commas between thousands separate no cells', async () => {
  assert.deepEqual(await keysIn('500\n1,000\n2,000\n2,500\n'), ['500', '1000', '2000', '2500']);
  assert.deepEqual(await keysIn('key\n1,250\n3,400,120'), ['1250', '3400120']);
  assert.deepEqual(await keysIn('id,hp\n1,250\n2,000'), ['1', '2']);
  assert.deepEqual(await keysIn('100,200,300'), ['100', '200', '300']);
  await assert.rejects(keysIn('1,250\n2,500'), /"1,250" could be one number or a row.*column=1/);
  assert.deepEqual(await keysIn('1,250\n2,500', { column: '1' }), ['1', '2']);
});

test('pairs may have any usual sort of name', async () => {
  for (const names of [
    ['org.a:core:1.0', 'org.b:util:2.0', 'org.c:io:3.0'],
    ['//app:main', '//lib:core', '@abseil//strings'],
    ['main()', 'ns::run()', 'operator=='],
    ['1.0', '1.1', '2.0'],
    ['.', './src', '/'],
  ]) {
    const [a, b, c] = names;
    const { rows } = await read(graph, `${a} ${b}\n${b} ${c}`);
    assert.deepEqual(
      [...rows],
      [...names.map((name) => ['node', name]), ['edge', 0, 1], ['edge', 1, 2]],
    );
  }
});
