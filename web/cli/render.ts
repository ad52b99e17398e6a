import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { InputError, unknownWord } from '../engine/errors.ts';
import { pictureOf } from '../export/in-node.ts';
import { checkPicture, FORMATS, PICTURE_OPTIONS } from '../export/request.ts';
import { fileProblem, Options, SCENARIO_OPTIONS } from './options.ts';
import { scenarioOf } from './scenario.ts';

export async function render(args: string[]): Promise<void> {
  const options = new Options(args, [...SCENARIO_OPTIONS, 'output', ...PICTURE_OPTIONS]);
  const output = options.get('output');
  if (!output) throw new InputError('name the file to write, with -o');
  const ending = extname(output).slice(1).toLowerCase();
  const format = FORMATS.find((each) => each === ending);
  if (!format) throw unknownWord('file ending', ending, FORMATS);
  const given = PICTURE_OPTIONS.map((name) => [name, options.get(name)]);
  const picture = checkPicture(Object.fromEntries(given), '--');
  const note = (text: string): void => console.error(`note: ${text}`);
  const bytes = await pictureOf(await scenarioOf(options), format, picture, note);
  await writeFile(output, bytes).catch((error: unknown) => {
    throw fileProblem('write', output, error);
  });
}
