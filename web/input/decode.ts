// A file's bytes as text. The library tells UTF-8, marked UTF-16 and Windows-1252 apart.
import { ensureString } from 'ensure-string';
import { InputError } from '../engine/errors.ts';

export const LARGEST_FILE = 400_000_000;

export function checkFileSize(size: number, name: string): void {
  if (size > LARGEST_FILE) throw new InputError(`${name} is larger than the limit of 400 MB`);
}

function adviceOn(text: string): string {
  if (text.startsWith('PK')) return 'If it is a spreadsheet, save it as CSV.';
  if (text.startsWith('ply')) return 'It is binary PLY: export it as ASCII PLY.';
  return 'It has NUL characters. If it is UTF-16 or UTF-32 text, save it as UTF-8.';
}

export function decodeText(bytes: Uint8Array, name: string): string {
  checkFileSize(bytes.length, name);
  const text = ensureString(bytes);
  if (text.includes('\0')) throw new InputError(`${name} is not a text file. ${adviceOn(text)}`);
  return text;
}
