// What shows that a file is a compiler's list of dependencies, such as gcc -MM writes.

const OBJECT_FROM_SOURCE =
  /^[^\n:#]{1,300}\.(o|obj)( \S+\.d)? ?:[\s\\]+[^\n:;]{1,300}\.(c|cc|cpp|cxx|mm?|S)(\s|$)/;

export const isCompilerRules = (head: string): boolean => OBJECT_FROM_SOURCE.test(head.trimStart());
