// A row of the benchmark. scripts/bench/rows/NAME.ts default-exports one.
import type { Json } from '../../web/engine/types.ts';

export interface Outcome {
  ratio: number;
  /** The figures behind the ratio. Times are in milliseconds. */
  details: Record<string, Json>;
}

export interface Row {
  /** What is divided by what. */
  about: string;
  target: { atLeast: number } | { atMost: number };
  /** CMake targets: `SCENE`, `SCENE-kernels` or `SCENE-peer`. */
  builds: string[];
  /** Targets of the host's build: `SCENE-kernels`. */
  nativeBuilds?: string[];
  /** Whether it needs all of dist/. Such a row takes minutes, and runs only when it is named. */
  needsPages?: boolean;
  /** Debian's packages of the peers' headers. */
  packages?: string[];
  run(): Promise<Outcome>;
}
