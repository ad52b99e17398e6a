// Holds the includes in native/ and the imports in web/ to the tables in layers.ts.
import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { type Layers, NATIVE, WEB } from './layers.ts';

/** A path from the top of the repository or `Node.js`. Undefined for another library. */
type Target = string | undefined;

interface Tree {
  layers: Layers;
  files: RegExp;
  /** Its last group is the name that the file asks for. */
  mention: RegExp;
  resolve(root: string, file: string, mention: RegExpMatchArray): Target;
}

const beside = (file: string, name: string): string => posix.join(posix.dirname(file), name);

const TREES: Record<string, Tree> = {
  native: {
    layers: NATIVE,
    files: /\.([ch](pp)?|inc)$/,
    mention: /^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)/gm,
    resolve(root, file, [, opening, name = '']) {
      if (opening === '"' && existsSync(join(root, beside(file, name)))) return beside(file, name);
      // The build makes these of the files in content/.
      if (name.startsWith('content/')) return posix.normalize(name);
      const path = posix.join('native', name);
      return name.includes('/') && existsSync(join(root, path)) ? path : undefined;
    },
  },
  web: {
    layers: WEB,
    files: /\.([cm]?[jt]s|css|html)$/,
    mention:
      /(?:\b(?:from|import|require|glob(?:<.*?>)?|new URL|url)\s*\(?[\s[]*|\b(?:src|href)=)['"`]([^'"`\n]+)/g,
    resolve(_root, file, [, name = '']) {
      if (isBuiltin(name) || /^@?playwright\b/.test(name)) return 'Node.js';
      if (!/^[./].*\.(ts|[cm]?js|css|frag|vert)(\?\w+)?$/.test(name)) return undefined;
      return name.startsWith('/') ? name.slice(1) : beside(file, name);
    },
  },
};

/** "draw" or "scenes/kahn" inside the tree, and "/scripts" outside it. */
function folderOf(tree: string, path: string): string {
  if (path === 'Node.js') return path;
  const [top, folder = '', inner] = path.split('/');
  if (top !== tree) return `/${top}`;
  return folder === 'scenes' ? `scenes/${inner}` : folder;
}

/** Rows that name a folder which is not above them, and so could close a cycle. */
export function backwardRules(layers: Layers): string[] {
  const order = Object.keys(layers);
  return Object.entries(layers).flatMap(([name, allowed], row) =>
    allowed
      .filter((other) => order.indexOf(other) >= row)
      .map((other) => `${name} may not use ${other}, which is not above it in layers.ts`),
  );
}

function faultsIn(root: string, file: string): string[] {
  const [name = ''] = file.split('/');
  const tree = TREES[name];
  if (!tree?.files.test(file)) return [];
  const own = folderOf(name, file);
  const allowed = tree.layers[own.replace(/\/.*/, '')];
  if (!allowed) return [`${file}: its folder has no row in scripts/linting/layers.ts`];
  const text = readFileSync(join(root, file), 'utf8');
  return [...text.matchAll(tree.mention)].flatMap((mention) => {
    const target = tree.resolve(root, file, mention);
    const other = target === undefined ? own : folderOf(name, target);
    if (other === own || allowed.includes(other)) return [];
    const line = text.slice(0, mention.index).split('\n').length;
    return [`${file}:${line}: ${own} may not use ${other} (${mention.at(-1)})`];
  });
}

/** A message for each fault. `files` are paths from `root`. */
export function dependencyFaults(root: string, files: string[]): string[] {
  return [
    ...Object.values(TREES).flatMap(({ layers }) => backwardRules(layers)),
    ...files.flatMap((file) => faultsIn(root, file)),
  ];
}
