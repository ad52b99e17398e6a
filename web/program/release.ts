// The build of clang that this release uses. tests/node/program-compile.test.js holds these
// figures to the package @yowasp/clang.

export const COMPILER_VERSION = '21.1.4-3';
/** What a page downloads. */
export const COMPILER_SIZE = '26 MB';

export interface CompilerFile {
  /** In the package's folder gen/. */
  packaged: string;
  /** On a site, in the folder compiler/. It is gzipped, which not every host would do for us. */
  served: string;
  /** Its bytes, unpacked. */
  size: number;
}

export const LLVM: CompilerFile = {
  packaged: 'llvm.core.wasm',
  served: `llvm-${COMPILER_VERSION}.wasm.gz`,
  size: 72_690_007,
};

export const SYSROOT: CompilerFile = {
  packaged: 'llvm-resources.tar',
  served: `sysroot-${COMPILER_VERSION}.tar.gz`,
  size: 29_603_840,
};

export const NO_COMPILER =
  'this site has no compiler, so it cannot run new or edited code. ' +
  '`npx cachewalk serve` opens a lab that has one, and the site’s owner can add it with ' +
  '`npx cachewalk copy FOLDER --compiler`.';
