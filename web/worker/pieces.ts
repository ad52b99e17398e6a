// Copying a long text between threads in one message would freeze the page. So if a job or a result
// has a long `text`, that travels ahead of it in pieces.
import { joined, piecesOf } from '../engine/long-text.ts';
import { breathe } from '../engine/task.ts';

export type Parcel<Value> = { piece: string } | { whole: Value };

const PIECE = 8_000_000;

export async function send<Value>(
  value: Value,
  post: (parcel: Parcel<Value>) => void,
): Promise<void> {
  const { text } = value as { text?: string };
  if (!text || text.length <= PIECE) return post({ whole: value });
  for (const part of piecesOf(text)) {
    for (let at = 0, end = 0; at < part.length; at = end) {
      end = at + PIECE + +((part.codePointAt(at + PIECE - 1) ?? 0) > 0xffff);
      await breathe();
      post({ piece: part.slice(at, end) });
    }
  }
  post({ whole: { ...value, text: '' } });
}

/** Returns a function to hand each parcel to. */
export function receiver<Value>(take: (value: Value) => void): (parcel: Parcel<Value>) => void {
  const pieces: string[] = [];
  return async (parcel) => {
    if ('piece' in parcel) return void pieces.push(parcel.piece);
    // Receiving a long list takes a while too.
    await breathe();
    take(pieces.length > 0 ? { ...parcel.whole, text: joined(pieces) } : parcel.whole);
  };
}
