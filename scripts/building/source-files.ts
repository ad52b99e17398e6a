// What the source pane downloads: each structure that a scene can show, plain and with its probes.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { LineMap, PlainFile } from '../../web/engine/source.ts';
import { foldedFile, structureFiles } from '../folding/cache.ts';
import { readSource, root } from '../shell.ts';

function scenesCode(): string {
  return readdirSync(join(root, 'native/scenes'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.[ch]pp$/.test(name))
    .map((name) => readSource(`native/scenes/${name}`))
    .join('');
}

/** By published path. Every figure carries these paths, so what is never shown is left out. */
export async function sourceFiles(): Promise<Map<string, string>> {
  const scenes = scenesCode();
  const files = new Map<string, string>();
  for (const path of structureFiles()) {
    const { text, marks, opening } = await foldedFile(path);
    if (marks.length === 0 && !scenes.includes(`"${path}"`)) continue;
    const mapOf = (form: 'plain' | 'real'): LineMap => ({
      opening: opening[form],
      marks: Object.fromEntries(marks.map((mark) => [mark.step, mark[form]])),
    });
    const plain: PlainFile = { text, plain: mapOf('plain'), real: mapOf('real') };
    files.set(`source/${path}.json`, JSON.stringify(plain));
    files.set(`source/${path}.txt`, readSource(path));
  }
  return files;
}
