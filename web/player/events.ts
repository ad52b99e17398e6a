import { plainCaption } from '../engine/snapshot.ts';
import type { ErrorDetail, StepDetail } from './members.ts';
import type { Player } from './player.ts';

/** Tells the page of every step and error. */
export function sendEvents(player: Player, target: EventTarget): void {
  const send = (name: string, detail: StepDetail | ErrorDetail): void => {
    target.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  };
  player.subscribe((change) => {
    const { session, moments, error } = player;
    if (change === 'error') send('cachewalk-error', { message: error ?? '' });
    if ((change !== 'step' && change !== 'scenario') || !session || !moments[0]) return;
    const { event, caption, source, cache } = moments[0];
    const { description, step, steps } = session;
    const detail = { step, steps, event, caption: plainCaption(caption), source, cache };
    send('cachewalk-step', { scene: description.id, ...detail });
  });
}
