// The compiler's worker in Node, which reads the compiler from its package.
import { readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { compilerService, type Load } from '../program/service.ts';

const load: Load = (folder, { packaged }) => readFile(new URL(packaged, folder));

parentPort?.on(
  'message',
  compilerService(load, (answer) => parentPort?.postMessage(answer)),
);
