// Binaries for the tests, which compile their own.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readBinaries } from '../../web/binary/read.ts';
import { allTypes } from '../../web/input/all-types.ts';
import { nodeHost } from '../../web/node/host.ts';

export const folder = mkdtempSync(join(tmpdir(), 'cachewalk-binaries-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const pathOf = (name) => join(folder, name);

/** Runs a program in the folder, and returns what it prints. */
export function tool(program, ...args) {
  const result = spawnSync(program, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  assert.equal(result.status, 0, result.error?.message ?? result.stderr);
  return result.stdout;
}

/** `name` is that of the source, and the result is called after it. */
export function compiled(compiler, name, text, ...flags) {
  const output = `${name.replace(/\.\w+$/, '')}${flags.includes('-c') ? '.o' : ''}`;
  writeFileSync(pathOf(name), text);
  tool(compiler, '-w', ...flags, name, '-o', output);
  return output;
}

export function tableOf(...names) {
  const files = names.map((name) => ({ name, bytes: readFileSync(pathOf(name)) }));
  return readBinaries(nodeHost, files, 'types');
}

export async function surveyOf(...names) {
  return allTypes(nodeHost, { scene: 'struct', data: await tableOf(...names) }, true);
}

export async function layoutsOf(...names) {
  return new Map((await surveyOf(...names)).layouts.map((layout) => [layout.name, layout]));
}

/** It needs no headers, so any target can compile it. */
export const GAME = `
struct Vec3 { float x, y, z; };
struct Body {
  bool asleep; double mass; Vec3 position; unsigned char kind : 3; unsigned short flags : 9;
  void (*hit)(int); int grid[2][3]; char tag; union { int id; float weight; }; long long age;
};
struct Named { virtual ~Named() {} char letter; int number; };
struct Left : virtual Named { char left; };
struct Right : virtual Named { char right; double range; };
struct Diamond : Left, Right { char own; long long big; char small; };
template <class T, int N> struct Small { char count; T items[N]; short last; };
typedef struct __attribute__((packed)) { char a; int b; short c; } Packed;
namespace physics { struct World { struct Cell { char a; int b; char c; } cell; }; }
Body body; Diamond diamond; Small<double, 3> small; Packed packed; physics::World world;
int main() { struct Local { short a; int b; short c; } local{}; return local.b; }
`;
