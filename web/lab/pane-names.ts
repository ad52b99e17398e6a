import { unknownWord } from '../engine/errors.ts';
import { PANES, type Pane, USUAL_PANES } from '../render/arrangement.ts';

export const LAB_PANES = ['structure', 'source', 'memory', 'cache', 'inspector'] as const;
export type LabPane = (typeof LAB_PANES)[number];

/** A figure's names are taken too, so that its address opens in the lab. */
export function labPanesIn(text: string | undefined): Set<LabPane> {
  const names = text?.split(/[\s,]+/).filter(Boolean) ?? [...LAB_PANES];
  const known: string[] = [...PANES, 'inspector'];
  for (const name of names) if (!known.includes(name)) throw unknownWord('pane', name, known);
  return new Set(LAB_PANES.filter((pane) => names.includes(pane)));
}

/** What a figure or a picture starts with: the lab's panes, if the reader has chosen among them. */
export function publishedPanes(chosen: ReadonlySet<LabPane>): Set<Pane> {
  const onScreen = new Set<string>([...chosen, 'caption', 'table']);
  const all = LAB_PANES.every((pane) => chosen.has(pane));
  return new Set(all ? USUAL_PANES : PANES.filter((pane) => onScreen.has(pane)));
}
