// The `copy` of version 1.0.0 left no list of its files, so they are known by what they hold.
import { createHash } from 'node:crypto';

/** Names that a site may have too. They count only if unchanged, but for their assets' hashes. */
const DIGESTS: Record<string, string> = {
  'index.html': '6f6e3fb9a67fae43',
  'embed.html': '0865f742408fa513',
  'article.html': '8d5be4c7dd550a61',
  LICENSE: '849960e2c66a008e',
};

/** These differ with the tools that built them. */
const SIGNS: Record<string, RegExp> = {
  'cachewalk.js': /^import\{[^}]*\}from"\.\/assets\/.*cachewalk-figure/s,
  'standalone.js': /getElementById\(.cachewalk-files.\)/,
  'scenes.json': /^\[\{"id":"particles","title":"Particles","lesson"/,
  'sources.json': /^\["source\/native\/structures\//,
  'THIRD-PARTY-NOTICES.md':
    /^# Licenses\s+The app bundles.*## @dagrejs\/dagre.*## Dear ImGui \(MIT\)/s,
};

const FOLDERS = /^(assets|inspector|kernels|parsers|source|wasm)\//;

/** `read` gives a file of the site by its name. */
export function isFromFirstRelease(
  name: string,
  read: (name: string) => Buffer | undefined,
): boolean {
  if (FOLDERS.test(name)) return isFromFirstRelease('cachewalk.js', read);
  const text = read(name)?.toString().replaceAll('\r\n', '\n') ?? '';
  const plain = text.replace(/(\.\/assets\/[a-zA-Z_-]+)-[\w-]{8}\./g, '$1.');
  const digest = createHash('sha256').update(plain).digest('hex').slice(0, 16);
  return digest === DIGESTS[name] || SIGNS[name]?.test(text) === true;
}
