// kdbush and flatbush over the quadtree kernel's points.
import Flatbush from 'flatbush';
import KDBush from 'kdbush';

/** Takes four numbers for each range, and returns the sum of id + 1 over all that they hold. */
type Search = (ranges: Float64Array) => number;

interface Input {
  library: 'kdbush' | 'flatbush';
  nodeSize: number;
  work: 'build' | 'query';
  /** x and y for each point. */
  places: Float64Array;
  ranges: Float64Array;
}

function kdbush(places: Float64Array, nodeSize: number): Search {
  const index = new KDBush(places.length / 2, nodeSize);
  for (let at = 0; at < places.length; at += 2)
    index.add(places[at] as number, places[at + 1] as number);
  index.finish();
  return (ranges) => {
    let sum = 0;
    for (let at = 0; at < ranges.length; at += 4) {
      const ids = index.range(
        ranges[at] as number,
        ranges[at + 1] as number,
        ranges[at + 2] as number,
        ranges[at + 3] as number,
      );
      for (const id of ids) sum += id + 1;
    }
    return sum;
  };
}

function flatbush(places: Float64Array, nodeSize: number): Search {
  const index = new Flatbush(places.length / 2, nodeSize);
  for (let at = 0; at < places.length; at += 2)
    index.add(places[at] as number, places[at + 1] as number);
  index.finish();
  return (ranges) => {
    let sum = 0;
    for (let at = 0; at < ranges.length; at += 4) {
      const ids = index.search(
        ranges[at] as number,
        ranges[at + 1] as number,
        ranges[at + 2] as number,
        ranges[at + 3] as number,
      );
      for (const id of ids) sum += id + 1;
    }
    return sum;
  };
}

export default function bush({ library, nodeSize, work, places, ranges }: Input) {
  const build = { kdbush, flatbush }[library];
  let search = build(places, nodeSize);
  const run = (): void => {
    if (work === 'build') search = build(places, nodeSize);
    else search(ranges);
  };
  return { run, result: () => search(ranges) };
}
