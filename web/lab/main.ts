// index.html
import type { SceneDescription } from '../engine/types.ts';
import type { Members } from '../player/members.ts';
import { pageHost } from '../player/page-host.ts';
import { acceptFiles } from './drop.ts';
import { Lab } from './lab.ts';
import { membersOf } from './members.ts';
import { labPage } from './page.ts';
import { acceptKeys } from './shortcuts.ts';

declare global {
  interface Window {
    cachewalk: Members;
  }
}

const scenes = pageHost
  .bytes('scenes.json')
  .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)) as SceneDescription[]);

const loadCode = async () => (await import('./code/screen.ts')).createScreen;

const loadLearn = async () => (await import('./learn/screen.ts')).createScreen;

const lab = new Lab(document.body, labPage, scenes, loadCode, loadLearn);
acceptKeys(lab, document.body);
acceptFiles(lab);
window.cachewalk = membersOf(lab);
