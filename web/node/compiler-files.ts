// The compiler's two large files, as a site serves them. Cachewalk's package does not hold them:
// they are packed from its dependency when they are first needed.
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { type CompilerFile, LLVM, SYSROOT } from '../program/release.ts';
import { packagedFolder } from './compiler-thread.ts';
import { cachedFile } from './user-cache.ts';

function packed({ packaged, served }: CompilerFile): Promise<Buffer> {
  return cachedFile(`compiler/${served}`, async () =>
    promisify(gzip)(await readFile(new URL(packaged, packagedFolder()))),
  );
}

/** By their paths in a site. */
export const COMPILER_FILES = new Map(
  [LLVM, SYSROOT].map((file) => [`compiler/${file.served}`, () => packed(file)]),
);

export async function compilerFiles(): Promise<[path: string, bytes: Buffer][]> {
  return Promise.all(
    [...COMPILER_FILES].map(
      async ([path, read]): Promise<[string, Buffer]> => [path, await read()],
    ),
  );
}
