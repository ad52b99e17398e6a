// Divides each core scene's module in two: the functions that a first picture calls, and the rest,
// which a figure fetches once it is on screen. web/engine/scene-module.ts joins them again.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Host } from '../../web/engine/host.ts';
import { restOf, tourLayoutOf } from '../../web/engine/scene-module.ts';
import type { Variant } from '../../web/engine/variant.ts';
import { nodeHost } from '../../web/node/host.ts';
import { capture, run, SetupError } from '../shell.ts';
import { emscripten } from '../toolchain/emscripten.ts';
import { CORE_SCENES, showFirstPictures } from './first-pictures.ts';
import { publicFolder } from './public-files.ts';

const FEATURES = [
  ...['simd', 'exception-handling', 'bulk-memory', 'sign-ext', 'nontrapping-float-to-int'],
  ...['mutable-globals', 'multivalue', 'reference-types'],
].map((feature) => `--enable-${feature}`);
const PROFILE_ROOM = 2 ** 16;

type Splitter = (...args: string[]) => Promise<void>;

/** What wasm-split adds to a module that it instruments, and a way to get room for its answer. */
interface Instrumented {
  memory: WebAssembly.Memory;
  cw_slot(slot: number, size: number, room: number): number;
  __write_profile(address: number, room: number): number;
}

async function splitter(): Promise<Splitter> {
  const { home, env } = await emscripten();
  const binaryen = capture(join(home, 'em-config'), ['BINARYEN_ROOT'], env)?.trim();
  if (!binaryen) throw new SetupError('Emscripten does not say where its Binaryen is.');
  return (...args) =>
    run(join(binaryen, 'bin/wasm-split'), [...FEATURES, ...args], { quiet: true });
}

/** The functions that this instance has called. */
function profileOf({ instance }: Variant): Uint8Array {
  const { memory, cw_slot, __write_profile } = instance.wasm as unknown as Instrumented;
  const address = cw_slot(0, PROFILE_ROOM, 0);
  const size = __write_profile(address, PROFILE_ROOM);
  return new Uint8Array(memory.buffer, address, size);
}

function publish(path: string, content: string): void {
  mkdirSync(dirname(join(publicFolder, path)), { recursive: true });
  writeFileSync(join(publicFolder, path), content);
}

async function divide(scene: string, split: Splitter, folder: string): Promise<void> {
  const [first, rest] = [
    join(publicFolder, `wasm/${scene}.wasm`),
    join(publicFolder, restOf(scene)),
  ];
  const [instrumented, merged] = [join(folder, 'instrumented.wasm'), join(folder, 'merged')];
  await split('--instrument', first, '-o', instrumented);
  const host: Host = {
    scenes: [scene],
    readers: nodeHost.readers,
    bytes: async (path) =>
      path.startsWith('wasm/') ? new Uint8Array(readFileSync(instrumented)) : nodeHost.bytes(path),
  };
  const sessions = await showFirstPictures(host, scene);
  const layout = sessions[0]?.standalone().layout;
  if (layout) publish(tourLayoutOf(scene), layout);
  const profiles = sessions
    .flatMap(({ variants }) => variants)
    .map((variant, index) => {
      writeFileSync(join(folder, `${index}`), profileOf(variant));
      return join(folder, `${index}`);
    });
  await split('--merge-profiles', ...profiles, '-o', merged);
  const pairing = createHash('sha256').update(readFileSync(merged)).digest('base64url').slice(0, 4);
  publish(restOf(scene), '');
  await split(
    ...[first, `--profile=${merged}`, '-o1', first, '-o2', rest],
    ...[`--placeholder-namespace=${pairing}`, `--import-namespace=${pairing}`],
  );
}

export async function divideCoreScenes(): Promise<void> {
  const split = await splitter();
  const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  try {
    for (const scene of CORE_SCENES) await divide(scene, split, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
