import { html } from 'lit/html.js';
import { InputError, messageOf } from '../../engine/errors.ts';
import { checkScenario, parseJson, presetScenario } from '../../engine/scenario.ts';
import { counted } from '../../engine/wording.ts';
import { isLesson } from '../../input/recognise.ts';
import { course } from '../../learn/course.ts';
import { fromCourse, fromText, type Opened } from '../../learn/sources.ts';
import { type Slide, talkOf } from '../../lesson/talk.ts';
import { PANES, type Pane } from '../../render/arrangement.ts';
import { Dialog } from '../dialog.ts';
import { choices, menu, type Option, pickedIn } from '../fields.ts';
import { textOf } from '../files.ts';
import { type Lab, PROGRAM } from '../lab.ts';
import { presentTalk } from '../talk.ts';

const EXAMPLES = '';
const OWN = 'own files';

/** One lesson; or files that each hold a scenario, or a JSON array of them. */
async function contentOf(files: File[], { scenes }: Lab): Promise<Opened | Slide[]> {
  const slides: Slide[] = [];
  for (const file of files.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))) {
    try {
      const text = await textOf(file);
      if (isLesson(text) && files.length > 1)
        throw new InputError('a lesson has to be chosen by itself');
      if (isLesson(text)) {
        const opened = await fromText(text);
        const fatal = opened.mistakes.find(({ isStale }) => !isStale);
        return fatal ? await Promise.reject(fatal) : opened;
      }
      for (const scenario of [parseJson(text)].flat().map(checkScenario))
        slides.push({
          title: scenes.find(({ id }) => id === scenario.scene)?.title ?? scenario.scene,
          scenario,
        });
    } catch (error) {
      throw new InputError(`${file.name}: ${messageOf(error)}`);
    }
  }
  if (slides.length === 0) throw new InputError('these files hold no scenario');
  return slides;
}

export default async function presentDialog(lab: Lab): Promise<void> {
  const { session, authored } = lab.player;
  if (!session || !authored) return;
  const dialog = new Dialog('Present');
  const { id, title, presets } = session.description;
  const panes = new Set<Pane>(['structure', 'caption']);
  if (id === PROGRAM) panes.add('source');
  const examples = presets.map((preset) => ({
    title: preset.title,
    scenario: presetScenario(id, preset),
  }));
  const options: Option[] = [[EXAMPLES, `This run, then ${counted(presets.length, 'example')}`]];
  for (const lesson of await course()) options.push([lesson.id, `Lesson: ${lesson.title}`]);
  let choice = EXAMPLES;
  let own: Opened | Slide[] = [];

  const chosen = (event: Event): Promise<void> =>
    dialog.attempt(async () => {
      const files = pickedIn(event);
      if (files.length > 0) [own, choice] = [await contentOf(files, lab), OWN];
    });
  const ownOption = (): Option[] => {
    if (!Array.isArray(own)) return [[OWN, `Your lesson: ${own.lesson?.title}`]];
    return own.length > 0
      ? [[OWN, `Your ${counted(own.length, 'scenario')}, by the files’ names`]]
      : [];
  };
  const source = async (): Promise<Opened> => {
    if (choice !== EXAMPLES && choice !== OWN) return fromCourse(choice);
    const content = choice === OWN ? own : [{ title, scenario: authored }, ...examples];
    if (!Array.isArray(content)) return content;
    return { lesson: talkOf(content as [Slide, ...Slide[]], [...panes]), mistakes: [] };
  };
  const start = (): void => {
    dialog.close();
    void presentTalk(source);
  };
  const choose = (value: string): void => {
    choice = value;
    dialog.update();
  };
  dialog.show(
    () => html`
      <p>PageDown and PageUp move by beat in a lesson, by op in a scenario and by line in a program. The arrow keys move by step, Space plays, and Escape ends.</p>
      <div class="choices">${menu('What to present', [...options, ...ownOption()], choice, choose)}</div>
      ${choice === EXAMPLES || (choice === OWN && Array.isArray(own)) ? choices('Panes', PANES, panes, dialog.update) : ''}
      <label class="choices"><h3>Your own files</h3><input type="file" accept=".json,.md,.txt" multiple @change=${chosen} /></label>
      <p>Choose one lesson file, or files that each hold a scenario or a JSON array of them.</p>
      <div><button type="button" class="primary" autofocus @click=${start}>Start</button></div>`,
  );
}
