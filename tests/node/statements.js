/** Whether a line of C++ starts a statement: it is no blank, comment, label, brace or step. */
export function isStatement(line) {
  const code = line.replace(/\/\/.*/, '').trim();
  return /\w/.test(code) && !/^(#|\w+:$|\} else \{$|\w+(\.|::)step\()/.test(code);
}
