// Links and scenario files: whatever is written reads back, and whatever is not ours is refused.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { InputError } from '../../web/engine/errors.ts';
import {
  checkScenario,
  formatParams,
  parseParams,
  parseScenario,
  SCENARIO_KEYS,
} from '../../web/engine/scenario.ts';
import { Session } from '../../web/engine/session.ts';
import { LOOK_ATTRIBUTES, readLook } from '../../web/figure/attributes.ts';
import { fieldsOf, writeAddress } from '../../web/player/address.ts';
import { readAddress, scenarioIn } from '../../web/player/read-address.ts';
import { fuzz, lookThrough, mangled, roundsOf, SEED } from './damage.js';
import { snapshotOf, withoutCompiler } from './support.js';

const SEEDED = { seed: 1 + SEED, numRuns: roundsOf(300) };
const text = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'&=#+%;,"\\ \n'),
    fc.string({ unit: 'grapheme', maxLength: 1 }),
  ),
});
const params = fc.dictionary(
  fc.stringMatching(/^[a-z]{1,6}$/),
  text.map((each) => each.replaceAll('\n', '')),
  { minKeys: 1, noNullPrototype: true },
);

async function readsOrRefuses(action) {
  try {
    await action();
  } catch (error) {
    assert.ok(error instanceof InputError, error.stack);
  }
}

test('params read back as they were written', () => {
  fc.assert(
    fc.property(params, (each) => assert.deepEqual(parseParams(formatParams(each)), each)),
    SEEDED,
  );
});

test('a scenario comes back whole from its link, readable or packed', () => {
  const data = fc.tuple(text, fc.constantFrom(1, 900)).map(([each, times]) => each.repeat(times));
  const scenarios = fc.record({
    scene: fc.constant('kahn'),
    params,
    ops: text,
    data,
    files: fc.dictionary(text, data, { maxKeys: 2, noNullPrototype: true }),
    seed: fc.nat(),
    at: fc.constant('2:5'),
  });
  const survives = async (scenario) => {
    const link = await writeAddress(fieldsOf(scenario));
    const { hash } = new URL(`http://127.0.0.1/#${link}`);
    assert.deepEqual(scenarioIn(await readAddress(hash, [])), checkScenario(scenario));
  };
  return fc.assert(fc.asyncProperty(scenarios, survives), SEEDED);
});

test('a damaged link or scenario is read or refused, and nothing else happens', async () => {
  const link = await writeAddress({ scene: 'robin-hood', data: 'key\n'.repeat(900), at: '1' });
  const damaged = fc
    .tuple(fc.nat(link.length), fc.nat(9), text)
    .map(([at, cut, put]) => link.slice(0, at) + put + link.slice(at + cut));
  await fc.assert(
    fc.asyncProperty(damaged, (hash) =>
      readsOrRefuses(async () => scenarioIn(await readAddress(hash, []))),
    ),
    SEEDED,
  );

  const values = fc.oneof(fc.jsonValue(), text);
  const objects = fc.dictionary(fc.constantFrom(...SCENARIO_KEYS, '__proto__'), values, {
    maxKeys: 2,
  });
  const opened = (parts) =>
    snapshotOf(parseScenario(JSON.stringify({ scene: 'robin-hood', ...parts })));
  await fc.assert(
    fc.asyncProperty(objects, (parts) => readsOrRefuses(() => opened(parts))),
    SEEDED,
  );
  assert.throws(() => parseScenario('['.repeat(1e6)), InputError);
});

test('a link with a mangled field opens and draws, or is refused', async (context) => {
  const {
    'compiled program': program,
    trace,
    hierarchy,
    ...others
  } = JSON.parse(readFileSync('tests/fixtures/v2/links.json', 'utf8'));
  const links = [program, trace, hierarchy, others['C headers'], others['type of a binary']];
  const wholes = await Promise.all(
    links.map((link) => readAddress(link.split('#')[1], LOOK_ATTRIBUTES)),
  );
  const pieces = [...'=&+%"\\|,:;@-.\t\n ', '{}', '[]', 'null', '1e99', '__proto__'];
  await fuzz(context, 80, async (random) => {
    const more = { seed: '7', cache: '512,2,64', compare: 'cache=l1|256,2,64', at: '0:2' };
    const fields = { ...wholes[random(wholes.length)], ...more, files: '{"a.txt":"a"}' };
    const name = Object.keys(fields)[random(Object.keys(fields).length)];
    fields[name] = mangled(fields[name] || 'x', pieces, random);
    const read = await readAddress(await writeAddress(fields), LOOK_ATTRIBUTES);
    readLook((each) => read[each]);
    const scenario = scenarioIn(read);
    const session = await Session.open(withoutCompiler, scenario);
    await session.seek(scenario.at ?? 'end');
    await lookThrough(session, 1);
  });
});

// These were stored by a release. Never regenerate them: a later build has to open them as they are.
const stored = JSON.parse(readFileSync('tests/fixtures/v1/stored.json', 'utf8'));

for (const { name, link, file, state } of stored) {
  test(`version 1 still opens: ${name}`, async () => {
    const scenario = link
      ? scenarioIn(await readAddress(link, []))
      : parseScenario(JSON.stringify(file));
    const actual = (await snapshotOf(scenario, scenario.at)).state;
    assert.deepEqual(
      Object.fromEntries(Object.keys(state).map((key) => [key, actual[key]])),
      state,
    );
  });
}
