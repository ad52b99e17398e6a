import { css } from 'lit';

export const styles = css`
  :host { display: block; color: var(--cw-ink); font-size: 14px; line-height: 1.45; }
  p, figure, ul { margin: 0; padding: 0; }
  :focus-visible { outline: 2px solid var(--cw-accent); outline-offset: 1px; }

  .controls { display: flex; flex-wrap: wrap; gap: 8px 12px; align-items: end; }
  label { display: grid; gap: 2px; max-width: 100%; color: var(--cw-muted); font-size: 12px; }
  .buttons { display: flex; gap: 8px; margin-left: auto; }
  select, button {
    box-sizing: border-box; height: 34px; min-width: 0; padding: 0 10px;
    border: 1px solid var(--cw-line); border-radius: 7px;
    background: var(--cw-surface); color: var(--cw-ink); font: inherit; font-size: 13px;
  }
  /* An iPhone zooms in on a field whose text is smaller. */
  @media (pointer: coarse) { select { font-size: 16px; } }
  button { min-width: 92px; cursor: pointer; }
  button:hover:enabled { border-color: var(--cw-muted); }
  :disabled { opacity: 0.5; cursor: default; }

  .about { margin: 12px 0 8px; color: var(--cw-muted); }
  .status { min-height: 1.45em; font-weight: 600; }
  .doing { font-weight: 400; }
  .failed { color: var(--cw-bad); }
  progress {
    display: block; width: 100%; height: 4px; margin: 6px 0 12px; overflow: hidden;
    appearance: none; border: 0; border-radius: 2px; background: var(--cw-line);
  }
  progress.idle { visibility: hidden; }
  progress::-webkit-progress-bar { background: var(--cw-line); }
  progress::-webkit-progress-value { background: var(--cw-accent); }
  progress::-moz-progress-bar { background: var(--cw-accent); }

  .legend { display: flex; flex-wrap: wrap; gap: 2px 16px; list-style: none; font-size: 13px; }
  .legend li { display: flex; gap: 6px; align-items: center; }
  .plots {
    display: flex; flex-wrap: wrap; gap: 12px 24px; margin: 12px 0 8px;
    /* The plots take their width from the panel, so they must not give it theirs. */
    contain: inline-size;
  }
  figcaption { width: 0; min-width: 100%; font-size: 13px; }
  figcaption span { display: block; color: var(--cw-muted); font-size: 12px; }
  .plot { display: block; }
  text { fill: var(--cw-muted); font-size: 11px; font-variant-numeric: tabular-nums; }
  .grid { stroke: var(--cw-line); shape-rendering: crispEdges; }
  .line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
  .dashed { stroke-dasharray: 5 3; stroke-width: 1.5; }
  .marker { fill: currentColor; stroke: var(--cw-paper); stroke-width: 1.5; paint-order: stroke; }
  .band { fill: currentColor; opacity: 0.15; }
  .series-0 { color: var(--cw-field0); }
  .series-1 { color: var(--cw-field5); }
  .series-2 { color: var(--cw-field1); }
  .series-3 { color: var(--cw-field2); }
  .series-4 { color: var(--cw-field3); }
  .series-5 { color: var(--cw-field6); }
  .series-6 { color: var(--cw-field4); }
  .series-7 { color: var(--cw-field7); }

  .controls .about { flex: 1 1 260px; margin: 0; }
  .controls:has(.about) { margin-bottom: 12px; }
  .bars {
    display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr));
    gap: 16px 24px; margin: 4px 0 12px; contain: inline-size;
  }
  .bars li { display: flex; flex-wrap: wrap; gap: 2px 10px; margin-top: 10px; font-size: 13px; }
  .variant { flex: 1 1 100%; overflow-wrap: anywhere; }
  .amount { color: var(--cw-muted); font-size: 12px; font-variant-numeric: tabular-nums; }
  .amount strong { margin-right: 4px; color: var(--cw-ink); font-size: 15px; }
  .track { fill: var(--cw-line); opacity: 0.5; }
  .bar { fill: currentColor; }
  .simulated .bar { fill-opacity: 0.55; }
  .whisker { stroke: var(--cw-ink); stroke-width: 2; }

  .remark { margin-bottom: 10px; padding-left: 9px; border-left: 3px solid var(--cw-accent); }
  .note { margin-top: 6px; color: var(--cw-muted); font-size: 12px; }
  details { margin-top: 10px; font-size: 13px; }
  summary { padding: 3px 0; cursor: pointer; }
  .scroller { overflow-x: auto; contain: inline-size; }
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 3px 8px; border-bottom: 1px solid var(--cw-line); font-weight: 400; }
  td { white-space: nowrap; }
  th, td { text-align: right; }
  th:first-child { padding-left: 0; text-align: left; }
  thead th { color: var(--cw-muted); vertical-align: bottom; }
`;
