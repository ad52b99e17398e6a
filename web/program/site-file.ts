import { InputError, NotFetched } from '../engine/errors.ts';
import { NO_COMPILER } from './release.ts';

/** A file of the folder compiler/, which a site may have been published without. */
export async function fetchCompilerFile(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => {
    throw new NotFetched('the compiler');
  });
  // Some sites answer with their front page for whatever they lack.
  const isPage = response.ok && response.headers.get('Content-Type')?.startsWith('text/html');
  if (isPage || [403, 404].includes(response.status)) throw new InputError(NO_COMPILER);
  if (!response.ok) throw new NotFetched('the compiler', response.status);
  return response;
}
