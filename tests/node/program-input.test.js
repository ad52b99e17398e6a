// A reader's changes to a program's input: how they are asked for, and where the run then stands.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseSliders } from '../../web/engine/sliders.ts';
import { nodeHost } from '../../web/node/host.ts';
import { Player } from '../../web/player/player.ts';
import { argumentWords, unquoted, withArgument } from '../../web/program/arguments.ts';

test('a slider may have a label, a range and one argument of its own', () => {
  assert.deepEqual(
    parseSliders(`layout,key:args=1..99 "load, in all":argv[2]=0.25..1 'a b':stdin`),
    [
      { name: 'layout' },
      { name: 'args', label: 'key', argument: 1, min: 1, max: 99, step: 1 },
      { name: 'args', label: 'load, in all', argument: 2, min: 0.25, max: 1, step: 0.01 },
      { name: 'stdin', label: 'a b' },
    ],
  );
  for (const text of ['args=9..1', 'args=5', 'key:', '"key:args', 'a:b:args'])
    assert.throws(() => parseSliders(text), /sliders: write .* as NAME or NAME=LOW\.\.HIGH/, text);
  assert.throws(() => parseSliders('argv[0]'), /argv\[1\] to/);
});

const SOURCE = `int atoi(const char*);
int puts(const char*);
int main(int argc, char** argv) {
  int n = atoi(argv[1]), sum = 0;
  for (int i = 0; i < n; i++)
    sum++;
  for (int j = 0; j < n; j++)
    sum += 100;
  for (int k = 1; k < argc; k++)
    puts(argv[k]);
  return 0;
}`;

async function playerAt(args, opening) {
  const player = new Player(nodeHost);
  await player.load({ scene: 'program', data: SOURCE, params: { language: 'c', args } }, opening);
  const place = () => {
    const { source, state } = player.snapshot();
    return [source.line, state.stack[0]?.variables.sum];
  };
  const set = (value) => player.change({ params: { args: value } }, {}, true).then(place);
  return { player, place, set };
}

test('the words of args are those that the program gets', async () => {
  const args = withArgument(`1 'a "b' c\\ d "e\\"f"`, 6, 'x\\ "y"', () => '');
  const words = argumentWords(args).map(unquoted);
  assert.deepEqual(words, ['1', 'a "b', 'c d', 'e"f', '', 'x\\ "y"']);
  const { player } = await playerAt(args, {});
  assert.equal(player.snapshot().state.output, `${words.join('\n')}\n`);
});

test('the author’s place is kept through runs that lack it', async () => {
  const { player, place, set } = await playerAt('4', { at: '@8:3' });
  assert.deepEqual(place(), [8, 304]);
  assert.deepEqual(await set('9'), [8, 309]);
  assert.deepEqual(await set('2'), [8, 202], 'the last run of that line');
  await set('0');
  assert.equal(player.step, player.last);
  assert.deepEqual(await set('5'), [8, 305]);
  await player.undo();
  await player.undo();
  assert.deepEqual(await set('7'), [8, 307]);
});

test('a reader who has stepped on stays at that run of that line', async () => {
  const { player, set } = await playerAt('4', { at: '@6:1' });
  await player.seek('@8:2');
  assert.deepEqual(await set('9'), [8, 209]);
  await player.seek('end');
  await set('20');
  assert.equal(player.snapshot().state.status, 'exited');
});

test('the range follows its lines', async () => {
  const { player, place, set } = await playerAt('4', { from: '@6:3', to: '@8:4' });
  assert.deepEqual(await set('9'), [8, 409]);
  assert.deepEqual(await set('2'), [8, 202]);
  await player.seek(0);
  assert.deepEqual(place(), [6, 2]);
  assert.deepEqual(await set('6'), [6, 3]);
});

test('under Compare, a mark that is passed fewer times is kept as its last pass', async () => {
  const data = `int atoi(const char*);
int main(int argc, char** argv) {
  int n = atoi(argv[1]), sum = 0, spare = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < DELAY; j++)
      spare++;
    // @cw mark pass
    sum++;
  }
  return 0;
}`;
  const player = new Player(nodeHost);
  const params = { language: 'c', args: '6' };
  const scenario = { scene: 'program', data, params, compare: 'defines=DELAY=0|DELAY=3' };
  await player.load(scenario, { at: 'pass:4' });
  const passes = () => player.snapshot().variants.map(({ state }) => state.stack[0].variables.i);
  const set = (args) => player.change({ params: { args } }, {}, true).then(passes);
  assert.deepEqual(passes(), [3, 3]);
  assert.deepEqual(await set('2'), [1, 1]);
  assert.deepEqual(await set('9'), [3, 3]);
});
