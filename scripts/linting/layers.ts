// What each folder may include or import besides its own files. A folder names only folders that
// stand above it here, so the arrows point one way.

export type Layers = Record<string, string[]>;

const layers = (rows: Record<string, string>): Layers =>
  Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, row.match(/\S+/g) ?? []]));

/** Each scene is a folder of its own. `/content` is the one at the top of the repository. */
export const NATIVE = layers({
  memory: '',
  record: '',
  structures: 'memory',
  engine: 'memory',
  draw: 'memory engine',
  machine: 'memory engine',
  panes: 'memory engine draw',
  objects: 'memory engine draw',
  debug_info: 'memory engine machine',
  scenes: 'memory structures engine draw machine panes objects /content',
  wasm: 'memory engine panes',
  inspector: 'engine',
  bench: 'memory structures /content',
});

/** Only those with `Node.js` may import its modules and Playwright. */
export const WEB = layers({
  engine: '',
  worker: 'engine',
  trace: 'engine',
  render: 'engine /shaders',
  binary: 'engine worker',
  program: 'engine worker binary',
  layouts: 'engine program',
  input: 'engine worker trace program layouts',
  lesson: 'engine render',
  player: 'engine worker render binary program input',
  export: 'engine render player',
  measure: 'engine render program player',
  figure: 'engine render binary program input player',
  learn: 'engine input lesson player measure',
  lab: 'engine trace render binary program layouts input lesson player export measure figure learn',
  pages: 'engine player export figure learn',
  node: 'Node.js engine trace binary program input export',
  api: 'Node.js engine trace binary program input player export node',
  cli: 'Node.js engine trace binary program layouts input lesson export measure node',
});
