import { html, nothing } from 'lit/html.js';
import { hasRecordedTypes } from '../../engine/preparation.ts';
import { type Fields, writeAddress } from '../../player/address.ts';
import { Dialog } from '../dialog.ts';
import { snippet } from '../fields.ts';
import { saveScenario } from '../files.ts';
import type { Lab } from '../lab.ts';

/** A link to a binary's types holds only the one on screen. */
function withOneType({ player: { session } }: Lab, fields: Fields): Fields | undefined {
  if (!session || session.data !== fields.data || !hasRecordedTypes(fields.data ?? '')) return;
  return { ...fields, data: session.standalone().data ?? '' };
}

export default async function shareDialog(lab: Lab): Promise<void> {
  const { scenario } = lab;
  const fields = lab.address.fields();
  if (!scenario || !fields) return;
  const oneType = withOneType(lab, fields);
  const address = await writeAddress(oneType ?? fields);
  const link = address
    ? snippet('Link to this step', `${location.href.split('#')[0]}#${address}`, 4)
    : html`<p>This run’s data is too large for a link. Share it as a file.</p>`;
  new Dialog('Share').show(
    () => html`${link}
      ${oneType && address ? html`<p>The link holds this type and those inside it, and nothing else of the binary.</p>` : nothing}
      <p>A scenario file holds the whole run. It opens here, in a figure, and with <code>cachewalk run</code>.</p>
      <div><button type="button" class="primary" @click=${() => saveScenario(scenario)}>Save scenario file</button></div>`,
  );
}
