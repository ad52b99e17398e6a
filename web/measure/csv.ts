export type Cell = string | number | undefined;

function written(cell: Cell): string {
  if (typeof cell !== 'string') return cell === undefined ? '' : `${+cell.toPrecision(9)}`;
  // A spreadsheet would run what begins like a formula.
  const text = /^[-=+@]/.test(cell) ? `'${cell}` : cell;
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvOf(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(written).join(',')}\r\n`).join('');
}
