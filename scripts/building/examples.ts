// Compiles the examples of the scene `program` and the articles' programs, so that they open without
// the compiler. The results are kept in the user's cache, under a digest of all that goes into them.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../web/engine/errors.ts';
import { sceneModule } from '../../web/engine/host.ts';
import { Instance } from '../../web/engine/instance.ts';
import { parseCompare, parseParams } from '../../web/engine/scenario.ts';
import { nodeHost } from '../../web/node/host.ts';
import { cachedFile, userCache } from '../../web/node/user-cache.ts';
import { Compiler } from '../../web/program/compiler.ts';
import { EXAMPLES_INDEX, examplePath, fingerprintOf } from '../../web/program/examples.ts';
import { type Order, orderFor } from '../../web/program/order.ts';
import { compileBuilds } from '../../web/program/publish.ts';
import { readSource, root, SetupError, say } from '../shell.ts';

const MAKERS = [
  'web/program/checksum.ts',
  ...['compiled', 'debug-info', 'gcc-headers', 'includes', 'llvm', 'release', 'toolchain'].map(
    (name) => `web/program/${name}.ts`,
  ),
  'build/public/binaries/debug-info.wasm',
];
/** Those in content/articles, each with the builds that its article compares. */
const ARTICLE_PROGRAMS = { eytzinger: 'defines=SORTED|EYTZINGER' };
const KEPT_MS = 7 * 24 * 3600_000;
/** A build machine may be slow and busy. */
const TIME_LIMIT_S = 600;

/** The tour and each preset, alone and under each comparison that the lab offers for it. */
async function exampleOrders(): Promise<[id: string, order: Order][]> {
  // A host of its own, since a host remembers its modules and this one may have been rebuilt.
  const module = await sceneModule({ ...nodeHost }, 'program');
  const instance = await Instance.create(module, 1 << 20);
  const { presets, variants } = instance.description();
  const tour: (typeof presets)[number] = { id: 'tour', title: '' };
  return [tour, ...presets].flatMap(({ id, params = '', data, compare }) => {
    const changes = [compare, variants].flatMap((text) => {
      const { name, values } = text ? parseCompare(text) : { name: '', values: [] };
      return name === 'cache' ? [] : values.map((value) => ({ [name]: value }));
    });
    return [{}, ...changes].map((change): [string, Order] => {
      const run = instance.tour({ ...parseParams(params), ...change });
      return [id, orderFor({ data: data ?? run.data ?? '', files: {} }, run.params)];
    });
  });
}

/** The folder in the cache for today's tools. Those of tools that went out of use are removed. */
function cacheFolder(): string {
  const hash = createHash('sha256');
  for (const path of MAKERS) hash.update(readFileSync(join(root, path)));
  const [all, current] = [join(userCache, 'programs'), hash.digest('hex').slice(0, 16)];
  for (const name of existsSync(all) ? readdirSync(all) : []) {
    const path = join(all, name);
    if (name === current) utimesSync(path, new Date(), new Date());
    else if (Date.now() - statSync(path).mtimeMs > KEPT_MS) rmSync(path, { recursive: true });
  }
  return `programs/${current}`;
}

/** By their paths among the build's files. The scene's module must be there already. */
export async function compiledExamples(): Promise<Map<string, Buffer>> {
  const [folder, compiler] = [cacheFolder(), new Compiler(nodeHost, TIME_LIMIT_S)];
  const [files, fingerprints] = [new Map<string, Buffer>(), new Set<string>()];
  for (const [id, order] of await exampleOrders()) {
    const fingerprint = fingerprintOf(order);
    const bytes = await cachedFile(`${folder}/${fingerprint}.cwp`, async () => {
      say(`Compiling the example ${id} -O${order.optimise} ${order.defines}`.trim());
      const { text } = await compiler.compile(order).catch((error: unknown) => {
        throw new SetupError(`The example ${id} does not compile.\n${messageOf(error)}`);
      });
      return Buffer.from(text);
    });
    files.set(examplePath(fingerprint), bytes);
    fingerprints.add(fingerprint);
  }
  compiler.close();
  return files.set(EXAMPLES_INDEX, Buffer.from(JSON.stringify([...fingerprints])));
}

/** What `cachewalk compile` makes of the articles' programs, likewise by their paths. */
export async function compiledForArticles(): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for (const [name, compare] of Object.entries(ARTICLE_PROGRAMS)) {
    const data = readSource(`content/articles/${name}.cpp`);
    const digest = createHash('sha256').update(compare).update(data).digest('hex').slice(0, 16);
    const bytes = await cachedFile(`${cacheFolder()}/${name}-${digest}.cwp`, async () => {
      say(`Compiling the program of ${name}.html`);
      const scenario = { scene: 'program', data, compare };
      const { text } = await compileBuilds({ ...nodeHost }, scenario).catch((error: unknown) => {
        throw new SetupError(`${name}.cpp does not compile.\n${messageOf(error)}`);
      });
      return Buffer.from(text);
    });
    files.set(`programs/${name}.cwp`, bytes);
  }
  return files;
}
