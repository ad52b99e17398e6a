// A scene's compiled code. That of a core scene comes in two parts, which scripts/building/parts.ts
// makes: what its first picture needs, and the rest.
import { InputError } from './errors.ts';
import { memoryUpTo } from './room.ts';

/** A call has needed the rest before it came, and was abandoned half-way. */
export class Incomplete extends Error {}

export const restOf = (scene: string): string => `wasm/rest/${scene}.wasm`;

/** Where the shapes of its tour lie, if placing them takes a library. */
export const tourLayoutOf = (scene: string): string => `wasm/layout/${scene}.txt`;

/** In the first part, each function of the rest is an import that is named by a number. */
const standsIn = ({ name }: WebAssembly.ModuleImportDescriptor): boolean => /^\d+$/.test(name);

/** The modules print nothing and open nothing; libc merely refers to a few system calls. */
export function inertImports(
  module: WebAssembly.Module,
  mostMemory?: number,
  missing = (): number => 0,
): Record<string, WebAssembly.ModuleImports> {
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const each of WebAssembly.Module.imports(module)) {
    const from = imports[each.module] ?? {};
    if (each.kind === 'memory') from[each.name] = memoryUpTo(mostMemory);
    else from[each.name] = standsIn(each) ? missing : () => 0;
    imports[each.module] = from;
  }
  return imports;
}

export class SceneModule {
  /** Both parts name this, and it changes with the code. Undefined if there is only one part. */
  private readonly pairing: string | undefined;
  private coming: Promise<WebAssembly.Module> | undefined;
  private rest: WebAssembly.Module | undefined;

  constructor(
    readonly first: WebAssembly.Module,
    private readonly host: { bytes(path: string): Promise<BufferSource> },
    private readonly scene: string,
  ) {
    this.pairing = WebAssembly.Module.imports(first).find(standsIn)?.module.split('.')[0];
  }

  get isInParts(): boolean {
    return this.pairing !== undefined;
  }

  get isComplete(): boolean {
    return !this.isInParts || this.rest !== undefined;
  }

  /** If the rest fails to come, the next call asks again. */
  async complete(): Promise<void> {
    if (this.isComplete) return;
    this.coming ??= this.fetchRest().finally(() => {
      this.coming = undefined;
    });
    this.rest = await this.coming;
  }

  /** The rest puts its functions into the table of this instance of the first part. */
  async join(exports: WebAssembly.Exports): Promise<void> {
    await this.complete();
    if (this.rest) new WebAssembly.Instance(this.rest, { [this.pairing ?? '']: exports });
  }

  private async fetchRest(): Promise<WebAssembly.Module> {
    const path = restOf(this.scene);
    const rest = await WebAssembly.compile(await this.host.bytes(path));
    if (WebAssembly.Module.imports(rest)[0]?.module === this.pairing) return rest;
    throw new InputError(`${path} is from another version of Cachewalk. Reload the page.`);
  }
}
