// What the headers of the lab and of Your code have in common.
import { html, type TemplateResult } from 'lit';
import { iconButton } from '../player/icons.ts';
import { type Lab, PROGRAM } from './lab.ts';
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
  const inCode = lab.code?.shown ?? false;
  const toCode = (): void => {
    if (!inCode) lab.show(PROGRAM);
  };
  return html`<span class="brand">Cachewalk</span>
    <span class="doors">
      <a href="#scene=${lab.scenes[0]?.id}" class="door ${inCode ? '' : 'here'}" @click=${inPage(() => lab.showScenes())}>Lab</a>
      <a href="#scene=${PROGRAM}" class="door ${inCode ? 'here' : ''}" @click=${inPage(toCode)}>Your code</a>
    </span>`;
}

export function dialogButton(lab: Lab, name: string, label: string, able: boolean): TemplateResult {
  return html`<button type="button" ?disabled=${!able} @click=${() => openDialog(lab, name)}>${label}</button>`;
}

export function themeButton(lab: Lab): TemplateResult {
  return iconButton('theme', 'Switch between light and dark', () => lab.flipTheme());
}
