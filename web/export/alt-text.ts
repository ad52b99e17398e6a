import type { Session } from '../engine/session.ts';
import { plainCaption } from '../engine/snapshot.ts';

/** Alt text for a picture of the current step. */
export function describeStep(session: Session): string {
  const moments = session.variants.map(({ instance }) => instance.moment());
  const caption = plainCaption(moments[0]?.caption ?? '');
  const notes = [...new Set(moments.flatMap((moment) => moment.notes))]
    .filter((note) => note !== caption)
    .map((note) => ` Note: ${note}`);
  const place = `${session.description.title}, step ${session.step} of ${session.steps}.`;
  return `${place} ${caption}${notes.join('')}`;
}
