// The header of Learn, the lab and Your code.
import { html, nothing, type TemplateResult } from 'lit/html.js';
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
    html`<a href=${href} class="door" aria-current=${name === here ? 'true' : nothing} @click=${enter && inPage(enter)}>${name}</a>`;
  return html`<span class="doors">
      ${door('Learn', COURSE)}
      ${door('Lab', `#scene=${FIRST_SCENE}`, () => lab.showScenes())}
      ${door('Your code', `#scene=${PROGRAM}`, () => lab.showCode())}
    </span>`;
}

export function dialogButton(lab: Lab, name: string, label: string, able: boolean): TemplateResult {
  return html`<button type="button" ?disabled=${!able} @click=${() => openDialog(lab, name)}>${label}</button>`;
}

/** On a phone they wait behind one button. */
export function actions(lab: Lab, buttons: unknown[]): TemplateResult {
  const { tools } = lab.ui;
  return html`<button type="button" class="unfold" aria-expanded=${tools} @click=${() => lab.set({ tools: !tools })}>Tools</button>
    <div class="actions">${buttons}</div>`;
}

export function header(lab: Lab, subject: unknown): TemplateResult {
  return html`<header>
    <span class="brand">Cachewalk</span>${doors(lab)}
    <div class="subject">${subject}</div>
    ${iconButton('theme', 'Switch between light and dark', () => lab.flipTheme())}
  </header>`;
}
