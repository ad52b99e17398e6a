// What shows that a file is a compiler's list of dependencies, such as gcc -MM writes.

/** Whether its first rule makes an object from a source. */
export function isCompilerRules(head: string): boolean {
  return /^\s*[^\n:#]{1,300}\.(o|obj)( \S+\.d)? ?:[\s\\]+[^\n:;]{1,300}\.(c|cc|cpp|cxx|mm?|S)(\s|$)/.test(
    head,
  );
}
