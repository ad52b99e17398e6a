// What the headers of Learn, the lab and Your code have in common.
import { html, type TemplateResult } from 'lit/html.js';
import { iconButton } from '../player/icons.ts';
import { FIRST_SCENE, type Lab, PROGRAM } from './lab.ts';
import { COURSE } from './learn-screen.ts';
import { openDialog } from './open-dialog.ts';

/** For a link's click: a plain one is handled here, and the others open a tab or a window. */
export function inPage(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    action();
  };
}

export function doors(lab: Lab): TemplateResult {
  const here = lab.learn?.shown ? 'Learn' : lab.code?.shown ? 'Your code' : 'Lab';
  const door = (name: string, href: string, enter?: () => void): TemplateResult =>
    html`<a href=${href} class="door ${name === here ? 'here' : ''}" @click=${enter && inPage(enter)}>${name}</a>`;
  return html`<span class="brand">Cachewalk</span>
    <span class="doors">
      ${door('Learn', COURSE)}
      ${door('Lab', `#scene=${FIRST_SCENE}`, () => lab.showScenes())}
      ${door('Your code', `#scene=${PROGRAM}`, () => lab.showCode())}
    </span>`;
}

export function dialogButton(lab: Lab, name: string, label: string, able: boolean): TemplateResult {
  return html`<button type="button" ?disabled=${!able} @click=${() => openDialog(lab, name)}>${label}</button>`;
}

export function themeButton(lab: Lab): TemplateResult {
  return iconButton('theme', 'Switch between light and dark', () => lab.flipTheme());
}
