// `cachewalk profile` under list=accesses: a line for each access, as the cache lab's `csim -v`.
import { once } from 'node:events';
import type { Session } from '../engine/session.ts';
import { wholeList } from '../trace/list.ts';

export async function printAccesses({ variants }: Session): Promise<void> {
  for (const { label, instance } of variants) {
    if (label) console.log(`== ${label} ==`);
    for (const part of wholeList(instance)) {
      // A reader such as `head` may have gone.
      if (process.stdout.destroyed) return;
      if (!process.stdout.write(part)) await once(process.stdout, 'drain').catch(() => {});
    }
    const [{ hits, misses, evictions }] = instance.moment().cache.levels;
    console.log(`hits:${hits} misses:${misses} evictions:${evictions}`);
  }
}
