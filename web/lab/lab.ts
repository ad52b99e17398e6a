// The lab: one player, and what the reader has chosen to see. main.ts gives it its page.
import { render } from 'lit/html.js';
import { textFrom } from '../engine/host.ts';
import { presetScenario } from '../engine/scenario.ts';
import type { Preset, Scenario, SceneDescription } from '../engine/types.ts';
import { Controls } from '../player/controls.ts';
import { sendEvents } from '../player/events.ts';
import { pageHost } from '../player/page-host.ts';
import { applyTheme, darkScheme, motionIsReduced } from '../player/page-theme.ts';
import { Player } from '../player/player.ts';
import type { Destination } from '../player/run.ts';
import { Stage } from '../player/stage.ts';
import { notices } from '../player/transport.ts';
import { loadGpu } from '../render/gpu-loader.ts';
import { DARK, LIGHT } from '../render/theme.ts';
import { AddressBar, type Addressed } from './address-bar.ts';
import type { CodeScreen } from './code-screen.ts';
import { InspectorPane } from './inspector.ts';
import type { LearnScreen } from './learn-screen.ts';
import { OpBox } from './op-box.ts';
import { LAB_PANES, type LabPane } from './pane-names.ts';
import { PaneSizes } from './pane-sizes.ts';
import { PointingBar } from './pointing-bar.ts';
import { recall, remember } from './preferences.ts';

/** The style sheets change at the same width. */
export const narrowWindow = matchMedia('(max-width: 1099px)');

export const PROGRAM = 'program';
/** Where the door Lab leads at first. */
export const FIRST_SCENE = 'particles';

export class Lab implements Addressed {
  readonly player = new Player(pageHost);
  readonly controls = new Controls(this.player);
  readonly stage = new Stage(this.controls, false, () => this.layOut());
  readonly inspector = new InspectorPane(this.stage);
  readonly opBox = new OpBox(this.controls, () => this.layOut());
  readonly pointing = new PointingBar(this.stage, () => this.layOut());
  readonly address = new AddressBar(this);
  scenes: SceneDescription[] = [];
  /** Your code, once a program has been opened. */
  code: CodeScreen | undefined;
  /** Learn, once it has been shown. */
  learn: LearnScreen | undefined;
  panes = new Set<LabPane>(LAB_PANES);
  readonly sizes = new PaneSizes(() => this.layOut());
  /** The card that fills the stage. */
  enlarged: string | undefined;
  readonly ui = {
    search: '',
    menu: false,
    tools: false,
    settings: false,
    dropping: false,
    notesRead: false,
  };
  /** The reader's choice, where it differs from the system's. */
  private theme = recall('theme');
  /** Settles when the scenario that was opened last is on screen, or has failed. */
  opening: Promise<void> = Promise.resolve();
  /** Where the door Lab leads back to. */
  private left: Scenario | undefined;
  private page: ((lab: Lab) => unknown) | undefined;
  private describing: Promise<void> | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly loadPage: () => Promise<(lab: Lab) => unknown>,
    private readonly loadCode: () => Promise<(lab: Lab) => CodeScreen>,
    private readonly loadLearn: () => Promise<(lab: Lab) => LearnScreen>,
  ) {
    sendEvents(this.player, root);
    // Going to Learn cancels the work in hand, which must not lead back if it ends all the same.
    const showRun = (): boolean => !this.player.isCancelled && this.leaveLearn();
    this.player.subscribe((change) => change === 'scenario' && showRun());
    this.player.escort = async (scenario, occasion, open) => {
      if (scenario.scene !== PROGRAM) {
        const session = this.code?.escort(scenario, occasion, open) ?? open();
        return (await Promise.all([session, loadGpu(), this.described()]))[0];
      }
      await this.described();
      showRun();
      if (!this.code?.shown) this.left = this.player.scenario;
      return (await this.codeScreen()).escort(scenario, occasion, open);
    };
    const { probes } = this.stage.source;
    probes.checked = recall('probes') !== undefined;
    probes.addEventListener('change', () => remember('probes', probes.checked ? 'on' : undefined));
    darkScheme.addEventListener('change', () => this.restyle());
    narrowWindow.addEventListener('change', () => this.stage.refresh());
    this.address.start();
    this.restyle();
  }

  /** What a link or a file should hold. Of a program, that is the text in the editor. */
  get scenario(): Scenario | undefined {
    if (this.learn?.shown) return undefined;
    return this.code?.shown ? this.code.linked : this.player.scenario;
  }

  /** Fetches `scenes` and the lab's own page, which Learn can do without. */
  described(): Promise<void> {
    const page = async (): Promise<void> => {
      this.page = await this.loadPage();
      this.layOut();
    };
    this.describing ??= Promise.all([textFrom(pageHost, 'scenes.json'), page()]).then(
      ([text]) => {
        this.scenes = JSON.parse(text);
        this.layOut();
      },
      (error: unknown) => {
        this.describing = undefined;
        throw error;
      },
    );
    return this.describing;
  }

  /** Opens a scenario. A tour, and whatever is `played`, plays from its start, unless it is a program. */
  async open(scenario: Scenario, { played = false, undoable = true } = {}): Promise<void> {
    const { playback } = this.controls;
    const touring = scenario.ops === undefined && scenario.data === undefined;
    const fresh = (played || touring) && scenario.at === undefined;
    const plays = fresh && scenario.scene !== PROGRAM;
    const telling: Destination = async (session, task) =>
      (await this.codeScreen()).openingStep(session, task);
    playback.pause();
    this.player.report(undefined);
    Object.assign(this.ui, { menu: false, tools: false, notesRead: false });
    const opening = this.player
      .load(scenario, { undoable, at: plays ? 'start' : fresh ? telling : undefined })
      .then(() => {
        const isHidden = this.learn?.shown || this.address.awaitsLearn;
        if (plays && !motionIsReduced() && !isHidden) playback.play();
      });
    this.opening = opening.catch(() => {});
    await opening;
  }

  /** For buttons: the player shows what goes wrong. */
  show(scene: string, preset?: Preset): void {
    this.player.cancel();
    if (scene === PROGRAM && !preset && this.code?.resume()) return;
    this.open(preset ? presetScenario(scene, preset) : { scene }, { played: true }).catch(() => {});
  }

  /** The door Lab: back to the scene that was left. */
  showScenes(): void {
    const fromLearn = this.leaveLearn();
    if (!this.code?.shown && this.player.session) {
      if (fromLearn) void this.address.write(true);
      return;
    }
    this.player.cancel();
    this.open(this.left ?? { scene: FIRST_SCENE }).catch(() => {});
  }

  /** The door Your code. */
  showCode(): void {
    const fromLearn = this.leaveLearn();
    if (!this.code?.shown) this.show(PROGRAM);
    if (fromLearn && this.code?.shown) void this.address.write(true);
  }

  async learnScreen(): Promise<LearnScreen> {
    const create = await this.loadLearn();
    this.learn ??= create(this);
    return this.learn;
  }

  /** Returns whether Learn was shown. */
  leaveLearn(): boolean {
    if (!this.learn?.shown) return false;
    this.learn.close();
    this.stage.refresh();
    return true;
  }

  async codeScreen(): Promise<CodeScreen> {
    const create = await this.loadCode();
    this.code ??= create(this);
    return this.code;
  }

  set(change: Partial<Lab['ui']>): void {
    Object.assign(this.ui, change);
    this.layOut();
  }

  togglePane(pane: LabPane): void {
    if (!this.panes.delete(pane)) this.panes.add(pane);
    this.enlarged = undefined;
    this.stage.refresh();
    void this.address.write();
  }

  /** Without a card, all go back to their places. */
  enlarge(card: string | undefined): void {
    const before = this.root.querySelector('.enlarged');
    this.enlarged = card;
    this.stage.refresh();
    before?.scrollIntoView({ block: 'nearest' });
  }

  flipTheme(): void {
    const dark = !this.stage.theme.dark;
    this.theme = dark === darkScheme.matches ? undefined : dark ? 'dark' : 'light';
    remember('theme', this.theme);
    this.restyle();
  }

  layOut(): void {
    const { code, learn, player, address } = this;
    // On the way to Learn, the lab's own page would only flash by.
    if (address.awaitsLearn && !player.session) return;
    const screen = learn?.shown ? learn : code?.shown ? code : undefined;
    const scene = code?.shown ? 'Your code' : player.session?.description.title;
    const title = learn?.shown ? learn.title : scene;
    if (title && !document.title.startsWith(`${title} ·`)) document.title = `${title} · Cachewalk`;
    render(screen ? screen.page() : (this.page?.(this) ?? notices(this.controls)), this.root);
    // Compare's table and a scene's listing come and go with the run.
    if (this.enlarged && !this.root.querySelector('.enlarged')) this.enlarged = undefined;
  }

  private restyle(): void {
    const dark = this.theme === undefined ? darkScheme.matches : this.theme === 'dark';
    this.stage.theme = dark ? DARK : LIGHT;
    applyTheme(document.documentElement, this.stage.theme);
    this.stage.refresh();
    this.inspector.refresh();
  }
}
