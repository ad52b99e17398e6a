// Bytes to text, in each encoding that people's files come in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkFileSize, decodeText } from '../../web/input/decode.ts';

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-16LE': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(text, 'utf16le').swap16(),
};
const decoded = (bytes) => decodeText(bytes, 'file');

for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`${name} is read with and without a byte-order mark`, () => {
    for (const text of ['', 'a b\n', '東京,\x85\n1,2\n', 'город;x\r\nZoë 🙂 €;1\r\n']) {
      assert.equal(decoded(encode(text)), text);
      assert.equal(decoded(encode(`\ufeff${text}`)), text);
    }
    assert.equal(decoded(encode('\ufeff一一一')), '一一一');
  });
}

test('Windows-1252 is read, however late its first sign comes', () => {
  const bytes = Buffer.from('\x80 \x93caf\xe9\x94 \x96 \x8a\x9f', 'latin1');
  assert.equal(decoded(bytes), '€ “café” – ŠŸ');
  const late = Buffer.concat([Buffer.alloc(1_000_000, '1\n'), bytes]);
  assert.equal(decoded(late).slice(1_000_000), '€ “café” – ŠŸ');
});

test('a file that is not text is refused, with what to give instead', () => {
  const refused = (text, message) =>
    assert.throws(() => decoded(Buffer.from(text, 'latin1')), { name: 'InputError', message });
  refused('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0', /^file is not a text file\.$/);
  refused(`${'a line of text\n'.repeat(20)}\0`, /not a text file/);
  refused('PK\x03\x04\x14\0\0\0\0\0', /save it as CSV/);
  refused('ply\nformat binary_little_endian 1.0\nend_header\n\0\0\x80?', /as ASCII PLY/);
  assert.throws(() => checkFileSize(400_000_001, 'file'), /400 MB/);
});
