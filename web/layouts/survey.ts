// Every type of a binary or of headers, laid out: a typed wrapper over native/scenes/struct/survey.cpp.
import { InputError } from '../engine/errors.ts';
import { type Host, sceneModule } from '../engine/host.ts';
import { inertImports } from '../engine/scene-module.ts';
import { inSlices, type Task } from '../engine/task.ts';
import type { Refused, Survey, TypeLayout } from '../engine/types.ts';

export interface SurveyOptions {
  /** The index of the target, for declarations. */
  target?: number;
  withFields?: boolean;
}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  cw_reserve(bytes: number): number;
  cw_survey_text(size: number): number;
  cw_survey_begin(target: number): number;
  cw_survey_layout(index: number, withFields: number): number;
}

export const savingOf = ({ size, smallest }: TypeLayout): number => size - smallest;

const byWaste = (a: TypeLayout, b: TypeLayout): number =>
  savingOf(b) - savingOf(a) ||
  Number(a.library ?? false) - Number(b.library ?? false) ||
  b.padding - a.padding ||
  (a.name < b.name ? -1 : 1);

export async function surveyOf(
  host: Host,
  table: string,
  { target = 0, withFields = false }: SurveyOptions,
  task: Task,
): Promise<Survey> {
  const module = (await sceneModule(host, 'struct')).first;
  const { exports } = await WebAssembly.instantiate(module, inertImports(module));
  const wasm = exports as unknown as Exports;
  wasm.cw_reserve(0);
  wasm._initialize();
  const textOf = (size: number): Uint8Array => {
    const address = wasm.cw_survey_text(size);
    return new Uint8Array(wasm.memory.buffer, address, size);
  };
  const decoder = new TextDecoder();
  const reply = (size: number): string => {
    const text = decoder.decode(textOf(Math.abs(size)));
    if (size < 0) throw new InputError(text);
    return text;
  };
  const bytes = new TextEncoder().encode(table);
  textOf(bytes.length).set(bytes);
  const count = Number(reply(wasm.cw_survey_begin(target)));

  const survey: Survey = { layouts: [], refused: [] };
  const onProgress = (share: number): void => task.onProgress?.(share, 'Laying out every type…');
  let index = 0;
  await inSlices({ ...task, onProgress }, () => {
    if (index === count) return undefined;
    const text = reply(wasm.cw_survey_layout(index++, +withFields));
    const entry = text === '' ? undefined : (JSON.parse(text) as TypeLayout | Refused);
    if (entry && 'error' in entry) survey.refused.push(entry);
    else if (entry) survey.layouts.push(entry);
    return index / count;
  });
  survey.layouts.sort(byWaste);
  return survey;
}
