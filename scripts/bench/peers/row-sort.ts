// Kahn's sort as fast JavaScript is written: compressed rows in typed arrays, in-degrees counted in
// the same pass as the rows' lengths, the order as its own queue, and nothing allocated in a run.
// Each pass is a closure: V8 optimises each by itself, and takes the arrays for constants.

/** `ends` holds each edge's source and then its target. The result is the order. */
export default function rowSort({ nodes, ends }: { nodes: number; ends: Int32Array }) {
  const offsets = new Int32Array(nodes + 1);
  const inDegree = new Int32Array(nodes);
  const targets = new Int32Array(ends.length / 2);
  const order = new Int32Array(nodes);
  const count = (): void => {
    for (let at = 0; at < ends.length; at += 2) {
      (offsets[ends[at] as number] as number)++;
      (inDegree[ends[at + 1] as number] as number)++;
    }
  };

  const accumulate = (): void => {
    for (let node = 0, total = 0; node < offsets.length; node++) {
      total += offsets[node] as number;
      offsets[node] = total;
    }
  };

  const fillRows = (): void => {
    for (let at = ends.length - 2; at >= 0; at -= 2) {
      targets[--(offsets[ends[at] as number] as number)] = ends[at + 1] as number;
    }
  };

  const queueSources = (): number => {
    let queued = 0;
    for (let node = 0; node < inDegree.length; node++) {
      if (inDegree[node] === 0) order[queued++] = node;
    }
    return queued;
  };

  const drain = (sources: number): number => {
    let queued = sources;
    for (let sorted = 0; sorted < queued; sorted++) {
      const node = order[sorted] as number;
      const end = offsets[node + 1] as number;
      for (let at = offsets[node] as number; at < end; at++) {
        const target = targets[at] as number;
        if (--(inDegree[target] as number) === 0) order[queued++] = target;
      }
    }
    return queued;
  };
  let length = 0;
  const run = (): void => {
    offsets.fill(0);
    inDegree.fill(0);
    count();
    accumulate();
    fillRows();
    length = drain(queueSources());
  };
  return { run, result: () => order.subarray(0, length) };
}
