// Reads one job's binaries for a page. It is built as binaries/worker.js, apart from every bundle.
import { messageOf } from '../engine/errors.ts';
import type { Answer, BinaryJob } from './protocol.ts';
import { tableOf } from './tables.ts';

const answer = (message: Answer): void => self.postMessage(message);

self.onmessage = ({ data }: MessageEvent<BinaryJob>) => {
  tableOf(data, (share) => answer({ share })).then(
    (table) => answer({ table }),
    (error: unknown) => answer({ refusal: messageOf(error) }),
  );
};
