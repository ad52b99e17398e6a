import { InputError } from './errors.ts';
import type { Diagnostic } from './types.ts';

const MOST_TOLD = 5;

export function diagnosticText({ file, line, column, severity, message }: Diagnostic): string {
  return `${file}:${line}:${column}: ${severity}: ${message}`;
}

/** A program that does not compile or link. Its message has a line for each of the first errors. */
export class CompileError extends InputError {
  /** Errors and warnings, each followed by its notes. All lie in the user's own files. */
  constructor(readonly diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === 'error').map(diagnosticText);
    const more = errors.length > MOST_TOLD ? [`and ${errors.length - MOST_TOLD} more`] : [];
    super([...errors.slice(0, MOST_TOLD), ...more].join('\n'));
  }
}

/** The scene reports a mistake in a direction as a compiler would, and so it is shown as one. */
export function throwAtItsLine(error: unknown): never {
  const text = error instanceof InputError ? error.message : '';
  const [, file, line, column, message] = /^(.+?):(\d+):(\d+): error: (.*)$/s.exec(text) ?? [];
  if (file === undefined || message === undefined) throw error;
  const place = { file, line: Number(line), column: Number(column) };
  throw new CompileError([{ ...place, severity: 'error', message }]);
}
