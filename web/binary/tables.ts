// From binaries to the table of their types or symbols. This takes seconds and cannot pause, so a
// page runs it in a worker.
import { unzlibSync } from 'fflate';
import { Decompress } from 'fzstd';
import { InputError } from '../engine/errors.ts';
import { writeTable } from '../engine/table.ts';
import type { BinaryJob } from './protocol.ts';
import { ReaderModule, Unreadable } from './reader-module.ts';

const ELF_ZSTD = 2;

function unpack(method: number, packed: Uint8Array, bytes: Uint8Array): void {
  let filled = 0;
  const append = (part: Uint8Array): void => {
    bytes.set(part, filled);
    filled += part.length;
  };
  if (method === ELF_ZSTD) new Decompress(append).push(packed, true);
  else filled = unzlibSync(packed, { out: bytes }).length;
  if (filled !== bytes.length) throw new RangeError('the section is shorter than it says');
}

function refusal(name: string, cause: string): InputError {
  const [, remedy] = /^none (.*)$/s.exec(cause) ?? [];
  if (remedy) return new InputError(`${name} has no debug information: ${remedy}`);
  if (remedy === '') {
    return new InputError(
      `${name} has no debug information: it was stripped, or built without it. ` +
        'Build it with -g, and give it before strip or -s has run.',
    );
  }
  if (/^(only|dwz|a trace|it is for|there is not) /.test(cause))
    return new InputError(`${name} cannot be used: ${cause}`);
  return new InputError(
    `${name} is damaged: ${cause.trim().replace(/\.$/, '')}. Copy it again, or build it again.`,
  );
}

export async function tableOf(
  { module, files, wanted }: BinaryJob,
  onProgress: (share: number) => void,
): Promise<string> {
  let done = 0;
  const progress = (share: number): void => onProgress((done + share) / files.length);
  const reader = await ReaderModule.create(module, { unpack, progress });
  for (const { name, bytes } of files) {
    const whole = bytes instanceof Blob ? new Uint8Array(await bytes.arrayBuffer()) : bytes;
    try {
      reader.input(whole.length).set(whole);
      if (wanted === 'symbols') {
        const heading = `#cachewalk symbols 1\n${writeTable([['binary', name]]).slice(0, -1)}`;
        return `${heading}\t${reader.call((wasm) => wasm.cw_read_symbols())}`;
      }
      reader.call((wasm) => wasm.cw_add_classes());
    } catch (error) {
      throw error instanceof Unreadable
        ? Object.assign(refusal(name, error.message), { cause: error.cause })
        : error;
    }
    done++;
  }
  const rows = reader.call((wasm) => wasm.cw_class_rows());
  if (rows.includes('\nclass\t')) return `#cachewalk types 1\n${rows}`;
  throw new InputError(
    `${files.map(({ name }) => name).join(', ')}: the debug information has no struct, class or ` +
      'union. With -g1 or -gline-tables-only it has only lines; build with -g.',
  );
}
