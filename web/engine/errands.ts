// The work that would freeze a page if its text were long. web/input/page-worker.ts does it.
import type { PreparedData } from './prepared.ts';
import type { Task } from './task.ts';
import type { AllTypes, ParamValue, Scenario } from './types.ts';

/** In characters. Less is read sooner than a worker starts. */
const LONGEST_IN_PAGE = 100_000;

/** The inputs whose readers the worker has. */
export const WORKER_INPUTS = ['keys', 'points', 'graph', 'declarations'] as const;

export interface Texts {
  text: string;
  files: Record<string, string>;
}

export function areLong({ text, files }: Texts): boolean {
  const length = Object.values(files).reduce((sum, file) => sum + file.length, text.length);
  return length > LONGEST_IN_PAGE;
}

export interface ReadingJob<Input = (typeof WORKER_INPUTS)[number]> extends Texts {
  input: Input;
  params: Record<string, string>;
  given: readonly string[];
}

interface TypesJob extends Texts {
  params: Record<string, ParamValue>;
  withFields: boolean;
}

export interface Errands {
  read(job: ReadingJob, task: Task): Promise<PreparedData>;
  /** Answers a request to place a graph's nodes. */
  layOut(job: { text: string }, task: Task): Promise<{ text: string }>;
  decode(job: { file: File }, task: Task): Promise<{ text: string }>;
  /** The scenario's data comes apart from it, as `text`. */
  parseScenario(job: { text: string }, task: Task): Promise<{ rest: Scenario; text?: string }>;
  listTypes(job: TypesJob, task: Task): Promise<AllTypes>;
}

export type Errand = keyof Errands;
export type JobOf<Name extends Errand> = Parameters<Errands[Name]>[0];
export type ResultOf<Name extends Errand> = Awaited<ReturnType<Errands[Name]>>;
