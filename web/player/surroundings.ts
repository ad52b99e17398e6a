import type { Theme } from '../render/theme.ts';
import type { Controls } from './controls.ts';

/** What the panes of one lab or figure share. */
export interface Surroundings {
  controls: Controls;
  theme: Theme;
  visible: boolean;
  /** A figure leaves the wheel and touch scrolling to its page. */
  guest: boolean;
  /** Whether clicks and drags may issue ops. */
  editable: boolean;
}
