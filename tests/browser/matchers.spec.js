// A claim that cannot be checked fails, with or without `.not`.
import { expect as claim, Figure } from '../../dist/node/playwright.js';
import { expect, figureSnapshot, TABLE, test } from './support.js';

const tag = (more = '') => `<cachewalk-figure ${TABLE} ${more}></cachewalk-figure>`;
const figureIn = (page) => new Figure(page.locator('cachewalk-figure'));

async function expectUncheckable(subject, matcher, args, message) {
  await expect(claim(subject)[matcher](...args)).rejects.toThrow(message);
  await expect(claim(subject).not[matcher](...args)).rejects.toThrow(message);
}

test('a position that the figure does not show is no place for a claim', async ({ page, post }) => {
  await post(tag('from="1:1" to="ready" compare="probing=robin-hood,chained"'));
  const figure = figureIn(page);
  await claim(figure).toHaveState({ size: 2 }, { at: 'ready' });
  for (const [at, message] of [
    ['end', /"end" is step \d+, but only steps 1 to \d+ are shown/],
    [0, /"0" is step 0, but only steps 1 to/],
    ['1:999', /the steps of op 1 run only to 1:\d+/],
  ]) {
    await expectUncheckable(figure, 'toHaveState', [{ size: 2 }, { at }], message);
    await expectUncheckable(figure, 'toHaveCaption', [/./, { at }], message);
    for (const matcher of ['toMissLess', 'toFetchFewerLines'])
      await expectUncheckable(figure, matcher, ['robin-hood', 'chained', { at }], message);
  }
  await expect(figure.screenshot(0)).rejects.toThrow(/only steps 1 to/);
  expect((await figure.snapshot('start')).step).toBe(1);
  await figure.locator.evaluate((element) => element.seek('end'));
  expect((await figureSnapshot(figure.locator)).state.size).toBe(2);
});

test('a misspelt path, key or option is an error', async ({ page, post }) => {
  await post(tag('at="ready"'));
  const figure = figureIn(page);
  for (const [args, message] of [
    [[{ szie: 2 }], /Did you mean "size"/],
    [[{ szie: undefined }], /Did you mean "size"/],
    [[{ 'slots[1].kye': 1 }], /Did you mean "key"/],
    [[{ 'slots[7].kye': 1 }], /Did you mean "key"/],
    [[{ 'slots[1]': { kye: 1 } }], /Did you mean "key"/],
    [[{ slots: [null, { kye: 1 }] }], /Did you mean "key"/],
    [[{ 'slots[80].key': 1 }], /past the end of a list of 8/],
    [[{ 'size.value': 2 }], /has no parts/],
    [[{}], /takes paths and their values/],
    [[{ size: 2 }, { att: 'end' }], /Did you mean "at"/],
    [[{ size: 2 }, 'end'], /say where with an object/],
    [[{ size: 2 }, { variant: 'linear' }], /unknown variant/],
  ]) {
    await expectUncheckable(figure, 'toHaveState', args, message);
  }
  await expectUncheckable(figure, 'toHaveCaption', [''], /some text or a regexp/);
  await expectUncheckable(figure.locator, 'toHaveCaption', ['a'], /takes a figure/);
  await claim(figure).not.toHaveState({ 'slots[7].key': 1 });
  await claim(figure).toHaveState({
    'slots[7]': null,
    'slots.length': 8,
    size: expect.any(Number),
  });
});

test('under Compare, a claim about captions covers all that are on screen', async ({
  page,
  post,
}) => {
  await post(tag('compare="probing=linear,robin-hood" at="ready:swap"'));
  const figure = figureIn(page);
  const words = /takes the slot/g;
  await claim(figure).not.toHaveCaption(words, { variant: 'linear' });
  await claim(figure).toHaveCaption(words);
  await expect(claim(figure).not.toHaveCaption(words)).rejects.toThrow(/not to say/);
  await expectUncheckable(figure, 'toMissLess', ['linear', 'probing=linear'], /name two variants/);
});

test('a missing script is named, as is an element that is no figure', async ({
  page,
  post,
  errors,
}) => {
  await post(tag(), { script: 'elsewhere/cachewalk.js' });
  await expect(figureIn(page).snapshot()).rejects.toThrow(
    /has not loaded cachewalk\.js.*blog\/elsewhere\/cachewalk\.js/,
  );
  await expect(new Figure(page.locator('h1')).snapshot()).rejects.toThrow(/is a <h1>/);
  expect(errors.splice(0).join()).toContain('404');
});
