// Compare's variants may name their memory differently, so a target has to exist in only one.

import type { PlannedOp } from './boundary.ts';
import { InputError, quoted } from './errors.ts';

/** Refuses a target that names nothing in any variant. `outlines` has the ops of each. */
export function checkTargets([first = [], ...others]: PlannedOp[][]): void {
  for (const [index, { number, text, strayTargets }] of first.entries()) {
    if (!strayTargets) continue;
    for (const [path, message] of Object.entries(strayTargets)) {
      if (others.every((ops) => Object.hasOwn(ops[index]?.strayTargets ?? {}, path)))
        throw new InputError(`op ${number}, ${quoted(text)}: ${message}`);
    }
  }
}
