// The attribute `input`: the address of a data file, or of several with | between them.
import { isBinary } from '../binary/kinds.ts';
import { comparedNames } from '../engine/compared-data.ts';
import { InputError, NotFetched } from '../engine/errors.ts';
import { fetchBytes } from '../engine/fetch-bytes.ts';
import type { Scenario } from '../engine/types.ts';
import { decodeText } from '../input/decode.ts';
import { pageHost } from '../player/page-host.ts';
import { checkProgramFile } from '../program/compiled.ts';

type Texts = Pick<Scenario, 'data' | 'files'>;

export async function textAt(address: string): Promise<string> {
  const bytes = await fetchBytes(address, address);
  if (isBinary(bytes)) {
    const { readBinaries } = await import('../binary/read.ts');
    return readBinaries(pageHost, [{ name: address, bytes }], 'types');
  }
  const text = decodeText(bytes, address);
  checkProgramFile(text, address);
  return text;
}

/** The last part of its path. */
function fileNameOf(address: string): string {
  const name = address.replace(/[?#].*/s, '').replace(/.*\//s, '');
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

async function onlyInput(address: string): Promise<Texts> {
  try {
    return { data: await textAt(address) };
  } catch (error) {
    if (!(error instanceof NotFetched && error.status === 404 && address.includes('|')))
      throw error;
    const names = address.split('|').map((each) => fileNameOf(each.trim()));
    throw new InputError(
      `${error.message}. For several files, add compare="data=${names.join('|')}"`,
    );
  }
}

/** A bar may be part of one address, so it separates them only where several can be meant. */
export async function inputTexts(input: string, scenario: Scenario): Promise<Texts> {
  const compared = comparedNames(scenario);
  const takesSeveral = compared.length > 0 || scenario.scene === 'program';
  if (!takesSeveral || input.startsWith('data:')) return onlyInput(input);
  const addresses = input.split('|').flatMap((each) => each.trim() || []);
  const named = addresses.map(async (address) => {
    const name = compared.includes(address) ? address : fileNameOf(address);
    return [name, await textAt(address)] as const;
  });
  const files = await Promise.all(named);
  const repeated = files.find(
    ([name], index) => files.findIndex(([each]) => each === name) < index,
  );
  if (repeated) {
    throw new InputError(
      `input: two files are called ${repeated[0]}. In compare, write their whole addresses.`,
    );
  }
  if (compared.length > 0) return { files: Object.fromEntries(files) };
  return { data: files[0]?.[1], files: Object.fromEntries(files.slice(1)) };
}
