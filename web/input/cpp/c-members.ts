// Members that a struct may have in C++ but not in C, or that compilers of C do not agree on.
import { type Declaration, hasWord, isData } from './declaration.ts';
import { Refusal } from './refusal.ts';
import type { Statement } from './statements.ts';
import type { Target } from './targets.ts';

export function checkC(
  statement: Statement,
  declaration: Declaration | undefined,
  target: Target,
): void {
  if (statement.kind === 'function') throw new Refusal('C has no methods');
  if (!declaration) return;
  if (hasWord(declaration, 'static', 'typedef', '=', '&', '&&'))
    throw new Refusal(
      'C has no static members, typedefs, references or default values in a struct',
    );
  const { definition } = declaration;
  if (target !== 'windows-x64' || !definition || isData(declaration)) return;
  if (!definition.key.startsWith('enum'))
    throw new Refusal('MSVC makes a member of a struct with a tag and no name: not supported');
}
