import { isAbort } from '../engine/errors.ts';
import type { Lab } from './lab.ts';
import type { Refused } from './open-text.ts';

/** Dialogs are fetched when they are first opened. */
export async function openDialog(lab: Lab, name: string, refused?: Refused): Promise<void> {
  lab.controls.playback.pause();
  try {
    await lab.player.rested();
    const module: { default(lab: Lab, refused?: Refused): unknown } = await import(
      `./dialogs/${name}.ts`
    );
    await module.default(lab, refused);
  } catch (error) {
    lab.player.report(isAbort(error) ? undefined : error);
  }
}
