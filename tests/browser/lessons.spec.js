// Every lesson of the course, played from its first beat to its last.
import { lessonFiles } from '../../scripts/building/lessons.ts';
import { barValues, nounFor } from '../../web/lesson/bars.ts';
import { checkBeat } from '../../web/lesson/check.ts';
import { inWords } from '../../web/lesson/formula.ts';
import { plainText } from '../../web/lesson/prose.ts';
import { nodeHost } from '../../web/node/host.ts';
import { accessibilityFaults, button, expect, expectInView, test } from './support.js';

test.use({ reducedMotion: 'reduce' });

const ready = (page) => page.evaluate(() => window.cachewalk.ready);
const bare = (text) => text.replace(/\s+/g, '');
const expectWords = (locator, prose) =>
  expect.poll(async () => bare(await locator.textContent())).toContain(bare(plainText(prose)));

/** With Tab and Enter alone. */
async function pressByKeyboard(control) {
  const { keyboard } = control.page();
  for (let tabs = 0; !(await control.evaluate((element) => element.matches(':focus'))); tabs++) {
    expect(tabs).toBeLessThan(90);
    await keyboard.press('Tab');
  }
  await keyboard.press('Enter');
}

async function doExercise(page, { buttons }, press) {
  const labels = buttons.length > 0 ? buttons.map(({ label }) => label) : ['Run one step'];
  for (let turn = 0; bare(await page.locator('.outcome').textContent()) === ''; turn++) {
    expect(turn).toBeLessThan(20);
    await press(button(page, labels[turn % labels.length]));
    await ready(page);
    await page.keyboard.press('End');
    await ready(page);
  }
}

/** The page has to say what the same beat says when it is worked out in Node. */
async function playBeat(page, beat, { press, isRight, look }) {
  const worked = await checkBeat(nodeHost, beat);
  const { question, sights } = worked;
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(beat.title);
  await ready(page);
  await expectWords(page.locator('.before'), worked.before);
  await look('opened');
  if (question) {
    await expect(page.locator('.outcome')).toHaveText('');
    await expect(page.locator('.scrubber, [data-pane=caption], .transport button')).toHaveCount(0);
    const choice = question.choices.find(({ value }) => (value === question.answer) === isRight);
    await press(button(page, plainText(choice.label)));
    await expectWords(
      page.locator('.verdict'),
      isRight ? ['Right.'] : ['Not quite.', ...choice.reason],
    );
  } else if (beat.exercise) await doExercise(page, beat.exercise, press);
  else if (beat.after.length > 0) await press(button(page, 'Watch'));
  if (!beat.exercise) {
    await expectWords(page.locator('.outcome'), worked.after);
    const bars = barValues(beat.figure, sights).map(
      (bar) => `${inWords(bar.value)} ${nounFor(bar)}`,
    );
    await expect(page.locator('.amount')).toHaveText(bars);
  }
  await look('done');
}

async function playLesson(page, { id, lesson }, manner) {
  for (const [index, beat] of lesson.beats.entries()) {
    await expect(page).toHaveURL(new RegExp(`#lesson=${id}&beat=${index + 1}$`));
    await test.step(beat.title, () => playBeat(page, beat, manner));
    if (index + 1 < lesson.beats.length) await manner.press(button(page, 'Next'));
  }
}

for (const file of lessonFiles()) {
  test(`${file.id}, by clicks and with wrong answers, on a phone either way up`, async ({
    page,
    openLab,
  }) => {
    await page.setViewportSize({ width: 360, height: 640 });
    await openLab(`lesson=${file.id}`);
    const look = async () => {
      for (const [width, height] of [
        [640, 360],
        [360, 640],
      ]) {
        await page.setViewportSize({ width, height });
        await expectInView(page.locator('.picture, .strip, .said, .offers, .turning'));
        await expectInView(page.locator('.drawn .frame:visible'), 80);
      }
    };
    await playLesson(page, file, { press: (control) => control.click(), isRight: false, look });
    const before = await page.evaluate(() => window.cachewalk.snapshot().hash);
    await page.getByRole('link', { name: 'Open this in the lab' }).click();
    await expect(page.locator('.card.console')).toBeVisible();
    await ready(page);
    expect(await page.evaluate(() => window.cachewalk.snapshot().hash)).toBe(before);
  });

  test(`${file.id}, by keyboard and with right answers, passes axe`, async ({ page, openLab }) => {
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.emulateMedia({ colorScheme: file.id.length % 2 ? 'light' : 'dark' });
    await openLab(`lesson=${file.id}`);
    const look = async (moment) => {
      await expectInView(page.locator('.words, .picture, .said, .offers, .turning'));
      if (moment === 'done') expect(await accessibilityFaults(page)).toEqual([]);
    };
    await playLesson(page, file, { press: pressByKeyboard, isRight: true, look });
  });
}
