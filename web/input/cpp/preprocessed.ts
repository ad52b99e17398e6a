// Text that has been through a preprocessor has one system's typedefs and #if branches in it.

const LINE_MARKER = /^#(?:line)? \d+ "(.*)"/gm;
const DIRECTIVE = /^[ \t]*#[ \t]*(if|define|include)/m;
/** What a C library's own headers leave, where `-P` has left no markers. */
const SYSTEM_TYPEDEF =
  /^(__extension__ )?typedef ([\w ]+ __u?int64_t|(long unsigned int|unsigned __int64) size_t);/m;

const SYSTEMS: [RegExp, string][] = [
  [/emscripten|wasm32|wasi/i, 'wasm32'],
  [/Windows Kits|Visual Studio|MSVC|mingw/i, 'windows-x64'],
  [/aarch64-\w*-?linux/, 'linux-arm64'],
  [/x86_64-\w*-?linux/, 'linux-x64'],
  [/MacOSX[\d.]*\.sdk/, 'macOS'],
];

/** Undefined if it was not preprocessed, and empty if it does not tell for which system. */
export function preprocessedFor(text: string): string | undefined {
  const paths = [...text.matchAll(LINE_MARKER)].map(([, path]) => path).join('\n');
  // Generators such as bison write markers too, but leave the directives.
  const isMarked = /^<(built-in|command.line)>$/m.test(paths);
  if (!isMarked && (DIRECTIVE.test(text) || !(paths || SYSTEM_TYPEDEF.test(text))))
    return undefined;
  return SYSTEMS.find(([sign]) => sign.test(paths))?.[1] ?? '';
}
