import type { DrawnPane } from '../engine/boundary.ts';
import type { Extra } from '../engine/extras.ts';
import type { Framing } from '../render/framing.ts';
import type { Theme } from '../render/theme.ts';
import type { Controls } from './controls.ts';

/** How a lesson wants its panes drawn. */
export interface Manner {
  withoutDetails?: boolean | undefined;
  level?: number | undefined;
  tabular?: boolean | undefined;
  /** Without the scene's buttons, and with a timeline that says nothing of what is to come. */
  bare?: boolean;
}

/** What the panes of one lab or figure share. */
export interface Surroundings {
  controls: Controls;
  theme: Theme;
  visible: boolean;
  /** A figure leaves the wheel and touch scrolling to its page. */
  guest: boolean;
  /** Whether clicks and drags may issue ops. */
  editable: boolean;
  /** While this is set, a click only pins bytes. */
  pointing: boolean;
  manner: Manner;
  hidden: readonly Extra[];
  /** The author's view, which a pane has until its reader moves it. */
  framing: Framing;
  /** Whether that pane is on the page. */
  has(kind: DrawnPane): boolean;
}
