export { isCompiled } from '../engine/is-compiled.ts';
