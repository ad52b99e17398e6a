// The last row of a compiled program, by which a file that was cut off or changed is known.
import { InputError } from '../engine/errors.ts';
import { normalised } from '../engine/line-ends.ts';
import { VERSION } from '../engine/scenario.ts';

export const HEADING = `#cachewalk program ${VERSION}\n`;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** The CRC-32 of zlib, which pages have no call for. */
function checksumOf(text: string): string {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text))
    crc = (CRC_TABLE[(crc ^ byte) & 0xff] ?? 0) ^ (crc >>> 8);
  return (~crc >>> 0).toString(16).padStart(8, '0');
}

/** A whole file: the heading, these rows, and the row `end`. */
export function sealed(rows: string): string {
  return `${HEADING}${rows}end\t${checksumOf(HEADING + rows)}\n`;
}

/** The rows between the heading and `end`. Throws an InputError that begins with `name`. */
export function unsealed(file: string, name = 'data'): string {
  const text = normalised(file);
  const refusal = (cause: string): InputError =>
    new InputError(`${name}: this compiled program ${cause}`);
  const again = 'Copy it again, or compile it again.';
  const version = Number(/^#cachewalk program (\d+)\n/.exec(text)?.[1]);
  if (version > VERSION) {
    throw refusal(
      `is version ${version}, and this Cachewalk reads up to version ${VERSION}. ` +
        'Open it with a newer Cachewalk.',
    );
  }
  const end = text.lastIndexOf('\nend\t') + 1;
  const checksum = text.slice(end + 'end\t'.length).trimEnd();
  if (end === 0 || checksum.length < 8)
    throw refusal(`is damaged or cut short: it stops before its last row. ${again}`);
  if (!text.startsWith(HEADING) || checksum !== checksumOf(text.slice(0, end)))
    throw refusal(`is damaged: its text does not match its checksum. ${again}`);
  return text.slice(HEADING.length, end);
}
