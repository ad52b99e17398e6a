// A published program's module is deflated. A server's gzip does poorly on base64, which hides
// what repeats. The scene takes it unpacked.
import { InputError } from '../engine/errors.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import type { Scenario } from '../engine/types.ts';
import { sealed, unsealed } from './checksum.ts';
import { base64, bytesOf } from './compiled.ts';

const PLAIN = /^module\t([^\t\n]*)$/m;
const PACKED = /^module\t([^\t\n]*)\tdeflate$/m;
const LARGEST_MODULE = 2 ** 28;

async function through(encoded: string, stream: GenericTransformStream): Promise<string> {
  const reader = new Blob([bytesOf(encoded)]).stream().pipeThrough<Uint8Array>(stream).getReader();
  const parts: Uint8Array[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    size += part.value.length;
    if (size > LARGEST_MODULE) throw new RangeError('too large');
  }
  return base64(parts);
}

/** Takes and gives a file of one build. */
export async function packed(build: string): Promise<string> {
  const rows = unsealed(build);
  const [, encoded] = PLAIN.exec(rows) ?? [];
  if (encoded === undefined) return build;
  const deflated = await through(encoded, new CompressionStream('deflate'));
  return sealed(rows.replace(PLAIN, `module\t${deflated}\tdeflate`));
}

export async function unpacked(build: string): Promise<string> {
  const [, deflated] = PACKED.exec(build) ?? [];
  if (deflated === undefined) return build;
  const encoded = await through(deflated, new DecompressionStream('deflate')).catch(() => {
    throw new InputError('data: this compiled program is damaged: its module cannot be unpacked');
  });
  return sealed(unsealed(build).replace(PACKED, `module\t${encoded}`));
}

/** For a session's standalone scenario, whose programs each hold one build. */
export async function withProgramsPacked(scenario: Scenario): Promise<Scenario> {
  const pack = async (text: string): Promise<string> => (isCompiled(text) ? packed(text) : text);
  const { data, files } = scenario;
  const entries = Object.entries(files ?? {}).map(async ([name, text]) => [name, await pack(text)]);
  return {
    ...scenario,
    ...(data !== undefined && { data: await pack(data) }),
    ...(files && { files: Object.fromEntries(await Promise.all(entries)) }),
  };
}
