// Texts that are too large for an entry of the history, such as a real program's trace. The browser's
// database keeps the latest of them, so that a reload and Back find them again.
import { createStore, delMany, get, set, update } from 'idb-keyval';
import { joined, piecesOf } from '../engine/long-text.ts';

/** A text lies in slices, so that no task has to copy all of it. */
export interface Receipt {
  id: string;
  slices: number;
}

const SLICE = 4_000_000;
const MOST_TEXTS = 6;
const MOST_SLICES = 125;

const store = createStore('cachewalk', 'large-texts');
const keysOf = ({ id, slices }: Receipt): string[] =>
  Array.from({ length: slices }, (_, index) => `${id}/${index}`);

/** By the name of its field, the text that was kept or read last. Stepping does not change it. */
const latest = new Map<string, { text: string; receipt: Receipt }>();
let writing: Promise<void> = Promise.resolve();

function* slicesOf(text: string): Generator<string> {
  for (const piece of piecesOf(text)) {
    for (let start = 0, end = 0; start < piece.length; start = end) {
      // The two halves of a character stay together.
      end = start + SLICE + ((piece.codePointAt(start + SLICE - 1) ?? 0) > 0xffff ? 1 : 0);
      yield piece.slice(start, end);
    }
  }
}

async function write(receipt: Receipt, slices: string[]): Promise<void> {
  const dropped: Receipt[] = [];
  const withRoom = (kept: Receipt[] = []): Receipt[] => {
    const all = [...kept, receipt];
    while (all.length > MOST_TEXTS || (all.length > 1 && all.flatMap(keysOf).length > MOST_SLICES))
      dropped.push(...all.splice(0, 1));
    return all;
  };
  await update('receipts', withRoom, store);
  await delMany(dropped.flatMap(keysOf), store);
  for (const [index, key] of keysOf(receipt).entries()) await set(key, slices[index], store);
}

/** It is written in the background. */
export function keepText(name: string, text: string): Receipt {
  const known = latest.get(name);
  if (known?.text === text) return known.receipt;
  const slices = [...slicesOf(text)];
  const receipt = { id: `${Date.now()}-${Math.random()}`, slices: slices.length };
  latest.set(name, { text, receipt });
  // A browser may refuse, and whoever reads the text then finds it gone.
  writing = writing.then(() => write(receipt, slices)).catch(() => {});
  return receipt;
}

/** Undefined if it is gone. */
export async function keptText(name: string, receipt: Receipt): Promise<string | undefined> {
  const known = latest.get(name);
  if (known?.receipt.id === receipt.id) return known.text;
  await writing;
  const slices: string[] = [];
  for (const key of keysOf(receipt)) {
    const slice = await get<string>(key, store).catch(() => undefined);
    if (slice === undefined) return undefined;
    slices.push(slice);
  }
  const text = joined(slices);
  latest.set(name, { text, receipt });
  return text;
}
