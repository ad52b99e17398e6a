// The reader of points and boxes, on files as people save them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeText } from '../../web/input/decode.ts';
import reader from '../../web/input/readers/points.ts';
import { assertRefused, open, stateOf } from './support.js';

const scene = 'quadtree';
const read = (text, params = {}, task = {}) => reader.read(text, { params, task });
const placesIn = async (text, params) =>
  (await read(text, params)).rows.map((row) => row.slice(0, 6).filter((cell) => cell !== ''));

const PLACES = [
  [1.5, -2],
  [1200.25, 40],
  [0.125, 7],
];

const FORMS = {
  'a header': 'x,y\n1.5,-2\n1200.25,40\n0.125,7\n',
  'no header': '1.5,-2\n1200.25,40\n0.125,7',
  tabs: 'x\ty\n1.5\t-2\n1200.25\t40\n0.125\t7\n',
  spaces: '# x y\n 1.5  -2\n1200.25 40\n0.125 7\n',
  'lat before lon, among other columns':
    'Name,Pop,LAT,Lon\n"Oslo, Norway",7,-2,1.5\n東京,8,40,1200.25\nΑθήνα,9,7,0.125\n',
  'semicolons and decimal commas': 'X;Y\n1,5;-2\n1.200,25;40\n0,125;7\n',
  'decimal commas and no header': '1,5;-2\n1200,25;40\n0,125;7\n',
  'quoted thousands': 'x,y\n1.5,−2\n"1,200.25",+40\n1.25E-1,7\n',
  'a title and empty rows': 'Survey of 2024,\n,\n\nx,y\n1.5,-2\n\n,\n1200.25,40\n0.125,7\n\n',
  "Excel's hint": 'sep=;\nx;y\n1,5;-2\n1200,25;40\n0,125;7\n',
  'names in another script': 'город;широта;долгота\nА;-2;1,5\nБ;40;1200,25\nВ;7;0,125\n',
  'names that say nothing': 'øst,nord\n1.5,-2\n1200.25,40\n0.125,7\n',
  'units and a compass': 'Longitude (deg),Latitude (deg)\n1.5°E,2° S\n1200.25,40N\n0.125,7\n',
  'a row of totals': 'id,x,y\na,1.5,-2\nb,1200.25,40\nc,0.125,7\nTotal,1201.875,45\n',
  'row numbers': '1,1.5,-2\n2,1200.25,40\n3,0.125,7\n',
};

for (const [form, text] of Object.entries(FORMS)) {
  test(`a file with ${form} gives the same points`, async () =>
    assert.deepEqual(await placesIn(text), PLACES));
}

test('UTF-16 with a mark and CRLF gives the same tree as a clean file', async () => {
  const clean = FORMS['lat before lon, among other columns'];
  const data = decodeText(
    Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'file',
  );
  const ops = 'query 0 0 2000 50';
  const state = await stateOf({ scene, data, ops });
  assert.deepEqual(state, await stateOf({ scene, data: FORMS['a header'], ops }));
  assert.deepEqual(state.result, [1, 2]);
});

test('the bounds come from the data', async () => {
  const { world } = await stateOf({ scene, data: 'lon,lat\n-120,25\n-70,60\n-100,30' });
  assert.deepEqual(world, { min: [-120, 25], max: [-70, 60] });
});

test('boxes are given by a size or by two corners', async () => {
  for (const text of [
    'x,y,w,h\n1,2,3,4',
    '1,2,3,4',
    'ymax,xmax,ymin,xmin\n6,4,2,1',
    'x0,y0,x1,y1\n4,6,1,2',
  ]) {
    assert.deepEqual(await placesIn(text), [[1, 2, 4, 6]], text);
  }
});

test('z is read only for an octree', async () => {
  assert.deepEqual(await placesIn('z,y,x\n3,2,1', { dimensions: '3' }), [[1, 2, 3]]);
  assert.deepEqual(await placesIn('z,y,x\n3,2,1'), [[1, 2]]);
});

test('the param columns settles what the names leave open', async () => {
  const data = 'a,b,c\n5,2,3\n4,5,6\n';
  await assertRefused({ scene, data }, /"a", "b", "c".*columns=/);
  for (const columns of ['C, a', '3,1']) {
    assert.deepEqual(await placesIn(data, { columns }), [
      [3, 5],
      [6, 4],
    ]);
  }
  await assertRefused({ scene, data, params: { columns: 'a,d' } }, /unknown column "d"/);
});

test('every row that is left out is in a note', async () => {
  const { rows, notes } = await read(
    'My points\nname,x,y\na,1,2\nb,,\nname,x,y\nc,3,4\n# the end\n',
  );
  assert.equal(rows.length, 2);
  for (const line of [1, 4, 5, 7]) assert.match(notes.join(' '), new RegExp(`line ${line},`));
});

test('a bad or ambiguous cell is refused, with its line', async () => {
  const refused = (data, pattern) => assertRefused({ scene, data }, pattern);
  await refused('x,y\n1,2\n3,four\n', /line 3, column "y": "four" is not a number/);
  await refused('1,oops\n3,4\n5,6\n', /line 1.*"oops" is not a number/);
  await refused('x\ty\n1,234\t5\n', /line 2.*"1,234" could be a fraction or thousands/);
  await refused('x,y\n1,5,2,5\n', /line 2: it has more cells than the header/);
  await refused('x,y,w,h\n1,2,-3,4\n', /line 2.*negative size/);
  await refused('x,y\n1e300,0\n', /line 2.*limit/);
  await refused('x,y\n', /no points/);
});

test('a label stays text', async () => {
  const session = await open({ scene, data: 'name,x,y\n<b>R&D</b>,1,2\nb,5,9' });
  const { shapes } = session.variants[0].instance.draw('structure', { width: 830, height: 330 });
  assert.ok(shapes.some(({ tip }) => tip.includes('<b>R&D</b>')));
});

test('lines keep their numbers in a long file whose quoted cells hold line ends', async () => {
  const rows = `"one\n${'two '.repeat(40)}\nthree",1,2\n\n`.repeat(1500);
  assert.equal((await placesIn(`name,x,y\n${rows}`)).length, 1500);
  await assert.rejects(read(`name,x,y\n${rows}last,1,?!\n`), /line 6002, column "y"/);
  await assert.rejects(read(`name,x,y\n${rows}"last,1,2\n`), /line 6002: a quote is never closed/);
});

test('a long file can be cancelled, and one beyond the limit is refused', async () => {
  const signal = AbortSignal.abort();
  await assert.rejects(read('1.5,2.5\n'.repeat(400_000), {}, { signal }), { name: 'AbortError' });
  await assert.rejects(read('1,2\n'.repeat(600_000)), /500,000/);
  await assert.rejects(read('1,'.repeat(16_385)), /16,384 columns/);
  await assert.rejects(read(`x,y\n${'1,'.repeat(1_000_001)}`), /line 2: a line is limited/);
  assert.equal((await read(`x,y\n1,2\n${',\n'.repeat(600_000)}`)).rows.length, 1);
});

const TRIANGLE = [
  [0, 0, 1.234],
  [1, 0, -2],
  [0, 1e-7, 3],
];
const ROWS = TRIANGLE.map((place) => place.join(' '));
const VERTICES = ROWS.map((row) => `v  ${row} 1 0 0\nvn 0 0 1\n`).join('');
const point = (coordinates) => ({ type: 'Point', coordinates });
const feature = (geometry, properties) => ({ type: 'Feature', geometry, properties });
const ply = (count, ...body) =>
  [
    ...['ply', 'format ascii 1.0', 'comment by hand', 'element camera 1', 'property float fov'],
    ...[`element vertex ${count}`, 'property uchar red'],
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
    ...['element face 1', 'property list uchar int vertex_indices', 'end_header', '60', ...body],
  ].join('\n');
const refused = (text, message, params) =>
  assert.rejects(read(text, params), { name: 'InputError', message });

const IN_SPACE = {
  OBJ: `# Blender\nmtllib a.mtl\no A\n${VERTICES}f 1 2 3`,
  PLY: ply(3, ...ROWS.map((row) => `255 ${row}`), '3 0 1 2'),
  'JSON lists': JSON.stringify(TRIANGLE),
  'fenced JSON': `\`\`\`json\n${JSON.stringify(TRIANGLE)}\n\`\`\`\n`,
  'JSON objects': JSON.stringify(TRIANGLE.map(([x, y, z], id) => ({ id, Z: z, Y: y, X: x }))),
  'nested JSON': JSON.stringify({ unit: 'm', items: TRIANGLE.map((position) => ({ position })) }),
  'a MultiPoint': JSON.stringify({ type: 'MultiPoint', coordinates: TRIANGLE }),
  'GeoJSON features': JSON.stringify({
    features: TRIANGLE.map((place) => feature(point(place), null)),
    type: 'FeatureCollection',
  }),
  'an .xyz file with colours': ROWS.map((row) => `${row} 200 180 90`).join('\n'),
  "pandas' row index": `,0,1,2\n${TRIANGLE.map((place, row) => `${3 * row},${place}\n`).join('')}`,
  'a table in Markdown': `|x|y|z|\n|---|--:|---|\n|${ROWS.join('|\n|').replaceAll(' ', '|')}|`,
};

for (const [form, text] of Object.entries(IN_SPACE)) {
  test(`the same points are read from ${form}, in 3D and in 2D`, async () => {
    assert.deepEqual(await placesIn(text, { dimensions: '3' }), TRIANGLE);
    const flat = TRIANGLE.map((place) => place.slice(0, 2));
    assert.deepEqual(
      await placesIn(text, form.startsWith('pandas') ? { columns: '2,3' } : {}),
      flat,
    );
  });
}

test('a mesh says what it leaves out, and columns picks the plane', async () => {
  assert.match((await read(IN_SPACE.OBJ)).notes[0], /3 × vn, 1 × f/);
  assert.match((await read(IN_SPACE.PLY)).notes[0], /1 × camera, 1 × face/);
  assert.deepEqual((await placesIn(IN_SPACE.OBJ, { columns: 'x,z' }))[1], [1, -2]);
  const faces = 'f 1 2 3\n'.repeat(600_000);
  assert.equal((await read(`v 1 2 3\n${faces}`)).rows.length, 1);
});

test('a damaged or binary mesh is refused', async () => {
  await refused('v 1 2 3\nv 4 5', /line 2: a vertex needs x, y and z/);
  await refused('v 1 2 3\nv 4 five 6', /line 2, column "y": "five"/);
  await refused(ply(2, '0 1 2 3'), /ends after 1 of its 2 vertices/);
  await refused(ply(1, '1 2 3'), /line 15.*4 values, not 3/);
  await refused(ply(500_001), /limit is 500,000/);
  await refused(IN_SPACE.PLY.replace('ascii', 'binary_big_endian'), /Export it as ASCII PLY/);
});

test("GeoJSON's points keep their names, and other shapes are left out with a note", async () => {
  const road = feature({ type: 'LineString', coordinates: TRIANGLE });
  const features = [road, feature(point([3.5, 44.5]), { NAME: '<b>Mende' }), feature(null)];
  const { rows, notes } = await read(JSON.stringify({ type: 'FeatureCollection', features }));
  assert.deepEqual(rows, [[3.5, 44.5, '', '', '', '', '<b>Mende']]);
  assert.match(notes[0], /1 × LineString, 1 × no geometry/);
  await refused(JSON.stringify(road), /no Point or MultiPoint, only 1 × LineString/);
});

test('JSON is never searched for two numbers that might do', async () => {
  const people = '[{"age": 36, "pay": 5}]';
  await refused(people, /"age", "pay".*columns=/);
  assert.deepEqual(await placesIn(people, { columns: 'pay,age' }), [[5, 36]]);
  await refused('[[1, 2, 3, 4]]', /columns=/);
  await refused('[1, 2, 3, 4]', /no list of points/);
  await refused('[{"x": 1, "y": 2}, {"x": "far", "y": 2}]', /item 2, column "x": "far"/);
  await refused('{"x": 1, "y": 2}\n{"x": 3, "y": 4}', /JSON Lines/);
});

test('ids, row indices and colours do not pass for coordinates or sizes', async () => {
  assert.deepEqual(await placesIn(',0,1\n0,10,20\n1,30,40'), [
    [10, 20],
    [30, 40],
  ]);
  assert.deepEqual(await placesIn('"","a","b"\n"7",10,20'), [[10, 20]]);
  await refused('id,diameter,geom\n1,12,POINT (3.5 44.5)', /WKT.*GeoJSON/);
  await refused('id,diameter\n1,12\n2,15', /columns=/);
  const space = { dimensions: '3' };
  assert.deepEqual(await placesIn('1 1 1 2 3 4', space), [[1, 1, 1, 3, 4, 5]]);
  await refused('0.5 0 0 90 90 90\n900 0 0 80 80 80', /colours or the sizes of boxes/, space);
});
