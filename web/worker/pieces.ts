// Copying a long text between threads in one message would freeze the page. So if a job or a result
// has a long `text`, that travels ahead of it in pieces.
import { breathe } from '../engine/task.ts';

export type Parcel<Value> = { piece: string } | { whole: Value };

const PIECE = 8_000_000;

export async function send<Value>(
  value: Value,
  post: (parcel: Parcel<Value>) => void,
): Promise<void> {
  const { text } = value as { text?: string };
  if (!text || text.length <= PIECE) return post({ whole: value });
  for (let at = 0; at < text.length; at += PIECE) {
    await breathe();
    post({ piece: text.slice(at, at + PIECE) });
  }
  post({ whole: { ...value, text: '' } });
}

/** Returns a function to hand each parcel to. */
export function receiver<Value>(take: (value: Value) => void): (parcel: Parcel<Value>) => void {
  const pieces: string[] = [];
  return async (parcel) => {
    if ('piece' in parcel) return void pieces.push(parcel.piece);
    if (pieces.length === 0) return take(parcel.whole);
    const text = pieces.splice(0).join('');
    await breathe();
    take({ ...parcel.whole, text });
  };
}
