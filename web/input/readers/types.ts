// The types of a binary or of a compiled program, for the scene struct.
import { InputError } from '../../engine/errors.ts';
import { withCommas } from '../../engine/wording.ts';
import { TypeTable } from '../../layouts/type-table.ts';
import type { Compilation, Reader } from '../reader.ts';

const reader: Reader<Compilation> = {
  params: ['type'],
  async read(text, { params, host, task }) {
    const table = await TypeTable.of(text, task);
    const unused = ['sizes', 'defines'].filter((name) => params[name]);
    const notes = unused.map((name) => `The param "${name}" is for headers, and is not used here.`);
    const wanted = params.type?.trim();
    if (wanted) return { text: table.cut(table.fullName(wanted)), notes };
    const { layouts, refused } = await table.survey(host, task);
    const first = layouts.find(({ library }) => !library) ?? layouts[0];
    if (!first)
      throw new InputError(`data: ${refused[0]?.error ?? 'it has no struct, class or union'}`);
    if (table.size > 1) {
      notes.push(
        `${first.name} has the most to save, libraries' types aside. The param "type" picks another ` +
          `of the ${withCommas(table.size)}, and Types… or "cachewalk layouts" lists them.`,
      );
    }
    return { text: table.cut(first.name), notes };
  },
};

export default reader;
