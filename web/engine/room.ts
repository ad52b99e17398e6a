// How much memory an instance reserves. Its arena cannot grow in place, as malloc's heap lies above
// it. A run that outgrows it starts again in a larger one; its addresses stay the same.
import { InputError } from './errors.ts';

const MIB = 2 ** 20;
const PAGE = 2 ** 16;
/** As the modules are linked. */
const [INITIAL, MAXIMUM] = [MIB, 2048 * MIB];

interface Room {
  arena: number;
  /** The most that all of the memory may grow to. */
  maximum: number;
}

export type Rooms = readonly [Room, ...Room[]];

/** The instance stopped in the middle of an allocation, and cannot be used again. */
export class OutOfMemory extends InputError {
  constructor() {
    super('the run needs more memory than there is');
  }
}

const ample = (mebibytes: number): Room => ({ arena: mebibytes * MIB, maximum: MAXIMUM });

/** For the lab and Node, where pages that are never touched cost nothing, and starting again does. */
export const AMPLE_ROOMS: Rooms = [ample(12), ample(192), ample(1152)];

/** For figures and lessons, of which a phone may hold many. `held` is for keyframes and data. */
export function frugalRooms(held: number): Rooms {
  const room = (mebibytes: number): Room => ({
    arena: mebibytes * MIB,
    maximum: Math.min(MAXIMUM, (32 + 12 * mebibytes) * MIB + 2 * held),
  });
  return [room(1.5), ...[12, 48, 192, 576, 1152].map(room)];
}

export function memoryUpTo(maximum = MAXIMUM): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: INITIAL / PAGE, maximum: Math.ceil(maximum / PAGE) });
  } catch {
    throw new OutOfMemory();
  }
}
