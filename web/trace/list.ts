// All of what a trace's listing shows a part of: the rankings as CSV, or each access's outcome.
import type { Instance } from '../engine/instance.ts';

export function* wholeList(instance: Instance): Generator<string, undefined> {
  for (let number = 0; ; number++) {
    const part = instance.sourceText(`#list ${number}`);
    if (part === '') return;
    yield part;
  }
}
