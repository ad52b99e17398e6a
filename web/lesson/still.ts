// A beat's picture as SVG, for a worksheet and for the course page.

import { DRAWN_PANES } from '../engine/boundary.ts';
import { Flag } from '../engine/display-list.ts';
import type { Session } from '../engine/session.ts';
import { valueIn } from '../render/arrangement.ts';
import { toSvg } from '../render/svg.ts';
import type { Theme } from '../render/theme.ts';
import type { Figure } from './lesson.ts';

export interface Still {
  /** Of its variant, under Compare. */
  name: string;
  svg: string;
}

/** One for each drawn pane of each variant, at the step that the session shows. */
export function stillsOf(
  { panes, names, tabular, withoutDetails, level }: Figure,
  { variants }: Session,
  size: { width: number; height: number },
  theme: Theme,
): Still[] {
  return DRAWN_PANES.filter((pane) => panes.includes(pane)).flatMap((pane) =>
    variants.map(({ instance, label }, index) => {
      const list = instance.draw(pane, { ...size, tabular, withoutDetails, level });
      const shapes = list.shapes.filter(({ flags }) => !(flags & Flag.control));
      return { name: names[index] ?? valueIn(label), svg: toSvg({ ...list, shapes }, theme, '') };
    }),
  );
}
