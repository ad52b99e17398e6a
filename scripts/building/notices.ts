// Vite lists the licences of the scripts that it bundles. These are those of everything else.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../shell.ts';
import { emscripten } from '../toolchain/emscripten.ts';
import { inspectorSources } from '../toolchain/inspector-sources.ts';
import { LIBDWARF, LIBDWARF_HOME, libdwarfSource } from '../toolchain/libdwarf.ts';
import { distFolder } from './bundle.ts';

type Licence = [name: string, file: string, address: string];

function append(notices: string, licences: Licence[]): void {
  for (const [name, file, address] of licences) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    appendFileSync(join(distFolder, notices), `\n## ${name}\n\n${address}\n\n${text}`);
  }
}

export async function addNotices(): Promise<void> {
  const { home } = await emscripten();
  const { imgui, sdl } = await inspectorSources();
  const packaged = (name: string): string => join(root, 'node_modules', name, 'LICENSE');
  const licences: Licence[] = [
    ['Dear ImGui (MIT)', join(imgui, 'LICENSE.txt'), 'https://github.com/ocornut/imgui'],
    ['SDL 2 (zlib)', join(sdl ?? '', 'LICENSE.txt'), 'https://www.libsdl.org/license.php'],
    ['Emscripten (MIT)', join(home, 'LICENSE'), 'https://github.com/emscripten-core/emscripten'],
    ['musl (MIT)', join(home, 'system/lib/libc/musl/COPYRIGHT'), 'https://musl.libc.org'],
    [
      'libc++ (Apache-2.0 with LLVM exceptions)',
      join(home, 'system/lib/libcxx/LICENSE.TXT'),
      'https://llvm.org/LICENSE.txt',
    ],
    [
      'tree-sitter-cpp (MIT)',
      packaged('tree-sitter-cpp'),
      'https://github.com/tree-sitter/tree-sitter-cpp',
    ],
    ['Inter (OFL-1.1)', packaged('@fontsource-variable/inter'), 'https://rsms.me/inter'],
    [
      'JetBrains Mono (OFL-1.1)',
      packaged('@fontsource-variable/jetbrains-mono'),
      'https://www.jetbrains.com/lp/mono',
    ],
  ];
  append('THIRD-PARTY-NOTICES.md', licences);
  const libdwarf = join(await libdwarfSource(), 'src/lib/libdwarf');
  append('binaries/THIRD-PARTY-NOTICES.md', [
    [
      `libdwarf ${LIBDWARF} (LGPL-2.1, and in parts BSD-2-Clause)`,
      join(libdwarf, 'LIBDWARFCOPYRIGHT'),
      `${LIBDWARF_HOME}\n\nIt is linked, unchanged, into debug-info.wasm and nothing else. The rest ` +
        "of that module is native/debug_info in Cachewalk's source, whose CMakeLists.txt links it " +
        'with any copy of libdwarf that LIBDWARF_DIR names.',
    ],
    [
      'The GNU Lesser General Public License, version 2.1',
      join(libdwarf, 'LGPL.txt'),
      'https://www.gnu.org/licenses/old-licenses/lgpl-2.1.html',
    ],
  ]);
  append('compiler/THIRD-PARTY-NOTICES.md', [
    [
      'Clang, LLD, libc++, libc++abi and compiler-rt, built by YoWASP (Apache-2.0 with LLVM exceptions)',
      join(home, 'system/lib/libcxx/LICENSE.TXT'),
      'https://github.com/YoWASP/clang',
    ],
    [
      'wasi-libc (Apache-2.0 with LLVM exceptions, as above), which holds parts of musl (MIT), ' +
        'cloudlibc (BSD-2-Clause) and dlmalloc (CC0)',
      join(home, 'system/lib/libc/musl/COPYRIGHT'),
      'https://github.com/WebAssembly/wasi-libc',
    ],
  ]);
}
