// Presenting: a lesson over the whole screen, in large type, driven by a clicker's two keys.
import { render } from 'lit/html.js';
import type { Opened } from '../learn/sources.ts';
import { LessonView } from '../learn/view.ts';
import { iconButton } from '../player/icons.ts';

/** The lesson is laid out about this large, and enlarged to the screen. */
const LAYOUT = { width: 1000, height: 620 };

/** `beat` counts from 1. It resolves when the talk ends, with the index of its last beat. */
export async function presentTalk(source: () => Promise<Opened>, beat = 1): Promise<number> {
  const screen = Object.assign(document.createElement('dialog'), {
    className: 'talk',
    ariaLabel: 'Presentation',
  });
  const host = Object.assign(document.createElement('div'), { className: 'slide', tabIndex: -1 });
  const stop = new AbortController();
  const { signal } = stop;
  const fit = (): void => {
    const scale = Math.max(1, Math.min(innerWidth / LAYOUT.width, innerHeight / LAYOUT.height));
    host.style.width = `${innerWidth / scale}px`;
    host.style.height = `${innerHeight / scale}px`;
    host.style.transform = `scale(${scale})`;
  };
  render([host, iconButton('close', 'Stop presenting', () => screen.close())], screen);
  document.body.append(screen);
  const view = new LessonView(host, { kind: 'talk', lab: undefined });
  addEventListener('resize', fit, { signal });
  addEventListener('keydown', (event) => view.key(event), { signal });
  document.addEventListener(
    'fullscreenchange',
    () => document.fullscreenElement || screen.close(),
    { signal },
  );
  screen.addEventListener('close', () => {
    stop.abort();
    view.close();
    screen.remove();
    if (document.fullscreenElement) void document.exitFullscreen();
  });
  // Where full screen is refused, the window will do.
  await document.documentElement.requestFullscreen?.().catch(() => {});
  screen.showModal();
  fit();
  host.focus();
  // The view shows what goes wrong.
  view.open(source, `${beat}`).catch(() => {});
  await new Promise((resolve) => signal.addEventListener('abort', resolve));
  return view.play.index;
}
