// The layouts that clang gives, from its -fdump-record-layouts.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

export const clang = process.env.CACHEWALK_CLANG ?? 'clang';

export const TRIPLES = {
  'linux-x64': 'x86_64-linux-gnu',
  'windows-x64': 'x86_64-pc-windows-msvc',
  'linux-arm64': 'aarch64-linux-gnu',
  wasm32: 'wasm32-unknown-emscripten',
};

/** Each field as `name@bit`, with those of bases and of anonymous members, in sorted order. */
function readDump(dump) {
  const fields = [];
  let hiddenBelow = Infinity;
  for (const [, byte, bit = 0, indent, text] of dump.matchAll(
    /^ *(\d+)(?::(\d*)-\d*)? \| ( +)(.*)$/gm,
  )) {
    if (indent.length > hiddenBelow) continue;
    const name = /(?<!\(| )(?:.*[ *&])(\w+)(?: \(empty\))?$/.exec(text)?.[1];
    const isPointer = /v[f]?table pointer\)$/.test(text);
    const isBase = /base\)( \(empty\))?$/.test(text);
    hiddenBelow = name && !isBase ? indent.length : Infinity;
    if (isPointer || (name && !isBase))
      fields.push(`${isPointer ? 'vptr' : name}@${byte * 8 + Number(bit)}`);
  }
  const [, size, align] = /sizeof=(\d+),(?: dsize=\d+,)? align=(\d+)/.exec(dump);
  return { size: Number(size), align: Number(align), fields: fields.sort() };
}

/** By the name of each type. */
export function clangLayouts(target, text, types, language = 'c++') {
  const uses = types.map((type, i) => `int size${i} = sizeof(${type});`).join('\n');
  const flags = [
    '--no-default-config',
    '-target',
    TRIPLES[target] ?? target,
    language === 'c' ? '-std=gnu17' : '-std=c++20',
    '-ffreestanding',
    '-w',
    '-fsyntax-only',
  ];
  const lenient = ['-Wno-c++11-narrowing', '-Xclang', '-fdump-record-layouts'];
  const result = spawnSync(clang, [...flags, ...lenient, `-x${language}`, '-'], {
    input: `${text}\n${uses}`,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  assert.equal(result.status, 0, result.error?.message ?? result.stderr);
  const dumps = result.stdout.split('*** Dumping AST Record Layout').slice(1);
  const named = dumps.map((dump) => [/\| (?:\w+ )?(.*?)( \(empty\))?$/m.exec(dump)[1], dump]);
  return new Map(named.map(([name, dump]) => [name, readDump(dump)]));
}

/** One target's part of the scene's state, in the same form. */
export function comparable({ size, align, fields, error }) {
  if (error) return { error };
  const places = fields.map(
    ({ name, offset, bitOffset }) => `${name.replace(/.*::/, '')}@${bitOffset ?? offset * 8}`,
  );
  return { size, align, fields: places.sort() };
}
