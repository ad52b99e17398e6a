import { NotFetched } from './errors.ts';

export async function fetchBytes(address: string, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const unanswered = (): never => {
    throw new NotFetched(name);
  };
  const response = await fetch(address).catch(unanswered);
  if (!response.ok) throw new NotFetched(name, response.status);
  return new Uint8Array(await response.arrayBuffer().catch(unanswered));
}
