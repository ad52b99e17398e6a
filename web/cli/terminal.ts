// What a command says on standard error: progress, notes and the compiler's messages.
import { CompileError, diagnosticText } from '../engine/compile-error.ts';
import { InputError } from '../engine/errors.ts';
import type { Task } from '../engine/task.ts';
import type { Diagnostic, Scenario } from '../engine/types.ts';

export interface Request {
  scenario: Scenario;
  /** By the name of a program's file, its path for the user. */
  paths: Map<string, string>;
}

const QUIET_MS = 700;
const MOST_LINES = 30;

/** By what the compiler advises, how that is done on the command line. */
const HINTS: [RegExp, string][] = [
  [/add it to the program’s files/, 'Name a header’s folder with -I FOLDER.'],
  [/no file defines it/, 'Name each further source file with --data FILE.'],
];

/** A user's text must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export class Terminal {
  private began = performance.now();
  private shown = '';
  private stop: (() => boolean) | undefined;
  private stopped = false;

  constructor(private readonly request: Request) {}

  /** Shows the progress of `work` if a person is watching, and places a compile error. */
  async watch<Result>(work: (task: Task) => Promise<Result>): Promise<Result> {
    this.began = performance.now();
    const task: Task = {
      onProgress: (share, doing) => this.progress(share, doing),
      onStoppable: (stop) => this.allowStop(stop),
    };
    try {
      return await work(process.stderr.isTTY ? task : {});
    } catch (error) {
      throw error instanceof CompileError ? this.refusal(error) : error;
    } finally {
      this.show('');
    }
  }

  note(text: string): void {
    const name = text.split(':')[0] ?? '';
    this.say(`note: ${this.pathOf(name)}${text.slice(name.length)}`);
  }

  warn(diagnostics: Diagnostic[]): void {
    if (diagnostics.length > 0) this.say(this.linesOf(diagnostics).join('\n'));
  }

  pathOf(name: string): string {
    return this.request.paths.get(name) ?? name;
  }

  private say(text: string): void {
    this.show('');
    console.error(text);
  }

  private linesOf(diagnostics: Diagnostic[]): string[] {
    const lines = diagnostics.slice(0, MOST_LINES).map((each) => {
      const message = each.message.replace(/(?<= )main\.c(pp)?\b/g, (name) => this.pathOf(name));
      return printable(diagnosticText({ ...each, file: this.pathOf(each.file), message }));
    });
    const more = diagnostics.length - lines.length;
    return more > 0 ? [...lines, `and ${more} more`] : lines;
  }

  private refusal({ diagnostics }: CompileError): InputError {
    const first = diagnostics.findIndex(({ severity }) => severity === 'error');
    this.warn(diagnostics.slice(0, first));
    const lines = this.linesOf(diagnostics.slice(first));
    const hints = HINTS.filter(([sign]) => lines.some((line) => sign.test(line)));
    return new InputError([...lines, ...hints.map(([, hint]) => hint)].join('\n'));
  }

  private progress(share: number, doing: string | undefined): void {
    const seconds = (performance.now() - this.began) / 1000;
    if (seconds * 1000 < QUIET_MS) return;
    // How long a program will run is not known, so its share is only that of the limit.
    const isOpenEnded = this.request.scenario.scene === 'program' && this.stop;
    const amount = isOpenEnded ? `${Math.floor(seconds)} s` : `${Math.floor(share * 100)} %`;
    const offer = isOpenEnded && !this.stopped ? '. Ctrl+C ends it here, and keeps what ran.' : '';
    const hasShare = doing !== undefined && this.request.scenario.scene !== 'program';
    this.show(hasShare ? `${doing} ${amount}` : (doing ?? `Running… ${amount}${offer}`));
  }

  private show(text: string): void {
    if (text === this.shown) return;
    this.shown = text;
    process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
  }

  private allowStop(stop: (() => boolean) | undefined): void {
    this.stop = stop;
    process.off('SIGINT', this.interrupt);
    if (stop && !this.stopped) process.once('SIGINT', this.interrupt);
  }

  private readonly interrupt = (): void => {
    this.stopped = this.stop?.() ?? false;
    if (!this.stopped) process.kill(process.pid, 'SIGINT');
  };
}
