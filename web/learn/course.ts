// The list of the course's lessons, as a page gets it.

import type { Listing } from '../lesson/course.ts';
import { courseOf } from '../lesson/course.ts';
import { fetchAhead, pageHost } from '../player/page-host.ts';

let outlines: Promise<Listing[]> | undefined;

export function course(): Promise<Listing[]> {
  outlines ??= courseOf(pageHost).catch((error: unknown) => {
    outlines = undefined;
    throw error;
  });
  return outlines;
}

/** Fetches a beat's scene beside the scripts that will show it. A failure shows when they ask. */
export function fetchBeatAhead(id: string | null, beat: string | null): void {
  const sceneIn = (all: Listing[]): string | undefined =>
    all.find((each) => each.id === id)?.beats[Number(beat || 1) - 1];
  if (id)
    course()
      .then(sceneIn)
      .then(fetchAhead, () => {});
}
