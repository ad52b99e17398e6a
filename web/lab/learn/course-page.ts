// The lessons in order, with the reader's progress; practice; and a way to open one's own.
import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { Listing } from '../../lesson/course.ts';
import { TOPICS } from '../../lesson/practice.ts';
import { pageHost } from '../../player/page-host.ts';
import { latestLesson, progressIn } from './progress.ts';

const isFinished = ({ id, beats }: Listing): boolean => progressIn(id).furthest >= beats.length;

/** A finished lesson starts again. */
function addressOf(lesson: Listing): string {
  const { beat } = progressIn(lesson.id);
  return `#lesson=${lesson.id}&beat=${beat > 0 && beat < lesson.beats.length ? beat : 1}`;
}

function card(lesson: Listing, index: number, dark: boolean): TemplateResult {
  const { id, title, summary, beats } = lesson;
  const reached = Math.min(progressIn(id).furthest, beats.length);
  const state = isFinished(lesson)
    ? '✓ Finished'
    : reached > 0
      ? `${reached} of ${beats.length}`
      : `${beats.length} short beats`;
  return html`<li><a href=${addressOf(lesson)}>
    <img alt="" loading="lazy" width="480" height="250" src=${pageHost.url?.(`lessons/${id}-${dark ? 'dark' : 'light'}.svg`) ?? ''} />
    <h2>${index + 1}. ${title}</h2>
    <p>${summary}</p>
    <span class="reached ${isFinished(lesson) ? 'finished' : ''}">
      <progress aria-hidden="true" max=${beats.length} value=${reached}></progress>${state}
    </span>
  </a></li>`;
}

export function coursePage(
  course: Listing[],
  dark: boolean,
  openFile: (file: File) => void,
): TemplateResult {
  const latest = course.find(({ id }) => id === latestLesson());
  const next =
    latest && !isFinished(latest) ? latest : course.find((lesson) => !isFinished(lesson));
  const chosen = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    if (input.files?.[0]) openFile(input.files[0]);
  };
  return html`<div class="course">
    <div class="lead">
      <h1>Learn how data sits in memory</h1>
      <p>Short lessons, in which every picture is real C++ running.</p>
      ${next ? html`<a class="go" href=${addressOf(next)}>${progressIn(next.id).beat > 0 ? 'Continue' : 'Start'}: ${next.title}</a>` : nothing}
    </div>
    <ol>${course.map((lesson, index) => card(lesson, index, dark))}</ol>
    <div class="besides">
      <section>
        <h2>Practice</h2>
        <p>Fresh questions each time, with answers from the run.</p>
        <ul>${Object.entries(TOPICS).map(([id, { title }]) => html`<li><a href="#practice=${id}">${title}</a></li>`)}</ul>
      </section>
      <section>
        <h2>Your own lesson</h2>
        <p>A lesson is one text file. <a href=${pageHost.url?.('lessons/cache.md') ?? ''} download="cache.md">Save the first one</a> as a pattern.</p>
        <label>Open a lesson file <input type="file" accept=".md,.txt" @change=${chosen} /></label>
      </section>
    </div>
  </div>`;
}
