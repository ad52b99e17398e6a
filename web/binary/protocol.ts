// What passes between the reader of binaries and whoever asks it.
import type { Host } from '../engine/host.ts';

export interface BinaryFile {
  name: string;
  /** A page gives its File, which then only the worker reads. */
  bytes: Uint8Array | Blob;
}

export interface BinaryJob {
  module: WebAssembly.Module;
  files: BinaryFile[];
  wanted: 'types' | 'symbols';
}

export interface BinaryHost extends Host {
  /** Reads debug information, where that holds no page up. */
  readBinaries?(
    job: BinaryJob,
    onProgress: (share: number) => void,
    signal: AbortSignal | undefined,
  ): Promise<string>;
}
