// Reading a user's file, and saving a scenario as one.
import { isBinary } from '../binary/kinds.ts';
import { magicOf, readBinaries } from '../binary/read.ts';
import type { Scenario } from '../engine/types.ts';
import { checkFileSize, decodeText } from '../input/decode.ts';
import { pageHost } from '../player/page-host.ts';
import { save } from '../player/save.ts';
import { checkProgramFile } from '../program/compiled.ts';

/** In bytes. A larger file is decoded in a worker, and parsed there if it is a scenario. */
export const LARGEST_IN_PAGE = 32_000_000;

/** A binary comes as the table of its types. */
export async function textOf(file: File): Promise<string> {
  if (isBinary(await magicOf(file)))
    return readBinaries(pageHost, [{ name: file.name, bytes: file }], 'types');
  checkFileSize(file.size, file.name);
  const elsewhere =
    file.size > LARGEST_IN_PAGE && (await pageHost.inWorker?.('decode', { file }, {}));
  const text = elsewhere
    ? elsewhere.text
    : decodeText(new Uint8Array(await file.arrayBuffer()), file.name);
  checkProgramFile(text, file.name);
  return text;
}

export function saveScenario(scenario: Scenario): void {
  const text = `${JSON.stringify(scenario, null, 2)}\n`;
  save(`${scenario.scene}.json`, new Blob([text], { type: 'application/json' }));
}
