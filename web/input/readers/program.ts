// C and C++ sources, for the scene program. The compiler is the last resort: a program that was
// given compiled, or that is one of the examples, needs none.
import { InputError, messageOf } from '../../engine/errors.ts';
import { isCompiled } from '../../engine/is-compiled.ts';
import { buildsIn, settingsOf, sourcesOf } from '../../program/compiled.ts';
import { compiledExample } from '../../program/examples.ts';
import { bareCode } from '../../program/includes.ts';
import { otherPrograms } from '../../program/mains.ts';
import { BUILD_PARAMS, keyOf, type Order, orderFor } from '../../program/order.ts';
import { unpacked } from '../../program/packing.ts';
import { NO_COMPILER } from '../../program/release.ts';
import type { Compilation, ReadContext, Reader } from '../reader.ts';

const orderOf = (build: string): Order => orderFor(sourcesOf(build), settingsOf(build));

/** A compiled program keeps its own sources and settings, except those that the scenario gives. */
function orderIn(data: string, texts: Record<string, string>, context: ReadContext): Order {
  const { params, given } = context;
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
    const at = text.includes('catch') ? bareCode(text).search(/\bcatch\s*\(/) : -1;
    if (at < 0) continue;
    const line = text.slice(0, at).split('\n').length;
    return [`${name}:${line}: catch never catches here. A throw ends the program.`];
  }
  return [];
}

/** For a site with no compiler: how the wanted build differs from the one that was published. */
function missingBuild(order: Order, published: string): InputError | undefined {
  const held = orderOf(published);
  const changed = BUILD_PARAMS.filter((name) => order[name] !== held[name]);
  if (changed.length === 0) return undefined;
  const settings = changed.map((name) => `${name}=${order[name]}`).join(' and ');
  return new InputError(
    `this compiled program has no build with ${settings}. \`cachewalk compile --compare\` puts ` +
      `several builds in one file. As it is, ${NO_COMPILER}`,
  );
}

const reader: Reader<Compilation> = {
  params: BUILD_PARAMS,
  async read(data, context) {
    const { host, files, task } = context;
    const own = isCompiled(data) ? buildsIn(data) : [];
    const apart = otherPrograms({ data, files });
    const parts = Object.entries(files).filter(([name]) => !apart.includes(name));
    const order = orderIn(data, Object.fromEntries(parts), context);
    const [key, notes] = [keyOf(order), notesOn(order)];
    const further: string[] = [];
    for (const [name, text] of Object.entries(files).filter(([each]) => apart.includes(each))) {
      if (isCompiled(text)) further.push(...buildsIn(text, name));
      else notes.push(`${name}: it has a main of its own, so it runs only when it is compared.`);
    }
    const ready =
      [...own, ...further].find((build) => keyOf(orderOf(build)) === key) ??
      (await compiledExample(host, order));
    if (ready) return { text: await unpacked(ready), notes };
    const { compilerOf } = await import('../../program/compiler.ts');
    try {
      return { ...(await compilerOf(host).compile(order, task)), notes };
    } catch (error) {
      throw (own[0] && messageOf(error) === NO_COMPILER && missingBuild(order, own[0])) || error;
    }
  },
};

export default reader;
