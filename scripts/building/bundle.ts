// The Vite builds that make dist/: the pages and the element, the element as one script for
// exported pages, the workers, and the command line with the Node API.
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build, type InlineConfig, type Plugin } from 'vite';
import { root } from '../shell.ts';
import { leanThree } from './lean-three.ts';
import { publicFolder } from './public-files.ts';

export const distFolder = join(root, 'dist');

export const PAGES = [
  'index.html',
  ...readdirSync(join(root, 'web/pages'))
    .filter((name) => name.endsWith('.html'))
    .map((name) => `web/pages/${name}`),
];

/** Fills in CACHEWALK_FILES, which web/player/page-host.ts declares. */
function fileTable(expression: (chunkFile: string) => string): Plugin {
  return {
    name: 'cachewalk-files',
    renderChunk: (code, { fileName }) =>
      code.includes('CACHEWALK_FILES')
        ? code.replace(/= CACHEWALK_FILES\b/, () => `= ${expression(fileName)}`)
        : null,
  };
}

/** The files that a figure or a lesson can need. */
export function servedPaths(): string[] {
  return readdirSync(publicFolder, { recursive: true, encoding: 'utf8' })
    .filter((path) =>
      /^(wasm|source|parsers)\/.*\.(wasm|txt|json)$|^lessons\/.*\.json$|^(scenes|lessons)\.json$/.test(
        path,
      ),
    )
    .sort();
}

function servedFiles(chunkFile: string): string {
  const entry = (path: string): string => {
    const relative = `./${posix.relative(posix.dirname(chunkFile), path)}`.replace(
      /^\.\/\.\./,
      '..',
    );
    return `${JSON.stringify(path)}: new URL(${JSON.stringify(relative)}, import.meta.url).href`;
  };
  return `{${servedPaths().map(entry).join(',')}}`;
}

const pagesAtTop: Plugin = {
  name: 'pages-at-top',
  enforce: 'post',
  generateBundle(_, bundle) {
    for (const [name, file] of Object.entries(bundle)) {
      if (file.type !== 'asset' || !name.startsWith('web/pages/')) continue;
      delete bundle[name];
      const source = String(file.source).replaceAll('"../../', '"./');
      this.emitFile({ type: 'asset', fileName: posix.basename(name), source });
    }
  },
};

/** A site's own Vite adds a function of this name to our chunks, and must not find it there. */
const bundleAgain: Plugin = {
  name: 'bundle-again',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === 'chunk') file.code = file.code.replaceAll('__vitePreload', '__loadChunk');
      }
    },
  },
};

function bundle({
  build: options,
  plugins = [],
  ...config
}: InlineConfig): ReturnType<typeof build> {
  return build({
    ...{
      root,
      configFile: false,
      base: './',
      logLevel: 'error',
      publicDir: false,
      worker: { format: 'es' },
    },
    ...config,
    plugins: [leanThree, ...plugins],
    build: {
      ...{ outDir: distFolder, emptyOutDir: false, target: 'es2022', reportCompressedSize: false },
      // Inlined files and injected preloads break under a strict content security policy.
      ...{ assetsInlineLimit: 0, modulePreload: false },
      ...options,
    },
  });
}

/** Each has these modules and all that they import. A few files pack better than many. */
const SHARED_CHUNKS = [
  { name: 'start', test: /web\/(figure\/attributes|learn\/course)\.ts/, priority: 1 },
  {
    name: 'player',
    test: /web\/player\/(stage|player|address|keys|events|exact-step|transport|captions|params)\.(ts|css\?)|program\/arguments/,
  },
];

export function bundlePages(): ReturnType<typeof build> {
  return bundle({
    publicDir: publicFolder,
    plugins: [fileTable(servedFiles), pagesAtTop, bundleAgain],
    build: {
      emptyOutDir: true,
      license: { fileName: 'THIRD-PARTY-NOTICES.md' },
      rolldownOptions: {
        input: {
          cachewalk: 'web/pages/elements.ts',
          ...Object.fromEntries(PAGES.map((page) => [posix.basename(page, '.html'), page])),
        },
        preserveEntrySignatures: 'allow-extension',
        output: {
          entryFileNames: ({ name }) =>
            name === 'cachewalk' ? 'cachewalk.js' : 'assets/[name]-[hash].js',
          codeSplitting: { groups: SHARED_CHUNKS },
        },
      },
    },
  });
}

export async function bundleStandalone(): Promise<void> {
  await bundle({
    plugins: [
      fileTable(() => `JSON.parse(document.getElementById('cachewalk-files').textContent)`),
    ],
    build: {
      rolldownOptions: {
        input: 'web/figure/element.ts',
        output: { entryFileNames: 'standalone.js', codeSplitting: false },
      },
    },
  });
}

/** The folder that each is served from, and its source. */
export const WORKERS = [
  ['compiler', 'web/program/page-worker.ts'],
  ['binaries', 'web/binary/page-worker.ts'],
  ['readers', 'web/input/page-worker.ts'],
] as const;

export async function bundleWorkers(): Promise<void> {
  for (const [folder, input] of WORKERS) {
    await bundle({
      build: {
        license: { fileName: `${folder}/THIRD-PARTY-NOTICES.md` },
        rolldownOptions: {
          input,
          output: {
            entryFileNames: `${folder}/worker.js`,
            chunkFileNames: `${folder}/[name]-[hash].js`,
            // Only the readers have parts that most jobs do without.
            codeSplitting: folder === 'readers',
          },
        },
      },
    });
  }
}

/** Node 20 decodes Windows-1252 as Latin-1, and so loses the euro sign and curly quotes. */
const standardDecoder: Plugin = {
  name: 'standard-decoder',
  transform: {
    filter: { id: /node_modules\/ensure-string\// },
    handler: (code) => `import { TextDecoder } from '@exodus/bytes/encoding-lite.js';\n${code}`,
  },
};

export async function bundleNode(): Promise<void> {
  await bundle({
    plugins: [standardDecoder],
    ssr: { noExternal: true, external: ['playwright-core', '@playwright/test'] },
    build: {
      ssr: true,
      outDir: join(distFolder, 'node'),
      license: { fileName: 'THIRD-PARTY-NOTICES.md' },
      rolldownOptions: {
        input: {
          cli: 'web/cli/main.ts',
          index: 'web/api/index.ts',
          playwright: 'web/api/playwright.ts',
          element: 'web/api/element-on-server.ts',
          'compiler-worker': 'web/node/compiler-worker.ts',
        },
        // web/node/host.ts finds dist/ from here.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  });
}
