// Folds a structure's file into the plain C++ that it is under the null probe.
// docs/contributing/plain-source.md has the rules.
import { Draft, range, replace } from './draft.ts';
import { LAYOUT_RULES } from './layout.ts';
import { LEFTOVER_RULES } from './leftovers.ts';
import { findMarks, findOpening, type Mark, type Opening } from './marks.ts';
import { PROBE_CALL_RULES, PROBE_TYPE } from './probe-calls.ts';
import { arrayLabels, PROBE_DECLARATION_RULES, PROBE_ONLY_RULES } from './probe-declarations.ts';

export interface Folded {
  text: string;
  marks: Mark[];
  /** The line at which to show the file while nothing is marked. */
  opening: Opening;
}

const ALLOCATION = '#include "structures/basics/allocation.hpp"\n';

function includeAllocation(draft: Draft): Draft {
  const allocates = /(?<![\w.>:])(allocate(_aligned)?<|deallocate\()/;
  if (!allocates.test(draft.text) || draft.path.endsWith('/allocation.hpp')) return draft;
  const includes = draft.all('preproc_include');
  const own = includes.find(({ text }) => text.includes('"structures/'))?.startIndex;
  const at = own ?? includes.at(-1)?.endIndex ?? draft.text.indexOf('\nnamespace');
  return draft.edited([replace(range(at, at), own ? ALLOCATION : `\n${ALLOCATION}`)]);
}

function refuseProbes(draft: Draft): void {
  const probe = new RegExp(`^(probe|${PROBE_TYPE})$`);
  for (const name of draft.all('identifier', 'type_identifier', 'namespace_identifier')) {
    if (probe.test(name.text)) draft.fail(name, `no rule removes this use of \`${name.text}\``);
  }
}

export async function fold(path: string, source: string): Promise<Folded> {
  const original = await Draft.of(path, source);
  const folded = original
    .edited([...arrayLabels(original)])
    .settled(PROBE_ONLY_RULES)
    .settled(PROBE_CALL_RULES)
    .settled(PROBE_DECLARATION_RULES)
    .settled(LEFTOVER_RULES);
  const plain = includeAllocation(folded).settled(LAYOUT_RULES);
  refuseProbes(plain);
  const marks = findMarks(plain);
  const opening = findOpening(plain, marks);
  for (const draft of [original, folded, plain]) draft.close();
  return { text: plain.text, marks, opening };
}
