// "What misses most": the profile by variable or by field.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { Profile, ProfilePart } from '../../engine/types.ts';
import { withCommas } from '../../engine/wording.ts';
import { valueIn } from '../../render/arrangement.ts';
import { typedIn } from '../fields.ts';
import type { Listing } from './listing.ts';
import type { Workbench } from './workbench.ts';

const MOST_ROWS = 40;

export type Ranking = 'variables' | 'fields';

/** Two or three words, of which one is chosen. */
export function switcher<T extends string>(
  label: string,
  options: readonly T[],
  current: T,
  choose: (option: T) => void,
): TemplateResult {
  const option = (each: T): TemplateResult =>
    html`<button type="button" aria-pressed=${each === current} @click=${() => choose(each)}>${each}</button>`;
  return html`<span class="switcher" role="group" aria-label=${label}>${options.map(option)}</span>`;
}

function rowsOf({ objects }: Profile, ranking: Ranking): ProfilePart[] {
  const rows = objects.flatMap((object) => {
    const pieces = ranking === 'fields' ? object.fields : object.parts;
    if (pieces.length < (ranking === 'fields' ? 1 : 2)) return [object];
    const nameOf = ({ name }: ProfilePart): string =>
      name === 'itself' ? object.name : `${object.name}, ${name}`;
    return pieces.map((piece) => ({ ...piece, name: nameOf(piece) }));
  });
  return rows.sort((a, b) => b.misses - a.misses || b.accesses - a.accesses);
}

function table(rows: ProfilePart[]): TemplateResult {
  const most = Math.max(1, rows[0]?.misses ?? 0);
  const row = ({ name, misses, accesses, bytesFetched, bytesUsed }: ProfilePart): TemplateResult =>
    html`<tr>
      <th scope="row" title=${name}>${name}</th>
      <td class="missed"><span><span class="track">${misses > 0 ? html`<span class="bar" .style=${`width: ${(100 * misses) / most}%`}></span>` : nothing}</span>${withCommas(misses)}</span></td>
      <td>${withCommas(accesses)}</td>
      <td>${bytesFetched > 0 ? `${Math.round((100 * bytesUsed) / bytesFetched)}%` : '–'}</td>
    </tr>`;
  const more = rows.length - MOST_ROWS;
  return html`<table .style=${`--digits: ${withCommas(most).length}ch`}>
      <tr>
        <td></td><th scope="col">simulated misses</th><th scope="col">accesses</th>
        <th scope="col" title="Of the bytes that its misses fetched, the share that was used">bytes used</th>
      </tr>
      ${rows.slice(0, MOST_ROWS).map(row)}
    </table>
    ${more > 0 ? html`<p>And ${withCommas(more)} more, with fewer misses.</p>` : nothing}`;
}

function variantMenu({ session, lab }: Workbench): unknown {
  if (!session || session.variants.length < 2) return nothing;
  const { controls, player } = lab;
  const chosen = (event: Event): void => {
    controls.preferred = typedIn(event);
    player.point('pin', undefined);
    lab.layOut();
  };
  return html`<select aria-label="Variant for the editor and the profile" @change=${chosen}>
    ${session.variants.map(({ label }, index) => html`<option value=${label} .selected=${index === controls.followed}>${valueIn(label)}</option>`)}
  </select>`;
}

export function profileCard(
  bench: Workbench,
  listing: Listing,
  ranking: Ranking,
  rank: (ranking: Ranking) => void,
): TemplateResult {
  const rows = listing.totals ? rowsOf(listing.totals.profile, ranking) : [];
  const span = (chosen: string): void => {
    listing.whole = chosen !== 'so far';
    bench.lab.layOut();
  };
  const none = `Nothing has gone through the cache${listing.whole ? '' : ' yet'}. It sees the heap, globals and local arrays; the rest of the stack stands in for registers.`;
  return html`<div class="pane profile ${bench.isStale ? 'stale' : ''}" data-pane="profile">
    <div class="heading">
      <span class="title">what misses most</span>${variantMenu(bench)}<span class="note"></span>
      ${switcher('Rank', ['variables', 'fields'], ranking, rank)}
      ${switcher('Count', ['so far', 'whole run'], listing.whole ? 'whole run' : 'so far', span)}
    </div>
    <div class="ranking" role="group" aria-label="What misses most" tabindex="0">
      ${rows.length > 0 ? table(rows) : html`<p>${none}</p>`}
    </div>
  </div>`;
}
