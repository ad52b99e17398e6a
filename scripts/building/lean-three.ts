// The renderer draws with its own shaders alone. But three.js's WebGLRenderer imports the shaders of
// every built-in material, and more that no bundler can tell is unused. This leaves those out.
// With it, only RawShaderMaterial works.
import type { Plugin } from 'vite';

function classOf(name: string, members: string): [RegExp, string] {
  return [new RegExp(`/${name}\\.js$`), `export class ${name} { ${members} }`];
}

/** Modules of three/src, and what takes the place of each. */
const STAND_INS: [path: RegExp, code: string][] = [
  [/\/shaders\/ShaderChunk\.js$/, 'export const ShaderChunk = {};'],
  [/\/shaders\/ShaderLib\.js$/, 'export const ShaderLib = {};'],
  [/\/shaders\/DFGLUTData\.js$/, 'export function getDFGLUT() {}'],
  ...['PMREMGenerator', 'BackgroundBlurGenerator', 'WebGLCubeRenderTarget', 'WebGLOutput'].map(
    (name) => classOf(name, ''),
  ),
  classOf('WebGLShadowMap', 'enabled = false; render() {}'),
  classOf(
    'WebXRManager',
    'enabled = false; isPresenting = false; addEventListener() {} getEnvironmentBlendMode() {}',
  ),
];

export const leanThree: Plugin = {
  name: 'lean-three',
  // The package's own entry is one file, in which nothing can be replaced.
  config: () => ({ resolve: { alias: [{ find: /^three$/, replacement: 'three/src/Three.js' }] } }),
  load: (id) =>
    id.includes('/three/src/') ? STAND_INS.find(([path]) => path.test(id))?.[1] : undefined,
};
