// Adding to the text of a run's ops, which the engine does because it alone knows their grammar.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Session } from '../../web/engine/session.ts';
import { nodeHost } from '../../web/node/host.ts';

const flock = (ops) => Session.open(nodeHost, { scene: 'boids', params: 'count=10', ops });

test('ops are added after the author’s text, and never into a comment', async () => {
  const session = await flock('');
  for (const [before, joined] of [
    ['', 'flush'],
    [' ;\n', 'flush'],
    ['tick  2 ;; ', 'tick  2; flush'],
    ['say "é; ü"', 'say "é; ü"; flush'],
    ['tick 1\ntick 2\n', 'tick 1\ntick 2\nflush'],
    ['tick 1; # a remark', 'tick 1; # a remark\nflush'],
  ]) {
    assert.equal(session.withOps('flush', before), joined);
    assert.equal(session.engine.parseOps(joined).at(-1).text, 'flush');
  }
});

test('playing on lengthens the last tick, and not a comment that looks like it', async () => {
  for (const [before, after] of [
    ['', 'tick 3'],
    ['tick', 'tick 4'],
    ['say "é"; tick  2;\n', 'say "é"; tick 5'],
    ['# first\ntick 2', '# first\ntick 5'],
    ['tick 2; mark here', 'tick 2; mark here; tick 3'],
    ['tick 2\n# was tick 2', 'tick 2\n# was tick 2\ntick 3'],
  ]) {
    const session = await flock(before);
    const { steps } = session;
    await session.setOps(session.withMoreTicks(3));
    assert.deepEqual([session.ops, session.steps], [after, steps + 3]);
  }
});

test('a tick that would grow past its limit is followed by another', async () => {
  const session = await flock('tick 2');
  assert.equal(session.withMoreTicks(999_998), 'tick 1000000');
  assert.equal(session.withMoreTicks(999_999), 'tick 2; tick 999999');
});

test('any value that is written as a word is read back as it was', async () => {
  const { engine } = await flock('');
  for (const value of ['0.5', '', 'a b', 'a;b', '"\\', "'x", '“é”', '#1', 'two\nlines']) {
    const ops = engine.parseOps(`set name=${engine.opWord(value)}`);
    assert.deepEqual(
      ops.map(({ args }) => args),
      [[`name=${value}`]],
    );
  }
  assert.throws(() => engine.parseOps('say "open'), /never closed/);
});
