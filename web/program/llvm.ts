// LLVM's tools, which are one WASI command, run over files in memory.
import {
  ConsoleStdout,
  Directory,
  File,
  type Inode,
  OpenFile,
  PreopenDirectory,
  WASI,
} from '@bjorn3/browser_wasi_shim';
import { parseTar } from 'nanotar';

export type Files = Iterable<[path: string, content: string | Uint8Array]>;

export interface Outcome {
  failed: boolean;
  output: Uint8Array<ArrayBuffer>;
  messages: string;
}

/** Other processors' intrinsics. Left in, they pass `__has_include` and then fail at length. */
const FOREIGN_HEADER = /^include\/(\w*intrin\w*|arm_\w+|cpuid|altivec|mm_malloc)\.h$/;

function directoryOf(files: Files, root = new Directory([])): Directory {
  for (const [path, content] of files) {
    const names = path.split('/').filter(Boolean);
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const known = folder.contents.get(name);
      const inner = known instanceof Directory ? known : new Directory([]);
      folder.contents.set(name, inner);
      folder = inner;
    }
    // The constructor would copy the bytes.
    const file = new File([]);
    file.data = typeof content === 'string' ? new TextEncoder().encode(content) : content;
    folder.contents.set(names.at(-1) ?? '', file);
  }
  return root;
}

function joined(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export class Llvm {
  private readonly sysroot: Directory;

  /** `archive` holds what lies under /usr, and `additions` are put there too. */
  constructor(
    private readonly module: WebAssembly.Module,
    archive: Uint8Array,
    additions: Files,
  ) {
    const files = parseTar(archive)
      .filter(({ type, name }) => type === 'file' && !FOREIGN_HEADER.test(name))
      .map(({ name, data }): [string, Uint8Array] => [name, data ?? new Uint8Array()]);
    this.sysroot = directoryOf(additions, directoryOf(files));
  }

  /** A file under /usr, by its absolute path. */
  read(path: string): Uint8Array | undefined {
    let entry: Inode | undefined = new Directory([['usr', this.sysroot]]);
    for (const name of path.split('/').filter(Boolean)) {
      entry = entry instanceof Directory ? entry.contents.get(name) : undefined;
    }
    return entry instanceof File ? entry.data : undefined;
  }

  /** Have the tool write to `-o -`: a file in memory is copied whole at every write. */
  async run(command: string[], files: Files): Promise<Outcome> {
    const [output, messages]: [Uint8Array[], Uint8Array[]] = [[], []];
    const { contents } = directoryOf(files);
    contents.set('usr', this.sysroot);
    // The shim makes room for an argument by its characters, and then writes its bytes.
    const script = command.slice(1).map((word) => `"${word.replace(/["\\]/g, '\\$&')}"`);
    contents.set('arguments', new File(new TextEncoder().encode(script.join('\n'))));
    const streams = [
      new OpenFile(new File([])),
      new ConsoleStdout((bytes) => output.push(bytes)),
      new ConsoleStdout((bytes) => messages.push(bytes)),
      new PreopenDirectory('/', contents),
    ];
    const args = ['llvm', command[0] ?? '', '@/arguments'];
    // The time that __DATE__ and __TIME__ give.
    const wasi = new WASI(args, ['SOURCE_DATE_EPOCH=0'], streams, { debug: false });
    const imports = { wasi_snapshot_preview1: wasi.wasiImport };
    const instance = await WebAssembly.instantiate(this.module, imports);
    const status = wasi.start(instance as unknown as Parameters<WASI['start']>[0]);
    return {
      failed: status !== 0,
      output: joined(output),
      messages: new TextDecoder().decode(joined(messages)),
    };
  }
}
