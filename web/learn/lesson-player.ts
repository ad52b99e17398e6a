// Where a reader stands in a lesson: the beat, and how far they have come in it.
import { sceneModule } from '../engine/host.ts';
import type { Session } from '../engine/session.ts';
import { type BarValue, barValues } from '../lesson/bars.ts';
import { holds, ifKnown } from '../lesson/formula.ts';
import type { Beat, Exercise, Lesson } from '../lesson/lesson.ts';
import { filled, type Prose } from '../lesson/prose.ts';
import { isRight, scenarioOf, sightsNow, type Worked, workOut } from '../lesson/working.ts';
import { afterPainting } from '../player/after-painting.ts';
import { Controls } from '../player/controls.ts';
import { pageHost } from '../player/page-host.ts';
import { motionIsReduced } from '../player/page-theme.ts';
import { AS_GUEST, Player } from '../player/player.ts';
import { lessonPaceAt } from './pace.ts';

/** A clicker presses each button of an exercise at most this often before it goes on. */
const CLICKER_ROUNDS = 3;

/** `waiting` is for the reader: to answer, to act, or to press Watch. */
type Phase = 'waiting' | 'playing' | 'done';

/** The beat on screen. */
export interface Showing {
  index: number;
  beat: Beat;
  worked: Worked;
  phase: Phase;
  after: Prose;
  bars: BarValue[];
  /** The value of the longest bar, of all that the beat has shown or will. */
  scale: number;
  presses: number;
}

export class LessonPlayer {
  readonly player = new Player(pageHost, AS_GUEST);
  readonly controls = new Controls(this.player);
  lesson: Lesson | undefined;
  /** The beat that was asked for last. It may still be loading. */
  index = 0;
  showing: Showing | undefined;
  /** Settles when that beat is on screen. */
  opened: Promise<void> = Promise.resolve();
  /** By beat. An answer that was shown without a guess is undefined. */
  private readonly guesses = new Map<number, { given: string | undefined; right: boolean }>();
  private readonly arriving = new WeakMap<Session, Showing>();

  /** `onBeat` hears of each beat that is asked for. */
  constructor(private readonly onBeat: (index: number) => void) {
    this.player.subscribe((change) => {
      if (change === 'scenario' || change === 'step') this.moved();
    });
    this.controls.playback.paceAt = (session, step) => {
      const { beat } = this.showing ?? {};
      const op = beat?.byOp || beat?.exercise ? session.timeline.opAt(step + 1) : undefined;
      return lessonPaceAt(
        session,
        step,
        op?.start ?? this.player.first,
        op?.end ?? this.player.last,
      );
    };
  }

  get guess(): string | undefined {
    return this.guesses.get(this.showing?.index ?? -1)?.given;
  }

  /** Of the questions that the reader has answered. */
  get score(): { right: number; answered: number } {
    const answered = [...this.guesses.values()].filter(({ given }) => given !== undefined);
    return { right: answered.filter(({ right }) => right).length, answered: answered.length };
  }

  /** While a question is open, nothing may show what comes. */
  get locked(): boolean {
    return this.showing?.beat.question !== undefined && this.showing.phase === 'waiting';
  }

  begin(lesson: Lesson, index: number): Promise<void> {
    [this.lesson, this.showing] = [lesson, undefined];
    this.guesses.clear();
    return this.go(index);
  }

  go(wanted: number, atEnd = false): Promise<void> {
    const beats = this.lesson?.beats ?? [];
    const index = Math.max(0, Math.min(beats.length - 1, wanted));
    const beat = beats[index];
    if (!beat) return this.opened;
    this.index = index;
    this.controls.playback.pause();
    this.player.cancel();
    this.opened = this.open(beat, index, beat.question ? this.guesses.has(index) : atEnd);
    // The player shows what goes wrong.
    this.opened.catch(() => {});
    this.onBeat(index);
    return this.opened;
  }

  answer(given: string | undefined): void {
    const { showing } = this;
    if (!showing?.worked.question || !this.locked) return;
    const right = given !== undefined && isRight(showing.worked.question, given);
    this.guesses.set(showing.index, { given, right });
    this.watch();
  }

  /** Plays the beat from its start. */
  watch(): void {
    const { showing, player } = this;
    if (!showing) return;
    if (showing.phase === 'waiting') showing.phase = 'playing';
    if (motionIsReduced() || player.first === player.last) this.skip();
    else
      void player
        .seek(player.first, 0)
        .then(() => this.showing === showing && this.controls.playback.play());
  }

  skip(): void {
    this.controls.go(this.player.last);
  }

  /** What is `typed` follows the ops, as one word. */
  act(ops: string, typed?: string): void {
    const { player, controls } = this;
    const enter = (): Promise<void> =>
      controls.enter(typed === undefined ? ops : `${ops} ${player.session?.engine.opWord(typed)}`);
    // The player shows what goes wrong.
    (player.session?.isPartial ? player.completed().then(enter) : enter()).catch(() => {});
  }

  /** A clicker's key: the next thing that this beat has to show, or else the next beat. */
  async forward(): Promise<void> {
    const showing = await this.settled();
    const shown = showing && (await this.showMore(showing));
    if (!shown && this.index + 1 < (this.lesson?.beats.length ?? 0)) await this.go(this.index + 1);
  }

  async backward(): Promise<void> {
    const showing = await this.settled();
    const { player, controls } = this;
    if (showing?.beat.byLine && player.step > 0) controls.go(player.step - 1);
    else if (showing?.beat.byOp && player.step > 0) controls.previousOp();
    else if (this.index > 0) await this.go(this.index - 1, true);
  }

  /** The beat that was asked for last, unless it could not be opened. */
  private async settled(): Promise<Showing | undefined> {
    await this.opened.catch(() => {});
    await this.player.rested();
    return this.showing?.index === this.index ? this.showing : undefined;
  }

  /** Returns false if the beat has nothing more to show. */
  private async showMore(showing: Showing): Promise<boolean> {
    const { player, controls } = this;
    const { byOp, byLine, exercise } = showing.beat;
    const op = player.session?.timeline.opAt(player.step + 1);
    if (op && byLine) {
      controls.go(player.step + 1);
      return true;
    }
    if (op && (byOp || exercise?.buttons[0])) {
      const stop = byOp ? op.end : player.last;
      if (controls.playback.playing || motionIsReduced()) controls.go(stop);
      else controls.playback.play(stop);
      return true;
    }
    if (showing.phase === 'done') return false;
    if (exercise) return this.pressNext(showing, exercise);
    if (this.locked) this.answer(undefined);
    else if (showing.phase === 'waiting') this.watch();
    else this.skip();
    return true;
  }

  private async pressNext(showing: Showing, { buttons }: Exercise): Promise<boolean> {
    const { player, controls } = this;
    const button = buttons[showing.presses % buttons.length];
    if (button ? showing.presses++ >= CLICKER_ROUNDS * buttons.length : player.step >= player.last)
      return false;
    await (button ? controls.enter(button.ops) : player.advance(1));
    return true;
  }

  private async open(beat: Beat, index: number, atEnd: boolean): Promise<void> {
    const { player } = this;
    const { figure, question, exercise, after, byOp } = beat;
    const { lesson } = this;
    const superseded = (): boolean => this.index !== index || this.lesson !== lesson;
    const scenario = await scenarioOf(pageHost, figure).catch((error: unknown) => {
      player.report(error);
      throw error;
    });
    if (superseded()) return;
    const waits = !byOp && (question ?? exercise ?? after[0]) !== undefined;
    await player.load(scenario, {
      from: figure.from,
      to: figure.to,
      at: async (session, task) => {
        const worked = await workOut(beat, session, task);
        const isStill = worked.first === worked.last && !question && !exercise;
        const finished = !exercise && (atEnd || isStill || (!waits && !byOp && motionIsReduced()));
        const phase = finished || !waits ? 'done' : 'waiting';
        const showing = {
          index,
          beat,
          worked,
          after: worked.after,
          bars: [],
          scale: 0,
          presses: 0,
        };
        this.arriving.set(session, { ...showing, phase });
        return finished ? worked.last : worked.first;
      },
    });
    const plays = exercise ? exercise.sliders.length > 0 && player.endless : !waits && !byOp;
    const hasMore = player.endless || player.step < player.last;
    if (plays && hasMore && !superseded() && !motionIsReduced()) this.controls.playback.play();
    const next = lesson?.beats[index + 1]?.figure.scenario.scene ?? '';
    // Fetched ahead, so that Next does not wait. A failure shows when its beat is opened.
    if (pageHost.scenes.includes(next)) afterPainting(() => sceneModule(pageHost, next));
  }

  private moved(): void {
    const { player } = this;
    const { session } = player;
    this.showing = (session && this.arriving.get(session)) ?? this.showing;
    const { showing, controls } = this;
    if (!session || !showing) return;
    const { beat, worked } = showing;
    const { figure, exercise } = beat;
    controls.names = figure.names;
    controls.playback.speed = figure.speed;
    const atEnd = player.step >= player.last;
    const hasActed = exercise?.buttons[0] ? atEnd && player.changed : player.step > player.first;
    const acted = exercise && hasActed && !(showing.phase === 'done' && controls.playback.ticking);
    if (!exercise && !this.locked && player.step > player.first && showing.phase === 'waiting')
      showing.phase = 'playing';
    if (!exercise && atEnd && showing.phase === 'playing') showing.phase = 'done';
    if (!acted && figure.bars.length === 0) return;

    const sights = sightsNow(worked, session);
    const met = acted && (!exercise.until || holds(exercise.until, sights));
    const after = met && ifKnown(() => filled(beat.after, sights));
    if (after) Object.assign(showing, { after, phase: 'done' });
    showing.bars = ifKnown(() => barValues(figure, sights)) ?? showing.bars;
    const ahead = this.locked || exercise ? [] : barValues(figure, worked.sights);
    const seen = showing.bars.filter(({ grows }) => !grows || !this.locked);
    showing.scale = Math.max(0, ...[...seen, ...ahead].map(({ value }) => value));
  }
}
