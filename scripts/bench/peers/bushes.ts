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

function indexOf({ library, nodeSize, places }: Input): Search {
  const index = new { kdbush: KDBush, flatbush: Flatbush }[library](places.length / 2, nodeSize);
  for (let at = 0; at < places.length; at += 2)
    index.add(places[at] as number, places[at + 1] as number);
  index.finish();
  const within = index instanceof KDBush ? index.range.bind(index) : index.search.bind(index);
  return (ranges) => {
    let sum = 0;
    for (let at = 0; at < ranges.length; at += 4) {
      const ids = within(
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

export default function bush(input: Input) {
  const { work, ranges } = input;
  let search = indexOf(input);
  const run = (): void => {
    if (work === 'build') search = indexOf(input);
    else search(ranges);
  };
  return { run, result: () => search(ranges) };
}
