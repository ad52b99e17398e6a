// Several panes of one step, with their titles and the caption, as a single display list. Every
// exported picture is a sheet.

import type { DrawnPane } from '../engine/boundary.ts';
import {
  Align,
  type DisplayList,
  Flag,
  Kind,
  type Rect,
  type Shape,
} from '../engine/display-list.ts';
import type { Extra } from '../engine/extras.ts';
import type { Host } from '../engine/host.ts';
import { lastPart } from '../engine/last-part.ts';
import type { Session } from '../engine/session.ts';
import { plainCaption } from '../engine/snapshot.ts';
import { LEFT_OUT, type ShownSource, shownSource } from '../engine/source.ts';
import type { Variant } from '../engine/variant.ts';
import { comparisonRows, type Pane, variantColumns } from '../render/arrangement.ts';
import { BLANK } from '../render/blank.ts';
import { drawFramed, type Framing } from '../render/framing.ts';
import { Role } from '../render/theme.ts';
import { type Band, fitBands, roomForBoth } from './sheet-plan.ts';

export interface SheetOptions {
  width: number;
  /** Of the whole sheet. By default, what its panes usually take. */
  height?: number | undefined;
  panes: readonly Pane[];
  hidden?: readonly Extra[];
  framing?: Framing;
}

const GAP = 8;
const TITLE = 30;
const UNTITLED = 8;
const LINE = 18;
const SOURCE_LINES = 9;
const STRUCTURE_HEIGHT = 330;
const LOWER_HEIGHT = 248;
const CAPTION = { size: 15, line: 22, inset: GAP + 14 };

/** An SVG is drawn in its reader's fonts, which may be wider than those the engine reckons with. */
const FONT_ALLOWANCE = 1.06;

function wrap(text: string, width: number, widthOf: (text: string) => number): string[] {
  const lines: string[] = [];
  const add = (piece: string, space: string): void => {
    const longer = `${lines.at(-1)}${space}${piece}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(piece);
  };
  for (const word of text.split(' ')) {
    const pieces = widthOf(word) > width ? [...word] : [word];
    for (const [index, piece] of pieces.entries()) add(piece, index === 0 ? ' ' : '');
  }
  return lines;
}

function withoutTabs(code: string): string {
  return code.replace(/([^\t]*)\t/g, (_, run: string) => run + ' '.repeat(4 - (run.length % 4)));
}

function moved(shape: Shape, frame: Rect, salt: number, clips: Map<Rect, Rect>): Shape {
  const { x, y } = frame;
  const { clip, corners, population } = shape;
  if (clip && !clips.has(clip)) clips.set(clip, { ...clip, x: clip.x + x, y: clip.y + y });
  const result = {
    ...shape,
    x: shape.x + x,
    y: shape.y + y,
    id: shape.id && shape.id + salt * 2 ** 32,
  };
  result.clip = (clip && clips.get(clip)) ?? frame;
  if (corners) result.corners = corners.map((value, index) => value + (index % 2 ? y : x));
  if (population) {
    result.population = {
      ...population,
      origin: [population.origin[0] + x, population.origin[1] + y],
    };
  }
  return result;
}

class Sheet {
  readonly shapes: Shape[] = [];
  readonly bands: Band[] = [];
  y = GAP;
  private cards = 0;

  constructor(
    private readonly session: Session,
    private readonly options: SheetOptions,
    private readonly plan: readonly Partial<Band>[],
  ) {}

  /** What the plan has for the band that comes next. */
  get planned(): Partial<Band> {
    return this.plan[this.bands.length] ?? {};
  }

  /** Ends a band whose content is `h` high. */
  close(h: number, offered?: number, excess = 0): void {
    const height = Math.max(h + GAP, this.planned.height ?? 0);
    this.bands.push({ offered, height, excess });
    this.y += height;
  }

  widthOf(text: string, size: number): number {
    return this.session.engine.textWidth(text, size) * FONT_ALLOWANCE;
  }

  text(x: number, y: number, text: string, style: Partial<Shape> = {}): void {
    this.shapes.push({ ...BLANK, kind: Kind.text, x, y, w: this.options.width, text, ...style });
  }

  hides(extra: Extra): boolean {
    return this.options.hidden?.includes(extra) ?? false;
  }

  /** The room for a card's heading. A variant keeps its name. */
  top(variant = ''): number {
    return this.hides('headings') && !variant ? UNTITLED : TITLE;
  }

  card(rect: Rect, name: string, note: string, variant = ''): void {
    const frame = {
      fill: Role.paper,
      fillAlpha: 1,
      stroke: Role.line,
      strokeAlpha: 1,
      strokeWidth: 1,
    };
    this.shapes.push({ ...BLANK, ...rect, ...frame, radius: 8 });
    const bare = this.hides('headings');
    const title = [bare ? '' : name, variant].filter(Boolean).join(' · ');
    this.text(rect.x + 14, rect.y + 17, title, { flags: Flag.strong });
    if (bare || this.widthOf(`${title}${note}`, 12) + 44 > rect.w) return;
    this.text(rect.x + rect.w - 14, rect.y + 17, note, { align: Align.right });
  }

  /** Cards of these widths, in proportion, side by side. Controls are left out: none would work. */
  row(
    parts: { pane: DrawnPane; variant: Variant; share: number }[],
    usual: number,
    total: number,
  ): void {
    const { offered = usual, excess: foreseen = 0 } = this.planned;
    const { hidden, framing = {}, panes } = this.options;
    const top = this.top(parts[0]?.variant.label);
    let [x, excess] = [GAP, 0];
    for (const { pane, variant, share } of parts) {
      const w = Math.floor(((this.options.width - GAP) * share) / total) - GAP;
      const withoutNotes = pane === 'cache' && panes.includes('memory');
      const view = { width: w, height: offered, hidden, withoutNotes };
      const { list } = drawFramed(variant.instance, pane, view, framing);
      excess = Math.max(excess, Math.ceil(list.height) - offered);
      const frame = { x, y: this.y + top, w, h: offered + Math.max(excess, foreseen) };
      const note = pane === 'structure' && this.hides('counts') ? '' : list.note;
      this.card({ x, y: this.y, w, h: top + frame.h }, pane.toUpperCase(), note, variant.label);
      const clips = new Map<Rect, Rect>();
      this.cards++;
      for (const shape of list.shapes) {
        if (!(shape.flags & Flag.control)) this.shapes.push(moved(shape, frame, this.cards, clips));
      }
      x += w + GAP;
    }
    this.close(top + offered + excess, offered, excess);
  }

  variants(pane: DrawnPane, height: number): void {
    const all = this.session.variants;
    const columns = variantColumns(all.length, this.options.width);
    const h = Math.round(all.length > columns ? Math.max(150, height * 0.6) : height);
    for (let first = 0; first < all.length; first += columns) {
      const parts = all
        .slice(first, first + columns)
        .map((variant) => ({ pane, variant, share: 1 }));
      this.row(parts, h, columns);
    }
  }

  caption(): void {
    const { variants } = this.session;
    const captions = variants.map(({ instance }) => plainCaption(instance.moment().caption));
    const alike = new Set(captions).size === 1;
    const texts = alike
      ? captions.slice(0, 1)
      : variants.map(({ label }, index) => `${label}: ${captions[index]}`);
    const w = this.options.width - 2 * CAPTION.inset;
    let h = 0;
    for (const text of texts) {
      for (const line of wrap(text, w, (part) => this.widthOf(part, CAPTION.size))) {
        this.text(CAPTION.inset, this.y + h + 12, line, {
          w,
          fontSize: CAPTION.size,
          ink: Role.ink,
        });
        h += CAPTION.line;
      }
      h += GAP;
    }
    this.close(h - GAP);
  }

  /** A column for each variant, since there are fewer of those than of figures. */
  table(): void {
    const { variants } = this.session;
    const labels = variants.map(({ label }) => label);
    const columns = comparisonRows(
      labels,
      variants.map(({ instance }) => instance.moment()),
    );
    const h = this.top() + (columns[0]?.length ?? 0) * LINE + 8;
    const rect = { x: GAP, y: this.y, w: this.options.width - 2 * GAP, h };
    this.card(rect, 'COMPARE', 'the cache is simulated');
    const each = Math.min(130, (rect.w - 150) / variants.length);
    for (const [column, cells] of columns.entries()) {
      const x =
        column === 0 ? rect.x + 14 : rect.x + rect.w - 14 - (variants.length - column) * each;
      const place = column === 0 ? {} : { align: Align.right, ink: Role.ink, w: each - 4 };
      for (const [row, cell] of cells.entries()) {
        const flags = row === 0 ? Flag.strong : 0;
        this.text(x, rect.y + this.top() + (row + 0.5) * LINE, cell, {
          fontSize: 12,
          flags,
          ...place,
        });
      }
    }
    this.close(h);
  }

  source(file: string, { text, opening, marked }: ShownSource): void {
    const rect = {
      x: GAP,
      y: this.y,
      w: this.options.width - 2 * GAP,
      h: this.top() + SOURCE_LINES * LINE + 8,
    };
    this.card(rect, 'SOURCE', lastPart(file));
    const letter = this.session.engine.textWidth('0', 12, true);
    const [from, to] = marked ?? [0, 0];
    const above = Math.max(0, Math.floor((SOURCE_LINES - 1 - (to - from)) / 2));
    const lines = text
      .split('\n')
      .flatMap((code, index) => (code === LEFT_OUT ? [] : [{ code, number: index + 1 }]));
    const start = lines.findIndex(({ number }) => number >= (marked ? from : opening));
    const first = Math.max(0, start - (marked ? above : 0));
    for (const [index, { code, number }] of lines.slice(first, first + SOURCE_LINES).entries()) {
      const y = rect.y + this.top() + index * LINE;
      const current = number >= from && number <= to;
      const band = { x: rect.x + 1, y, w: rect.w - 2, h: LINE, fill: Role.accent, fillAlpha: 0.2 };
      if (current) this.shapes.push({ ...BLANK, ...band });
      const shown = `${String(number).padStart(4)}  ${withoutTabs(code)}`.slice(
        0,
        (rect.w - 16) / letter,
      );
      const style = { fontSize: 12, flags: Flag.mono, ink: current ? Role.ink : Role.muted };
      this.text(rect.x + 6, y + LINE / 2, shown.replaceAll(' ', '\u00a0'), style);
    }
    this.close(rect.h);
  }
}

async function layOut(
  host: Host,
  session: Session,
  options: SheetOptions,
  plan: readonly Partial<Band>[],
): Promise<Sheet> {
  const { width, panes } = options;
  const sheet = new Sheet(session, options, plan);
  const [variant, second] = session.variants;
  if (panes.includes('structure')) sheet.variants('structure', STRUCTURE_HEIGHT);
  if (panes.includes('caption')) sheet.caption();
  if (panes.includes('memory') && panes.includes('cache') && width >= 880 && !second) {
    sheet.row(
      [
        { pane: 'memory', variant, share: 2 },
        { pane: 'cache', variant, share: 1 },
      ],
      LOWER_HEIGHT,
      3,
    );
  } else {
    if (panes.includes('memory')) sheet.variants('memory', LOWER_HEIGHT);
    if (panes.includes('cache')) sheet.variants('cache', LOWER_HEIGHT);
  }
  if (panes.includes('table') && second) sheet.table();
  if (panes.includes('source')) {
    const { source } = variant.instance.moment();
    sheet.source(source.file, await shownSource(host, variant.instance, source));
  }
  return sheet;
}

/**
 * Bands with room for each step that `tour` goes to, so that the frames of a film are of one size
 * and none is cut. By default that is the current step.
 */
export function planSheet(
  host: Host,
  session: Session,
  options: SheetOptions,
  tour: () => AsyncIterable<unknown> | Iterable<unknown> = () => [session.step],
): Promise<Band[]> {
  const survey = async (offers: readonly (number | undefined)[]): Promise<Band[]> => {
    const plan = offers.map((offered) => ({ offered }));
    let bands: Band[] = [];
    for await (const _step of tour()) {
      bands = roomForBoth(bands, (await layOut(host, session, options, plan)).bands);
    }
    return bands;
  };
  return options.height === undefined ? survey([]) : fitBands(survey, options.height, GAP);
}

/** Its populations hold only until the run moves. */
export async function drawSheet(
  host: Host,
  session: Session,
  options: SheetOptions,
  plan?: Band[],
): Promise<DisplayList> {
  const sheet = await layOut(
    host,
    session,
    options,
    plan ?? (await planSheet(host, session, options)),
  );
  const [width, height] = [options.width, Math.max(options.height ?? 0, sheet.y)];
  const ground = { ...BLANK, w: width, h: height, fill: Role.paper, fillAlpha: 1 };
  const shapes = [ground, ...sheet.shapes];
  return { width, height, note: '', navigation: 'none', level: -1, shapes };
}
