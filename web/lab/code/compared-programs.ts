// Further programs among the editor's files, which Compare runs beside the main one.
import { comparedNames, comparisonOf, nameIn } from '../../engine/compared-data.ts';
import { InputError } from '../../engine/errors.ts';
import { isCompiled } from '../../engine/is-compiled.ts';
import { withPlainLineEnds } from '../../engine/line-ends.ts';
import type { Session } from '../../engine/session.ts';
import { isSourcePath, otherPrograms } from '../../program/mains.ts';
import { freeName, type NamedText } from '../compared-files.ts';
import { isProgramText } from '../open-text.ts';
import { mainNameOf, type Program } from './program.ts';

/** The main one, and each file that is a program too. */
export function programNames(program: Program): string[] {
  return [...new Set([mainNameOf(program), ...comparedNames(program), ...otherPrograms(program)])];
}

/** The files with one more program, and the name that it got. */
export function withProgram(program: Program, [name, text]: NamedText): [Program, string] {
  if (!isProgramText(text))
    throw new InputError(`${name} is not a program: it has no main function`);
  const taken = ['main.c', 'main.cpp', mainNameOf(program), ...Object.keys(program.files)];
  const ending = isCompiled(text) || isSourcePath(name) ? '' : '.cpp';
  const free = freeName(name + ending, taken);
  return [{ ...program, files: { ...program.files, [free]: withPlainLineEnds(text) } }, free];
}

/** What `compare` becomes when a file gets another name or, without one, is removed. */
export function compareAfterRenaming(
  program: Program,
  old: string,
  now?: string,
): string | undefined {
  const before = comparedNames(program);
  if (!before.includes(old)) return program.compare;
  const names = before.flatMap((name) => (name === old ? (now ?? []) : name));
  return names.length > 1 ? comparisonOf(names) : undefined;
}

/** The tab that holds a file of a variant's run. Every program's main file is main.cpp or main.c. */
export function tabOf(session: Session | undefined, variant: number, file: string): string {
  return nameIn(session?.variants[variant]?.label ?? '', file);
}

/** The index of a variant whose `file` is in that tab; the preferred one if it will do. */
export function variantWith(
  session: Session,
  file: string,
  tab: string,
  preferred: number,
): number | undefined {
  const fitting = [...session.variants.keys()].filter(
    (index) => tabOf(session, index, file) === tab,
  );
  return fitting.includes(preferred) ? preferred : fitting[0];
}
