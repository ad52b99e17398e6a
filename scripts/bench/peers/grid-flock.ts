// The rules of native/structures/boids/boids.hpp as fast JavaScript is written: typed arrays, a grid
// by counting sort, sums in local variables, and nothing allocated in a tick.

const SIGHT = 16;
const WALL_MARGIN = 28;
const [SLOWEST, FASTEST] = [0.9, 1.8];

export interface FlockRules {
  width: number;
  height: number;
  separation: number;
  alignment: number;
  cohesion: number;
}

export interface Flight {
  boids: Float32Array;
  ids: Int32Array;
  pairs: number;
}

class GridFlock {
  /** Unordered, in the last tick. */
  pairs = 0;
  private readonly columns: number;
  private readonly rows: number;
  private readonly starts: Int32Array;
  private readonly cells: Int32Array;
  private readonly next: Float32Array;
  private readonly nextIds: Int32Array;

  /** `boids` holds x, y, vx and vy for each. Both arrays are kept in the order of the cells. */
  constructor(
    readonly boids: Float32Array,
    readonly ids: Int32Array,
    private readonly rules: FlockRules,
  ) {
    this.columns = Math.ceil(rules.width / SIGHT);
    this.rows = Math.ceil(rules.height / SIGHT);
    this.starts = new Int32Array(this.columns * this.rows + 1);
    this.cells = new Int32Array(ids.length);
    this.next = boids.slice();
    this.nextIds = ids.slice();
    this.sort();
  }

  tick(): void {
    const { boids, next, starts, columns, rows } = this;
    const { width, height, separation, alignment, cohesion } = this.rules;
    let sightings = 0;
    for (let at = 0; at < boids.length; at += 4) {
      const x = boids[at] as number;
      const y = boids[at + 1] as number;
      const column = Math.min((x / SIGHT) | 0, columns - 1);
      const row = Math.min((y / SIGHT) | 0, rows - 1);
      const left = Math.max(column - 1, 0);
      const right = Math.min(column + 1, columns - 1);
      const bottom = Math.min(row + 1, rows - 1);
      let count = 0;
      let offsetX = 0;
      let offsetY = 0;
      let pushX = 0;
      let pushY = 0;
      let headingX = 0;
      let headingY = 0;
      for (let near = Math.max(row - 1, 0); near <= bottom; near++) {
        const end = (starts[near * columns + right + 1] as number) << 2;
        for (let other = (starts[near * columns + left] as number) << 2; other < end; other += 4) {
          const dx = (boids[other] as number) - x;
          const dy = (boids[other + 1] as number) - y;
          const squared = dx * dx + dy * dy;
          if (squared >= SIGHT * SIGHT) continue;
          const closeness = 1 / (squared + 1);
          count++;
          offsetX += dx;
          offsetY += dy;
          pushX += dx * closeness;
          pushY += dy * closeness;
          headingX += boids[other + 2] as number;
          headingY += boids[other + 3] as number;
        }
      }
      sightings += count - 1;
      let vx = boids[at + 2] as number;
      let vy = boids[at + 3] as number;
      vx += (headingX / count - vx) * 0.1 * alignment + (offsetX / count) * 0.014 * cohesion;
      vy += (headingY / count - vy) * 0.1 * alignment + (offsetY / count) * 0.014 * cohesion;
      vx += (clamp(x, WALL_MARGIN, width - WALL_MARGIN) - x) * 0.006 - pushX * 0.15 * separation;
      vy += (clamp(y, WALL_MARGIN, height - WALL_MARGIN) - y) * 0.006 - pushY * 0.15 * separation;
      const speed = Math.sqrt(vx * vx + vy * vy + 1e-12);
      const scale = clamp(speed * 1.01, SLOWEST, FASTEST) / speed;
      next[at] = clamp(x + vx * scale, 0, width);
      next[at + 1] = clamp(y + vy * scale, 0, height);
      next[at + 2] = vx * scale;
      next[at + 3] = vy * scale;
    }
    this.pairs = sightings / 2;
    this.nextIds.set(this.ids);
    this.sort();
  }

  /** From `next` into `boids`. */
  private sort(): void {
    const { boids, ids, next, nextIds, starts, cells, columns, rows } = this;
    starts.fill(0);
    for (let boid = 0; boid < cells.length; boid++) {
      const column = Math.min(((next[boid * 4] as number) / SIGHT) | 0, columns - 1);
      const row = Math.min(((next[boid * 4 + 1] as number) / SIGHT) | 0, rows - 1);
      const cell = row * columns + column;
      cells[boid] = cell;
      (starts[cell] as number)++;
    }
    for (let cell = 1; cell < starts.length; cell++) {
      (starts[cell] as number) += starts[cell - 1] as number;
    }
    for (let boid = cells.length - 1; boid >= 0; boid--) {
      const slot = --(starts[cells[boid] as number] as number);
      ids[slot] = nextIds[boid] as number;
      for (let part = 0; part < 4; part++) boids[slot * 4 + part] = next[boid * 4 + part] as number;
    }
  }
}

function clamp(value: number, low: number, high: number): number {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}

export default function gridFlock({ boids, ids, rules }: Flight & { rules: FlockRules }) {
  const flock = new GridFlock(boids, ids, rules);
  return { run: () => flock.tick(), result: (): Flight => ({ boids, ids, pairs: flock.pairs }) };
}
