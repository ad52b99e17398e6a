import { html, nothing } from 'lit/html.js';
import { writeAddress } from '../../player/address.ts';
import { Dialog } from '../dialog.ts';
import { snippet } from '../fields.ts';
import { saveScenario } from '../files.ts';
import type { Lab } from '../lab.ts';

export default async function shareDialog(lab: Lab): Promise<void> {
  const { scenario } = lab;
  const fields = lab.address.fields();
  if (!scenario || !fields) return;
  const oneType = lab.address.withOneType(fields);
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
