// Does one errand for a page. It is built as readers/worker.js, apart from every bundle.
import type { Errand, Errands } from '../engine/errands.ts';
import { fetchBytes } from '../engine/fetch-bytes.ts';
import type { Host } from '../engine/host.ts';
import { withPlainLineEnds } from '../engine/line-ends.ts';
import { tableFor } from '../engine/prepared.ts';
import { parseScenario } from '../engine/scenario.ts';
import { writeTable } from '../engine/table.ts';
import { takeJobs } from '../worker/job.ts';
import { decodeText } from './decode.ts';
import graph from './readers/graph.ts';
import keys from './readers/keys.ts';
import points from './readers/points.ts';

const errandsWith = (host: Host): Errands => ({
  async read({ input, text, ...rest }, task) {
    const reader =
      input === 'declarations'
        ? (await import('./readers/declarations.ts')).default
        : { graph, keys, points }[input];
    const context = { ...rest, host, task };
    const { rows, notes } = await reader.read(withPlainLineEnds(text), context);
    return { text: tableFor(input, rows), notes, params: reader.params };
  },
  layOut: async ({ text }) => ({ text: writeTable((await graph.layOut?.(text)) ?? []) }),
  decode: async ({ file }) => ({
    text: decodeText(new Uint8Array(await file.arrayBuffer()), file.name),
  }),
  async parseScenario({ text }) {
    const { data, ...rest } = parseScenario(text);
    return { rest, text: data };
  },
  async listTypes({ text, withFields, ...rest }, task) {
    const { allTypes } = await import('./all-types.ts');
    return allTypes(host, { scene: 'struct', data: text, ...rest }, withFields, task);
  },
});

takeJobs<{ errand: Errand; folder: string }, object>(({ errand, folder, ...job }, onProgress) => {
  const host: Host = { scenes: ['struct'], bytes: (path) => fetchBytes(folder + path, path) };
  return errandsWith(host)[errand](job as never, { onProgress });
});
