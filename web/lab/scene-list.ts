// The scenes by group, with a search and a path for newcomers.

import { guard } from 'lit/directives/guard.js';
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { SceneDescription } from '../engine/types.ts';
import { doors, inPage } from './header.ts';
import type { Lab } from './lab.ts';
import { COURSE } from './learn-screen.ts';

function matches(scene: SceneDescription, search: string): boolean {
  const { id, title, lesson, group, presets, params } = scene;
  const choices = params.flatMap((param) => [param.name, ...(param.choices ?? [])]);
  const text = [id, title, lesson, group, ...presets.map((each) => each.title), ...choices].join(
    ' ',
  );
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}

/** Group by group. A group stands where its middle scene does in the scenes' own order. */
function inReadingOrder(scenes: SceneDescription[]): SceneDescription[] {
  const middle = ({ group }: SceneDescription): number => {
    const members = scenes.filter((scene) => scene.group === group);
    return members[(members.length - 1) >> 1]?.order ?? 0;
  };
  return [...scenes].sort((a, b) => middle(a) - middle(b) || a.group.localeCompare(b.group));
}

function list(lab: Lab): TemplateResult {
  const { ui } = lab;
  const scenes = inReadingOrder(lab.scenes);
  const current = scenes.findIndex(({ id }) => id === lab.player.session?.description.id);
  const link = (scene: SceneDescription, content: unknown): TemplateResult => {
    const open = inPage(() => lab.show(scene.id));
    return html`<a href="#scene=${scene.id}" title=${scene.lesson}
      aria-current=${scene === scenes[current] ? 'page' : nothing} @click=${open}>${content}</a>`;
  };
  const found = scenes.filter((scene) => matches(scene, ui.search));
  const names = [...new Set(found.map(({ group }) => group))];
  const groups = names.map((group) => {
    const items = found
      .filter((scene) => scene.group === group)
      .map((scene) => {
        const order = html`<span class="order" aria-hidden="true">${scenes.indexOf(scene) + 1}</span>`;
        return html`<li>${link(scene, html`${scene.title}${order}`)}</li>`;
      });
    return html`<h2 class="title">${group}</h2><ul>${items}</ul>`;
  });
  const next = scenes[current + 1];
  const searched = (event: Event): void =>
    lab.set({ search: (event.target as HTMLInputElement).value });
  const entered = ({ key }: KeyboardEvent): void => {
    if (key === 'Enter' && found[0]) lab.show(found[0].id);
  };
  return html`
    <div class="elsewhere">${doors(lab)}</div>
    <input type="search" aria-label="Search scenes" placeholder="Search scenes" @input=${searched} @keydown=${entered} />
    ${found.length > 0 ? groups : html`<p class="path">No scene matches that.</p>`}
    <p class="path">New to this?<a href=${COURSE}>Learn it in lessons</a>${next ? link(next, `Next: ${next.title}`) : nothing}</p>`;
}

export function sceneList(lab: Lab): TemplateResult {
  const { scenes, ui, player } = lab;
  return html`<nav id="scenes" aria-label="Scenes" class=${ui.menu ? 'open' : ''}>
    ${guard([scenes, ui.search, player.session], () => list(lab))}
  </nav>`;
}
