// A lesson on screen. The Learn page, Present and <cachewalk-lesson> each have one.

import { keyed } from 'lit/directives/keyed.js';
import { html, nothing, render, type TemplateResult } from 'lit/html.js';
import { messageOf } from '../engine/errors.ts';
import type { Mistake } from '../lesson/mistake.ts';
import { fieldsOf, writeAddress } from '../player/address.ts';
import { sendEvents } from '../player/events.ts';
import { applyTheme, pageIsDark, readTheme, watchPageTheme } from '../player/page-theme.ts';
import playerStyles from '../player/player.css?inline';
import { Stage } from '../player/stage.ts';
import { notices, sentence } from '../player/transport.ts';
import lessonStyles from './lesson.css?inline';
import { LessonPlayer, type Showing } from './lesson-player.ts';
import { Measured } from './measured.ts';
import { dots, type Onward, turning } from './navigation.ts';
import { picture } from './picture.ts';
import { type Context, link, prose } from './prose.ts';
import smallScreenStyles from './small-screens.css?inline';
import { beatIndex, type Opened } from './sources.ts';
import { turn } from './turn.ts';

export interface Setting {
  /** A page's title is the beat's, and a talk has large type and says where it is. */
  kind: 'page' | 'embedded' | 'talk';
  lab: Context['lab'];
  onBeat?(index: number): void;
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(playerStyles + lessonStyles + smallScreenStyles);

export class LessonView {
  readonly play = new LessonPlayer((index) => {
    this.measured?.cancel();
    this.measured = undefined;
    this.setting.onBeat?.(index);
    this.layOut();
  });
  readonly stage = new Stage(this.play.controls, true, () => this.layOut());
  onward: Onward | undefined;
  theme: 'auto' | 'light' | 'dark' = 'auto';
  /** Settles when the lesson that was opened last has begun, or cannot. */
  private opening: Promise<void> = Promise.resolve();
  private readonly frame = document.createElement('div');
  private readonly unwatch = watchPageTheme(() => this.restyle());
  /** What stands in place of a beat. */
  private message: unknown = 'Loading…';
  private measured: Measured | undefined;
  private labLink = '';
  private requests = 0;
  private presses: Promise<void> = Promise.resolve();

  constructor(
    private readonly host: HTMLElement,
    private readonly setting: Setting,
  ) {
    const root = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [...new Set([...root.adoptedStyleSheets, sheet])];
    root.append(this.frame);
    this.frame.className = `lesson-view ${setting.kind}`;
    sendEvents(this.play.player, host);
    this.play.player.subscribe((change) => change !== 'hover' && void this.renewLink());
    this.restyle();
  }

  get ready(): Promise<void> {
    // Once the lesson has begun, what counts is the beat that was asked for last.
    const begun = this.opening.catch((error: unknown) => this.message && Promise.reject(error));
    return begun.then(async () => {
      await this.play.opened;
      await this.play.player.rested();
      await this.stage.source.shown;
    });
  }

  /** `beat` counts from 1. What goes wrong is shown, and rejects. */
  open(source: () => Promise<Opened>, beat?: string | null): Promise<void> {
    const request = ++this.requests;
    this.play.controls.playback.pause();
    this.say('Loading…');
    this.opening = source()
      .then(({ lesson, mistakes }) => {
        if (request !== this.requests) return;
        const begin = (): Promise<void> => {
          const index = lesson ? beatIndex(beat, lesson) : 0;
          this.message = undefined;
          return lesson ? this.play.begin(lesson, index) : Promise.resolve();
        };
        const [first] = mistakes;
        if (!first) return begin();
        this.say(this.mistakes(mistakes, begin));
        throw first;
      })
      .catch((error: unknown) => {
        const again = html`<button type="button" @click=${() => this.open(source, beat).catch(() => {})}>Try again</button>`;
        if (request === this.requests && this.message === 'Loading…')
          this.say(html`<p role="alert">${sentence(messageOf(error))}</p>${again}`);
        throw error;
      });
    this.opening.catch(() => {});
    return this.opening;
  }

  /** Takes a clicker's two keys, and the transport's where no control has a use for them. */
  key(event: KeyboardEvent): void {
    if (this.message !== undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    const { play } = this;
    const target = event.composedPath()[0] as Element;
    if (event.key === 'PageDown' || event.key === 'PageUp') {
      event.preventDefault();
      const press = (): Promise<void> =>
        event.key === 'PageDown' ? play.forward() : play.backward();
      this.presses = this.presses.then(press).catch(() => {});
    } else if (
      !play.locked &&
      !target.matches(event.key === ' ' ? 'input, select, button' : 'input, select')
    ) {
      play.controls.key(event);
    }
  }

  restyle(): void {
    const { host, frame, stage } = this;
    const theme = readTheme(
      host,
      frame,
      this.theme === 'auto' ? pageIsDark(host) : this.theme === 'dark',
    );
    if (JSON.stringify(theme) === JSON.stringify(stage.theme) && frame.style.colorScheme) return;
    stage.theme = theme;
    applyTheme(frame, theme);
    stage.refresh();
  }

  close(): void {
    this.requests++;
    this.measured?.cancel();
    this.stage.close();
    this.unwatch();
    this.frame.remove();
  }

  private say(message: unknown): void {
    this.message = message;
    this.layOut();
  }

  private mistakes(all: Mistake[], begin: () => Promise<void>): TemplateResult {
    const start = (): void => {
      this.opening = Promise.resolve().then(begin);
      this.opening.catch((error: unknown) => this.message && this.say(sentence(messageOf(error))));
    };
    return html`${this.title(all.length > 1 ? 'This lesson has mistakes' : 'This lesson has a mistake')}
      <ul role="list" aria-live="assertive">${all.map(({ line, problem }) => html`<li><b>Line ${line}:</b> ${problem}</li>`)}</ul>
      ${
        all.every(({ isStale }) => isStale)
          ? html`<p>It can be played all the same, with the numbers and answers that the run gives.</p>
              <button type="button" class="primary" @click=${start}>Start anyway</button>`
          : nothing
      }`;
  }

  private async renewLink(): Promise<void> {
    const { player, controls } = this.play;
    if (!player.scenario || controls.playback.playing) return;
    const address = await writeAddress(fieldsOf(player.scenario));
    if (address === undefined || address === this.labLink) return;
    this.labLink = address;
    this.layOut();
  }

  private title(text: string): TemplateResult {
    return this.setting.kind === 'page' ? html`<h1>${text}</h1>` : html`<h2>${text}</h2>`;
  }

  /** Measure, and at the end the score and the way into the lab. */
  private offers({ beat, index, phase }: Showing, context: Context): unknown[] {
    const { controls, player, lesson, score } = this.play;
    const { measure } = beat.figure;
    const start = (): void => {
      if (!player.session || !measure || this.measured?.running) return;
      this.play.skip();
      this.measured = new Measured(player.session, controls, measure, () => this.layOut());
      this.layOut();
    };
    const isEnd = index + 1 === lesson?.beats.length && phase === 'done' && !beat.byOp;
    return [
      measure
        ? html`<button type="button" class=${this.measured ? '' : 'primary'} aria-disabled=${this.measured?.running ?? false} @click=${start}>Measure on this machine</button>`
        : nothing,
      isEnd && context.lab !== undefined
        ? link(`#${this.labLink}`, 'Open this in the lab', context, 'button')
        : nothing,
      isEnd && score.answered > 1 && lesson.beats.every(({ question }) => question)
        ? html`<span class="score">You got ${score.right} of ${score.answered}.</span>`
        : nothing,
    ];
  }

  private beat(showing: Showing, context: Context): TemplateResult {
    const { play, stage } = this;
    const { figure, exercise, byOp, title } = showing.beat;
    const { withoutDetails, tabular, level } = figure;
    stage.editable = (exercise?.buttons.length ?? 0) > 0 || byOp === true;
    stage.manner = { withoutDetails, tabular, level, bare: !byOp };
    const speaks =
      showing.phase === 'done' && (showing.after.length > 0 || showing.worked.question);
    this.frame.classList.toggle('slides', byOp === true);
    this.frame.classList.toggle('concluded', Boolean(speaks));
    return html`
      <div class="words" aria-live="polite">${this.title(title)}<div class="before">${prose(showing.worked.before, context)}</div></div>
      ${picture(stage, showing, play.locked, this.measured)}
      ${keyed(showing, turn(play, showing, context, this.offers(showing, context)))}`;
  }

  private layOut(): void {
    const { message, setting, play } = this;
    if (message !== undefined) {
      render(html`<div class="message">${message}</div>`, this.frame);
      return;
    }
    const { showing, lesson, player, index } = play;
    const context = { terms: lesson?.terms ?? [], lab: setting.lab };
    const failed = showing?.index !== index && player.error !== undefined;
    const standIn = html`<div class="words">${this.title(lesson?.beats[index]?.title ?? '')}</div><div class="picture"></div>
      <div class="turn">${failed ? html`<div class="offers"><button type="button" @click=${() => void play.go(index)}>Try again</button></div>` : nothing}</div>`;
    const toLab =
      context.lab === undefined || setting.kind === 'talk'
        ? nothing
        : link(`#${this.labLink}`, 'Open in the lab', context);
    render(
      html`<div class="top">${setting.kind === 'talk' ? nothing : dots(play)}${toLab}</div>
        <div class="beat">${showing && !failed ? this.beat(showing, context) : standIn} ${turning(play, this.onward, context)}</div>
        ${notices(play.controls)}`,
      this.frame,
    );
  }
}
