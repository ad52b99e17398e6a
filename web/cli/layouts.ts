// `cachewalk layouts`: every type of binaries or of headers, those with most to save first.
import { InputError } from '../engine/errors.ts';
import type { Refused, TypeLayout } from '../engine/types.ts';
import { counted, withCommas } from '../engine/wording.ts';
import { allTypes } from '../input/all-types.ts';
import { savingOf } from '../layouts/survey.ts';
import { nodeHost } from '../node/host.ts';
import { Options } from './options.ts';
import { layoutsRequest } from './scenario.ts';
import { printable, Terminal } from './terminal.ts';

const MOST_REFUSALS = 10;

function tableOf(layouts: TypeLayout[]): string[] {
  const figures = (layout: TypeLayout): string[] => [
    ...[savingOf(layout), layout.size, layout.smallest].map((each, column) =>
      layout.fixed && column !== 1 ? '?' : withCommas(each),
    ),
    withCommas(layout.padding),
  ];
  const rows = [['saves', 'size', 'reordered', 'padding'], ...layouts.map(figures)];
  const widths = [0, 1, 2, 3].map((column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const names = [
    'type',
    ...layouts.map(({ name, place }) =>
      place && !name.endsWith(']') ? `${name}  (${place})` : name,
    ),
  ];
  return rows.map((row, index) =>
    [...row.map((cell, column) => cell.padStart(widths[column] ?? 0)), names[index]].join('  '),
  );
}

function summaryOf(layouts: TypeLayout[]): string {
  const smaller = layouts.filter((each) => savingOf(each) > 0).length;
  const fixed = layouts.filter((each) => each.fixed).length;
  return (
    `Reordering makes ${withCommas(smaller)} of ${counted(layouts.length, 'type')} smaller. Sizes are in bytes.` +
    (fixed > 0
      ? ` For the ${withCommas(fixed)} with a ?, the debug information does not tell.`
      : '')
  );
}

function refusalsOf(refused: Refused[], all: boolean): string[] {
  const shown = all ? refused : refused.slice(0, MOST_REFUSALS);
  const lines = shown.map(({ name, error }) => `${name} has no layout: ${error}`);
  const more = refused.length - shown.length;
  return more > 0 ? [...lines, `${more} more have no layout. --refused lists them all.`] : lines;
}

export async function layouts(args: string[]): Promise<void> {
  const switches = ['json', 'refused'];
  const options = new Options(args, ['set', 'include', 'top', ...switches], switches);
  const isJson = options.get('json') !== undefined;
  const most = options.number('top', 1, 1_000_000);
  const request = await layoutsRequest(options);
  const terminal = new Terminal(request);
  const {
    layouts: all,
    refused,
    notes,
  } = await terminal.watch((task) => allTypes(nodeHost, request.scenario, isJson, task));
  for (const note of [...notes, ...refusalsOf(refused, options.get('refused') !== undefined)])
    terminal.note(printable(note));
  if (all.length === 0)
    throw new InputError(refused[0]?.error ?? 'there is no struct, class or union in it');
  const shown = all.slice(0, most);
  if (isJson) return console.log(JSON.stringify(shown, null, process.stdout.isTTY ? 2 : 0));
  console.log([summaryOf(all), '', ...tableOf(shown)].map(printable).join('\n'));
}
