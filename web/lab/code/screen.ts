// Your code: the lab while its scene is `program`.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import { canMeasure } from '../../measure/panel.ts';
import { captions, readout } from '../../player/captions.ts';
import { notices, speedMenu, stepCount, transportButtons } from '../../player/transport.ts';
import { card, LEAST } from '../cards.ts';
import type { CodeScreen, Dropped } from '../code-screen.ts';
import { actions, dialogButton, header } from '../header.ts';
import { type Lab, narrowWindow, PROGRAM } from '../lab.ts';
import { recall, remember } from '../preferences.ts';
import { adoptStyles } from '../style-sheets.ts';
import { split, stack, type Tile } from '../tiling.ts';
import { aboutDialog } from './about.ts';
import styles from './code.css?inline';
import { codeCard } from './code-card.ts';
import { compareDialog } from './compare.ts';
import { takeFiles } from './intake.ts';
import { Listing } from './listing.ts';
import { openingStep } from './place.ts';
import { profileCard, type Ranking, switcher } from './profile-card.ts';
import { textIn } from './program.ts';
import { examplesMenu, settingsRow } from './settings.ts';
import { Workbench } from './workbench.ts';

const READS_INPUT = /\b(argv|cin|scanf|getchar|stdin)\b/;

/** In a narrow window the cards are stacked, and only one or two are in view. */
function bringIntoView(selector: string, block: ScrollLogicalPosition = 'start'): void {
  if (!narrowWindow.matches) return;
  requestAnimationFrame(() => document.querySelector(selector)?.scrollIntoView({ block }));
}

class Screen extends Workbench implements CodeScreen {
  readonly openingStep = openingStep;
  private readonly listing = new Listing(this);
  private readonly ui = {
    settings: false,
    inspector: recall('code-inspector') !== undefined,
    ranking: 'variables' as Ranking,
    /** Until the reader decides, the fields are there if the program seems to read them. */
    input: undefined as boolean | undefined,
  };
  private revealed = '';
  private hadPicture = false;
  private searched = { source: '', readsInput: false };

  constructor(lab: Lab) {
    super(lab);
    adoptStyles(styles);
    for (const name of ['focusin', 'focusout'])
      this.listing.editor.element.addEventListener(name, () =>
        requestAnimationFrame(() => lab.layOut()),
      );
  }

  takeFiles(dropped: Dropped): Promise<boolean> {
    return takeFiles(this, dropped);
  }

  takes(event: KeyboardEvent): boolean {
    const { key, target } = event;
    if (key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      void this.run();
      return true;
    }
    // These are typed in at length, so they keep their keys even after Enter.
    if ((target as Element).matches('.code :is(.listing, input, textarea)')) return true;
    if (key !== '?' || (target as Element).matches('input[type=text]')) return !this.session;
    aboutDialog();
    return true;
  }

  page(): TemplateResult {
    const { lab, listing } = this;
    listing.update();
    this.revealTab();
    this.stayWithTyping();
    const variants = this.session?.variants.length ?? 1;
    const all = this.arranged(variants > 1);
    const kind = variants > 1 ? `compared by-${variants}` : 'single';
    return html`<div class="lab your-code ${lab.ui.dropping ? 'dropping' : ''} ${this.isStale ? 'behind' : ''}">
      ${header(lab, this.subject())}
      <main>
        ${this.ui.settings ? settingsRow(this, { open: this.ui.inspector, toggle: this.toggleInspector }) : nothing}
        <div class="panes ${kind} ${all?.classes}">${all?.content}</div>
        ${this.hasPicture ? this.footer() : nothing} ${notices(lab.controls, this.verdict?.failure)}
      </main>
    </div>`;
  }

  private choose(change: Partial<Screen['ui']>): void {
    Object.assign(this.ui, change);
    this.lab.stage.refresh();
  }

  private readonly toggleInspector = (): void => {
    remember('code-inspector', this.ui.inspector ? undefined : 'on');
    this.choose({ inspector: !this.ui.inspector });
  };

  private readonly runAndShow = async (): Promise<void> => {
    await this.run();
    if (this.verdict?.failure) bringIntoView('.problems', 'center');
    else if (!this.isStale) bringIntoView('header');
  };

  /** A program's first picture appears above the editor, and would push it out of view. */
  private stayWithTyping(): void {
    const { hasPicture } = this;
    if (hasPicture && !this.hadPicture && this.listing.editor.hasFocus)
      bringIntoView('.source-card');
    this.hadPicture = hasPicture;
  }

  private revealTab(): void {
    const { file, editor } = this.listing;
    if (file === this.revealed) return;
    this.revealed = file;
    requestAnimationFrame(() => {
      const tab = editor.element.parentElement?.querySelector<HTMLElement>(
        '.tabs [aria-pressed=true]',
      );
      const strip = tab?.parentElement;
      if (strip) strip.scrollLeft = tab.offsetLeft - (strip.clientWidth - tab.offsetWidth) / 2;
    });
  }

  private subject(): TemplateResult {
    const { lab, ui, hasPicture: runs } = this;
    const startWith = (data: string): void => {
      this.begin(data);
      this.listing.editor.placeCaret(5, 3);
      bringIntoView('header');
    };
    const isWide = !narrowWindow.matches;
    return html`<h1>Your code</h1>
      ${examplesMenu(this, startWith)}
      <button type="button" aria-expanded=${ui.settings} @click=${() => this.choose({ settings: !ui.settings })}>Settings</button>
      ${actions(lab, [
        html`<button type="button" @click=${() => compareDialog(this)}>Compare</button>`,
        isWide ? dialogButton(lab, 'types', 'Types', runs) : nothing,
        canMeasure(PROGRAM) ? dialogButton(lab, 'measure', 'Measure', runs) : nothing,
        dialogButton(lab, 'share', 'Share', true),
        dialogButton(lab, 'embed', 'Embed', runs),
        dialogButton(lab, 'export', 'Export', runs),
        isWide ? dialogButton(lab, 'present', 'Present', runs) : nothing,
      ])}`;
  }

  private picture(): Tile {
    const { lab, program, isStale, verdict, busy } = this;
    if (!this.hasPicture) {
      const waiting = verdict?.failure ? 'once the program runs' : 'when you press Run';
      const words = busy
        ? 'Getting the program ready…'
        : `Its variables and its heap are drawn here ${waiting}.`;
      return {
        name: 'structure',
        classes: 'card structure-card vacant',
        content: html`<p>${words}</p>`,
      };
    }
    const shown = String(program.params.show ?? 'internals');
    const show = (value: string): void => this.show({ params: { show: value } });
    // On a narrow page the memory pane, which has the readout, is far below.
    const pinned = lab.player.pin && (narrowWindow.matches || !lab.panes.has('memory'));
    return card(lab, 'structure', [
      switcher('Containers', ['internals', 'values'], shown, show),
      lab.stage.switcher(),
      lab.stage.group('structure'),
      narrowWindow.matches ? this.runningLine() : nothing,
      captions(lab.controls),
      pinned ? readout(lab.controls) : nothing,
      isStale
        ? html`<p class="stale-note">Out of date: this is the last version that ran.</p>`
        : nothing,
    ]);
  }

  /** For a narrow page, where the editor is not in view together with the picture. */
  private runningLine(): TemplateResult {
    const { outcome, listing } = this;
    const { file = '', line = 0 } = listing.reading?.moment.source ?? {};
    const { header } = listing;
    const text =
      file === header?.name ? header.text : outcome && textIn(outcome.program, listing.tabOf(file));
    const code = text?.split('\n', line)[line - 1]?.trim();
    return html`<code class="running-line">${code ? `${line}  ${code}` : ''}</code>`;
  }

  private arranged(compared: boolean): Tile | undefined {
    const { lab, listing, ui, program } = this;
    const { stage, controls, sizes } = lab;
    const { args, stdin } = program.params;
    const open = ui.input ?? (Boolean(args || stdin) || this.readsInput(program.data));
    const toggle = (): void => this.choose({ input: !open });
    const code = card(lab, 'source', codeCard(this, listing, { open, toggle }, this.runAndShow));
    const when = (wanted: boolean, name: string, content: () => unknown): Tile | undefined =>
      this.hasPicture && wanted ? card(lab, name, content()) : undefined;
    const rank = (ranking: Ranking): void => this.choose({ ranking });
    const profile = when(true, 'profile', () => profileCard(this, listing, ui.ranking, rank));
    const memory = when(lab.panes.has('memory'), 'memory', () => [
      stage.group('memory'),
      readout(controls),
    ]);
    const cache = when(lab.panes.has('cache'), 'cache', () => stage.group('cache'));
    const inspector = when(ui.inspector, 'inspector', () => lab.inspector.element);
    const totals = when(compared, 'table', () => stage.comparison.template());
    const table = totals && { ...totals, fitsContent: true };
    const picture = this.picture();

    if (narrowWindow.matches)
      return stack(sizes, 'code narrow', [picture, table, code, profile, memory, cache, inspector]);
    const lower = split(sizes, 'memory and cache', 'row', [
      [memory, 150, LEAST.width],
      [cache, 100, 200],
      [inspector, 110, 200],
    ]);
    const left = split(sizes, 'the code', 'column', [
      [code, 310, LEAST.upperHeight],
      [profile, 100, LEAST.codeHeight],
    ]);
    const right = compared
      ? stack(sizes, 'the runs', [picture, table, memory, cache, inspector])
      : split(sizes, 'the run', 'column', [
          [picture, 240, LEAST.upperHeight],
          [lower, 100, 186],
        ]);
    return split(sizes, 'your code', 'row', [
      [left, 100, 400],
      [right, 138, 620],
    ]);
  }

  /** It is asked at every step, and a source can have 16 MB. */
  private readsInput(source: string): boolean {
    if (source !== this.searched.source)
      this.searched = { source, readsInput: READS_INPUT.test(source) };
    return this.searched.readsInput;
  }

  private footer(): TemplateResult {
    const { controls, player, stage } = this.lab;
    return html`<div class="card console">
      <div class="transport">
        ${transportButtons(controls, true)} ${stage.scrubber.template()} ${stepCount(player)} ${speedMenu(controls)}
        <button type="button" class="link" aria-pressed=${this.ui.inspector} @click=${this.toggleInspector}>Inspector</button>
        <button type="button" class="link" @click=${() => aboutDialog()}>Help</button>
      </div>
    </div>`;
  }
}

export const createScreen = (lab: Lab): CodeScreen => new Screen(lab);
