// Edited programs, kept in the browser. Each has a key of its own, so that tabs do not overwrite
// each other's. Where storage is refused or full, they last as long as the page.
import { checkScenario } from '../../engine/scenario.ts';
import { namesKept, recall, remember } from '../preferences.ts';
import { type Program, programOf, resembles, sameRun } from './program.ts';

export interface Draft {
  key: string;
  time: number;
  program: Program;
}

const PREFIX = 'draft-';
const MOST_KEPT = 30;

function stored(key: string): Draft | undefined {
  try {
    const { time, program } = JSON.parse(recall(key) ?? '');
    return { key, time: Number(time) || 0, program: programOf(checkScenario(program)) };
  } catch {
    return undefined;
  }
}

/** Its time, and a line that may tell it from the others. */
export function titleOf({ time, program }: Draft): string {
  const when = new Date(time).toLocaleString('en', {
    ...{ month: 'short', day: 'numeric' },
    ...{ hour: '2-digit', minute: '2-digit', hour12: false },
  } as const);
  const telling = /^(?!\s*(#|using\b|$)).*/m.exec(program.data)?.[0] ?? '';
  return `${when} · ${telling.replace(/^[\s/*]+/, '').slice(0, 36)}`;
}

export class Drafts {
  /** The newest first. */
  all: Draft[] = [];
  /** The one that further edits go into. */
  current: Draft | undefined;
  private readonly unstored = new Map<string, Draft>();

  constructor(changed: () => void) {
    this.read();
    addEventListener('storage', ({ key }) => {
      if (key !== null && !key.includes(PREFIX)) return;
      this.read();
      changed();
    });
  }

  /** Whether the current one will outlast the page. */
  get isSafe(): boolean {
    return !this.current || !this.unstored.has(this.current.key);
  }

  /** Another program is in the editor. It may be one of the drafts. */
  turnTo(program: Program): void {
    this.current = this.all.find((draft) => sameRun(draft.program, program));
  }

  save(program: Program): void {
    const { current } = this;
    const found = current && stored(current.key);
    // If another tab has gone on with it, the two part here.
    const isOurs = current && (!found || found.time === current.time || !this.isSafe);
    // What is pasted over a draft is another program.
    const goesOn = isOurs && resembles(current.program.data, program.data);
    const key = goesOn ? current.key : PREFIX + Math.random().toString(36).slice(2);
    const draft = { key, time: Math.max(Date.now(), (current?.time ?? 0) + 1), program };
    const text = JSON.stringify({ time: draft.time, program });
    remember(key, text);
    if (recall(key) === text) this.unstored.delete(key);
    else this.unstored.set(key, draft);
    this.current = draft;
    this.all = [draft, ...this.all.filter((each) => each.key !== key)];
    for (const old of this.all.splice(MOST_KEPT)) {
      remember(old.key, undefined);
      this.unstored.delete(old.key);
    }
  }

  private read(): void {
    const keys = new Set([...namesKept(PREFIX), ...this.unstored.keys()]);
    const drafts = [...keys].flatMap((key) => this.unstored.get(key) ?? stored(key) ?? []);
    this.all = drafts.sort((a, b) => b.time - a.time);
  }
}
