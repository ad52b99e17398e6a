// The files in readers/, each loaded when a scene first needs it.
import type { Readers } from '../engine/host.ts';
import { withPlainLineEnds } from '../engine/line-ends.ts';
import { tableFor } from '../engine/prepared.ts';
import type { Compilation, Reader, Reading } from './reader.ts';

async function readerOf(input: string): Promise<Reader<Reading | Compilation>> {
  return (await import(`./readers/${input}.ts`)).default;
}

export const readers: Readers = {
  async read(host, { input, text, ...rest }, task) {
    const reader = await readerOf(input);
    const read = await reader.read(withPlainLineEnds(text), { ...rest, host, task });
    if ('text' in read) return { ...read, params: reader.params };
    return { text: tableFor(input, read.rows), notes: read.notes, params: reader.params };
  },
  layOut: async (input, request) => (await readerOf(input)).layOut?.(request),
  joinTrace: async (...trace) => (await import('../trace/prepare.ts')).joinedTrace(...trace),
};
