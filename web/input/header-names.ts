// Which of a folder's files are opened as headers, and in which language.
import { isSourcePath } from '../program/mains.ts';
import { sceneFor } from './recognise.ts';

export const isHeaderPath = (path: string): boolean => /\.(h|hh|hpp|hxx|h\+\+)$/i.test(path);

export const isUnseen = (path: string): boolean =>
  /(^|\/)(\.[^/]+|node_modules|CMakeFiles)(\/|$)/.test(path);

/** A source file counts only if it defines a type. */
export const mayHoldTypes = (path: string, text: string): boolean =>
  !isSourcePath(path) || sceneFor(text) === 'struct';

/** A .h file may be either, so it is C only beside a .c file and no C++. */
export const areC = (paths: string[]): boolean =>
  paths.some((path) => path.endsWith('.c')) &&
  !paths.some((path) => /\.(cc|cpp|cxx|c\+\+|hh|hpp|hxx|h\+\+)$/i.test(path));
