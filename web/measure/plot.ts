// A line for each series over the sizes, as SVG. It is laid out in pixels, so text keeps its size.
import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from 'lit/html.js';
import type { Axis } from './axis.ts';
import { rounded } from './results.ts';

export interface Dot {
  size: number;
  value: number;
  spread?: [number, number];
  tip: string;
}

export interface Plot {
  /** What a screen reader says of it. */
  name: string;
  sizes: number[];
  sizeName: string;
  axis: Axis;
  /** By series. */
  lines: Dot[][];
  dashed: boolean;
}

const HEIGHT = 236;
const MARGIN = { top: 10, right: 18, bottom: 40 };

// Colour is never the only cue: each series has a marker of its own.
const MARKERS = [
  'M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
  'M-3.2-3.2h6.4v6.4h-6.4z',
  'M0-4.4L4.2 3.2H-4.2z',
  'M0-4.6L4.6 0L0 4.6L-4.6 0z',
  'M0 4.4L4.2-3.2H-4.2z',
  'M-1.4-4.2h2.8v2.8h2.8v2.8h-2.8v2.8h-2.8v-2.8h-2.8v-2.8h2.8z',
  'M4.4 0L-3.2 4.2V-4.2z',
  'M-4.4 0L3.2 4.2V-4.2z',
];

const SHORT = new Intl.NumberFormat('en', { notation: 'compact' });

export function swatch(series: number): TemplateResult {
  return html`<svg class="series-${series}" width="26" height="12" viewBox="-13 -6 26 12" aria-hidden="true">
    <path class="line" d="M-12 0H12" /><path class="marker" d=${MARKERS[series] ?? ''} />
  </svg>`;
}

export function drawPlot(plot: Plot, width: number): TemplateResult {
  const { sizes, axis } = plot;
  const left = 12 + 7 * Math.max(3, ...axis.ticks.map((tick) => rounded(tick).length));
  const [right, foot] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const [low, high] = [Math.log(sizes[0] ?? 1), Math.log(sizes.at(-1) ?? 1)];
  const x = (size: number): number =>
    left + 8 + ((right - left - 8) * (Math.log(size) - low)) / (high - low || 1);
  const y = (value: number): number => foot - (foot - MARGIN.top) * axis.share(value);
  const at = (size: number, value: number): string => `${x(size)},${y(value)}`;

  // From the right, so that the largest size always has its label.
  const labelled: number[] = [];
  for (const size of sizes.toReversed()) {
    const last = labelled.at(-1);
    if (last === undefined || x(last) - x(size) >= 36) labelled.push(size);
  }

  const band = (dots: Dot[], series: number): SVGTemplateResult | typeof nothing => {
    const edge = (side: 0 | 1): string[] =>
      dots.flatMap(({ size, spread }) => (spread ? [at(size, spread[side])] : []));
    const corners = [...edge(0), ...edge(1).reverse()].join(' ');
    return corners ? svg`<polygon class="band series-${series}" points=${corners} />` : nothing;
  };
  const line = (dots: Dot[], series: number): SVGTemplateResult => svg`
    <g class="series-${series}">
      <polyline class="line ${plot.dashed ? 'dashed' : ''}"
        points=${dots.map(({ size, value }) => at(size, value)).join(' ')} />
      ${dots.map(
        ({ size, value, tip }) => svg`
          <path class="marker" transform="translate(${at(size, value)})" d=${MARKERS[series] ?? ''}>
            <title>${tip}</title>
          </path>`,
      )}
    </g>`;

  return html`<svg class="plot" width=${width} height=${HEIGHT} role="img" aria-label=${plot.name}>
    ${axis.ticks.map(
      (tick) => svg`
        <line class="grid" x1=${left} x2=${right} y1=${y(tick)} y2=${y(tick)} />
        <text x=${left - 7} y=${y(tick) + 4} text-anchor="end">${rounded(tick)}</text>`,
    )}
    ${labelled.map(
      (size) => svg`
        <line class="grid" x1=${x(size)} x2=${x(size)} y1=${foot} y2=${foot + 4} />
        <text x=${x(size)} y=${foot + 17} text-anchor="middle">${SHORT.format(size)}</text>`,
    )}
    <text x=${(left + right) / 2} y=${HEIGHT - 6} text-anchor="middle">${plot.sizeName}</text>
    ${plot.lines.map(band)} ${plot.lines.map(line)}
  </svg>`;
}
