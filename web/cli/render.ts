import { extname } from 'node:path';
import { InputError, unknownWord } from '../engine/errors.ts';
import { checkPicture, FORMATS, PICTURE_OPTIONS } from '../export/request.ts';
import { pictureOf } from '../node/pictures.ts';
import { Options, SCENARIO_OPTIONS } from './options.ts';
import { openIn } from './run.ts';
import { requestOf } from './scenario.ts';
import { Terminal } from './terminal.ts';
import { writeResult } from './text-files.ts';

export async function render(args: string[]): Promise<void> {
  const options = new Options(args, [...SCENARIO_OPTIONS, 'output', ...PICTURE_OPTIONS]);
  const output = options.get('output');
  if (!output) throw new InputError('name the file to write, with -o');
  const ending = extname(output).slice(1).toLowerCase();
  const format = FORMATS.find((each) => each === ending);
  if (!format) throw unknownWord('file ending', ending, FORMATS);
  const given = PICTURE_OPTIONS.map((name) => [name, options.get(name)]);
  const picture = checkPicture(Object.fromEntries(given), '--');
  const request = await requestOf(options);
  const terminal = new Terminal(request);
  const session = await openIn(terminal, request.scenario);
  const bytes = await pictureOf(session, format, picture, (note) => terminal.note(note));
  await writeResult(output, bytes);
}
