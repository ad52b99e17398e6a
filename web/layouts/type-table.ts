// Finds a type in a binary's table, and cuts it out. See docs/contributing/formats.md.
import { areLong } from '../engine/errands.ts';
import { InputError, quoted } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { isCompiled } from '../engine/is-compiled.ts';
import { checkVersion } from '../engine/scenario.ts';
import { readTable } from '../engine/table.ts';
import { inSlices, type Task } from '../engine/task.ts';
import type { Survey } from '../engine/types.ts';
import { programTypes } from './program-types.ts';
import { surveyOf } from './survey.ts';

const OPENING = '\nclass\t';
const MOST_OFFERED = 12;

/** Without what `type` may leave out or write otherwise: spaces, std:: and the place of a namesake. */
const bare = (name: string): string => name.replace(/ \[.*\]$|\s|\bstd::/g, '');

export class TypeTable {
  private static latest: { data: string; table: TypeTable } | undefined;
  /** The rows of each class, by its number. */
  private readonly classes = new Map<string, string>();
  private readonly numbers = new Map<string, string>();
  private ranked: Survey | undefined;

  private constructor(readonly text: string) {}

  /** `data` is such a table, or a compiled program. The last is kept, for going from type to type. */
  static async of(data: string, task: Task): Promise<TypeTable> {
    if (TypeTable.latest?.data === data) return TypeTable.latest.table;
    checkVersion(/^#cachewalk types (\d+)/.exec(data)?.[1], 'table of types');
    const table = new TypeTable(
      isCompiled(data) ? programTypes(data) : data.replace(/(?<! ) +$/gm, ''),
    );
    await table.index(task);
    TypeTable.latest = { data, table };
    return table;
  }

  async survey(host: Host, task: Task): Promise<Survey> {
    const job = { text: this.text, files: {}, params: {}, withFields: false };
    if (areLong(job)) this.ranked ??= await host.inWorker?.('listTypes', job, task);
    this.ranked ??= await surveyOf(host, this.text, {}, task);
    return this.ranked;
  }

  get size(): number {
    return this.numbers.size;
  }

  /** The name may leave out namespaces and outer classes. */
  fullName(wanted: string): string {
    if (this.numbers.has(wanted)) return wanted;
    const names = [...this.numbers.keys()];
    const asked = bare(wanted.replace(/^(struct|class|union)\s+/, ''));
    const same = names.filter((name) => bare(name) === asked);
    const found =
      same.length > 0 ? same : names.filter((name) => bare(name).endsWith(`::${asked}`));
    if (found.length === 1 && found[0]) return found[0];
    const listOf = (all: string[]): string =>
      all.slice(0, MOST_OFFERED).map(quoted).join(', ') +
      (all.length > MOST_OFFERED ? ` and ${all.length - MOST_OFFERED} more` : '');
    const all = 'Types… in the lab, or "cachewalk layouts", lists them all.';
    if (found.length > 1)
      throw new InputError(`the type ${wanted} could be any of ${listOf(found)}. ${all}`);
    const alike = names.filter((name) => bare(name).toLowerCase().includes(asked.toLowerCase()));
    const hint =
      alike.length > 0
        ? `Alike are ${listOf(alike)}.`
        : 'A compiler records only the types that the code uses.';
    throw new InputError(`unknown type ${quoted(wanted)}. ${hint} ${all}`);
  }

  /** The scene's prepared data: this class, and those that it is made of. */
  cut(name: string): string {
    const chosen = this.numbers.get(name) ?? '';
    const needed = new Set([chosen]);
    let rows = '';
    for (const number of needed) {
      const own = this.classes.get(number) ?? '';
      for (const [, part = ''] of own.matchAll(/\n(?:field|base)\t(\d+)/g)) needed.add(part);
      rows += own;
    }
    const [, machine] = this.text.split('\n', 2);
    return `#cachewalk declarations 1\n${machine}\nchosen\t${chosen}${rows}\n`;
  }

  private async index(task: Task): Promise<void> {
    const { text } = this;
    if (!/^.*\nmachine\t/.test(text)) throw new InputError('data: this table of types is damaged');
    let at = text.indexOf(OPENING);
    await inSlices(task, () => {
      if (at < 0) return undefined;
      const end = text.indexOf(OPENING, at + 1);
      const rows = text.slice(at, end < 0 ? undefined : end);
      const [[, number = '', name = '', flags = ''] = []] = readTable(rows.split('\n', 2)[1] ?? '');
      this.classes.set(number, rows);
      if (!/unnamed|declared|sized/.test(flags)) this.numbers.set(name, number);
      at = end;
      return at / text.length;
    });
  }
}
