// A static server for one folder, on loopback.
import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { createServer, type OutgoingHttpHeaders, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, sep } from 'node:path';
import { InputError, messageOf } from '../engine/errors.ts';

const PLAIN_TEXT = 'text/plain; charset=utf-8';
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
  '.gz': 'application/gzip',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.gif': 'image/gif',
  '.mp4': 'video/mp4',
  '.woff2': 'font/woff2',
};

/** Isolation lets Measure use threads. Other local pages may load the element from here. */
export const LAB_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'cross-origin',
  'Access-Control-Allow-Origin': '*',
};

export interface Serving {
  /** Ends with a slash. */
  url: string;
  close(): Promise<void>;
}

async function fileFor(root: string, url: string): Promise<string | undefined> {
  try {
    const path = decodeURIComponent(url.split('?')[0] ?? '');
    const named = join(root, path);
    const file = await realpath(
      (await stat(named)).isDirectory() ? join(named, 'index.html') : named,
    );
    return file.startsWith(root + sep) && (await stat(file)).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

function listen(server: Server, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    server.once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => resolve(true));
  });
}

/** Takes the first of `ports` that is free; 0 is any. `made` are files that the folder lacks. */
export async function serveFolder(
  folder: string,
  ports = [0],
  headers: OutgoingHttpHeaders = {},
  made = new Map<string, () => string | Promise<Buffer>>(),
): Promise<Serving> {
  const root = await realpath(folder);
  const server = createServer(async ({ method, url = '/' }, response) => {
    const reads = method === 'GET' || method === 'HEAD';
    const head = (file: string): OutgoingHttpHeaders => ({
      ...{ 'Content-Type': TYPES[extname(file)] ?? PLAIN_TEXT, 'Cache-Control': 'no-cache' },
      ...headers,
    });
    const make = reads && made.get(url.slice(1));
    if (make) {
      await Promise.resolve(make()).then(
        (body) => response.writeHead(200, head(url)).end(body),
        (error: unknown) => response.writeHead(500, head('')).end(messageOf(error)),
      );
      return;
    }
    const file = reads ? await fileFor(root, url) : undefined;
    if (!file) {
      response.writeHead(reads ? 404 : 405, { 'Content-Type': 'text/plain' }).end('Not here.\n');
      return;
    }
    response.writeHead(200, head(file));
    createReadStream(file)
      .on('error', () => response.destroy())
      .pipe(response);
  });
  for (const port of ports) {
    if (!(await listen(server, port))) continue;
    const close = (): Promise<void> =>
      new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close };
  }
  throw new InputError(`port ${ports.join(', ')} is in use or not allowed`);
}
