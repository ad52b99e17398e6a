// Writes a set of files so that a failure, such as a full disk, leaves the folder as it was.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `obstacles` are files to remove. They, like the keys of `files`, are paths inside `folder`. */
export function writeAllOrNone(
  folder: string,
  files: ReadonlyMap<string, Buffer>,
  obstacles: string[],
): void {
  const undo: (() => void)[] = [];
  const replaced: string[] = [];
  const spareBeside = (path: string): string => join(dirname(path), `.cachewalk-${randomUUID()}`);
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };
  const putAside = (path: string): void => {
    const spare = spareBeside(path);
    move(path, spare);
    replaced.push(spare);
  };
  // With a listener, Ctrl+C cannot end the process in the middle.
  const carryOn = (): void => undefined;
  for (const signal of SIGNALS) process.on(signal, carryOn);
  try {
    for (const name of obstacles) putAside(join(folder, name));
    const staged = [...files].map(([name, bytes]) => {
      const path = join(folder, name);
      const made = mkdirSync(dirname(path), { recursive: true });
      if (made) undo.push(() => rmSync(made, { recursive: true }));
      const spare = spareBeside(path);
      undo.push(() => rmSync(spare, { force: true }));
      writeFileSync(spare, bytes);
      return [spare, path] as const;
    });
    for (const [spare, path] of staged) {
      if (existsSync(path)) putAside(path);
      move(spare, path);
    }
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, carryOn);
  }
  for (const spare of replaced) rmSync(spare);
}
