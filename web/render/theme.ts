// Roles to colours. Every colour but `line` and the backgrounds meets WCAG AA as text on `paper`
// and on `surface`; the field colours start from Okabe and Ito's colour-blind-safe set.

/** In the order of native/engine/role.hpp. */
export const ROLES = [
  ...['none', 'ink', 'muted', 'line', 'surface', 'paper', 'accent', 'good', 'bad'],
  ...['field0', 'field1', 'field2', 'field3', 'field4', 'field5', 'field6', 'field7'],
] as const;

export type RoleName = (typeof ROLES)[number];
export const Role = Object.fromEntries(ROLES.map((name, index) => [name, index])) as Record<
  RoleName,
  number
>;

export interface Theme {
  dark: boolean;
  /** By role, as #rrggbb. */
  colours: string[];
  /** Behind the panes. */
  page: string;
  font: string;
  monoFont: string;
}

const FONT = '"Inter Variable", Inter, system-ui, -apple-system, "Segoe UI", sans-serif';
const MONO_FONT =
  '"JetBrains Mono Variable", "JetBrains Mono", ui-monospace, Menlo, Consolas, monospace';

const fonts = { font: FONT, monoFont: MONO_FONT };

export const DARK: Theme = {
  dark: true,
  page: '#0e1116',
  colours: [
    ...[
      '#000000',
      '#e8ecf3',
      '#9ba6b9',
      '#333c4d',
      '#212835',
      '#161a22',
      '#f2b632',
      '#52d6a0',
      '#ff8257',
    ],
    ...['#56b4e9', '#35c39a', '#e590c2', '#ab9cf7', '#5cd6df', '#f2a060', '#c3cd5e', '#9aa5b8'],
  ],
  ...fonts,
};

export const LIGHT: Theme = {
  dark: false,
  page: '#f3f5f9',
  colours: [
    ...[
      '#000000',
      '#182030',
      '#556075',
      '#ccd3df',
      '#eff2f7',
      '#ffffff',
      '#9c5d00',
      '#08784f',
      '#c4350c',
    ],
    ...['#086cb0', '#077a5a', '#b53582', '#6650d4', '#05747f', '#ad4f0c', '#657000', '#5d687c'],
  ],
  ...fonts,
};

export function colourOf(theme: Theme, role: number): string {
  return theme.colours[role] ?? '#000000';
}

/** Red, green and blue from 0 to 1. */
export function channelsOf(colour: string): [number, number, number] {
  const value = Number.parseInt(colour.slice(1), 16);
  return [(value >> 16) / 255, ((value >> 8) & 255) / 255, (value & 255) / 255];
}
