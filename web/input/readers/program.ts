// C and C++ sources, for the scene program. The compiler is the last resort: a program that was
// given compiled, or that is one of the examples, needs none.
import { isCompiled, settingsOf, sourcesOf } from '../../program/compiled.ts';
import { compiledExample } from '../../program/examples.ts';
import { bareCode } from '../../program/includes.ts';
import { BUILD_PARAMS, keyOf, type Order, orderFor } from '../../program/order.ts';
import type { Compilation, ReadContext, Reader } from '../reader.ts';

/** A compiled program keeps its own sources and settings, except those that the scenario gives. */
function orderIn(data: string, { params, given, files }: ReadContext): Order {
  const texts = Object.fromEntries(Object.entries(files).filter(([, text]) => !isCompiled(text)));
  if (!isCompiled(data)) return orderFor({ data, files: texts }, params);
  const held = sourcesOf(data);
  const asked = Object.fromEntries(given.map((name) => [name, params[name]]));
  return orderFor(
    { ...held, files: { ...held.files, ...texts } },
    { ...settingsOf(data), ...asked },
  );
}

function notesOn({ sources }: Order): string[] {
  for (const [name, text] of sources.filter(([each]) => /\.(cc|cpp|cxx|c\+\+)$/.test(each))) {
    const at = bareCode(text).search(/\bcatch\s*\(/);
    if (at < 0) continue;
    const line = text.slice(0, at).split('\n').length;
    return [`${name}:${line}: catch never catches here. A throw ends the program.`];
  }
  return [];
}

const reader: Reader<Compilation> = {
  params: BUILD_PARAMS,
  async read(data, context) {
    const { host, files, task } = context;
    const order = orderIn(data, context);
    const [key, notes] = [keyOf(order), notesOn(order)];
    const fits = (text: string): boolean =>
      isCompiled(text) && keyOf(orderFor(sourcesOf(text), settingsOf(text))) === key;
    const ready =
      [data, ...Object.values(files)].find(fits) ?? (await compiledExample(host, order));
    if (ready) return { text: ready.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), notes };
    const { compilerOf } = await import('../../program/compiler.ts');
    return { ...(await compilerOf(host).compile(order, task)), notes };
  },
};

export default reader;
