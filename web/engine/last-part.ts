/** The name of the file at `path`. */
export const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
