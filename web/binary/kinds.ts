// Tells a compiler's output from text by its first bytes.

export const LARGEST_BINARY = 1_000_000_000;
/** How many of a file's first bytes these functions look at. */
export const MAGIC_LENGTH = 64;

const FOR_WINDOWS =
  'Cachewalk reads DWARF, from ELF, Mach-O and WebAssembly files. For the layout that MSVC gives, ' +
  'open the header and set target=windows-x64.';

// Each pattern is matched against the bytes in hexadecimal.
const READ = /^(7f454c46|0061736d|c[ef]faedfe|cafebabe000000[01]|213c617263683e0a)/;
const FOREIGN: [RegExp, string][] = [
  [/^4d6963726f736f667420432f432b2b20(4d5346|70726f)/, `a PDB. ${FOR_WINDOWS}`],
  [/^4d5a(..)?00/, `a Windows executable or DLL. ${FOR_WINDOWS}`],
  [/^((6486|4c01|64aa)..00.{24}0000|0000ffff0200)/, `a COFF object. ${FOR_WINDOWS}`],
  [/^(4243c0de|dec0170b)/, 'LLVM bitcode, as -flto makes it. Give the linked file.'],
  [/^213c7468696e3e0a/, 'a thin archive, which only names its objects. Give those.'],
];

const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes.subarray(0, MAGIC_LENGTH), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );

/** What it is and what to give instead, if it is a binary of a kind that is not read. */
export function foreignKind(bytes: Uint8Array): string | undefined {
  return FOREIGN.find(([magic]) => magic.test(hexOf(bytes)))?.[1];
}

export function isBinary(bytes: Uint8Array): boolean {
  return READ.test(hexOf(bytes)) || foreignKind(bytes) !== undefined;
}
