// kdbush and flatbush over the quadtree kernel's points, each at several sizes of node.
import Flatbush from 'flatbush';
import KDBush from 'kdbush';

/** Takes four numbers for each range, and returns the sum of id + 1 over all that they hold. */
type Search = (ranges: Float64Array) => number;

/** Takes x and y for each point. */
type Build = (places: Float64Array) => Search;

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

/** The defaults are 64 for kdbush and 16 for flatbush. */
export const BUSHES: Record<string, Build> = Object.fromEntries([
  ...[8, 16, 32, 64].map((size): [string, Build] => [
    `kdbush ${size}`,
    (places) => kdbush(places, size),
  ]),
  ...[8, 16, 32, 64].map((size): [string, Build] => [
    `flatbush ${size}`,
    (places) => flatbush(places, size),
  ]),
]);
