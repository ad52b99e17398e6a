// Learn: the course page, and the page around a lesson.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { InputError, unknownWord } from '../../engine/errors.ts';
import { course } from '../../learn/course.ts';
import type { Onward } from '../../learn/navigation.ts';
import {
  fromAddress,
  fromCourse,
  fromPractice,
  fromText,
  type Opened,
} from '../../learn/sources.ts';
import { LessonView } from '../../learn/view.ts';
import type { Listing } from '../../lesson/course.ts';
import { resolved } from '../../player/page-host.ts';
import { notices } from '../../player/transport.ts';
import { header } from '../header.ts';
import type { Lab } from '../lab.ts';
import { COURSE, type LearnScreen } from '../learn-screen.ts';
import { recall, remember } from '../preferences.ts';
import { adoptStyles } from '../style-sheets.ts';
import styles from './learn.css?inline';
import { noteProgress } from './progress.ts';

const FIELDS = ['learn', 'lesson', 'beat', 'practice', 'seed'];
/** The lesson of a file that the reader opened. Its text is in the history entry. */
const OWN = 'own';
const SEEDS = 100_000;

class Screen implements LearnScreen {
  shown = false;
  view: LessonView | undefined;
  private readonly host = Object.assign(document.createElement('div'), {
    className: 'lesson-host',
  });
  private outlines: Listing[] = [];
  private coursePage: typeof import('./course-page.ts').coursePage | undefined;
  /** The address of the lesson on screen, without its beat, and the text of an own one. */
  private place = { address: '', text: '' };
  /** Whether the next beat comes from the address, and so is no new entry in the history. */
  private following = false;

  constructor(private readonly lab: Lab) {
    adoptStyles(styles);
  }

  get title(): string {
    return this.view?.play.lesson?.title ?? 'Learn';
  }

  async open(hash: string): Promise<void> {
    const fields = new URLSearchParams(hash.slice(1));
    const beat = fields.get('beat');
    for (const name of ['beat', 'learn']) fields.delete(name);
    if (fields.has('practice') && !fields.has('seed'))
      fields.set('seed', `${Math.floor(Math.random() * SEEDS)}`);
    const kept: unknown = history.state?.lesson ?? recall('own-lesson');
    const text = fields.get('lesson') === OWN && typeof kept === 'string' ? kept : '';
    const place = { address: `${fields}`.replaceAll('%2F', '/'), text };
    const isSame = this.view?.play.lesson && JSON.stringify(place) === JSON.stringify(this.place);
    [this.shown, this.place, this.following] = [true, place, true];
    if (isSame) return this.view?.play.go((Number(beat) || 1) - 1);
    this.closeView();
    if (place.address === '') {
      this.lab.layOut();
      [this.outlines, { coursePage: this.coursePage }] = await Promise.all([
        course(),
        import('./course-page.ts'),
      ]).catch((error: unknown) => {
        this.lab.player.report(error);
        throw error;
      });
      if (this.place !== place || !this.shown) return;
      this.remember(COURSE, false);
      return this.lab.layOut();
    }
    this.lab.layOut();
    const view = new LessonView(this.host, {
      kind: 'page',
      lab: '',
      onBeat: (index) => this.turned(fields, index + 1),
    });
    this.view = view;
    this.lab.layOut();
    await view.open(() => this.source(fields, view), beat);
  }

  openOwn(text: string): void {
    remember('own-lesson', text);
    history.pushState({ lesson: text }, '', `#lesson=${OWN}`);
    this.place = { address: '', text: '' };
    this.lab.address.reread();
  }

  close(): void {
    this.shown = false;
    this.closeView();
  }

  page(): TemplateResult {
    const { lab, view } = this;
    const openFile = (file: File): void =>
      void import('../files.ts')
        .then(({ textOf }) => textOf(file))
        .then(
          (text) => this.openOwn(text),
          (error: unknown) => lab.player.report(error),
        );
    const isLesson = this.place.address !== '';
    const present = html`<button type="button" @click=${() => void this.present()}>Present</button>`;
    return html`<div class="lab learn ${isLesson ? 'in-lesson' : ''} ${lab.ui.dropping ? 'dropping' : ''}">
      ${header(lab, html`<a class="door" href="article.html">Article</a>${view ? present : nothing}`)}
      <main>
        ${isLesson || view ? this.host : this.coursePage?.(this.outlines, lab.stage.theme.dark, openFile)}
        ${notices(lab.controls)}
      </main>
    </div>`;
  }

  /** Presents the lesson on screen from its present beat, and then stands where the talk ended. */
  private async present(): Promise<void> {
    const play = this.view?.play;
    const lesson = play?.lesson;
    if (!lesson) return;
    play.controls.playback.pause();
    const { presentTalk } = await import('../talk.ts');
    const last = await presentTalk(async () => ({ lesson, mistakes: [] }), play.index + 1);
    if (last !== play.index && play === this.view?.play) await play.go(last);
  }

  private closeView(): void {
    this.view?.close();
    this.view = undefined;
  }

  private async source(fields: URLSearchParams, view: LessonView): Promise<Opened> {
    const unknown = [...fields.keys()].find((name) => !FIELDS.includes(name));
    if (unknown) throw unknownWord('part of the link', unknown, FIELDS);
    const [id, topic] = [fields.get('lesson') ?? '', fields.get('practice')];
    view.onward = { label: 'All lessons', href: COURSE };
    if (topic !== null) {
      view.onward = { label: 'More questions', href: `#practice=${topic}` };
      return fromPractice(topic, Number(fields.get('seed')));
    }
    if (id === OWN) {
      if (this.place.text === '')
        throw new InputError(
          'this lesson is a file on another computer. Open that file under Learn.',
        );
      return fromText(this.place.text);
    }
    if (/[./]/.test(id)) {
      if (resolved(id)?.origin === location.origin) return fromAddress(id);
      throw new InputError('a link can open only a lesson file on this site');
    }
    const [opened, outlines] = await Promise.all([fromCourse(id), course()]);
    this.outlines = outlines;
    view.onward = this.after(id) ?? view.onward;
    return opened;
  }

  private after(id: string): Onward | undefined {
    const next = this.outlines[this.outlines.findIndex((each) => each.id === id) + 1];
    return next && { label: 'Next lesson', href: `#lesson=${next.id}&beat=1` };
  }

  private turned(fields: URLSearchParams, beat: number): void {
    const id = fields.get('lesson');
    if (id && this.outlines.some((each) => each.id === id)) noteProgress(id, beat);
    this.remember(`#${this.place.address}&beat=${beat}`, !this.following);
    this.following = false;
    this.lab.layOut();
  }

  private remember(hash: string, isNew: boolean): void {
    const { text } = this.place;
    this.lab.address.put(hash, text === '' ? null : { lesson: text }, isNew);
  }
}

export const createScreen = (lab: Lab): LearnScreen => new Screen(lab);
