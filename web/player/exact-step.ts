// For checks, where standing at the nearest step instead would make a false claim pass.
import { InputError, quoted } from '../engine/errors.ts';
import type { Session } from '../engine/session.ts';
import type { Position } from '../engine/types.ts';
import type { Player } from './player.ts';

/** For `Player.seek`: the very step that `position` names, or an error if that cannot be shown. */
export function exactStep(
  player: Player,
  position: Position,
): (session: Session) => Promise<number> {
  return async (session) => {
    const step = await session.resolve(position);
    const name = `position ${quoted(String(position))}`;
    const [, op, offset] = /^\s*(\d+):(\d+)\s*$/.exec(String(position)) ?? [];
    const taken = op === undefined ? undefined : step - (await session.resolve(`${op}:0`));
    if (taken !== undefined && taken < Number(offset)) {
      throw new InputError(`${name}: the steps of op ${op} run only to ${op}:${taken}`);
    }
    const { first, last } = player;
    if (step >= first && step <= last) return step;
    throw new InputError(`${name} is step ${step}, but only steps ${first} to ${last} are shown`);
  };
}
