// An enum: its size, and its enumerators as constants.
import { hasAttribute, liftAttributes } from './attributes.ts';
import type { Definition } from './declaration.ts';
import { at, Refusal } from './refusal.ts';
import type { Resolver } from './resolver.ts';
import { respelt } from './respell.ts';
import { Scope, type Site, type Type } from './scope.ts';
import { splitAtCommas, type Token } from './tokens.ts';

/** Declares the enumerators too: in `site.scope` as well, unless it is an `enum class`. */
export function enumType(
  resolver: Resolver,
  definition: Definition,
  site: Site,
  key: string,
): Type {
  const { rows } = resolver;
  const { parents, attributes, body } = definition;
  const isScoped = definition.key === 'enum class';
  const scope = new Scope(site.scope, `${key}::`);
  const stated = (): number | undefined => {
    if (parents.length > 0) return resolver.typeOf(respelt(parents), site).row();
    return isScoped ? rows.scalar('int') : undefined;
  };

  const values: (() => number)[] = [];
  let last = { value: () => rows.number(0), steps: -1 };
  // Enumerators are split only at commas: a `<` among them is a comparison or a shift.
  for (const part of splitAtCommas(liftAttributes(body?.inner ?? [])[0])) {
    const [name, equals, ...expression] = part as [Token?, ...Token[]];
    if (!name) continue;
    const here = { scope, index: name.index - 1, place: name };
    const written = resolver.once(name.text, () => {
      if (name.kind !== 'word' || equals?.text !== '=') {
        throw new Refusal(
          `the values of ${key} cannot be read: a macro or an #include may give them`,
          name,
        );
      }
      return resolver.constant(expression, here);
    });
    last =
      equals || name.kind !== 'word'
        ? { value: written, steps: 0 }
        : { ...last, steps: last.steps + 1 };
    const { value, steps } = last;
    const row = (): number => {
      const wide = rows.literal({ value: BigInt(steps), flags: ['ll'] });
      const number = steps === 0 ? value() : rows.add('binary', name, '+', value(), wide);
      const type = stated();
      return type === undefined
        ? rows.add('enumerator', name, number)
        : rows.add('cast', name, type, number);
    };
    // In a run that counts up, only the first and the last can decide the size.
    if (steps > 1) values.pop();
    values.push(row);
    for (const home of isScoped ? [scope] : [scope, site.scope]) {
      home.declareFrom(name, name.text, name.index, { kind: 'value', row });
    }
  }

  const row = resolver.once(key, () =>
    at(site.place, () => {
      if (definition.fault) throw definition.fault;
      const flags = hasAttribute(attributes, 'packed') ? 'packed' : '';
      const needed = resolver.target === 'windows-x64' ? [] : values;
      if (!body && stated() === undefined)
        throw new Refusal(`the type ${key} is unknown`, undefined, [key]);
      const type =
        stated() ?? rows.add('enum', site.place, flags, ...needed.map((value) => value()));
      const align = resolver.alignment(attributes, site);
      return align === undefined ? type : rows.add('aligned', site.place, type, align);
    }),
  );
  return { key, row, members: () => scope };
}
