// What passes between the reader of binaries and whoever asks it.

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
