// Graphs in every format that the scene kahn takes, held against the tools that write them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { InputError } from '../../web/engine/errors.ts';
import { decodeText } from '../../web/input/decode.ts';
import { isCompilerRules } from '../../web/input/graph/make-sign.ts';
import { graphIn as read } from './graphs.js';
import { needs, seeded, stateOf } from './support.js';

const EXAMPLES = '/usr/share/doc/graphviz/examples/graphs';

const edgesOf = async (text, params) => (await read(text, params)).edges.join(' ');
const refused = (text, message) => assert.rejects(read(text), { name: 'InputError', message });

async function assertAsGraphviz(text, name = text) {
  const program =
    'N { printf("%s\\001", $.name) } E { printf("%s>%s\\002\\001", tail.name, head.name) }';
  const found = execFileSync('gvpr', [program], { input: text, encoding: 'utf8', stdio: 'pipe' });
  const items = found.split('\x01').slice(0, -1);
  const { ids, edges } = await read(text);
  assert.deepEqual(
    ids,
    items.filter((item) => !item.endsWith('\x02')),
    name,
  );
  const theirs = items.filter((item) => item.endsWith('\x02')).map((item) => item.slice(0, -1));
  assert.deepEqual(edges.toSorted(), theirs.toSorted(), name);
}

function inFolder(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'cachewalk-graph-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

async function labelsInOrder(data, params) {
  const { ids, labels } = await read(data);
  const { order, cycle } = await stateOf({ scene: 'kahn', data, params });
  assert.equal(cycle, null);
  return order.map((id) => labels[ids.indexOf(id)]);
}

describe('DOT', () => {
  const graphviz = needs('gvpr', '-V');
  const skip =
    graphviz.skip || (!existsSync(EXAMPLES) && !process.env.CI && 'install graphviz-doc');
  const examples = (kind) =>
    readdirSync(join(EXAMPLES, kind)).map((name) => {
      const bytes = readFileSync(join(EXAMPLES, kind, name));
      return [name, decodeText(name.endsWith('.gz') ? gunzipSync(bytes) : bytes, name)];
    });

  test("nodes and edges equal Graphviz's own on its example graphs", { skip }, async () => {
    const directed = examples('directed');
    assert.ok(directed.length > 40);
    for (const [name, text] of directed) await assertAsGraphviz(text, name);
    for (const [, text] of examples('undirected')) await refused(text, /undirected.*no order/);
  });

  test('and on the rarer forms of its grammar', graphviz, async () => {
    for (const body of [
      'a -> {b c} -> {d; e}; {} -> a',
      'a -> subgraph s {b -> c [color=red]; rank=same} subgraph s {d} x -> subgraph s {}',
      '{node [shape=box] a b} -> {c -> {d e}}',
      'a, b, c -> d, e; f, g [label=x]',
      '"a" + "b" /* c */ -> // d\n c:p:n [x=1][y="]"]',
      'NODE [a=b]; nodes -> Edges; Subgraph cluster_0 { graph1 -> 1.5 -> -2 }',
      'é -> 日本 -> "" -> "say \\"x\\"" -> "C:\\new" -> "one\\\ntwo"',
      'a [label=<<table><tr><td port="p">{"</td></tr></table>>]; a:p -> b:"x y"',
    ]) {
      await assertAsGraphviz(`digraph {\n${body}\n}`);
    }
    await assertAsGraphviz('# 1 "x"\n/* y */ STRICT DiGraph "a b" { a -> b; a -> b; b -> a }');
    const long = Array.from({ length: 900 }, (_, i) => `n${i} -> n${i >> 1} subgraph s${i} {x}`);
    await assertAsGraphviz(`digraph { subgraph cluster { ${long.join('\n')} } }`, 'a long file');
  });

  test('labels are shown in place of ids, as plain text', async () => {
    const { labels } = await read(String.raw`digraph {
      a [label="two\nlines"]; b [label=<<b>R</b>&amp;D<br/>lab>]; c [label="<script>"]
      d [shape=record label="<f0> left|{mid|right}"]; { node [label="[\N]"] e; a } f
    }`);
    assert.deepEqual(labels, ['two lines', 'R&D lab', '<script>', 'left mid right', '[e]', 'f']);
  });

  test('a mistake is named with its line and column', async () => {
    await refused('digraph {\n  a -> b\n  c -> = d\n}', /line 3, column 8: "=" cannot stand/);
    await refused('digraph {\n  a -> "b\n}', /line 2, column 8: this quote is never closed/);
    await refused('digraph {\n a -> b', /line 1, column 9: this \{ is never closed/);
    await refused('digraph {\n a -- b }', /line 2, column 4.*no order/);
    await refused(`digraph ${'{'.repeat(100_000)}`, /200 deep/);
    const many = `{${Array.from({ length: 800 }, (_, i) => i).join(' ')}}`;
    await refused(`digraph { ${many} -> ${many} }`, /500,000 edges/);
  });

  test('reading a large file can be cancelled', async () => {
    const stop = new AbortController();
    const task = { signal: stop.signal, onProgress: () => stop.abort() };
    const reading = read(`digraph {\n${'a -> b\n'.repeat(400_000)}}`, {}, task);
    await assert.rejects(reading, { name: 'AbortError' });
  });

  test('cmake --graphviz sorts into an order of building', needs('cmake'), async (t) => {
    const cwd = inFolder(t, {
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
        project(game NONE)
        foreach(name game physics audio core)
          add_library(\${name} INTERFACE)
        endforeach()
        target_link_libraries(game INTERFACE physics audio)
        target_link_libraries(audio INTERFACE physics)
        target_link_libraries(physics INTERFACE core)`,
    });
    execFileSync('cmake', ['-B', 'out', '--graphviz=out/all.dot'], { cwd });
    const data = readFileSync(join(cwd, 'out/all.dot'), 'utf8');
    const targets = (await labelsInOrder(data, { reverse: true })).filter((x) =>
      /^[a-z]+$/.test(x),
    );
    assert.deepEqual(targets, ['core', 'physics', 'audio', 'game']);
    if (!graphviz.skip) await assertAsGraphviz(data);
  });

  test('ninja -t graph sorts from sources to the program', needs('ninja'), async (t) => {
    const cwd = inFolder(t, {
      'build.ninja':
        'rule cc\n  command = cc\nrule link\n  command = ld\n' +
        'build a.o: cc a$ b.c\nbuild app: link a.o lib.a || gen\n',
    });
    const data = execFileSync('ninja', ['-t', 'graph'], { cwd, encoding: 'utf8' });
    const order = await labelsInOrder(data);
    assert.deepEqual(order.slice(0, 3).sort(), ['a b.c', 'gen', 'lib.a']);
    assert.deepEqual(order.slice(3), ['a.o', 'link', 'app']);
    if (!graphviz.skip) await assertAsGraphviz(data);
  });
});

describe('Mermaid', () => {
  test('every kind of arrow is an edge', async () => {
    const text = `flowchart LR
      a-->b ---> c -.-> d ==> e --o f --x g
      a -- in-out --> c -. "x --> y" .-> e == z ==> g; a -->|"p|q"| d-1
      m & n e1@--> o & p
      e1@{ animate: true }
      u <--> v ~~~ w`;
    const { edges, ids } = await read(text);
    const expected = 'a>b b>c c>d d>e e>f f>g a>c c>e e>g a>d-1 m>o m>p n>o n>p u>v v>u';
    assert.equal(edges.join(' '), expected);
    assert.ok(ids.includes('w') && !ids.includes('e1'));
  });

  test('every shape gives a label', async () => {
    const { labels } = await read(`graph TD;
      a[one] --> b(two) --> c([three]) --> d[(four)] --> e((five)):::hot --> f{six?};
      g{{seven}} --> h[/eight/] --> i>nine] --> j["[ten]<br>#quot;"] --> k[/usr]
      l@{ shape: rect, label: "twelve" } --> 日本["\`**十三**\`"]`);
    const expected = 'one|two|three|four|five|six?|seven|eight|nine|[ten] "|/usr|twelve|十三';
    assert.equal(labels.join('|'), expected);
  });

  test('Markdown, styles and subgraphs are understood', async () => {
    const text = [
      ...['# Notes', '```mermaid', '---', 'title: Plan', '---', '%%{init: {}}%%', 'flowchart TB'],
      ...['subgraph one [First]', 'direction LR', 'a --> b %% why', 'end', 'one --> endgame'],
      ...['classDef hot fill:#f00;', 'style a color:red', 'click a "x;y"', '```', 'More prose.'],
    ];
    assert.equal(await edgesOf(text.join('\n')), 'a>b a>endgame b>endgame');
  });

  test('what has no order, or is no flowchart, is refused', async () => {
    await refused('graph LR\n a --> b\n b --- c', /line 3, column 4.*no order/);
    await refused('graph LR\n a[oops --> b[x]', /line 2, column 3: this \[ is never closed/);
    await refused('graph LR\n a -> b', /line 2, column 4.*an arrow such as -->/);
    await refused('sequenceDiagram\n a->>b: hi', /only a flowchart/);
  });
});

describe('as their own parsers read them', () => {
  test("a subgraph's name in DOT holds only within its parent", async () => {
    const text = 'digraph{subgraph x{subgraph s{a}} subgraph y{subgraph s{b}->c} c->a}';
    assert.equal(await edgesOf(text), 'b>c c>a');
    assert.equal(await edgesOf('digraph G // deps\n{\na->b\n}'), 'a>b');
  });

  test('a node in Mermaid belongs to the first subgraph that names it', async () => {
    const text = 'flowchart LR\nsubgraph s1\na-->b\nend\nsubgraph s2\nb-->c\nend\ns1-->s2';
    assert.equal(await edgesOf(text), 'a>b b>c a>c b>c');
    assert.equal(await edgesOf('graph\nA{Ready?} --> B'), 'A>B');
    assert.equal(await edgesOf('graph LR\nA o--> B\nR&D --> c\nE[a --> b] --> F'), 'A>B R&D>c E>F');
  });

  test('undirected=skip leaves out links without an arrow, and says so', async () => {
    const data = 'flowchart LR\n app --> core\n tool -.- docs';
    await refused(data, /line 3, column 7.*undirected=skip/);
    const params = { undirected: 'skip' };
    const { order, edgeCount } = await stateOf({ scene: 'kahn', data, params });
    assert.deepEqual([order, edgeCount], [['app', 'tool', 'docs', 'core'], 1]);
    const table = await read('Source,Target,Type\na,b,Undirected\nb,c,Directed', params);
    assert.deepEqual([table.ids, table.edges], [['a', 'b', 'c'], ['b>c']]);
    assert.match(table.notes, /Undirected edges are left out: 1/);
  });
});

describe('make rules', () => {
  test('a prerequisite comes before its target', async () => {
    const data = 'app: app.o\napp.o: app.c\n';
    assert.deepEqual((await stateOf({ scene: 'kahn', data })).order, ['app.c', 'app.o', 'app']);
    assert.equal(await edgesOf('# deps\nall: a b | c\na: b b'), 'a>all b>all c>all b>a');
    assert.equal(
      await edgesOf('a.o a.d : \\\n\tC:\\src\\a.c'),
      'C:\\src\\a.c>a.o C:\\src\\a.c>a.d',
    );
  });

  test("gcc's own output gives each header's true name", needs('gcc'), async (t) => {
    const headers = ['two words.h', 'cost$.h', 'no#1.h', '50%.h', 'a,b.h', 'k=v.h', 'é.h'];
    headers.push(...Array.from({ length: 6 }, (_, index) => `a_rather_long_name_${index}.h`));
    const cwd = inFolder(t, {
      ...Object.fromEntries(headers.map((name) => [name, ''])),
      'main.c': headers.map((name) => `#include "${name}"\n`).join(''),
      'my lib.c': '#include "two words.h"\n',
    });
    const gcc = (...flags) => execFileSync('gcc', flags, { cwd, encoding: 'utf8' });
    const ofMain = ['main.c', ...headers].map((name) => `${name}>main.o`);
    const both = gcc('-MM', 'main.c', 'my lib.c');
    assert.match(both, /\\\n/);
    assert.deepEqual((await read(both)).edges, [
      ...ofMain,
      'my lib.c>my lib.o',
      'two words.h>my lib.o',
    ]);
    assert.deepEqual([both, 'name: main.c'].map(isCompilerRules), [true, false]);
    gcc('-MMD', '-MP', '-c', 'main.c');
    const { ids, edges } = await read(readFileSync(join(cwd, 'main.d'), 'utf8'));
    assert.deepEqual([ids, edges], [['main.o', 'main.c', ...headers], ofMain]);
  });

  test('what only make could work out is refused', async () => {
    await refused('app: a.o\n\tcc -o app a.o', /line 2: "cc -o app a.o" is no plain make rule/);
    await refused('app: a.o\na.o: $(SOURCES)', /line 2.*gcc -MM/);
    await refused('app: a.o\n%.o: %.c', /line 2.*gcc -MM/);
  });
});

test('JSON adjacency leads from a key to what it lists, and a note says so', async () => {
  const { ids, edges, notes } = await read('{"a.js": ["b.js"], "b.js": [], "passes": [7]}');
  assert.deepEqual([ids.length, edges], [4, ['a.js>b.js', 'passes>7']]);
  assert.match(notes, /from "a.js" to "b.js".*reverse=true/);
  await refused('{"include": ["src"], "exclude": ["out"]}', /none names another of its keys/);
});

describe('pairs and tables', () => {
  test('tsort pairs may be split over lines, and a name twice is a lone node', async () => {
    const { edges, ids } = await read('# order\na b c\nd\ne e\n');
    assert.deepEqual([edges, ids.length], [['a>b', 'c>d'], 5]);
    assert.equal(await edgesOf('a b 0.5\nb c 2\n'), 'a>b b>c');
    assert.equal(await edgesOf('a -> b\nb -> c'), 'a>b b>c');
    assert.equal(await edgesOf('a --> b\nb --> c'), 'a>b b>c');
    await refused('a b\nc\n', /line 2, "c": this is no pair/);
  });

  test('an arrow may be one character, and a name with a space needs quotes', async () => {
    assert.equal(await edgesOf('a → b\nb→"c → d"'), 'a>b b>c → d');
    await refused('a -> b\nshadow map -> b', /line 2: "shadow map".*quotes/);
  });

  test('"none" is no dependency, unless it is a task', async () => {
    const { ids, notes } = await read('task,depends on\nb,a\na,none\nd,-');
    assert.deepEqual(ids, ['a', 'b', 'd']);
    assert.match(notes, /no dependency: "none", "-"/);
    assert.equal(await edgesOf('task,needs\nnone,\na,none'), 'none>a');
    assert.match((await read('parent,child\nNULL,a\na,b')).notes, /"NULL" is read as a node/);
  });

  test('rows that show no sign of being edges are refused, until columns are named', async () => {
    await refused(',a,b\na,false,true\nb,false,false', /adjacency matrix/);
    await refused('0 1 0\n0 0 1\n0 0 0', /adjacency matrix/);
    assert.equal(await edgesOf('1,2,3\n2,3,5\n3,4,1'), '1>2 2>3 3>4');
    await refused('a,b,c\nb,c,d\nc,d', /lists of neighbours/);
    await refused('x,y\n1,2\n2,3', /table of points/);
    await refused('1.5 2.5\n3.5 4.5', /share no name/);
    await refused('oak\nelm\nash\nfir', /line 1, "oak": this is no pair/);
    const people = 'name,city,age\nAda,London,36\nLin,Oslo,41';
    await refused(people, /share no name.*columns=1,2/);
    assert.equal(await edgesOf(people, { columns: '1,2' }), 'Ada>London Lin>Oslo');
    assert.equal(await edgesOf('1.5 2.5\n3.5 4.5', { columns: '1,2' }), '1.5>2.5 3.5>4.5');
  });

  test('a table gives the same edges however it was saved', async () => {
    for (const text of [
      'a,b c\nb c,d\n',
      'a\tb c\n\nb c\td\n',
      'My graph\n\nWeight;TARGET;Source\n1,5;b c;a\n;;\n2;d;b c\n',
      'Exported,today\nfrom,to\n"a","b c"\nb c,d',
      'task,depends on\na,\nb c,a\nd,b c\n',
    ]) {
      assert.equal(await edgesOf(text), 'a>b c b c>d', text);
    }
    assert.equal(await edgesOf('job,needs\nc,"a, b"'), 'a>c b>c');
    assert.equal(await edgesOf('x,y,z\na,b,c', { columns: 'z,x' }), 'c>a');
    assert.match((await read('p,q\na,b')).notes, /No header was recognised/);
    assert.match((await read('from,to\na,core\nCore,b')).notes, /"core" and "Core" are two nodes/);
    assert.deepEqual((await read('from,to,cost\na,b,2\nTotal,,2')).ids, ['a', 'b']);
    await refused('from,to\n', /no edges/);
    await refused('Source,Target,Type\na,b,Undirected', /line 2.*no order/);
  });
});

describe('frame graphs', () => {
  const passes = (...all) =>
    JSON.stringify(all.map(([name, reads, writes]) => ({ name, reads, writes })));

  test('a writer comes before its readers, wherever it is listed', async () => {
    const { edges, notes } = await read(passes(['post', ['hdr', 'lut']], ['light', [], 'hdr']));
    assert.deepEqual(edges, ['light>post']);
    assert.match(notes, /outside the frame: "lut"/);
    assert.equal(
      await edgesOf('// x\n{"Passes": {"a": {"outputs": ["r"]}, "b": {"inputs": ["r"],}}}'),
      'a>b',
    );
  });

  test('spaces round a name make no difference', async () => {
    assert.equal(await edgesOf(passes([' a ', [], ['z ']], ['b', [' z']])), 'a>b');
  });

  test('a reader runs between the write that it sees and the next', async () => {
    const text = passes(
      ['opaque', [], ['c']],
      ['copy', ['c']],
      ['glass', ['c'], ['c']],
      ['post', ['c']],
    );
    assert.equal(await edgesOf(text), 'opaque>copy opaque>glass copy>glass glass>post');
  });

  test('a mistake is named', async () => {
    await refused('{"passes": [\n{"name": "a" "reads": []}]}', /line 2, column 14/);
    await refused('{"passes": [\n{"name": lighting}]}', /line 2, column 10/);
    await refused(passes(['a', ['x']], ['a']), /pass 2: "a" is given twice/);
    await refused('{"nodes": []}', /must list passes/);
  });
});

test('enormous words and endless comments neither crash nor hang the reader', async () => {
  assert.equal(await edgesOf(`${'# x\n'.repeat(200_000)}digraph { a -> b }`), 'a>b');
  await refused(`graph TD\n${'a'.repeat(20_000_000)}`, /too long|longer than/);
  await refused(`{"${'\\"'.repeat(200_000)}`, /not valid JSON/);
  await refused(`digraph {${'a->b;'.repeat(600_000)}`, /limit is 500,000 edges/);
  await refused('a b\n'.repeat(700_000), /limit is 600,000 rows/);
  await refused(`graph TD\n${'subgraph s\n'.repeat(20_000)}`, /200 deep/);
});

test('too many names are refused by counting, before a fault at the end is met', async () => {
  const names = Array.from({ length: 120_000 }, (_, index) => `n${index}`);
  await refused(`digraph { ${names.join(';')} [`, /limit is 100,000 nodes/);
  await refused(`digraph { ${names.join(',')} [`, /limit is 100,000 nodes/);
  await refused(`graph TD\n${names.join('\n')} -->`, /limit is 100,000 nodes/);
  await refused('a b '.repeat(1_000_000), /limit is 1,800,000 words/);
  await refused(`[${'"a",'.repeat(300_000)}`, /limit is 250,000 names and keys/);
  await refused(`[${'{},'.repeat(3_000_000)}`, /limited to 8 MB/);
});

test("DOT's attribute values, ports and comments do not count as nodes", async () => {
  const names = Array.from({ length: 102_000 }, (_, index) => `n${index}`);
  const each = (write) => names.map(write).join(' ');
  const rest = `${each((name) => `x=${name} /* ${name} */ a:${name}`)} a [${each((name) => `x=${name}`)}`;
  await refused(`digraph { ${rest}`, /this \[ is never closed/);
});

test('damaged files are read or refused, and never crash the reader', async () => {
  const random = seeded(3);
  const marks = [...'{}[]()<>"\\;,:&|-=+#%/*@\n ', '->', '-->', 'subgraph ', 'end\n', '```'];
  for (const sample of [
    'digraph g { a:p -> {b c} [label=<<b>x</b>>]; subgraph s { d, e -> "f" } }',
    'flowchart LR\n subgraph s\n a[x] -- y --> b((z)) & c\n end\n s -.->|w| d',
    '{"passes": [{"name": "a", "reads": ["x"], "writes": ["y"]}]}',
    'from,to\na,"b"\nb,c',
  ]) {
    for (let round = 0; round < 150; round++) {
      const at = random(sample.length);
      const text = sample.slice(0, at) + marks[random(marks.length)] + sample.slice(at + random(4));
      await read(text).catch((error) =>
        assert.ok(error instanceof InputError, `${text}\n${error.stack}`),
      );
    }
  }
});
