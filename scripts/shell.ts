// Running other programs. Their output goes to standard error, so that a task's own result (the
// benchmark's JSON) has standard output to itself.
import { spawn, spawnSync } from 'node:child_process';
import { accessSync, constants, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** `path` is from the top of the repository. */
export const readSource = (path: string): string => readFileSync(join(root, path), 'utf8');

/** A failure whose message is all that the user needs: it is printed without a stack. */
export class SetupError extends Error {}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Keep the output back unless the program fails. */
  quiet?: boolean;
  /** Let the program write to standard output, as test runners should. */
  stdout?: boolean;
}

export function say(message: string): void {
  console.error(`• ${message}`);
}

export function which(name: string, path = process.env.PATH ?? ''): string | undefined {
  for (const folder of path.split(delimiter).filter(Boolean)) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {
      // Not in this folder.
    }
  }
  return undefined;
}

export function need(name: string, advice: string): string {
  const path = which(name);
  if (!path) throw new SetupError(`Cachewalk needs ${name}, which is not on the PATH. ${advice}`);
  return path;
}

export function run(program: string, args: string[], options: RunOptions = {}): Promise<void> {
  const { cwd = root, env = process.env, quiet = false, stdout = false } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: quiet ? ['ignore', 'pipe', 'pipe'] : ['ignore', stdout ? 1 : 2, 2],
    });
    const output: Buffer[] = [];
    child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => output.push(chunk));
    child.on('error', (error) => reject(new SetupError(`${program}: ${error.message}`)));
    child.on('close', (status) => {
      if (status === 0) return resolve();
      const command = [program, ...args].join(' ').slice(0, 300);
      reject(new SetupError(`${Buffer.concat(output)}This command failed: ${command}`));
    });
  });
}

/** The program's standard output, or undefined if it cannot run or fails. */
export function capture(program: string, args: string[], env = process.env): string | undefined {
  const result = spawnSync(program, args, { cwd: root, env, encoding: 'utf8' });
  return result.status === 0 ? result.stdout : undefined;
}
