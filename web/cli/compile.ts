import { InputError } from '../engine/errors.ts';
import { parseCompare } from '../engine/scenario.ts';
import { nodeHost } from '../node/host.ts';
import { BUILD_PARAMS } from '../program/order.ts';
import { compileBuilds } from '../program/publish.ts';
import { Options } from './options.ts';
import { programRequest } from './scenario.ts';
import { Terminal } from './terminal.ts';
import { writeResult } from './text-files.ts';

export async function compile(args: string[]): Promise<void> {
  const options = new Options(args, ['set', 'data', 'include', 'compare', 'output']);
  const output = options.get('output');
  // The ending keeps a slip from overwriting a source.
  if (!output || !/\.cwp$/i.test(output))
    throw new InputError('name the file to write, with -o NAME.cwp');
  const request = await programRequest(options);
  const terminal = new Terminal(request);
  const compiled = await terminal.watch((task) => compileBuilds(nodeHost, request.scenario, task));
  terminal.warn(compiled.diagnostics ?? []);
  for (const note of compiled.notes) terminal.note(note);
  const { params = {}, compare } = request.scenario;
  for (const name of Object.keys(params).concat(compare ? parseCompare(compare).name : [])) {
    if (!BUILD_PARAMS.some((each) => each === name))
      terminal.note(`a compiled program does not hold ${name}. Set it where the program is run.`);
  }
  await writeResult(output, compiled.text);
}
