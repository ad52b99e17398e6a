// A range of steps as the frames of a film, at the pace and with the motion of play.
import type { DisplayList } from '../engine/display-list.ts';
import { InputError } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import { paceAt } from '../player/pace.ts';
import { Tween } from '../render/tween.ts';
import { type PictureOptions, rangeOf, sheetOptions } from './request.ts';
import { drawSheet, planSheet } from './sheet.ts';

/** GIF counts in hundredths of a second. */
const FRAME_MS = 40;
const MOVING_FRAMES = 7;
const LAST_MS = 1600;
const MOST_STILLS = 2000;

interface Still {
  step: number;
  ms: number;
}

/** Steps that pass faster than frames do are skipped. */
function stillsOf(session: Session, first: number, last: number, speed: number): Still[] {
  const stills: Still[] = [];
  for (let step = first; step < last; ) {
    if (stills.length === MOST_STILLS) {
      throw new InputError(
        'a film is limited to 2,000 pictures; choose a shorter range or a higher speed',
      );
    }
    const pace = paceAt(session, step);
    const steps = Math.max(1, Math.min(Math.round((FRAME_MS * speed) / pace.ms), pace.steps));
    stills.push({ step, ms: Math.max(1, Math.round(pace.ms / speed / FRAME_MS)) * FRAME_MS });
    step += steps;
  }
  return [...stills, { step: last, ms: LAST_MS }];
}

export async function* framesOf(
  host: Host,
  session: Session,
  options: PictureOptions,
  task: Task,
): AsyncGenerator<{ list: DisplayList; ms: number }> {
  const { first, last } = await rangeOf(session, options);
  const stills = stillsOf(session, first, last, options.speed ?? 1);
  async function* tour({ signal, onProgress }: Task): AsyncGenerator<Still> {
    for (const [index, still] of stills.entries()) {
      signal?.throwIfAborted();
      onProgress?.(index / stills.length);
      await session.seek(still.step, { signal });
      yield still;
      // Lets the page paint its progress.
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  const sheet = sheetOptions(options);
  const plan = await planSheet(host, session, sheet, () => tour({ signal: task.signal }));
  let before: DisplayList | undefined;
  for await (const { ms } of tour(task)) {
    const list = await drawSheet(host, session, sheet, plan);
    const tween = before && new Tween(before, list);
    const moving = tween?.moves ? Math.min(MOVING_FRAMES, Math.floor(ms / FRAME_MS / 2)) : 0;
    for (let frame = 1; tween && frame <= moving; frame++) {
      yield { list: tween.at(frame / (moving + 1)), ms: FRAME_MS };
    }
    yield { list, ms: ms - moving * FRAME_MS };
    before = list;
  }
}
