// What to export, alike for the lab, the command line and the Node API.
import { InputError, unknownWord } from '../engine/errors.ts';
import { parseHide } from '../engine/extras.ts';
import type { Host } from '../engine/host.ts';
import { isRecord, shown } from '../engine/scenario.ts';
import { Session } from '../engine/session.ts';
import type { Task } from '../engine/task.ts';
import type { Position, Scenario } from '../engine/types.ts';
import { parsePanes, USUAL_PANES } from '../render/arrangement.ts';
import { parseFraming } from '../render/framing.ts';
import { DARK, LIGHT, type Theme } from '../render/theme.ts';
import type { SheetOptions } from './sheet.ts';

export const FORMATS = ['svg', 'png', 'gif', 'mp4', 'html'] as const;
export type Format = (typeof FORMATS)[number];

export interface PictureOptions {
  /** These three are as the element's attributes. */
  panes?: string | undefined;
  hide?: string | undefined;
  view?: string | undefined;
  width?: number | undefined;
  /** Of the whole picture. By default, what its panes usually take. */
  height?: number | undefined;
  theme?: 'light' | 'dark' | undefined;
  /** Device pixels to a pixel, for PNG, GIF and MP4. */
  scale?: number | undefined;
  /** The range of a film or a page. */
  from?: Position | undefined;
  to?: Position | undefined;
  speed?: number | undefined;
  /** For a page: as the element's attribute. */
  sliders?: string | undefined;
  /** In place of the step's own description. */
  alt?: string | undefined;
}

const NUMBERS = {
  width: [100, 8000],
  height: [100, 8000],
  scale: [0.25, 8],
  speed: [0.01, 1000],
} as const;
const THEMES = ['auto', 'light', 'dark'] as const;
export const PICTURE_OPTIONS = [
  'panes',
  'hide',
  'view',
  'theme',
  'from',
  'to',
  'alt',
  'sliders',
  ...Object.keys(NUMBERS),
];

/** Checks options from outside. Numbers may be text. Messages put `prefix` before a name. */
export function checkPicture(input: unknown, prefix = ''): PictureOptions {
  if (!isRecord(input)) throw new InputError(`the options must be an object, not ${shown(input)}`);
  const refusal = (name: string, wanted: string): InputError =>
    new InputError(`${prefix}${name} must be ${wanted}, not ${shown(input[name])}`);
  const text = (name: string): string | undefined => {
    const value = input[name] ?? undefined;
    if (value === undefined || typeof value === 'string') return value;
    throw refusal(name, 'text');
  };
  const number = (name: keyof typeof NUMBERS): number | undefined => {
    const [given, [low, high]] = [input[name] ?? undefined, NUMBERS[name]];
    const value = typeof given === 'string' ? Number(given) : given;
    if (value === undefined || (typeof value === 'number' && value >= low && value <= high))
      return value;
    throw refusal(name, `a number from ${low} to ${high}`);
  };
  const position = (name: string): Position | undefined => {
    const value = input[name];
    return typeof value === 'number' ? value : text(name);
  };
  const [panes, word] = [text('panes'), text('theme')];
  if (panes && parsePanes(panes).length === 0) throw refusal('panes', 'at least one pane');
  const [hide, view] = [text('hide'), text('view')];
  // A mistake is reported before any work is done.
  parseHide(hide ?? '');
  parseFraming(view ?? '');
  const theme = THEMES.find((each) => each === word);
  if (word !== undefined && !theme) throw unknownWord('theme', word, THEMES);
  return {
    ...{ panes, hide, view, theme: theme === 'auto' ? undefined : theme, alt: text('alt') },
    ...{ from: position('from'), to: position('to'), sliders: text('sliders') },
    ...{ width: number('width'), height: number('height') },
    ...{ scale: number('scale'), speed: number('speed') },
  };
}

/** The steps that `from` and `to` name. */
export async function rangeOf(
  session: Session,
  { from = 'start', to = 'end' }: Pick<PictureOptions, 'from' | 'to'>,
): Promise<{ first: number; last: number }> {
  const [first, last] = [await session.resolve(from), await session.resolve(to)];
  if (first <= last) return { first, last };
  throw new InputError(`"from" comes after "to": they are steps ${first} and ${last}`);
}

export function sheetOptions(options: PictureOptions): SheetOptions {
  const { width = 960, height, panes, hide = '', view = '' } = options;
  return {
    width: Math.round(width),
    height: height && Math.round(height),
    panes: panes ? parsePanes(panes) : USUAL_PANES,
    hidden: parseHide(hide),
    framing: parseFraming(view),
  };
}

export function themeOf({ theme }: PictureOptions): Theme {
  return theme === 'dark' ? DARK : LIGHT;
}

/** At the scenario's position, or else at its end. */
export async function openAt(host: Host, scenario: Scenario, task: Task = {}): Promise<Session> {
  const session = await Session.open(host, scenario, task);
  await session.seek(scenario.at ?? 'end', task);
  return session;
}
