// The program in the editor, and its way to the player: opening, editing and running it. The editor
// may be ahead of the run, which then stays on screen as the last that worked.
import { comparedNames, withFirstAsData } from '../../engine/compared-data.ts';
import { CompileError } from '../../engine/compile-error.ts';
import { isAbort, messageOf } from '../../engine/errors.ts';
import { presetScenario } from '../../engine/scenario.ts';
import type { Session } from '../../engine/session.ts';
import type { Task } from '../../engine/task.ts';
import type { Diagnostic, Scenario, SceneDescription } from '../../engine/types.ts';
import { type Bookmark, bookmarkIn, stepAt } from '../../player/bookmark.ts';
import type { Notice } from '../../player/notice.ts';
import type { Escort } from '../../player/player.ts';
import { compilerOf } from '../../program/compiler.ts';
import { BUILD_PARAMS, mainFileOf, type Sources } from '../../program/order.ts';
import { type Lab, PROGRAM } from '../lab.ts';
import { tabOf, variantWith } from './compared-programs.ts';
import { type Draft, Drafts, titleOf } from './drafts.ts';
import { brokeOff, lineAfterEdit, openingStep } from './place.ts';
import {
  mainNameOf,
  type Program,
  programOf,
  resembles,
  sameBuild,
  sameRun,
  sameSources,
  textIn,
  withoutSettingsOf,
  withParams,
} from './program.ts';
import { type Reading, readingOf } from './reading.ts';

const REST_MS = 700;

/** A session's program, and how each variant ended. */
export interface Outcome {
  program: Program;
  endings: Reading[];
}

/** What the compiler said of that text. */
export interface Verdict {
  program: Program;
  diagnostics: Diagnostic[];
  /** If it did not run: why, in the player's words. */
  failure?: string;
}

export class Workbench {
  program = programOf({ scene: PROGRAM });
  verdict: Verdict | undefined;
  /** It stays until it is dismissed or the program changes. */
  notice: Notice | undefined;
  /** How many programs have been opened. */
  openings = 0;
  busy = false;
  hasEntry = false;
  /** Whether the player is on its way from one run of this program to the next. */
  isRenewing = false;
  readonly drafts: Drafts;
  /** How the sources came, until they are edited: compiled, or left out as the tour's are. */
  private given: Pick<Scenario, 'data' | 'files'> | undefined;
  /** What the player held when a program was opened, which may be another scene or nothing. */
  private covered: { session: Session | undefined } | undefined;
  /** The run that was on screen when a new program was begun. */
  private begunOver: Session | undefined;
  private readonly outcomes = new WeakMap<Session, Outcome>();
  /** The example that was opened, until other text takes its place. */
  private example: Program | undefined;
  private isEdited = false;
  /** A limit that the reader set. One that Cancel set does not outlast a change. */
  private ownLimit: string | undefined;
  private timer = 0;
  private runs = 0;

  constructor(readonly lab: Lab) {
    this.drafts = new Drafts(() => lab.layOut());
  }

  get description(): SceneDescription | undefined {
    return this.session?.description ?? this.lab.scenes.find(({ id }) => id === PROGRAM);
  }

  get outcome(): Outcome | undefined {
    const { session } = this.lab.player;
    return session && this.outcomes.get(session);
  }

  get session(): Session | undefined {
    return this.outcome && this.lab.player.session;
  }

  get shown(): boolean {
    const { covered, session, lab } = this;
    return (
      session !== undefined || (covered !== undefined && covered.session === lab.player.session)
    );
  }

  get isStale(): boolean {
    const { outcome, program } = this;
    return !outcome || !sameRun(outcome.program, program);
  }

  /** Whether there is a run to draw. A new program has none until it has run. */
  get hasPicture(): boolean {
    return this.session !== undefined && this.session !== this.begunOver;
  }

  /** Whether the run's line numbers are those of the editor. */
  get linesAgree(): boolean {
    const { outcome, program } = this;
    if (!outcome || mainNameOf(outcome.program) !== mainNameOf(program)) return false;
    return sameSources(outcome.program, program);
  }

  get hasCompiler(): boolean {
    return compilerOf(this.lab.player.host).isLoaded;
  }

  get linked(): Scenario {
    return this.given && this.given.data === undefined ? this.runnable : this.placed(this.program);
  }

  get runnable(): Scenario {
    return this.placed({ ...this.program, ...this.given });
  }

  readonly escort: Escort = async (given, occasion, open) => {
    const scenario = withFirstAsData(given);
    if (scenario.scene !== PROGRAM) {
      this.forgetRuns();
      return open();
    }
    const before = this.outcome?.program;
    const isTour = scenario.data === undefined;
    if (occasion === 'opening' && !isTour) this.adopt(scenario);
    const [tried, turn] = [this.program, this.runs];
    [this.hasEntry, this.busy] = [occasion !== 'rerun', true];
    this.lab.layOut();
    try {
      const session = await open();
      const program = programOf(session.scenario, session);
      this.outcomes.set(session, { program, endings: session.variants.map(readingOf) });
      if (occasion === 'opening' && isTour) this.adopt(scenario, session);
      if (occasion === 'rerun' && before) this.takeSettings(before, program);
      else this.verdict = { program, diagnostics: session.diagnostics };
      if (occasion !== 'rerun' && this.program === tried) this.program = program;
      return session;
    } catch (error) {
      const diagnostics = error instanceof CompileError ? error.diagnostics : [];
      if (!isAbort(error) && occasion !== 'rerun' && this.shown)
        this.verdict = { program: tried, diagnostics, failure: messageOf(error) };
      throw error;
    } finally {
      this.busy = false;
      // What was typed while the compiler was on its way has not been run yet.
      if (occasion !== 'rerun' && turn === this.runs && !sameRun(tried, this.program)) {
        this.lab.address.amended();
        this.runSoon();
      }
    }
  };

  /** The reader has changed the text or the input. */
  edit(
    sources: Partial<Sources & Pick<Scenario, 'compare'>>,
    params: Record<string, string | undefined> = {},
  ): void {
    const { ops: _ops, ...program } = { ...this.program, ...sources };
    if (!sameSources(program, this.program)) this.given = undefined;
    this.program = withParams(program, { limit: this.ownLimit, ...params });
    if (this.example && !resembles(this.example.data, program.data)) {
      this.program = withoutSettingsOf(this.example, this.program);
      this.example = undefined;
    }
    this.notice = undefined;
    this.lab.controls.playback.pause();
    this.drafts.save(this.program);
    // However long the typing goes on, one Back leads to the program as it was opened.
    if (this.isEdited) this.lab.address.amended();
    else this.lab.address.changed(true);
    this.isEdited = true;
    this.runSoon();
    this.lab.layOut();
  }

  /** For what changes only how the run is shown. That needs no compiler, even after an edit. */
  show(parts: Pick<Scenario, 'cache' | 'params'>): void {
    if (this.session) this.lab.controls.change(parts);
    else this.set(parts.params ?? {}, 'cache' in parts ? { cache: parts.cache } : {});
  }

  /** Runs again with other settings. */
  set(
    params: Partial<Program['params']>,
    parts: Pick<Scenario, 'compare' | 'cache'> & Partial<Sources> = {},
  ): void {
    if ('limit' in params) this.ownLimit = params.limit?.toString();
    const { given, program } = this;
    const addsFiles = parts.files !== undefined && parts.files !== program.files;
    // A compared program that is compiled would run as it was built, whatever is set here.
    const isRebuilt =
      comparedNames(program).length > 0 && BUILD_PARAMS.some((name) => name in params);
    if (isRebuilt) this.given = undefined;
    else if (addsFiles && given) {
      const added = Object.entries(parts.files ?? {}).filter(
        ([name]) => !Object.hasOwn(program.files, name),
      );
      this.given = {
        data: given.data ?? program.data,
        files: { ...given.files, ...Object.fromEntries(added) },
      };
    }
    this.program = withParams({ ...this.program, ...parts }, { limit: this.ownLimit, ...params });
    if (this.drafts.current || addsFiles) this.drafts.save(this.program);
    this.lab.address.changed(true);
    void this.run();
  }

  /** Takes the place of whatever is compiling or running. */
  async run(): Promise<void> {
    const { player, controls } = this.lab;
    const turn = this.forgetRuns();
    controls.playback.pause();
    player.cancel();
    await player.rested();
    if (turn !== this.runs || !this.shown) return;
    const known = this.description?.params.map(({ name }) => name);
    const unknown = Object.keys(this.program.params).filter((name) => !known?.includes(name));
    const dropped = Object.fromEntries(unknown.map((name) => [name, undefined]));
    this.program = withParams(this.program, { ...dropped, limit: this.ownLimit });
    this.isRenewing = true;
    try {
      const at = await this.samePlace();
      if (turn === this.runs) await player.load(this.runnable, { occasion: 'edit', at });
    } catch {
      // The verdict or the player says what went wrong.
    }
    this.isRenewing = false;
  }

  /** Puts a new program in the editor, and leaves it to the reader to run it. */
  begin(data: string): void {
    this.lab.player.cancel();
    this.adopt({ scene: PROGRAM, data });
    this.begunOver = this.session;
    this.lab.layOut();
  }

  openDraft({ program }: Draft): void {
    this.lab.player.cancel();
    this.lab.open(program, { played: true }).catch(() => {});
  }

  resume(): boolean {
    if (this.openings === 0 || this.shown) return false;
    const { verdict, program } = this;
    // An edit that was never run does not start a download now.
    if (this.hasCompiler || (verdict && !verdict.failure && sameBuild(verdict.program, program))) {
      this.lab.open(this.runnable, { played: true }).catch(() => {});
    } else {
      this.cover();
      this.lab.layOut();
    }
    return true;
  }

  tell(text: string, label: string, take: () => void): void {
    this.notice = { text, offer: { label, take } };
  }

  private placed(scenario: Scenario): Scenario {
    // Pointing changes the ops of the run, and not those of the editor's program.
    const ops = this.isStale ? scenario.ops : this.session?.scenario.ops;
    return { ...scenario, ops, at: this.session && this.lab.player.scenario?.at };
  }

  /** Drops the runs that have not begun, and returns the number of the next. */
  private forgetRuns(): number {
    clearTimeout(this.timer);
    return ++this.runs;
  }

  private cover(): void {
    this.lab.controls.playback.pause();
    this.covered = { session: this.lab.player.session };
    this.lab.address.changed(true);
  }

  private adopt(scenario: Scenario, session?: Session): void {
    const program = programOf(scenario, session);
    const isOther = this.openings === 0 || !sameSources(program, this.program);
    const left = this.openings === 0 && session ? this.drafts.all[0] : this.drafts.current;
    this.forgetRuns();
    this.program = program;
    this.given = { data: scenario.data, files: scenario.files };
    this.verdict = this.notice = this.ownLimit = this.begunOver = undefined;
    const preset = this.description?.presets.find(({ data }) => data === program.data);
    this.example = preset && programOf(presetScenario(PROGRAM, preset));
    this.isEdited = false;
    this.drafts.turnTo(program);
    if (left && left.key !== this.drafts.current?.key) {
      const text =
        this.openings > 0 ? 'Your edit is kept as a draft.' : `You have a draft: ${titleOf(left)}`;
      this.tell(text, 'Back to it', () => this.openDraft(left));
    }
    if (isOther) this.openings++;
    this.cover();
  }

  /** What a rerun changed, perhaps from the inspector, also holds for an edit that is waiting. */
  private takeSettings(before: Program, after: Program): void {
    const changed = Object.entries(after.params).filter(([name, to]) => to !== before.params[name]);
    const program = withParams(this.program, Object.fromEntries(changed));
    this.program = { ...program, cache: after.cache };
  }

  private runSoon(): void {
    const { outcome, program } = this;
    clearTimeout(this.timer);
    if (!this.hasCompiler && !(outcome && sameBuild(outcome.program, program))) return;
    this.timer = window.setTimeout(() => {
      // An edit that was taken back leaves the run as it is.
      if (this.shown && (this.isStale || this.busy || this.verdict?.failure)) void this.run();
    }, REST_MS);
  }

  /** Notes where the run stands, and returns the way to find that in the next. */
  private async samePlace(): Promise<(session: Session, task: Task) => Promise<number>> {
    const { player } = this.lab;
    const { outcome, program, session: old } = this;
    const { followed } = this.lab.controls;
    const moment = player.moments[followed];
    if (!outcome || !old || !moment || !this.hasPicture) return openingStep;
    const [unchanged, { step, steps }] = [sameSources(outcome.program, program), old];
    const tab = tabOf(old, followed, moment.source.file);
    const isMain = tab === mainNameOf(outcome.program);
    const file = isMain ? mainFileOf(String(program.params.language)) : moment.source.file;
    const before = textIn(outcome.program, tab) ?? '';
    const line = before
      ? lineAfterEdit(
          before,
          textIn(program, isMain ? mainNameOf(program) : tab) ?? '',
          moment.source.line,
        )
      : moment.source.line;
    let bookmark: Bookmark | undefined;
    if (line !== undefined && step > 0 && moment.event !== 'exit') {
      await player.seek(async (session, task) => {
        bookmark = { ...(await bookmarkIn(session, task, followed)), file, line };
        return step;
      }, 0);
    }
    const wasBroken = outcome.endings.some(({ moment: last }) => brokeOff(last));
    return async (session, task) => {
      const broken = session.variants.some(({ instance }) => brokeOff(instance.moment()));
      if (broken && !(unchanged && wasBroken && step < steps)) return session.steps;
      if (unchanged && (step === 0 || step === steps)) return step && session.steps;
      const variant = variantWith(session, file, isMain ? mainNameOf(program) : tab, followed);
      const sought = bookmark && variant !== undefined && { ...bookmark, variant };
      const found = sought ? await stepAt(session, sought, task) : undefined;
      if (found !== undefined) return found;
      await session.seek(session.steps, task);
      return openingStep(session, task);
    };
  }
}
