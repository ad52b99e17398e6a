// embed.html: one figure or lesson that fills an iframe, with its attributes in the address.
import { messageOf } from '../engine/errors.ts';
import { LOOK_ATTRIBUTES, SCENARIO_ATTRIBUTES } from '../figure/attributes.ts';
import { readAddress } from '../player/read-address.ts';
import '../learn/element.ts';
import '../figure/element.ts';

const main = document.querySelector('main') ?? document.body;

async function show(): Promise<void> {
  try {
    const known = [...SCENARIO_ATTRIBUTES, ...LOOK_ATTRIBUTES, 'lab', 'lesson', 'practice', 'beat'];
    const { version: _version, ...fields } = await readAddress(location.hash, known);
    // The lab's own addresses can name its inspector.
    if (fields.panes) fields.panes = fields.panes.replace('inspector', '');
    const isLesson = 'lesson' in fields || 'practice' in fields;
    const figure = document.createElement(isLesson ? 'cachewalk-lesson' : 'cachewalk-figure');
    for (const [name, value] of Object.entries(isLesson ? fields : { scene: '', ...fields }))
      figure.setAttribute(name, value);
    const fit = (): void =>
      figure.setAttribute('height', fields.height ?? String(Math.max(innerHeight, 60)));
    window.onresize = fit;
    fit();
    main.replaceChildren(figure);
  } catch (error) {
    const message = Object.assign(document.createElement('p'), { role: 'alert' });
    message.textContent = messageOf(error);
    main.replaceChildren(message);
  }
}

addEventListener('hashchange', show);
void show();
