// Keeps the address and the lab alike. A new scenario is a new entry in the history; a new position
// replaces the current one.
import { InputError, isAbort } from '../engine/errors.ts';
import { breathe } from '../engine/task.ts';
import type { Scenario, SceneDescription } from '../engine/types.ts';
import { LOOK_ATTRIBUTES } from '../figure/attributes.ts';
import { fetchBeatAhead } from '../learn/course.ts';
import { type Fields, fieldsOf, writeAddress } from '../player/address.ts';
import type { Controls } from '../player/controls.ts';
import type { Player } from '../player/player.ts';
import { readAddress, scenarioIn } from '../player/read-address.ts';
import type { Stage } from '../player/stage.ts';
import type { CodeScreen } from './code-screen.ts';
import type { Receipt } from './large-texts.ts';
import { FIRST_VISIT, isLearnAddress, type LearnScreen } from './learn-screen.ts';
import { LAB_PANES, type LabPane, labPanesIn } from './pane-names.ts';
import { recall, remember } from './preferences.ts';

const REST_MS = 100;
const PLAY_MS = 1000;
/** With a longer field than this, packing it again and again would make play stutter. */
const LONGEST_IN_PLAY = 100_000;
/** Data too large for a link stays in the history entry, up to what Firefox allows there. */
const LONGEST_KEPT = 7_000_000;
/** An address of embed.html opens in the lab too. */
const OTHER_FIELDS = [...LOOK_ATTRIBUTES, 'from', 'to', 'local'];

/** An entry of the history holds a run that has no link. It names what is too large even for that. */
type Entry = Scenario | { fields: Fields; receipts: Record<string, Receipt> };

async function entryOf(fields: Fields): Promise<Entry> {
  const all = Object.entries(fields);
  if (all.reduce((sum, [, text]) => sum + text.length, 0) < LONGEST_KEPT) return scenarioIn(fields);
  const { keepText } = await import('./large-texts.ts');
  const long = all.filter(([, text]) => text.length > LONGEST_KEPT / all.length);
  return {
    fields: Object.fromEntries(all.filter((field) => !long.includes(field))),
    receipts: Object.fromEntries(long.map(([name, text]) => [name, keepText(name, text)])),
  };
}

async function scenarioOf(entry: Entry | null): Promise<Scenario> {
  const gone = 'the data of this run was too large for a link. Open its files again.';
  if (!entry) throw new InputError(gone);
  if (!('receipts' in entry)) return entry;
  const { keptText } = await import('./large-texts.ts');
  const fields = { ...entry.fields };
  for (const [name, receipt] of Object.entries(entry.receipts)) {
    const text = await keptText(name, receipt);
    if (text === undefined) throw new InputError(gone);
    fields[name] = text;
  }
  return scenarioIn(fields);
}

const hasLong = (fields: Fields = {}): boolean =>
  Object.values(fields).some(({ length }) => length > LONGEST_IN_PLAY);

/** The address cannot be written as the page goes, so the last changes wait in the tab's storage. */
function latestSteps(hash: string): Partial<Scenario> {
  const { of, ...steps } = JSON.parse(recall('steps', 'sessionStorage') ?? '{}') as Fields;
  remember('steps', undefined, 'sessionStorage');
  return of === hash ? steps : {};
}

/** The part of the lab that an address describes. */
export interface Addressed {
  readonly player: Player;
  readonly controls: Controls;
  readonly stage: Stage;
  readonly scenes: SceneDescription[];
  readonly scenario: Scenario | undefined;
  readonly code: CodeScreen | undefined;
  panes: Set<LabPane>;
  open(scenario: Scenario, options?: { undoable?: boolean }): Promise<void>;
  described(): Promise<void>;
  learnScreen(): Promise<LearnScreen>;
  leaveLearn(): boolean;
}

export class AddressBar {
  /** Settles when the address that was last navigated to is on screen. */
  opened: Promise<void> = Promise.resolve();
  /** Whether the address leads to Learn, whose script has not come yet. */
  awaitsLearn = false;
  private reading = 0;
  /** Where the run of the current entry has got to, if the address does not say so yet. */
  private unwritten: Fields | undefined;
  private timer = 0;
  private writing: Promise<void> = Promise.resolve();

  constructor(private readonly lab: Addressed) {}

  start(): void {
    const { player, controls } = this.lab;
    this.reread();
    addEventListener('popstate', () => this.reread());
    addEventListener('pagehide', () => {
      const { ops, at } = this.unwritten ?? {};
      const { code } = this.lab;
      const latest = code?.shown ? code.runnable : this.unwritten && { ops, at };
      remember(
        'steps',
        latest && JSON.stringify({ of: location.hash, ...latest }),
        'sessionStorage',
      );
    });
    player.subscribe((change) => {
      if (this.reading > 0) return;
      if (change === 'step') this.unwritten = this.fields();
      if (change === 'step' || change === 'status') this.schedule();
      if (change === 'scenario') this.changed(!controls.sliding && !this.lab.code?.hasEntry);
    });
  }

  /** The scenario is another one, which is either a new entry or takes this one's place. */
  changed(isNew: boolean): void {
    if (this.reading > 0) return;
    if (this.unwritten) void this.store(this.unwritten, false);
    void this.write(isNew);
  }

  /** For each keystroke in a program: the address follows when typing rests. */
  amended(): void {
    this.unwritten = this.fields();
    this.schedule();
  }

  /** Opens a link that was pasted, wherever it points to, as a new entry. */
  async follow(hash: string): Promise<void> {
    const { scenario, panes } = await this.decode(hash, null);
    await this.lab.open(scenario);
    this.lab.panes = panes;
    this.lab.stage.refresh();
    await this.write();
  }

  fields(): Fields | undefined {
    const { scenario, panes } = this.lab;
    const chosen = panes.size < LAB_PANES.length && { panes: [...panes].join(' ') };
    return scenario && { ...fieldsOf(scenario), ...chosen };
  }

  write(isNew = false): Promise<void> {
    this.unschedule();
    return this.store(this.fields(), isNew);
  }

  /** `place` is where a later visit with an empty address begins. */
  put(hash: string, state: unknown, isNew: boolean, place = hash): void {
    remember('place', place);
    try {
      history[isNew ? 'pushState' : 'replaceState'](state, '', hash);
    } catch {
      // Safari allows a hundred changes in ten seconds; the next rest writes it again.
    }
  }

  /** Shows what the address says. */
  reread(): void {
    const hash = location.hash.length > 1 ? location.hash : (recall('place') ?? FIRST_VISIT);
    this.unschedule();
    this.reading++;
    this.awaitsLearn = isLearnAddress(hash);
    this.lab.player.cancel();
    const reading = this.awaitsLearn ? this.readLearn(hash) : this.read(hash, history.state);
    this.opened = reading.finally(() => this.reading--);
    this.opened.catch(() => {});
  }

  private schedule(): void {
    const { playing } = this.lab.controls.playback;
    if (playing && (this.timer || hasLong(this.unwritten))) return;
    clearTimeout(this.timer);
    if (this.unwritten)
      this.timer = window.setTimeout(() => this.write(), playing ? PLAY_MS : REST_MS);
  }

  private unschedule(): void {
    clearTimeout(this.timer);
    [this.timer, this.unwritten] = [0, undefined];
  }

  private store(fields: Fields | undefined, isNew: boolean): Promise<void> {
    this.writing = this.writing.then(async () => {
      // The browser takes long to store much, and the page may just have drawn a large run.
      const isLong = hasLong(fields);
      if (isLong) await breathe();
      const link = fields && (await writeAddress(fields));
      const state = fields && link === undefined ? await entryOf(fields) : null;
      if (!fields || this.reading > 0 || !this.lab.scenario) return;
      const hash = `#${link ?? `scene=${fields.scene}&local=1`}`;
      this.put(
        hash,
        state,
        isNew && (hash !== location.hash || state !== null),
        `#scene=${fields.scene}`,
      );
      if (isLong) await breathe();
    });
    return this.writing;
  }

  private async readLearn(hash: string): Promise<void> {
    const { lab } = this;
    const before = location.hash;
    lab.controls.playback.pause();
    lab.player.report(undefined);
    const fields = new URLSearchParams(hash.slice(1));
    fetchBeatAhead(fields.get('lesson'), fields.get('beat'));
    const screen = await lab
      .learnScreen()
      .finally(() => {
        this.awaitsLearn = false;
      })
      .catch((error: unknown) => this.recover(error, '', true));
    if (location.hash === before) await screen.open(hash);
  }

  private async read(hash: string, state: Entry | null): Promise<void> {
    const { lab } = this;
    let scenario: Scenario;
    lab.leaveLearn();
    try {
      await lab.described();
      const decoded = await this.decode(hash, state, latestSteps(hash));
      [scenario, lab.panes] = [decoded.scenario, decoded.panes];
    } catch (error) {
      return this.recover(error, new URLSearchParams(hash.slice(1)).get('scene') ?? '', true);
    }
    await lab
      .open(scenario, { undoable: false })
      .catch((error: unknown) => this.recover(error, scenario.scene, false));
  }

  private async decode(
    hash: string,
    state: Entry | null,
    latest: Partial<Scenario> = {},
  ): Promise<{ scenario: Scenario; panes: Set<LabPane> }> {
    const fields = await readAddress(hash, OTHER_FIELDS);
    const written = fields.local ? await scenarioOf(state) : scenarioIn(fields);
    const scenario = { ...(latest.scene ? { scene: latest.scene } : written), ...latest };
    return { scenario, panes: labPanesIn(fields.panes) };
  }

  /** A broken link leaves the run as it was; on a first visit, a scene stands behind the message. */
  private async recover(error: unknown, scene: string, unreported: boolean): Promise<never> {
    await this.lab.described().catch(() => {});
    const { player, scenes } = this.lab;
    const standIn = scenes.find(({ id }) => id === scene) ?? scenes[0];
    const empty = !player.session && !isAbort(error) && !this.lab.code?.shown;
    if (empty && standIn) await player.load({ scene: standIn.id }, { at: 'start' });
    if (empty || unreported) player.report(error);
    throw error;
  }
}
