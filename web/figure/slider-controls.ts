// The controls that `sliders` asks for. A program's arguments and input have kinds of their own.

import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import { html, type TemplateResult } from 'lit/html.js';
import { isLongField, type Slider } from '../engine/sliders.ts';
import type { Controls } from '../player/controls.ts';
import { paramControl } from '../player/params.ts';
import { argumentWords, unquoted, withArgument } from '../program/arguments.ts';

/** A phone's keyboard has no handy way to say "done", so a pause in typing says it. */
const REST_MS = 600;
/** A run of more steps than this takes too long to repeat at every notch. */
const MOST_QUICK_STEPS = 200_000;

type Field = HTMLInputElement | HTMLTextAreaElement;

const typing = new WeakMap<Element, number>();

interface Binding {
  /** What the run on screen was given. */
  value: string;
  /** Whether a newer value is on its way. */
  isBehind(): boolean;
  set(value: string): void;
}

function bindingOf(controls: Controls, { name, argument }: Slider, all: Slider[]): Binding {
  const running = (): string => controls.player.moments[0]?.params[name] ?? '';
  const latest = (): string => controls.pendingParam(name) ?? running();
  const filler = (index: number): string =>
    String(all.find((each) => each.argument === index)?.min ?? '');
  return {
    value: argument ? unquoted(argumentWords(running())[argument - 1] ?? '') : running(),
    isBehind: () => latest() !== running(),
    set(value) {
      const whole = argument ? withArgument(latest(), argument, value, filler) : value;
      if (whole !== latest()) controls.setParam(name, whole);
    },
  };
}

/** Shows the run's value, unless the reader is ahead of the run or has a mistake to put right. */
function showing({ player }: Controls, binding: Binding, value = binding.value): unknown {
  return ref((element) => {
    const isInUse = element && (typing.has(element) || (player.error && element.matches(':focus')));
    if (element && !isInUse && !binding.isBehind()) (element as Field).value = value;
  });
}

/** For a field's `input` and `change`. */
function whenTyped(take: (field: Field, isFinal: boolean) => void): (event: Event) => void {
  return ({ type, target }) => {
    const field = target as Field;
    const done = (): void => {
      typing.delete(field);
      take(field, type === 'change');
    };
    clearTimeout(typing.get(field));
    if (type === 'change') done();
    else typing.set(field, window.setTimeout(done, REST_MS));
  };
}

function numberControl(controls: Controls, slider: Slider, binding: Binding): TemplateResult {
  const { min = 0, max = 1, step = 1, label = slider.name } = slider;
  const slid = ({ type, target }: Event): void => {
    const { value, nextElementSibling: field } = target as HTMLInputElement;
    (field as Field).value = value;
    const isQuick = (controls.player.session?.steps ?? 0) <= MOST_QUICK_STEPS;
    if (isQuick || type === 'change') binding.set(value);
  };
  // A number outside the author's range may be the start of one inside it.
  const typed = whenTyped((field, isFinal) => {
    const range = field.previousElementSibling as HTMLInputElement;
    if (field.value === '' || !(isFinal || field.validity.valid)) {
      if (isFinal) field.value = binding.value;
      return;
    }
    range.value = field.value;
    if (isFinal) field.value = range.value;
    binding.set(range.value);
  });
  const number = binding.value.trim();
  const digits = Math.max(...[min, max].map((end) => String(end + step / 10).length));
  return html`<div class="param ranged">
    <span aria-hidden="true">${label}</span>
    <input type="range" aria-label=${label} min=${min} max=${max} step=${step}
      ${showing(controls, binding, number || String(min))} @input=${slid} @change=${slid} />
    <input type="number" aria-label="${label}, typed" min=${min} max=${max} step=${step}
      placeholder="–" .style=${`--digits: ${Math.min(digits, 12)}ch`}
      ${showing(controls, binding, number)} @input=${typed} @change=${typed} />
  </div>`;
}

function textControl(controls: Controls, slider: Slider, binding: Binding): TemplateResult {
  const typed = whenTyped(({ value }) => binding.set(value));
  const label = html`<span>${slider.label ?? slider.name}</span>`;
  if (isLongField(slider)) {
    return html`<label class="param worded lines">${label}
      <textarea spellcheck="false" autocapitalize="off" autocorrect="off"
        ${showing(controls, binding)} @input=${typed} @change=${typed}></textarea></label>`;
  }
  return html`<label class="param worded">${label}
    <input type="text" spellcheck="false" autocapitalize="off" autocorrect="off" enterkeyhint="go"
      ${showing(controls, binding)} @input=${typed} @change=${typed} /></label>`;
}

export function sliderControls(controls: Controls, sliders: Slider[]): unknown[] {
  const { session, error } = controls.player;
  const controlFor = (slider: Slider): unknown => {
    const param = session?.description.params.find(({ name }) => name === slider.name);
    if (!param) return undefined;
    const isInput = controls.hasCalls && ['args', 'stdin'].includes(slider.name);
    if (!isInput || session?.variants[0].label.startsWith(`${slider.name}=`))
      return paramControl(controls, { ...param, ...slider }, true, slider.label);
    const control = slider.min === undefined ? textControl : numberControl;
    const binding = bindingOf(controls, slider, sliders);
    return guard([session, slider, error, binding.isBehind()], () =>
      control(controls, slider, binding),
    );
  };
  const shortFirst = sliders.toSorted((a, b) => +isLongField(a) - +isLongField(b));
  return shortFirst.map(controlFor);
}
