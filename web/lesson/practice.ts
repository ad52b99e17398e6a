// Fresh questions from a seed. Each topic only makes up a situation, as the text of a lesson; the
// answers and the reasons come from running it.
import { InputError, unknownWord } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import { cacheBeat } from './practice/cache.ts';
import { colonyBeat } from './practice/colony.ts';
import { Dice } from './practice/dice.ts';
import { hashingBeat } from './practice/hashing.ts';
import { kahnBeat } from './practice/kahn.ts';
import { beatText, type Topic } from './practice/topic.ts';

export const TOPICS: Record<string, Topic> = {
  cache: { title: 'The cache', make: cacheBeat },
  hashing: { title: 'Robin Hood hashing', make: hashingBeat },
  colony: { title: 'The colony', make: colonyBeat },
  kahn: { title: 'Kahn’s sort', make: kahnBeat },
};

const USUAL_COUNT = 6;
export const MOST_QUESTIONS = 50;
export const LARGEST_SEED = 2 ** 32 - 1;

/** The text of a lesson. */
export async function practiceText(
  host: Host,
  name: string,
  seed: number,
  count = USUAL_COUNT,
): Promise<string> {
  const topic = Object.hasOwn(TOPICS, name) ? TOPICS[name] : undefined;
  if (!topic) throw unknownWord('topic', name, Object.keys(TOPICS));
  if (!Number.isInteger(seed) || seed < 0 || seed > LARGEST_SEED)
    throw new InputError(`the seed must be a whole number from 0 to ${LARGEST_SEED}`);
  const dice = new Dice(seed);
  const beats: string[] = [];
  while (beats.length < count) beats.push(beatText(await topic.make(dice, beats.length, host)));
  return [`#cachewalk lesson 1`, `# Practice: ${topic.title}`, `Seed ${seed}.`, ...beats].join(
    '\n\n',
  );
}
