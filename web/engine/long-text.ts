// A browser joins strings lazily, and copies them into one only when the result is first read. For
// a file of hundreds of megabytes that copy would freeze the page. So its pieces are remembered,
// and whatever needs only its beginning, or can take it piece by piece, asks here.

const LONGEST_COPIED = 64_000_000;

let latest: { text: string; pieces: string[] } | undefined;

export function joined(pieces: string[]): string {
  const text = pieces.reduce((all, piece) => all + piece, '');
  if (text.length > LONGEST_COPIED) latest = { text, pieces };
  return text;
}

export const piecesOf = (text: string): string[] =>
  text === latest?.text ? latest.pieces : [text];

/** All of it, or several megabytes. */
export const beginningOf = (text: string): string => piecesOf(text)[0] ?? '';
