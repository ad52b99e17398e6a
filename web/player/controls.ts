// What the buttons, the keys and the params' controls do, alike in the lab and in a figure.
import { failedOp } from '../engine/errors.ts';
import { isProgram } from '../engine/preparation.ts';
import type { Session } from '../engine/session.ts';
import type { Scenario } from '../engine/types.ts';
import { valueIn } from '../render/arrangement.ts';
import { Playback } from './playback.ts';
import type { Player } from './player.ts';
import type { Destination } from './run.ts';

const SLIDE_MS = 700;

/** Whether an op up to the current step has set this param. */
function hasSet({ timeline, step, engine }: Session, param: string): boolean {
  return timeline.ops
    .filter((op) => op.name === 'set' && op.end <= step)
    .some(({ text }) => engine.parseOps(text)[0]?.args.some((arg) => arg.startsWith(`${param}=`)));
}

export class Controls {
  readonly playback: Playback;
  /** Whether the change under way continues the one before, as the notches of one drag do. */
  sliding = false;
  /** The label of the variant to follow while nothing is pinned. */
  preferred = '';
  /** What an author calls the variants, in order. */
  names: string[] = [];
  private lastParam: { name: string; time: number; edit: (ops: () => string) => void } | undefined;
  private wanted: Partial<Scenario> | undefined;
  private underWay: Partial<Scenario> | undefined;

  constructor(readonly player: Player) {
    this.playback = new Playback(player);
  }

  /** Whether the steps are a program's lines, which can be stepped over and out of. */
  get hasCalls(): boolean {
    const { session } = this.player;
    return session !== undefined && isProgram(session.description);
  }

  /** Under Compare, the variant whose lines are shown and stepped by. */
  get followed(): number {
    const { session, pin } = this.player;
    const chosen = session?.variants.findIndex(({ label }) => label === this.preferred);
    return Math.max(0, (pin ? session?.variants.indexOf(pin.variant) : chosen) ?? 0);
  }

  /** Of the variant with that label. */
  nameOf(label: string): string {
    const index = this.player.session?.variants.findIndex((each) => each.label === label) ?? -1;
    return this.names[index] ?? valueIn(label);
  }

  go(where: Destination): void {
    this.playback.pause();
    void this.player.seek(where);
  }

  forward(): void {
    this.playback.pause();
    void this.player.advance(1);
  }

  back(): void {
    this.go(({ step }) => step - 1);
  }

  nextOp(): void {
    this.go(({ timeline, step, steps }) => timeline.opAt(step + 1)?.end ?? steps);
  }

  previousOp(): void {
    this.go(({ timeline, step }) => timeline.opAt(step)?.start ?? 0);
  }

  /** Goes to the nearest line of this call or of a caller; with `out`, only of a caller. */
  stride(how: 'over' | 'out', forwards: boolean): void {
    this.go(async (session, task) => {
      const { step, steps, variants } = session;
      const own = Math.max(1, this.player.moments[this.followed]?.depth ?? 0);
      const depth = how === 'out' ? own - 1 : own;
      const edge = forwards ? steps : 0;
      const variant = variants[this.followed];
      if (depth === 0 || step === edge || !variant) return edge;
      const from = forwards ? step : step - 1;
      return (
        (await session.search(variant, { kind: 'depth', depth }, from, forwards, task)) ?? edge
      );
    });
  }

  undo(): void {
    this.playback.pause();
    void this.player.undo();
  }

  reset(): Promise<void> {
    this.playback.pause();
    return this.player.reset();
  }

  /** Runs the reader's ops, and plays through them. They wait for earlier ones that still play. */
  async enter(ops: string): Promise<void> {
    const { player, playback } = this;
    const { playing, entered } = playback;
    const runsOn = playing && player.endless;
    const play = (own: boolean): void => {
      if (runsOn || player.step < player.last) playback.play(runsOn ? undefined : player.last);
      playback.entered = own && playback.playing;
    };
    playback.pause();
    try {
      await (entered && player.step < player.last ? player.append(ops) : player.enter(ops));
    } catch (error) {
      if (playing) play(entered);
      throw error;
    }
    play(true);
  }

  /** A live param becomes an op in a simulation, or where an op has set it. Else the run starts again. */
  setParam(name: string, value: string): void {
    const { player } = this;
    const { session } = player;
    if (session?.isPartial) {
      // The player shows what goes wrong.
      player.completed().then(
        () => this.setParam(name, value),
        () => {},
      );
      return;
    }
    const live = session?.description.params.find((each) => each.name === name)?.live;
    const now = performance.now();
    const sliding = this.lastParam?.name === name && now - this.lastParam.time < SLIDE_MS;
    const edit = (sliding && this.lastParam?.edit) || player.editor();
    this.lastParam = { name, time: now, edit };
    if (session && live && (player.endless || hasSet(session, name))) {
      const op = `set ${name}=${session.engine.opWord(value)}`;
      edit(() => (player.moments[0]?.params[name] === value ? '' : op));
    } else {
      this.change({ params: { ...this.wanted?.params, [name]: value } }, sliding);
    }
  }

  /** The value that a param is about to get, if any. */
  pendingParam(name: string): string | undefined {
    return (this.wanted?.params?.[name] ?? this.underWay?.params?.[name])?.toString();
  }

  /** Runs again with these parts of the scenario replaced. Changes that pile up are made as one. */
  change(parts: Partial<Scenario>, sliding = false): void {
    const waiting = this.wanted !== undefined;
    this.sliding = sliding && (this.sliding || !waiting);
    this.wanted = { ...this.wanted, ...parts };
    if (waiting) return;
    void this.player.rested().then(async () => {
      const { wanted = {} } = this;
      [this.wanted, this.underWay] = [undefined, wanted];
      await this.rerun(wanted, false);
      if (this.underWay === wanted) this.underWay = undefined;
      // A control that was waiting for this can now show what came of it.
      this.player.notify('status');
      if (!this.wanted) this.sliding = false;
    });
  }

  /** Takes the transport's keys. */
  key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const actions: Record<string, () => void> = {
      ' ': () => this.playback.toggle(),
      ArrowRight: () => (event.shiftKey ? this.nextOp() : this.forward()),
      ArrowLeft: () => (event.shiftKey ? this.previousOp() : this.back()),
      Home: () => this.go(this.player.first),
      End: () => this.go(this.player.last),
    };
    if (event.shiftKey && this.hasCalls) {
      actions.ArrowRight = () => this.stride('over', true);
      actions.ArrowLeft = () => this.stride('over', false);
      actions.ArrowDown = () => this.stride('out', true);
      actions.ArrowUp = () => this.stride('out', false);
    }
    if (event.key === 'Escape') this.player.point('pin', undefined);
    const action = actions[event.key];
    if (!action || !this.player.session) return;
    event.preventDefault();
    if (!(event.repeat && this.player.moving)) action();
  }

  private async rerun(parts: Partial<Scenario>, dropping: boolean): Promise<void> {
    const { player, playback } = this;
    const live = player.endless && playback.playing;
    try {
      await player.change(parts, { live, dropping }, !this.sliding);
    } catch (error) {
      // The player shows what went wrong. The ops may be those of a click or a drag, never typed.
      if (failedOp(error) === undefined || player.authored?.ops === undefined) return;
      player.offer({
        label: 'Drop the ops that do not fit',
        take: () => void this.rerun(parts, true),
      });
    }
  }
}
