// Node's errors about files, in the user's words.
import { InputError } from '../engine/errors.ts';

export function fileProblem(verb: string, path: string, error: unknown): InputError {
  const causes: Record<string, string> = {
    ENOENT: 'there is no such file or folder',
    EISDIR: 'it is a folder',
    EACCES: 'permission is denied',
  };
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError(`cannot ${verb} ${path}: ${causes[code] ?? message}`);
}
