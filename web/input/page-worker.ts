// Reads one long text for a page. It is built as readers/worker.js, apart from every bundle.
import {
  type PlainText,
  type PreparedData,
  tableFor,
  withPlainLineEnds,
} from '../engine/prepared.ts';
import { writeTable } from '../engine/table.ts';
import { takeJobs } from '../worker/job.ts';
import graph from './readers/graph.ts';
import keys from './readers/keys.ts';
import points from './readers/points.ts';

const READERS = { graph, keys, points };

takeJobs<PlainText, PreparedData>(async ({ input, text, params }, onProgress) => {
  if (input === 'layout')
    return { text: writeTable((await graph.layOut?.(text)) ?? []), notes: [], params: [] };
  const reader = READERS[input];
  const context = { params, task: { onProgress } };
  const { rows, notes } = await reader.read(withPlainLineEnds(text), context);
  return { text: tableFor(input, rows), notes, params: reader.params };
});
