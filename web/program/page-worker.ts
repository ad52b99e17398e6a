// The compiler's worker in a page. It is built as compiler/worker.js, apart from every bundle.
import { download } from './download.ts';
import type { Job } from './protocol.ts';
import { compilerService } from './service.ts';

const take = compilerService(download, (answer) => self.postMessage(answer));
self.onmessage = ({ data }: MessageEvent<Job>) => take(data);
