// JSON as people keep it: comments and trailing commas are allowed, as in an editor's settings.
import { InputError, lineAndColumn } from '../engine/errors.ts';
import { jsonFault } from '../engine/json-fault.ts';

export type Members = Record<string, unknown>;

export function parseJson(text: string): unknown {
  const blank = (found: string): string => (found[0] === '"' ? found : found.replace(/./g, ' '));
  const strict = text
    .replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, blank)
    .replace(/"(?:[^"\\\n]|\\.)*"?|,(?=\s*[\]}])/g, blank);
  try {
    return JSON.parse(strict);
  } catch (error) {
    if (/^\s*([[{].*[\]}])[ \t]*\n\s*[[{]/.test(text.slice(0, 10_000))) {
      throw new InputError('data: this looks like JSON Lines. Make it one array, as jq -s does');
    }
    const { offset, cause } = jsonFault(strict, error);
    const place = offset === undefined ? 'data' : `data, ${lineAndColumn(text, offset)}`;
    throw new InputError(`${place}: this is not valid JSON: ${cause}`);
  }
}
