// Bytes to text, in each encoding that people's files come in.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { checkFileSize, decodeText } from '../../web/input/decode.ts';

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-16LE': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(text, 'utf16le').swap16(),
};
const TEXTS = ['a b\n', '東京,\x85\n1,2\n', 'город;x\r\nZoë 🙂 €;1\r\n'];
const decoded = (bytes) => decodeText(bytes, 'file');

for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`${name} with a byte-order mark is read`, () => {
    for (const text of [...TEXTS, '', '一一一'])
      assert.equal(decoded(encode(`\ufeff${text}`)), text);
  });
}

test('without a mark, UTF-8 is read, and UTF-16 is refused with how to save it', () => {
  for (const text of TEXTS) {
    assert.equal(decoded(Buffer.from(text)), text);
    for (const name of ['UTF-16LE', 'UTF-16BE'])
      assert.throws(() => decoded(ENCODINGS[name](text)), /UTF-16.*save it as UTF-8/);
  }
});

// Through the command, whose bundle has a standard TextDecoder in place of Node's.
test('Windows-1252 is read, however late its first sign comes', () => {
  const key = Buffer.from('\x80\x93caf\xe9\x94\x96\x8a\x9f\n', 'latin1');
  const input = Buffer.concat([Buffer.alloc(100_000, 'oak\n'), key]);
  const args = ['dist/node/cli.js', 'run', 'robin-hood', '--data', '-'];
  const { slots } = JSON.parse(execFileSync(process.execPath, args, { input })).state;
  assert.deepEqual(slots.flatMap((slot) => slot?.key ?? []).sort(), ['oak', '€“café”–ŠŸ']);
});

test('a file that is not text is refused, with what to give instead', () => {
  const refused = (text, message) =>
    assert.throws(() => decoded(Buffer.from(text, 'latin1')), { name: 'InputError', message });
  refused('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0', /^file is not a text file\./);
  refused(`${'a line of text\n'.repeat(20)}\0`, /not a text file/);
  refused('PK\x03\x04\x14\0\0\0\0\0', /save it as CSV/);
  refused('ply\nformat binary_little_endian 1.0\nend_header\n\0\0\x80?', /as ASCII PLY/);
  assert.throws(() => checkFileSize(400_000_001, 'file'), /400 MB/);
});
