// Whose a key press is: the transport's, or that of the control which has the focus.
//
// A button that was clicked keeps the focus, and so does a field after Enter, but the reader has
// finished with them and expects Space to play. Someone who reaches a control by Tab has not.

const CONTROL = 'button, summary, select, textarea, input:not(.scrubber), [contenteditable]';
const TYPED_IN = 'textarea, input:not([type=range], [type=checkbox]), [contenteditable]';

export class KeyFocus {
  private finished: Element | undefined;

  constructor(root: HTMLElement) {
    root.addEventListener('pointerdown', (event) => this.pointedAt(event), true);
    root.addEventListener('change', ({ target }) => {
      if (target instanceof HTMLSelectElement && !target.closest('dialog')) this.finished = target;
    });
    root.addEventListener('keydown', (event) => this.pressed(event), true);
  }

  /** Whether the control that this key press is aimed at has a use for it. */
  claims({ target, key }: KeyboardEvent): boolean {
    if (!(target instanceof Element) || !target.matches(CONTROL)) return false;
    // The op box is typed in again and again, so it gives up the keys whenever it is empty.
    if (target.matches('[role=combobox]')) return !target.matches(':placeholder-shown');
    if (target === this.finished) return false;
    return key === ' ' || !target.matches('button, summary');
  }

  /** A dialog hands the focus back to the button that opened it, which is still finished with. */
  private pointedAt({ target }: Event): void {
    if (!(target instanceof Element) || target.closest('dialog')) return;
    const near = target.closest(`${CONTROL}, label`);
    const control = near instanceof HTMLLabelElement ? near.control : near;
    this.finished = control && !control.matches(TYPED_IN) ? control : undefined;
  }

  private pressed({ target, key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (!(target instanceof Element) || target.closest('dialog') || ctrlKey || metaKey) return;
    const typing = target.matches(TYPED_IN) && /^([^ ]|Backspace|Delete)$/u.test(key);
    if (key === 'Tab' || typing) this.finished = undefined;
    else if (key === 'Enter') this.finished = target;
  }
}
