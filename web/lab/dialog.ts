// A modal dialog whose content is drawn again whenever it asks.
import { html, nothing, render } from 'lit/html.js';
import { isAbort, messageOf } from '../engine/errors.ts';
import { iconButton } from '../player/icons.ts';
import { sentence } from '../player/transport.ts';

export class Dialog {
  readonly element = document.createElement('dialog');
  private problem: string | undefined;
  private content: () => unknown = () => nothing;

  constructor(private readonly title: string) {
    const { element } = this;
    element.ariaLabel = title;
    element.addEventListener('close', () => element.remove());
  }

  show(content: () => unknown): void {
    this.content = content;
    this.update();
    document.body.append(this.element);
    this.element.showModal();
  }

  readonly close = (): void => this.element.close();

  readonly update = (): void => {
    const problem =
      this.problem && html`<p class="problem" role="alert">${sentence(this.problem)}</p>`;
    render(
      html`<div class="dialog-heading"><h2>${this.title}</h2>${iconButton('close', 'Close', this.close)}</div>
        <div class="dialog-body">${problem}${this.content()}</div>`,
      this.element,
    );
  };

  /** What goes wrong is shown in the dialog, which stays open with all that was typed. */
  async attempt(action: () => Promise<void>): Promise<void> {
    this.problem = undefined;
    try {
      await action();
    } catch (error) {
      if (!isAbort(error)) this.problem = messageOf(error);
    }
    this.update();
    if (this.problem) this.element.scrollTop = 0;
  }
}
