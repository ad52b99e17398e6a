// How the panes are zoomed and panned, in terms that hold at any size: the attribute `view`.

import type { DrawnPane, View } from '../engine/boundary.ts';
import type { DisplayList } from '../engine/display-list.ts';
import { InputError, quoted, unknownWord } from '../engine/errors.ts';
import type { Instance } from '../engine/instance.ts';
import type { Point } from './outline.ts';

export interface Framing {
  zoom?: number;
  /** The point that is in the middle of its frame. The whole picture runs from 0,0 to 1,1. */
  centre?: Point;
  /** How far a picture in three dimensions is turned and tilted, in degrees. */
  turn?: Point;
  /** The memory pane's scale. */
  level?: number;
  /** The cache pane as a table. */
  tabular?: boolean;
}

/** A pane's zoom, and its pan in pixels. */
export type Pose = Required<Pick<View, 'zoom' | 'panX' | 'panY' | 'level'>>;

export const ZOOM = { least: 0.5, most: 4096 };
/** By level. */
const SCALES = ['bytes', 'lines', 'near', 'middle', 'far', 'farthest', 'whole'];
const CACHES = ['picture', 'table'];
const NAMES = ['zoom', 'centre', 'turn', 'memory', 'cache'];
/** As in native/scenes/quadtree/projection.hpp. */
const DEGREES_A_PIXEL = 0.5;
const FARTHEST = 1e6;

function numberIn(text: string): number {
  return text === '' ? Number.NaN : Number(text);
}

function pairOf(name: string, text: string): Point {
  const [x = Number.NaN, y = Number.NaN, ...rest] = text.split(',').map(numberIn);
  if (Math.abs(x) <= FARTHEST && Math.abs(y) <= FARTHEST && rest.length === 0) return [x, y];
  throw new InputError(`view: ${name} must be two numbers, such as 0.5,0.25, not ${quoted(text)}`);
}

function zoomOf(text: string): number {
  const zoom = numberIn(text);
  if (zoom >= ZOOM.least && zoom <= ZOOM.most) return zoom;
  const range = `from ${ZOOM.least} to ${ZOOM.most}`;
  throw new InputError(`view: zoom must be a number ${range}, not ${quoted(text)}`);
}

function placeAmong(what: string, word: string, words: string[]): number {
  if (!words.includes(word)) throw unknownWord(what, word, words);
  return words.indexOf(word);
}

export function parseFraming(text: string): Framing {
  const framing: Framing = {};
  for (const setting of text.toLowerCase().replace(/,\s+/g, ',').split(/\s+/).filter(Boolean)) {
    const [name = '', value = ''] = setting.split(/=(.*)/);
    if (name === 'zoom') framing.zoom = zoomOf(value);
    else if (name === 'centre' || name === 'center') framing.centre = pairOf(name, value);
    else if (name === 'turn') framing.turn = pairOf(name, value);
    else if (name === 'memory') framing.level = placeAmong('memory scale', value, SCALES);
    else if (name === 'cache') framing.tabular = placeAmong('cache view', value, CACHES) === 1;
    else throw unknownWord('part of view', name, NAMES);
  }
  return framing;
}

/** Empty for the usual view. */
export function framingText({ zoom = 1, centre, turn, level, tabular }: Framing): string {
  // Enough digits to place the centre within a pixel.
  const digits = 3 + Math.max(0, Math.round(Math.log10(zoom)));
  const pair = (point: Point, places: number): string =>
    point.map((value) => Number(value.toFixed(places))).join(',');
  return [
    zoom !== 1 && `zoom=${Number(zoom.toPrecision(4))}`,
    centre && `centre=${pair(centre, digits)}`,
    turn && `turn=${pair(turn, 1)}`,
    level !== undefined && `memory=${SCALES[level]}`,
    tabular && 'cache=table',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What gave this list, which was drawn in that pose. */
export function framingOf(list: DisplayList, { zoom, panX, panY, level }: Pose): Framing {
  if (list.level >= 0) return level < 0 ? {} : { level };
  const { home, navigation } = list;
  const panned = panX !== 0 || panY !== 0;
  if (navigation === 'orbit')
    return { zoom, ...(panned && { turn: [panX * DEGREES_A_PIXEL, panY * DEGREES_A_PIXEL] }) };
  if (navigation === 'none' || !home?.w || !home.h || (zoom === 1 && !panned)) return {};
  const share = (start: number, size: number, pan: number): number =>
    ((start + size / 2 - pan) / zoom - start) / size;
  const [x, y] = [share(home.x, home.w, panX), share(home.y, home.h, panY)];
  return { zoom, centre: home.turned ? [y, x] : [x, y] };
}

/** `list` is the same pane at the same size, in any pose. */
function poseOf(pane: DrawnPane, framing: Framing, list: DisplayList | undefined): Pose {
  const { zoom = 1, centre = [0.5, 0.5], turn = [0, 0], level = -1 } = framing;
  const usual = { zoom: 1, panX: 0, panY: 0, level: pane === 'memory' ? level : -1 };
  if (list?.navigation === 'orbit')
    return { ...usual, zoom, panX: turn[0] / DEGREES_A_PIXEL, panY: turn[1] / DEGREES_A_PIXEL };
  if (list?.navigation !== 'pan' || !list.home) return usual;
  const { x, y, w, h, turned } = list.home;
  const [across, down] = turned ? [centre[1], centre[0]] : centre;
  const pan = (start: number, size: number, share: number): number =>
    start + size / 2 - (start + size * share) * zoom;
  return { ...usual, zoom, panX: pan(x, w, across), panY: pan(y, h, down) };
}

/**
 * A pane in that framing. Only a drawn pane tells where its picture lies, so it is drawn again
 * unless the picture lies where it did in `before`.
 */
export function drawFramed(
  instance: Instance,
  pane: DrawnPane,
  view: View,
  framing: Framing,
  before?: DisplayList,
): { list: DisplayList; pose: Pose } {
  const draw = (pose: Pose): { list: DisplayList; pose: Pose } => ({
    list: instance.draw(pane, { tabular: framing.tabular, ...view, ...pose }),
    pose,
  });
  const guess = draw(poseOf(pane, framing, before));
  const pose = poseOf(pane, framing, guess.list);
  return JSON.stringify(pose) === JSON.stringify(guess.pose) ? guess : draw(pose);
}
