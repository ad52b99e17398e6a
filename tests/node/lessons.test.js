// The course: every lesson is run, and what it says is held against the run.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { lessonFiles } from '../../scripts/building/lessons.ts';
import { DRAWN_PANES } from '../../web/engine/boundary.ts';
import { checkScenario } from '../../web/engine/scenario.ts';
import { barValues } from '../../web/lesson/bars.ts';
import { checkBeat, checkLesson } from '../../web/lesson/check.ts';
import { courseLesson, courseOf } from '../../web/lesson/course.ts';
import { proseIn } from '../../web/lesson/lesson.ts';
import { leavesOf } from '../../web/lesson/prose.ts';
import { openFigure, scenarioOf } from '../../web/lesson/working.ts';
import { nodeHost, sceneDescriptions } from '../../web/node/host.ts';
import { layoutProblems } from './layout-check.js';

const files = lessonFiles();
const SCENES = sceneDescriptions().map(({ id }) => id);
const WORDS = 'three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMBER = new RegExp(`\\b(0x[\\da-f]+|\\d+(?:,\\d{3})*|${WORDS.join('|')})\\b`, 'gi');

function numbersIn(text) {
  return [...text.matchAll(NUMBER)].map(([word]) =>
    WORDS.includes(word.toLowerCase())
      ? WORDS.indexOf(word.toLowerCase()) + 3
      : Number(word.replaceAll(',', '')),
  );
}

/** What the author wrote outside braces and code. */
function ownWords(prose) {
  const spoken = prose.filter(({ tag }) => tag !== 'code' && tag !== 'pre');
  return spoken.flatMap((part) => (part.children ? ownWords(part.children) : leavesOf([part])));
}

test('the course begins with the cache and the six core scenes, and every scene has a lesson', () => {
  const ids = files.map(({ id }) => id);
  assert.deepEqual(
    ids.slice(0, 7),
    'cache particles robin-hood colony boids quadtree kahn'.split(' '),
  );
  assert.deepEqual(
    SCENES.filter((scene) => !ids.includes(scene)),
    [],
  );
});

test('every other lesson is named after a preset of the scene `program`, and opens on it', () => {
  for (const { id, lesson } of files.slice(1).filter(({ id }) => !SCENES.includes(id)))
    assert.equal(lesson.beats[0].figure.preset, id);
});

for (const { id, lesson } of files) {
  describe(id, () => {
    const { beats } = lesson;

    test('has no mistake, and each figure and claim in its text is the run’s', async () => {
      assert.deepEqual(
        (await checkLesson(nodeHost, lesson)).map(({ message }) => message),
        [],
      );
    });

    test('any other number in its text is one that the beat’s own run was given', () => {
      for (const beat of beats) {
        const { figure, exercise, question } = beat;
        const given = [
          ...figure.fields
            .filter(({ key }) => !['names', 'bar', 'check'].includes(key))
            .map(({ value }) => value.replaceAll(',', ' ')),
          ...(exercise?.buttons.map(({ ops }) => ops) ?? []),
          exercise?.until?.text ?? '',
          ...(question?.choices.map(({ value }) => value) ?? []),
        ];
        const known = numbersIn(given.join(' '));
        const text = ownWords(proseIn(beat))
          .filter((part) => typeof part === 'string')
          .join(' ');
        assert.deepEqual(
          numbersIn(text).filter((number) => !known.includes(number)),
          [],
          beat.title,
        );
      }
    });

    test('has 6 to 12 beats, something to do, a prediction, and both sides at the end', async () => {
      assert.ok(beats.length >= 6 && beats.length <= 12);
      assert.ok(beats.some(({ exercise }) => exercise));
      assert.ok(beats.some(({ question }) => question));
      const scene = SCENES.includes(id) ? id : 'program';
      if (id !== 'cache') assert.ok(beats.every(({ figure }) => figure.scenario.scene === scene));
      const { sights } = await checkBeat(nodeHost, beats.at(-1));
      const [one, other] = barValues(beats.at(-1).figure, sights);
      assert.notEqual(one.value, other.value);
    });

    test('every wrong choice has a reason of its own, and the right one has none', async () => {
      for (const beat of beats.filter(({ question }) => question)) {
        const { question, first, last } = await checkBeat(nodeHost, beat);
        assert.ok(last > first, `${beat.title}: there is nothing to watch`);
        for (const { value, reason } of question.choices)
          assert.equal(reason.length === 0, value === question.answer, `${beat.title}: ${value}`);
      }
    });

    test('its pictures are tidy at the start and the end, wide and on a phone', async () => {
      for (const { figure, title } of beats) {
        const session = await openFigure(nodeHost, figure);
        const { withoutDetails, tabular, level, panes } = figure;
        const sizes =
          session.variants.length > 1
            ? [
                [428, 260],
                [338, 130],
              ]
            : [
                [858, 330],
                [338, 250],
              ];
        for (const position of [figure.from, figure.to ?? 'end']) {
          await session.seek(position);
          for (const pane of DRAWN_PANES.filter((each) => panes.includes(each)))
            for (const [width, height] of sizes)
              for (const { instance } of session.variants) {
                const list = instance.draw(pane, { width, height, withoutDetails, tabular, level });
                assert.deepEqual(
                  layoutProblems(list),
                  [],
                  `${title}, at ${position}, ${width} wide`,
                );
              }
        }
      }
    });
  });
}

test('each lesson is served with the scenarios of its file, keys that clear a preset’s too', async () => {
  const course = await courseOf(nodeHost);
  const scenariosIn = ({ beats }) =>
    Promise.all(beats.map(({ figure }) => scenarioOf(nodeHost, figure).then(checkScenario)));
  for (const { id, lesson } of files) {
    const served = await courseLesson(nodeHost, id, course);
    assert.deepEqual(await scenariosIn(served), await scenariosIn(lesson), id);
  }
});
