// window.cachewalk. In a lesson its members are those of the lesson's figure, but `load` opens the lab.
import type { Controls } from '../player/controls.ts';
import { exactStep } from '../player/exact-step.ts';
import type { Members } from '../player/members.ts';
import type { Stage } from '../player/stage.ts';
import type { Lab } from './lab.ts';

export function membersOf(lab: Lab): Members {
  const { address } = lab;
  const stage = (): Stage => lab.learn?.view?.stage ?? lab.stage;
  const opened = async (): Promise<void> => {
    // A link that failed matters only until something else is opened.
    await address.opened.catch((error: unknown) => lab.player.error && Promise.reject(error));
    await lab.learn?.view?.ready;
    await lab.opening;
    await stage().controls.player.rested();
  };
  const inTurn = async (action: (controls: Controls) => Promise<void>): Promise<void> => {
    await opened().catch(() => {});
    stage().controls.playback.pause();
    await action(stage().controls);
    await Promise.all([stage().source.shown, address.write()]);
  };
  return {
    get ready() {
      return opened().then(() => stage().source.shown);
    },
    load: (scenario) => inTurn(() => lab.player.load(scenario)),
    run: (ops) => inTurn(({ player }) => player.runOps(ops)),
    seek: (position, { animate, exact } = {}) =>
      inTurn(({ player }) =>
        player.seek(exact ? exactStep(player, position) : position, animate ? undefined : 0),
      ),
    snapshot: () => stage().controls.player.snapshot(),
    play: () => stage().controls.playback.play(),
    pause: () => stage().controls.playback.pause(),
  };
}
