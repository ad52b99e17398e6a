// The runs that a reader can go back to: the one that was opened, and those that changes replaced.
import type { Version } from './run.ts';

const MOST_KEPT = 50;

interface Replaced {
  version: Version;
  /** What had been opened at the time. */
  original: Version | undefined;
}

export class Versions {
  original: Version | undefined;
  private replaced: Replaced[] = [];

  get previous(): Version | undefined {
    return this.replaced.at(-1)?.version;
  }

  keep(version: Version): void {
    if (this.replaced.push({ version, original: this.original }) > MOST_KEPT) this.replaced.shift();
  }

  /** Another scenario is opened. Without the version that it replaces, there is no way back. */
  begin(opened: Version, replaced: Version | undefined): void {
    // Data can be hundreds of megabytes, so only that of the last run is held.
    const held = [undefined, replaced?.scenario.data];
    this.replaced = this.replaced.filter(
      ({ version }) => replaced && held.includes(version.scenario.data),
    );
    if (replaced) this.keep(replaced);
    this.original = opened;
  }

  stepBack(): void {
    this.original = this.replaced.pop()?.original ?? this.original;
  }

  takeOver(other: Versions): void {
    [this.original, this.replaced] = [other.original, other.replaced];
  }
}
