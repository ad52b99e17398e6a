// From sources to a compiled program: clang for each file, the linker, and the DWARF reader.
import { CompileError } from '../engine/compile-error.ts';
import { InputError, messageOf } from '../engine/errors.ts';
import type { Diagnostic } from '../engine/types.ts';
import { lacksMain, writeCompiled } from './compiled.ts';
import { readDebugInfo } from './debug-info.ts';
import { parseDefines } from './defines.ts';
import { compilerDiagnostics, linkerDiagnostics, objectOf } from './diagnostics.ts';
import { GCC_HEADERS } from './gcc-headers.ts';
import {
  ALIASES,
  aliasesFor,
  fileMeant,
  includedNames,
  leadingIncludes,
  normalPath,
  OWN,
  SYSTEM_FOLDERS,
  shownName,
} from './includes.ts';
import { Llvm, type Outcome } from './llvm.ts';
import type { Order, Source } from './order.ts';
import type { Compiled, Precompiled, Stage } from './protocol.ts';
import { Recent } from './recent.ts';
import { RUNTIME } from './runtime.ts';

const COMPILE_FLAGS = [
  // Without standalone debug information, std::string would have no members.
  ...['-g', '-fstandalone-debug', '-msimd128', `-fmacro-prefix-map=${OWN}=`],
  ...['PROCESS_CLOCKS', 'SIGNAL', 'MMAN', 'GETPID'].map((name) => `-D_WASI_EMULATED_${name}`),
  // As with a native compiler, a file of the user's called math.h does not hide <math.h>.
  ...['-iquote', OWN, '-idirafter', OWN, '-idirafter', ALIASES],
  ...['-fno-caret-diagnostics', '-fno-diagnostics-show-option', '-ftemplate-backtrace-limit=40'],
  ...['-Wall', '-Wno-unused', '-Wunused-value', '-Wno-vla-extension', '-Wno-unknown-pragmas'],
  ...['-Wno-sign-compare', '-Wno-missing-braces', '-Wno-char-subscripts', '-Wno-reorder-ctor'],
];

/** The interpreter watches these, and takes over those of exceptions. */
const EXPORTS = [
  ...['malloc', 'free', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign'],
  ...['malloc_usable_size', 'abort', '__assert_fail', 'pthread_create', '__data_end'],
];
const IMPORTS = [
  ...['__cxa_allocate_exception', '__cxa_free_exception', '__cxa_rethrow'],
  ...['__cxa_begin_catch', '__cxa_end_catch', '__cxa_init_primary_exception'],
];

const LIBRARIES = '/usr/lib/wasm32-wasip1';
const LINK_FLAGS = [
  ...['--global-base=1048640', '-z', 'stack-size=8388608', '--allow-undefined-file=/tmp/imports'],
  ...EXPORTS.map((name) => `--export-if-defined=${name}`),
  ...[`-L${LIBRARIES}`, '-lc++', '-lc++abi', '-lc-printscan-long-double', '-lc'],
  ...['process-clocks', 'signal', 'mman', 'getpid'].map((name) => `-lwasi-emulated-${name}`),
  '/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a',
];

/** The files to compile: the main one, and each other source that no file includes. */
function unitsOf({ sources }: Order): Source[] {
  const included = new Set([...includedNames(sources)].map((name) => fileMeant(name, sources)));
  return sources.filter(
    ([name], index) => index === 0 || (/\.(c|cc|cpp|cxx|c\+\+)$/.test(name) && !included.has(name)),
  );
}

/** A name such as SIZE is the program's own, so its value needs no other precompiled header. */
const reachesLibrary = (define: string): boolean => !/^(?!NDEBUG\b)[A-Z][A-Z\d_]*\b/.test(define);

function check({ failed, messages }: Outcome, diagnostics: Diagnostic[]): void {
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new CompileError(diagnostics);
  if (failed) throw new InputError(`the compiler failed: ${messages.trim().slice(0, 1000)}`);
}

export class Toolchain {
  private readonly llvm: Llvm;
  private readonly headers = new Recent<Uint8Array>(100e6);
  private readonly objects = new Recent<Outcome>(20e6);
  private runtime: Outcome | undefined;

  constructor(
    llvm: WebAssembly.Module,
    sysroot: Uint8Array,
    private readonly debugReader: WebAssembly.Module,
    private readonly onPrecompiled: (precompiled: Precompiled) => void,
  ) {
    this.llvm = new Llvm(llvm, sysroot, GCC_HEADERS);
  }

  keep({ key, bytes }: Precompiled): void {
    this.headers.set(key, bytes, bytes.length);
  }

  async build(order: Order, report: (stage: Stage, share: number) => void): Promise<Compiled> {
    const { sources } = order;
    const units = unitsOf(order);
    const headers = sources.filter((source) => !units.includes(source));
    const objects: [string, Uint8Array][] = [];
    // A header's warning comes again with each file that includes it.
    const said = new Map<string, Diagnostic>();
    const hear = (outcome: Outcome, diagnostics: Diagnostic[]): void => {
      for (const each of diagnostics) said.set(JSON.stringify(each), each);
      check(outcome, [...said.values()]);
    };
    for (const [index, unit] of units.entries()) {
      const enter = (stage: Stage): void =>
        report(stage, (index + (stage === 'headers' ? 0.1 : 0.6)) / (units.length + 0.2));
      const outcome = await this.compile(order, unit, headers, enter);
      hear(outcome, compilerDiagnostics(outcome.messages, unit[0], sources));
      objects.push([objectOf(unit[0]), outcome.output]);
    }
    report('code', units.length / (units.length + 0.2));
    this.runtime ??= await this.llvm.run(
      ['clang++', '-O2', '-c', '/tmp/runtime.cpp', '-o', '-'],
      [['/tmp/runtime.cpp', RUNTIME]],
    );
    check(this.runtime, []);
    objects.push(['/tmp/runtime.o', this.runtime.output]);
    const inputs = [`${LIBRARIES}/crt1-command.o`, ...objects.map(([path]) => path)];
    const linked = await this.llvm.run(
      ['wasm-ld', ...inputs, ...LINK_FLAGS, '-o', '-'],
      [...objects, ['/tmp/imports', IMPORTS.join('\n')]],
    );
    hear(linked, linkerDiagnostics(linked.messages, sources));
    if (lacksMain(linked.output)) {
      const message = 'the program has no function main';
      hear(linked, [{ file: sources[0][0], line: 1, column: 1, severity: 'error', message }]);
    }
    return { text: await this.describe(order, linked.output), diagnostics: [...said.values()] };
  }

  private async compile(
    { optimise, defines, sources }: Order,
    [name, text]: Source,
    headers: Source[],
    enter: (stage: Stage) => void,
  ): Promise<Outcome> {
    const isC = name.endsWith('.c');
    const driver = isC ? ['clang', '-std=gnu17'] : ['clang++', '-std=gnu++20'];
    const commandWith = (macros: string[]): string[] => [
      ...[...driver, `-O${optimise}`, ...COMPILE_FLAGS],
      ...macros.map((macro) => `-D${macro}`),
    ];
    const macros = parseDefines(defines);
    const command = [...commandWith(macros), '-c', OWN + name, '-o', '-'];
    const key = JSON.stringify([command, text, headers, sources.map(([each]) => each)]);
    const known = this.objects.get(key);
    if (known) return known;

    const ahead = isC
      ? []
      : await this.precompile(text, commandWith(macros.filter(reachesLibrary)), enter);
    if (ahead.length > 0) command.push('-include-pch', '/tmp/leading.pch');
    enter('code');
    const own = sources.map(([each, content]): Source => [OWN + each, content]);
    const files = [...own, ...aliasesFor(sources), ...ahead];
    const outcome = await this.llvm.run(command, files).catch((error: unknown) => {
      // The stack can end before clang's own limits do. With lower ones, it names the line.
      if (!/stack|recursion/.test(messageOf(error))) throw error;
      return this.llvm.run([...command, '-ftemplate-depth=128', '-fconstexpr-depth=128'], files);
    });
    this.objects.set(key, outcome, key.length + outcome.output.length);
    return outcome;
  }

  /**
   * The files of a precompiled header for the includes that `text` begins with, if that is worth
   * having. It is made even for one compile, so that a result never depends on earlier ones.
   */
  private async precompile(
    text: string,
    command: string[],
    enter: (stage: Stage) => void,
  ): Promise<[string, string | Uint8Array][]> {
    const names = leadingIncludes(text, (name) =>
      SYSTEM_FOLDERS.some((folder) => this.llvm.read(folder + name)),
    );
    if (names.every((name) => /^\w+\.h$/.test(name))) return [];
    const header: Source = ['/tmp/leading.h', names.map((name) => `#include <${name}>\n`).join('')];
    const key = JSON.stringify([command, names]);
    let precompiled = this.headers.get(key);
    if (!precompiled) {
      enter('headers');
      const making = [...command, '-x', 'c++-header', header[0], '-o', '-'];
      const { failed, output } = await this.llvm.run(making, [header]);
      // The file's own compile then gives the error, at its line.
      precompiled = failed ? new Uint8Array() : output;
      this.keep({ key, bytes: precompiled });
      this.onPrecompiled({ key, bytes: precompiled });
    }
    return precompiled.length > 0 ? [header, ['/tmp/leading.pch', precompiled]] : [];
  }

  private async describe(order: Order, module: Uint8Array): Promise<string> {
    const own = order.sources.map(([name]) => OWN + name);
    const withLibrary = order.library === 'into';
    const { files, rows } = await readDebugInfo(this.debugReader, module, own, withLibrary);
    const library = files
      .slice(own.length)
      .map(
        (path): Source => [
          shownName(path),
          new TextDecoder().decode(this.llvm.read(normalPath(path))),
        ],
      );
    return writeCompiled(order, module, library, rows);
  }
}
