// npm run dev [-- --port N]: serves the pages from their sources, and reloads them on each save.
import { basename, join } from 'node:path';
import { createServer, type Plugin } from 'vite';
import { Options } from '../../web/cli/options.ts';
import { messageOf } from '../../web/engine/errors.ts';
import { COMPILER_FILES } from '../../web/node/compiler-files.ts';
import { LAB_HEADERS, serveFolder } from '../../web/node/server.ts';
import { bundleStandalone, distFolder, PAGES, servedPaths, WORKERS } from '../building/bundle.ts';
import { LiveBuild } from '../building/live-build.ts';
import { publicFolder } from '../building/public-files.ts';
import { root, SetupError, say } from '../shell.ts';
import wasm from './wasm.ts';

const BUILT_FILE =
  '^/((wasm|kernels|inspector|source|parsers|programs|lessons)/|(compiler|binaries)/.*\\.(gz|wasm)$|\\w+\\.json$)';

function liveFiles(): Plugin {
  const live = new LiveBuild();
  return {
    name: 'cachewalk-live',
    // What scripts/building/bundle.ts does for a build.
    transform(code, id) {
      if (!id.endsWith('/page-host.ts')) return null;
      const entries = servedPaths().map((path) => `"${path}": location.origin + "/${path}"`);
      return code.replace(/= CACHEWALK_FILES\b/, () => `= {${entries.join(',')}}`);
    },
    configureServer({ middlewares, watcher, ws, moduleGraph }) {
      const report = (error: unknown): void => {
        say(messageOf(error));
        ws.send({ type: 'error', err: { message: messageOf(error), stack: '' } });
      };
      watcher.on('all', (_event, path) => {
        const built = ['native', 'content'].some((folder) => path.startsWith(join(root, folder)));
        if (!built || !/\.([ch]pp|md)$/.test(path)) return;
        live.changed().then(() => {
          moduleGraph.invalidateAll();
          ws.send({ type: 'full-reload' });
        }, report);
      });
      middlewares.use((request, response, next) => {
        // An article asks for its program beside itself.
        request.url = request.url?.replace(/^\/web\/pages(?=\/programs\/)/, '');
        const [path = ''] = (request.url ?? '').split('?');
        // A build puts all pages side by side, and they link to each other so.
        const page = PAGES.find((each) => basename(each) === basename(path));
        if (page && path !== `/${page}`) {
          response.writeHead(302, { Location: `/${page}` }).end();
          return;
        }
        const worker = WORKERS.find(([folder]) => path === `/${folder}/worker.js`);
        if (worker) request.url = `/${worker[1]}`;
        const needed =
          path === '/standalone.js'
            ? bundleStandalone()
            : new RegExp(BUILT_FILE).test(path) && live.upToDate(path);
        Promise.resolve(needed)
          .catch(report)
          .then(() => next());
      });
    },
  };
}

function portIn(args: string[]): number {
  try {
    const options = new Options(args, ['port']);
    options.none();
    return options.number('port', 0, 65_535) ?? 4280;
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}

export default async function dev(args: string[]): Promise<void> {
  const port = portIn(args);
  say('Building the C++');
  await wasm([]);
  await bundleStandalone();
  const built = await serveFolder(publicFolder, [0], {}, COMPILER_FILES);
  const dist = await serveFolder(distFolder);
  const server = await createServer({
    ...{ root, configFile: false, publicDir: false, appType: 'mpa', logLevel: 'warn' },
    plugins: [liveFiles()],
    optimizeDeps: {
      entries: [...PAGES, 'web/measure/worker.ts', ...WORKERS.map(([, source]) => source)],
    },
    worker: { format: 'es' },
    server: {
      host: '127.0.0.1',
      port,
      headers: LAB_HEADERS,
      proxy: { [BUILT_FILE]: built.url, '/standalone.js': dist.url },
      watch: { ignored: [join(root, 'build/**'), join(root, 'dist/**')] },
    },
  });
  await server.listen();
  console.log(`Cachewalk's lab is at ${server.resolvedUrls?.local[0]}, and reloads on each save.`);
}
