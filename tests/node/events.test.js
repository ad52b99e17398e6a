// Events are strings, which no compiler matches up. This reads the C++ for both ends.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { goldenPath } from './golden.js';
import { namesInTables } from './manual.js';

const native = new URL('../../native/', import.meta.url);
const read = (path) => readFileSync(new URL(path, native), 'utf8').replace(/^ *\/\/.*/gm, '');
const filesIn = (folder) =>
  readdirSync(new URL(folder, native), { recursive: true })
    .filter((name) => /\.[ch]pp$/.test(name))
    .map((name) => `${folder}/${name}`);

const literalsIn = (code) => [...code.matchAll(/"([a-z][\w-]*)"/g)].map(([, name]) => name);
const found = (code, pattern) => [...code.matchAll(pattern)].flatMap(([, at]) => literalsIn(at));

/** The first argument of a step, or of a function that passes its own on to one. */
function emittedBy(code) {
  const relay = /(\w+)\((?:const char\*|Event) (\w+)\b[^{};]*\{[^{}]*?step\((?:Event\()?\2\b/g;
  const callees = ['\\w*step', 'Event', ...[...code.matchAll(relay)].map(([, name]) => name)];
  const argument = String.raw`(?:[^(),;]|\((?:[^()]|\([^()]*\))*\))*`;
  return found(code, new RegExp(String.raw`\b(?:${callees.join('|')})\((${argument})`, 'g'));
}

function askedBy(code) {
  return [
    ...found(code, /step\w*(?:\(\))?(?:\.|->)is(?:_any)?\(([^()]*)\)/g),
    ...found(code, /\bevent(?:\.name)? [!=]= ("[^"]*")/g),
  ];
}

function withIncludes(paths) {
  const all = new Set(paths);
  for (const path of all) {
    for (const [, name] of read(path).matchAll(/^#include "(.*)"/gm)) {
      if (existsSync(new URL(name, native))) all.add(name);
    }
  }
  return [...all];
}

const engineEvents = ['start', ...emittedBy(filesIn('engine').map(read).join(''))];
const scenes = readdirSync(new URL('scenes', native)).map((name) => {
  const files = filesIn(`scenes/${name}`);
  return { name, code: files.map(read).join(''), reached: withIncludes(files) };
});

test('both ends are found in the ways that scenes write them', () => {
  const code = `
    void tell(const char* name, int n) { Probe::step(Event(name, "", 0), n); }
    void run() { probe.step("a", f("no")); unmarked_step(is(op, 1) ? "b" : "c"); tell("d", 1); }
    if (step.is("e") || run.step().is_any({"f", "g"}) || op.is("no") || event == "h") {}`;
  assert.deepEqual(emittedBy(code), ['a', 'b', 'c', 'd']);
  assert.deepEqual(askedBy(code), ['e', 'f', 'g', 'h']);
});

// A recording's events are whatever the user's program named them.
for (const { name, code, reached } of scenes.filter(({ name }) => name !== 'recording')) {
  test(`${name} asks only about events that it can emit`, () => {
    const emitted = new Set([...engineEvents, ...emittedBy(reached.map(read).join(''))]);
    assert.deepEqual(
      [...new Set(askedBy(code))].filter((event) => !emitted.has(event)),
      [],
    );
  });
}

/** A trace's captions go by the access that was made, whatever the step is called. */
const CAPTIONED_OTHERWISE = {
  'structures/caches/access_patterns.hpp': ['load', 'store', 'instruction'],
};

// A caption that is reached by falling through would also speak for every event added later.
test("each of a structure's events is named by a scene that runs it", () => {
  const unnamed = filesIn('structures').flatMap((path) => {
    const users = scenes.filter(({ reached }) => reached.includes(path));
    const named = new Set(users.flatMap(({ code }) => literalsIn(code)));
    return emittedBy(read(path))
      .filter((event) => !named.has(event) && !CAPTIONED_OTHERWISE[path]?.includes(event))
      .map((event) => `${path}: ${event}`);
  });
  assert.deepEqual([...new Set(unnamed)], []);
});

const COMMON = namesInTables('docs/scenarios.md', 'event');

for (const { name, reached } of scenes) {
  const id = name.replaceAll('_', '-');
  test(`the page of ${id} explains each event of its examples, and invents none`, () => {
    const explained = namesInTables(`docs/scenes/${id}.md`, 'event');
    const played = readFileSync(goldenPath(id), 'utf8').matchAll(/^ {2}([a-z][\w-]*):/gm);
    const seen = new Set([...played].map(([, event]) => event));
    const written = new Set([...seen, ...literalsIn(reached.map(read).join(''))]);
    const lacking = [...seen].filter((event) => ![...explained, ...COMMON].includes(event));
    const invented = explained.filter((event) => !written.has(event));
    assert.deepEqual({ lacking, invented }, { lacking: [], invented: [] });
  });
}
