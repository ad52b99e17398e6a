import { html, nothing } from 'lit/html.js';
import { Dialog } from '../dialog.ts';
import { isTooLongToShow, typedIn } from '../fields.ts';
import type { Lab } from '../lab.ts';

export default function opsDialog({ player }: Lab): void {
  const dialog = new Dialog('All ops of this run');
  const ops = player.session?.timeline.ops.filter(({ number }) => number > 0) ?? [];
  const written = player.session?.ops ?? '';
  let text = /[\n#]/.test(written) ? written : ops.map((op) => op.text).join('\n');
  const isHeld = isTooLongToShow(text);
  const held = 'They are too many to show. Share saves them in a file. Type here to replace them.';
  const run = (): Promise<void> =>
    dialog.attempt(async () => {
      await player.replaceOps(text).finally(() => player.report(undefined));
      dialog.close();
    });
  dialog.element.addEventListener('cancel', () => player.cancel());
  dialog.show(
    () => html`
      <p>One a line. <code>mark NAME</code> names a place, and <code>say "TEXT"</code> adds a caption of your own.</p>
      <textarea rows="18" aria-label="All ops" spellcheck="false" autofocus
        placeholder=${isHeld ? held : nothing} .value=${isHeld ? '' : text}
        @input=${(event: Event) => {
          text = typedIn(event);
        }}></textarea>
      <div><button type="button" class="primary" @click=${run}>Run them</button></div>`,
  );
}
