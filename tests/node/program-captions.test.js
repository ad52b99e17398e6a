// What a program's captions say that each kind of line changed, and where it missed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { plainCaption } from '../../web/engine/snapshot.ts';
import { open } from './support.js';

const data = readFileSync(new URL('fixtures/captions.cpp', import.meta.url), 'utf8');
const session = await open({
  scene: 'program',
  data,
  params: { stdin: '12' },
  files: { 'counter.h': 'inline int calls;\ninline void count() {\n  ++calls;\n}\n' },
});

/** At the line that ends in that comment. Its own number is given as #, and the next one as +. */
async function captionAt(place) {
  const [name, run = 1] = place.split(':');
  const line = data.split('\n').findIndex((text) => text.endsWith(`// ${name}`)) + 1;
  await session.seek(`@${line}:${run}`);
  return plainCaption(session.variants[0].instance.moment().caption)
    .replace(new RegExp(`(?<=ine )${line}\\b`), '#')
    .replace(new RegExp(`(?<=ine )${line + 1}\\b`), '+');
}

const OPENINGS = {
  'variables, elements and fields': {
    array: 'Line # sets a to [5, 4, 3, 2, 1, 0].',
    swap: 'Line # swaps a[2] and a[3]. All 4 accesses hit.',
    sort: 'Line # writes 4 elements of a.',
    address: 'Line # points p at a[4].',
    cell: 'Line # sets grid[2][5] to 7. It misses once, in grid[2][5].',
    condition: 'With grid[2][5] = 7 and *p = 4, line # goes on to line +.',
    structs: 'Line # sets from to {x: 1, y: 2} and to to {x: 3, y: 4}.',
    field: 'Line # sets from.y to 9.',
    'struct-swap': 'Line # swaps from and to.',
    bits: 'Line # sets flags.layer to 5.',
    many: 'Line # changes b, c, d and more.',
    global: 'Before main, line # makes scores, with 3 elements.',
  },
  'calls and returns': {
    square: 'square is called with x = 2, and returns 4.',
    back: 'Back in plain, line # sets b to 4.',
    twice: "twice is called with number at plain's b.",
    through: 'Line # sets *number to 8, and twice returns.',
    finished: 'Back in plain, line # finishes.',
    'fib:2': 'fib is called with n = 5.',
    'sum:2': 'fib returns 2.',
    constructor: 'Account::Account is called with name = "Ada".',
    member: 'Line # sets this->balance to 5, and Account::pay returns.',
    jump: 'Line # goes on to line',
    'last-word': 'Line # sets total to 3, and counting returns.',
  },
  'input and output': {
    print: 'Back in plain, line # prints "8\\n".',
    error: 'Line # prints "oh\\n" to standard error.',
    input: 'Line # reads standard input and sets b to 12.',
    file: 'Line # tries to open a file, and plain returns. A program here has no files',
  },
  'blocks and their owners': {
    new: 'Line # allocates a Node (8 bytes) and points head at it.',
    link: 'Line # points head->next at the node that holds 20.',
    delete: 'Line # frees the node that holds 20.',
    'new-array': 'Line # allocates an array of 100 int (400 bytes) and points numbers at it.',
    fill: 'Line # writes 40 elements of numbers.',
    'delete-array': 'Line # frees an array of 100 int (400 bytes).',
    move: 'Line # sets owner to nullptr and points heir at a Point (8 bytes).',
    shared: 'Line # points again at *shared, which has 2 owners.',
    partner: 'Line # points bob->partner at the node that holds 30, which has 2 owners.',
  },
  'the standard containers': {
    vector: 'Line # makes v, with 4 elements.',
    grow: 'v was full, so line # moves its 4 elements to a block with room for 8, and adds one more.',
    append: 'Line # appends 6 to v, which now has 6 elements. Its one access hits.',
    pop: 'Line # removes an element from v, which now has 6.',
    element: 'Line # sets v[1] to 8.',
    reverse: 'Line # writes 5,000 elements of v. All 10,000 accesses hit.',
    clear: 'Line # empties v.',
    'keys:3': 'Line # inserts the key 13 into by_id, which grows from 2 buckets to 5.',
    value: 'Line # sets by_id[8] to 3.',
    splice: 'Line # sets order to [3, 1, 2].',
    set: 'Line # inserts "pear" into words, which now has 1 element.',
    longer: 'Line # sets text to "hi there, <b>all</b>\\n".',
    optional: 'Line # sets maybe to 3.',
    nested: 'Line # puts 4 into rows[1], in a block with room for 1.',
  },
};

for (const [subject, openings] of Object.entries(OPENINGS)) {
  test(`captions tell of ${subject}`, async () => {
    const found = {};
    for (const [place, opening] of Object.entries(openings))
      found[place] = (await captionAt(place)).slice(0, opening.length);
    assert.deepEqual(found, openings);
  });
}

test('the arguments of a call that is passed through are no change', async () => {
  assert.equal(await captionAt('nested-call'), 'negated is called with n = 7, and returns -7.');
});

test('the misses that captions count are those of the cache', async () => {
  const { instance } = session.variants[0];
  let before = 0;
  for (let step = 1; step < session.steps; step++) {
    await session.seek(step);
    const caption = plainCaption(instance.moment().caption);
    const [, word = '0'] = caption.match(/ misses (once|twice|[\d,]+)/) ?? [];
    const { misses } = session.snapshot().cache.levels[0];
    if (!caption.includes('no files'))
      assert.equal({ once: 1, twice: 2 }[word] ?? +word.replace(',', ''), misses - before, caption);
    before = misses;
  }
  assert.ok(before > 300);
});
