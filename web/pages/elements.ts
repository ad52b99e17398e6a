// cachewalk.js: the elements that a page can hold.
import '../learn/element.ts';

export * from '../figure/element.ts';
