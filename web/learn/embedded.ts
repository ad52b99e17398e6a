// Keeps the view of a <cachewalk-lesson> in step with its attributes.
import { InputError } from '../engine/errors.ts';
import { labAddress } from '../player/page-host.ts';
import { fromAddress, fromCourse, fromPractice, type Opened } from './sources.ts';
import { LessonView } from './view.ts';

async function sourceOf(element: Element): Promise<Opened> {
  const [src, lesson, practice, seed] = ['src', 'lesson', 'practice', 'seed'].map((name) =>
    element.getAttribute(name),
  );
  if (src) return fromAddress(src);
  if (lesson) return fromCourse(lesson);
  if (practice) return fromPractice(practice, Number(seed || 1));
  throw new InputError('a lesson needs a "lesson", a "src" or a "practice"');
}

/** `changed` is the name of an attribute. */
export function update(element: HTMLElement, view: LessonView, changed: string): LessonView {
  const [theme, beat] = [element.getAttribute('theme'), element.getAttribute('beat')];
  view.theme = theme === 'light' || theme === 'dark' ? theme : 'auto';
  view.restyle();
  if (changed === 'beat' && view.play.lesson) void view.play.go(Number(beat || 1) - 1);
  else if (changed !== 'theme') void view.open(() => sourceOf(element), beat);
  return view;
}

export function embed(element: HTMLElement): LessonView {
  const onBeat = (index: number): void => {
    const detail = { beat: index + 1, beats: view.play.lesson?.beats.length };
    element.dispatchEvent(
      new CustomEvent('cachewalk-beat', { detail, bubbles: true, composed: true }),
    );
  };
  const view = new LessonView(element, {
    kind: 'embedded',
    lab: labAddress(element.getAttribute('lab')),
    onBeat,
  });
  return update(element, view, 'lesson');
}
