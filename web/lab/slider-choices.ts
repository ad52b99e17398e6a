// The part of Embed that chooses what readers may change, and writes the attribute `sliders`.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { InputError } from '../engine/errors.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import { argumentWords, unquoted } from '../program/arguments.ts';
import { checkbox, choices, textField } from './fields.ts';

const MOST_WORDS = 6;

/** Part of a program's input. It is a slider if it has a range, and else a field. */
interface Offer {
  target: string;
  chosen: boolean;
  label: string;
  low: string;
  high: string;
}

function offerFor(target: string, value: string): Offer {
  const isWhole = /^\s*-?\d{1,9}\s*$/.test(value);
  const reach = 10 ** Math.max(2, String(Math.abs(Number(value))).length) - 1;
  const low = Number(value) < 0 ? -reach : Math.min(1, Number(value));
  const range = isWhole ? { low: String(low), high: String(reach) } : { low: '', high: '' };
  return { target, chosen: false, label: '', ...range };
}

function written({ target, label, low, high }: Offer): string {
  if (label.includes('"') && label.includes("'"))
    throw new InputError(`the label of ${target} can hold one kind of quote, but not both`);
  const hasRange = low !== '' || high !== '';
  if (hasRange && !(low !== '' && high !== '' && Number(low) < Number(high)))
    throw new InputError(`give ${target} a lowest and a higher highest number, or neither`);
  const quote = label.includes("'") ? '"' : /[\s,:="]/.test(label) ? "'" : '';
  return `${label && `${quote}${label}${quote}:`}${target}${hasRange ? `=${low}..${high}` : ''}`;
}

export class SliderChoices {
  private readonly chosen = new Set<string>();
  private readonly params: string[];
  private readonly offers: Offer[] = [];

  constructor(session: Session) {
    const { description, scenario, variants } = session;
    // Any other param of a program would send readers for the compiler.
    this.params = description.params
      .filter(({ name, kind }) => (isProgram(description) ? name === 'show' : kind !== 'text'))
      .map(({ name }) => name);
    if (!isProgram(description)) return;
    const isFree = (name: string): boolean => !variants[0].label.startsWith(`${name}=`);
    const [args, stdin] = [
      String(scenario.params?.args ?? ''),
      String(scenario.params?.stdin ?? ''),
    ];
    const words = argumentWords(args).map(unquoted);
    const byWord = words.length > 1 && words.length <= MOST_WORDS;
    const each = words.map((word, index) => offerFor(`argv[${index + 1}]`, word));
    if (isFree('args')) this.offers.push(offerFor('args', args), ...(byWord ? each : []));
    if (isFree('stdin')) this.offers.push(offerFor('stdin', stdin));
  }

  /** Throws an InputError while a range is incomplete. */
  attribute(): string {
    return [...this.offers.filter(({ chosen }) => chosen).map(written), ...this.chosen].join(' ');
  }

  template(changed: () => void): TemplateResult {
    const row = (offer: Offer): TemplateResult => {
      const set = (parts: Partial<Offer>): void => {
        Object.assign(offer, parts);
        changed();
      };
      const details = html`${textField('label', offer.label, (label) => set({ label }))}
        ${textField('lowest', offer.low, (low) => set({ low }))}
        ${textField('highest', offer.high, (high) => set({ high }))}`;
      return html`<div class="choices" role="group" aria-label="Readers change ${offer.target}">
        <h3 aria-hidden="true">${offer === this.offers[0] ? 'Input' : nothing}</h3>
        ${checkbox(offer.target, offer.chosen, () => set({ chosen: !offer.chosen }))}
        ${offer.chosen ? details : nothing}
      </div>`;
    };
    return html`${this.params.length > 0 ? choices('Sliders', this.params, this.chosen, changed) : nothing}
      ${this.offers.map(row)}`;
  }
}
