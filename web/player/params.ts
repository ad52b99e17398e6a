// A control for each kind of param, made from the scene's description.

import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { html, type TemplateResult } from 'lit/html.js';
import type { ParamDescription } from '../engine/types.ts';
import type { Controls } from './controls.ts';

const NOTCHES = 200;

interface Scale {
  steps: number;
  notchOf(value: number): number;
  valueAt(notch: number): number;
}

/** A range that spans orders of magnitude slides by ratios. */
function scaleOf({ kind, min = 0, max = 1 }: ParamDescription): Scale {
  const whole = kind === 'integer';
  const tidy = (value: number): number => {
    const rounded = +value.toPrecision(whole && max - min <= NOTCHES ? 15 : 2);
    return Math.min(max, Math.max(min, whole ? Math.round(rounded) : rounded));
  };
  const steps = whole ? Math.min(max - min, NOTCHES) : NOTCHES;
  if (min < 0 || max - min <= NOTCHES) {
    return {
      steps,
      notchOf: (value) => Math.round(((value - min) / (max - min)) * steps),
      valueAt: (notch) => tidy(min + (notch / steps) * (max - min)),
    };
  }
  const [low, span] = [Math.log1p(min), Math.log1p(max) - Math.log1p(min)];
  return {
    steps,
    notchOf: (value) => Math.round(((Math.log1p(value) - low) / span) * steps),
    valueAt: (notch) => tidy(Math.expm1(low + (notch / steps) * span)),
  };
}

function slider(
  param: ParamDescription,
  value: string,
  set: (value: string) => void,
): TemplateResult {
  const { steps, notchOf, valueAt } = scaleOf(param);
  const slid = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const chosen = String(valueAt(input.valueAsNumber));
    // A run with many entities takes too long to repeat at every notch.
    const quick = param.live || (param.max ?? 0) <= 2000;
    if (event.type === (quick ? 'input' : 'change')) set(chosen);
  };
  return html`<input type="range" min="0" max=${steps} .value=${String(notchOf(Number(value)))}
      aria-valuetext=${value} @input=${slid} @change=${slid} />
    <span class="value" aria-hidden="true">${Number(value).toLocaleString('en', { maximumFractionDigits: 6 })}</span>`;
}

/** With `slides`, every number gets a slider; without, only those that change in a run do. */
export function paramControl(
  controls: Controls,
  param: ParamDescription,
  slides: boolean,
  label = param.name,
): unknown {
  const { player } = controls;
  const value = player.moments[0]?.params[param.name] ?? String(param.default);
  const compared = player.session?.variants[0].label.startsWith(`${param.name}=`);
  const set = (chosen: string): void => controls.setParam(param.name, chosen);
  const changed = (event: Event): void => set((event.target as HTMLInputElement).value);
  const numeric = param.kind === 'integer' || param.kind === 'number';
  const control = (): TemplateResult => {
    if (compared) return html`<span class="value">compared</span>`;
    if (param.kind === 'flag') {
      const ticked = (event: Event): void =>
        set(String((event.target as HTMLInputElement).checked));
      return html`<input type="checkbox" .checked=${live(value === 'true')} @change=${ticked} />`;
    }
    if (param.kind === 'choice') {
      return html`<select @change=${changed}>
        ${param.choices?.map((each) => html`<option .selected=${live(each === value)}>${each}</option>`)}
      </select>`;
    }
    if (numeric && (slides || (param.live && param.kind === 'number')))
      return slider(param, value, set);
    return html`<input type=${numeric ? 'number' : 'text'} step=${param.kind === 'integer' ? 1 : 'any'}
      min=${param.min ?? ''} max=${param.max ?? ''} .value=${live(value)} @change=${changed} />`;
  };
  // Left alone from frame to frame, so that play does not overwrite what is being typed.
  return guard(
    [player.session, param.name, label, param.min, param.max, value, player.error],
    () => html`<label class="param" title=${param.help}><span>${label}</span>${control()}</label>`,
  );
}
