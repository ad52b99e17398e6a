// The formats of points that show in a file's first few kilobytes.

const HEAD = 8192;
const OBJ_STATEMENT = /^(v[tnp]?|[flpogs]|mtllib|usemtl)(\s|$)/;

function isObj(head: string): boolean {
  const lines = head.split('\n').map((line) => line.trim());
  const statements = lines.filter((line) => /^[^#]/.test(line)).slice(0, 20);
  const isVertex = (line: string): boolean => /^v(\s+[-+]?\.?\d\S*){3}/.test(line);
  return statements.some(isVertex) && statements.every((line) => OBJ_STATEMENT.test(line));
}

export function pointFormatOf(text: string): 'obj' | 'ply' | 'geojson' | 'json' | undefined {
  const head = text.slice(0, HEAD).replace(/^\uFEFF/, '');
  if (/^\s*ply\s+(format|comment)\s/.test(head)) return 'ply';
  if (!/^\s*(\/\/.*\n\s*)*(\{\s*["}/]|\[\s*([[{\]"/]|-?[\d.]+\s*,))/.test(head))
    return isObj(head) ? 'obj' : undefined;
  return /"type"\s*:\s*"(Feature|FeatureCollection)"/.test(head) ? 'geojson' : 'json';
}
