import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sceneFor } from '../../web/input/recognise.ts';

const FILES = {
  program: ['#cachewalk program 1\nfile\tmain.cpp\tuser\tstruct A { int a; };\n'],
  recording: ['cachewalk-recording 1\n', '\uFEFFcachewalk-recording 7\r\nnew things\r\n'],
  trace: [
    '==41== Lackey, an example Valgrind tool\n==41== Command: ./a.out\n',
    ' L 10,1\r\n M 20,1\r\n',
    'I  0401ab70,3\n S 1ffeffffa8,8\nhello\n'.repeat(1000),
    '2 408ed4\n0 10019d94\n',
    'r 7fff00ac 4\nw 10 8\n',
    '0x7f3c5a2c1103: W 0x7ffd3f1c8a58\n#eof\n',
    'R 0x10\nW 0x20\n',
  ],
  kahn: [
    'digraph{a->b}',
    '// made by CMake\n/* legend */ strict digraph "My game" {\n',
    '---\ntitle: Frame\n---\n%% passes\nflowchart LR\n  a --> b\n',
    'graph TD;A-->B;',
  ],
  struct: [
    '#pragma once\n// An enemy.\nstruct Enemy {\n  float x;\n};\n',
    'namespace game {\nclass alignas(16) Unit : public Base\n{\n  int id;\n};\n}',
    'typedef struct { int a; } Pair;',
    `/*\n${' * A long licence.\n'.repeat(1000)} */\nstruct A { int a; };`,
    `${'// class Old { int a; };\n'.repeat(600)}${'int f(void);\n'.repeat(900)}union U { int a; };`,
  ],
};

for (const [scene, texts] of Object.entries(FILES)) {
  test(`recognises files for ${scene}`, () => {
    for (const text of texts) assert.equal(sceneFor(text), scene, text.slice(0, 80));
  });
}

test('a struct in a long comment does not make a header', () => {
  assert.equal(sceneFor(`/*\nstruct A { int a; };\n${'words\n'.repeat(3000)}*/\n`), undefined);
});

test('leaves alone what could be for several scenes, and scenarios that hold such data', () => {
  const scenario = JSON.stringify({ scene: 'struct', data: 'struct A { int a; };' }, null, 2);
  for (const text of ['', '1 2\n3 4\n', 'x,y\n1,2\n', 'a b\nb c\n', 'class\nstruct\n', scenario]) {
    assert.equal(sceneFor(text), undefined, text);
  }
});
