// What the lab knows of Measure. The rest loads when a reader first asks for it.
import { messageOf } from '../engine/errors.ts';
import type { Session } from '../engine/session.ts';
import type { MeasureElement } from './element.ts';

const plans = import.meta.glob('./plans/*.ts');

export function canMeasure(scene: string): boolean {
  return scene === 'program' || `./plans/${scene}.ts` in plans;
}

/**
 * Starts measuring at once. `filesUrl` is the absolute address of the folder that holds kernels/
 * and wasm/. The element fills the width that it is given.
 */
export function measurePanel(
  session: Session,
  filesUrl: string,
): { element: HTMLElement; close(): void } {
  const element = document.createElement('div');
  let measure: MeasureElement | undefined;
  let closed = false;
  import('./element.ts')
    .then(({ createMeasureElement }) => {
      if (closed) return undefined;
      measure = element.appendChild(createMeasureElement());
      return measure.open(session, filesUrl);
    })
    .catch((error: unknown) => {
      element.textContent = `Measure could not be loaded: ${messageOf(error)}`;
    });
  const close = (): void => {
    closed = true;
    measure?.close();
  };
  return { element, close };
}
