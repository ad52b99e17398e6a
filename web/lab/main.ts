// index.html
import type { Members } from '../player/members.ts';
import { acceptFiles } from './drop.ts';
import { Lab } from './lab.ts';
import { membersOf } from './members.ts';
import { acceptKeys } from './shortcuts.ts';

declare global {
  interface Window {
    cachewalk: Members;
  }
}

const loadPage = async () => (await import('./page.ts')).labPage;

const loadCode = async () => (await import('./code/screen.ts')).createScreen;

const loadLearn = async () => (await import('./learn/screen.ts')).createScreen;

const lab = new Lab(document.body, loadPage, loadCode, loadLearn);
acceptKeys(lab, document.body);
acceptFiles(lab);
window.cachewalk = membersOf(lab);
