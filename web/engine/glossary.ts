// The words of the cache, as they explain themselves in lessons and in the cache pane.

export interface Term {
  name: string;
  meaning: string;
  /** The colour of the thing that it names. */
  role: 'ink' | 'muted' | 'good' | 'bad' | 'accent' | 'field0' | 'field3';
}

const term = (name: string, role: Term['role'], meaning: string): Term => ({ name, role, meaning });

export const GLOSSARY: readonly Term[] = [
  term(
    'cache',
    'field0',
    'A small, fast memory beside the processor. It keeps copies of the parts of main memory that were used lately.',
  ),
  term(
    'cache line',
    'field0',
    'The piece in which memory is copied to the cache, usually 64 bytes. Asking for one byte brings its whole line.',
  ),
  term('hit', 'good', 'A read or write whose line is already in the cache. It takes a few cycles.'),
  term(
    'miss',
    'bad',
    'A read or write whose line is not in the cache. Fetching it from main memory takes hundreds of cycles.',
  ),
  term(
    'cycle',
    'ink',
    'One tick of the processor’s clock, about a third of a nanosecond. An addition takes about one.',
  ),
  term(
    'model cycles',
    'ink',
    'A simulated cost: each access counts the latency of the level that answered it. Real processors overlap their waits, so this is not a running time.',
  ),
  term(
    'evicted',
    'bad',
    'Pushed out of the cache to make room for another line. Using it again is a miss.',
  ),
  term(
    'set',
    'accent',
    'One of the groups that a cache is divided into. A line’s address decides its set, and it can be stored only there.',
  ),
  term(
    'way',
    'ink',
    'One place for a line within a set. A set with two ways holds two lines at a time.',
  ),
  term(
    'tag',
    'field3',
    'The upper bits of an address. They are stored with a line, to tell it from the other lines that share its set.',
  ),
  term(
    'offset',
    'ink',
    'The lowest bits of an address. They say which byte of the line is wanted.',
  ),
  term('valid', 'ink', 'A bit that is 1 once a way holds a line, and 0 while it is empty.'),
  term(
    'dirty',
    'ink',
    'A bit that is 1 if the line has been changed in the cache, and memory does not have the change yet.',
  ),
  term(
    'age',
    'ink',
    'How many other lines of the set have been used since this one was; under FIFO, how many have arrived since. LRU and FIFO evict the oldest.',
  ),
  term(
    'compulsory',
    'bad',
    'A miss on the first use of a line. No cache, however large, would have had it.',
  ),
  term(
    'capacity',
    'bad',
    'A miss on a line that was here before, and was evicted because the whole cache is too small for the data in use.',
  ),
  term(
    'conflict',
    'bad',
    'A miss on a line that was evicted because its own set was full, although the cache as a whole is large enough.',
  ),
  term(
    'written back',
    'ink',
    'Copied to the level below when it was evicted, because it had been changed in the cache.',
  ),
  term(
    'write-through',
    'ink',
    'A rule by which every write also goes straight to memory, so no line is ever dirty.',
  ),
  term(
    'no-write-allocate',
    'ink',
    'A rule by which a write that misses goes past the cache, and brings no line in.',
  ),
  term(
    'prefetched',
    'ink',
    'Fetched before anyone asked, because the processor saw a steady pattern of addresses.',
  ),
  term(
    'padding',
    'ink',
    'Bytes that the compiler leaves empty, so that the next field starts at a multiple of its alignment.',
  ),
];

/** By its name, or by the plural of that. */
export function findTerm(words: string, terms: readonly Term[] = GLOSSARY): Term | undefined {
  const wanted = words.toLowerCase().replace(/\s+/g, ' ');
  return terms.find(({ name }) =>
    ['', 's', 'es'].some((end) => name.toLowerCase() + end === wanted),
  );
}
