// The reader's part of a beat: a question, something to do, or a button to watch; and then what
// came of it.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { Action, Exercise } from '../lesson/lesson.ts';
import { filled, plainText } from '../lesson/prose.ts';
import { isRight, type WorkedQuestion } from '../lesson/working.ts';
import { paramControl } from '../player/params.ts';
import type { LessonPlayer, Showing } from './lesson-player.ts';
import { type Context, prose } from './prose.ts';

function typedForm(
  label: string,
  button: string,
  submit: (text: string) => void,
  idle = false,
): TemplateResult {
  const submitted = (event: SubmitEvent): void => {
    event.preventDefault();
    const text = (event.target as HTMLFormElement).querySelector('input')?.value.trim();
    if (text) submit(text);
  };
  return html`<form @submit=${submitted}>
    <input type="text" aria-label=${label} placeholder=${label} autocomplete="off" ?readonly=${idle} />
    <button aria-disabled=${idle}>${button}</button>
  </form>`;
}

function choices(play: LessonPlayer, question: WorkedQuestion, done: boolean): unknown {
  const { guess, locked } = play;
  if (question.choices.length === 0)
    return typedForm('Your answer', 'Check', (text) => play.answer(text), !locked);
  return question.choices.map(({ value, label }) => {
    const look =
      done && value === question.answer ? 'right' : done && value === guess ? 'wrong' : '';
    return html`<button type="button" class="choice ${look}" aria-pressed=${value === guess} aria-disabled=${!locked}
      @click=${() => play.answer(value)}>${plainText(label)}</button>`;
  });
}

function verdict(
  { guess }: LessonPlayer,
  question: WorkedQuestion,
  context: Context,
): TemplateResult {
  const chosen = question.choices.find(({ value }) => value === guess);
  const label = question.choices.find(({ value }) => value === question.answer)?.label;
  const answer = label ? plainText(label) : question.answer;
  if (guess !== undefined && isRight(question, guess))
    return html`<p class="verdict"><b class="right">Right.</b></p>`;
  const wrong = html`<b class="wrong">Not quite.</b> ${prose(chosen?.reason ?? [], context)}`;
  return html`<p class="verdict">${guess === undefined ? nothing : wrong} <b>Answer: ${answer}.</b></p>`;
}

function controlsOf(play: LessonPlayer, { buttons, fields, sliders }: Exercise): unknown[] {
  const { controls, player } = play;
  const params = player.session?.description.params ?? [];
  const typed = ({ label, ops }: Action): TemplateResult =>
    typedForm(label, 'Go', (text) => play.act(ops, text));
  return [
    buttons.map(
      ({ label, ops }) =>
        html`<button type="button" class="action" @click=${() => play.act(ops)}>${label}</button>`,
    ),
    buttons.length === 0
      ? html`<button type="button" class="action" @click=${() => controls.forward()}>Run one step</button>`
      : nothing,
    fields.map(typed),
    sliders.map((slider) => {
      const param = params.find(({ name }) => name === slider.name);
      return param && paramControl(controls, { ...param, ...slider }, true);
    }),
    player.changed
      ? html`<button type="button" class="quiet" @click=${() => void play.go(play.index)}>Start again</button>`
      : nothing,
  ];
}

function watchButton(play: LessonPlayer, { phase, worked, beat }: Showing): unknown {
  if (worked.first === worked.last || beat.byOp || play.player.endless || play.locked)
    return nothing;
  const skips = phase === 'playing';
  const label = phase === 'waiting' ? 'Watch' : skips ? 'Skip to the end' : 'Watch again';
  return html`<button type="button" class=${phase === 'waiting' ? 'primary' : 'quiet'}
    @click=${() => (skips ? play.skip() : play.watch())}>${label}</button>`;
}

/** `more` stands after the beat's own buttons. */
export function turn(
  play: LessonPlayer,
  showing: Showing,
  context: Context,
  more: unknown,
): TemplateResult {
  const { beat, worked, phase } = showing;
  const [{ exercise }, { question }] = [beat, worked];
  const done = phase === 'done';
  const ask = question?.ask ?? (exercise && filled(exercise.ask, worked.sights));
  return html`<div class="turn">
    <div class="said">
    ${ask ? html`<p class="ask" id="ask">${prose(ask, context)}</p>` : nothing}
    <div class="outcome" aria-live="polite">
      ${done && question ? verdict(play, question, context) : nothing}
      ${done ? prose(showing.after, context) : nothing}
    </div>
    </div>
    <div class="offers" role="group" aria-labelledby=${ask ? 'ask' : nothing}>
      ${question ? choices(play, question, done) : nothing}
      ${exercise ? controlsOf(play, exercise) : watchButton(play, showing)}
      ${more}
    </div>
  </div>`;
}
