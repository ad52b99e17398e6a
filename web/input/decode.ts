// A file's bytes as text. The library tells UTF-8, marked UTF-16 and Windows-1252 apart.
import { ensureString } from 'ensure-string';
import { InputError } from '../engine/errors.ts';

export const LARGEST_FILE = 400_000_000;

// Windows-1252 from 0x80 to 0x9f, for which Node 20's TextDecoder gives control characters.
const WINDOWS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** UTF-16 without a mark, which the library misses, shows by the zero halves of its ASCII. */
function unmarkedUtf16(head: Uint8Array): { encoding?: string } {
  if ((head[0] ?? 0) >= 0xfe) return {};
  const [even = 0, odd = 0] = [0, 1].map(
    (parity) => head.filter((byte, index) => byte === 0 && index % 2 === parity).length,
  );
  const isWide = Math.max(even, odd) > Math.max(head.length / 16, 8 * Math.min(even, odd) - 1);
  return isWide ? { encoding: odd > even ? 'utf-16le' : 'utf-16be' } : {};
}

export function checkFileSize(size: number, name: string): void {
  if (size > LARGEST_FILE) throw new InputError(`${name} is larger than the limit of 400 MB`);
}

export function decodeText(bytes: Uint8Array, name: string): string {
  checkFileSize(bytes.length, name);
  const text = ensureString(bytes, unmarkedUtf16(bytes.subarray(0, 2000)));
  if (text.includes('\0')) {
    let advice = text.startsWith('PK') ? ' If it is a spreadsheet, save it as CSV.' : '';
    if (text.startsWith('ply')) advice = ' It is binary PLY: export it as ASCII PLY.';
    throw new InputError(`${name} is not a text file.${advice}`);
  }
  if (text.length < bytes.length) return text;
  return text.replace(/[\x80-\x9f]/g, (code) => WINDOWS.charAt(code.charCodeAt(0) - 0x80));
}
