// A lesson's questions as a page to print, and the same with the answers as its key.
import { InputError } from '../engine/errors.ts';
import type { Host } from '../engine/host.ts';
import type { Session } from '../engine/session.ts';
import { escapeMarkup } from '../render/svg.ts';
import { LIGHT } from '../render/theme.ts';
import type { Beat, Lesson } from './lesson.ts';
import { type Prose, plainText } from './prose.ts';
import { stillsOf } from './still.ts';
import { openFigure, type Worked, workOut } from './working.ts';

const SIZE = { width: 680, height: 240 };
const STYLE = `body { max-width: 700px; margin: 24px auto; color: #182030; font: 14px/1.45 ${LIGHT.font};
  font-variant-ligatures: no-contextual; }
section { padding: 10px 0; border-top: 1px solid #ccd3df; break-inside: avoid; }
h1 { font-size: 22px; } h2 { margin: 0; font-size: 16px; } p, ul, figure { margin: 6px 0; }
img { max-width: 100%; } .choice { display: inline-block; margin-right: 18px; } .right { font-weight: 700; }`;

function markup(prose: Prose): string {
  const written = (part: Prose[number]): string => {
    if (typeof part === 'string') return escapeMarkup(part);
    if (!('tag' in part)) return escapeMarkup(plainText([part]));
    return part.tag === 'a'
      ? markup(part.children)
      : `<${part.tag}>${markup(part.children)}</${part.tag}>`;
  };
  return prose.map(written).join('');
}

// As images, so that the ids inside one picture cannot clash with another's.
function pictures({ figure }: Beat, session: Session): string {
  const each = stillsOf(figure, session, SIZE, LIGHT).map(({ name, svg }) => {
    const image = `<img alt="The ${session.description.id} scene" src="data:image/svg+xml,${escapeMarkup(encodeURIComponent(svg))}">`;
    return `<figure>${name && `<figcaption>${escapeMarkup(name)}</figcaption>`}${image}</figure>`;
  });
  return each.join('');
}

function answers({ question }: Worked, solved: boolean): string {
  const { choices = [], answer = '' } = question ?? {};
  if (choices.length === 0)
    return solved ? `Answer: <b class="right">${escapeMarkup(answer)}</b>` : 'Answer: ____________';
  const each = choices.map(({ value, label }) => {
    const right = solved && value === answer;
    return `<span class="choice${right ? ' right' : ''}">${right ? '☒' : '☐'} ${markup(label)}</span>`;
  });
  return each.join(' ');
}

function page(title: string, lead: string, sections: string[]): string {
  const head = `<meta charset="utf-8"><title>${escapeMarkup(title)}</title><style>${STYLE}</style>`;
  const body = `<h1>${escapeMarkup(title)}</h1><p>${escapeMarkup(lead)}</p>\n${sections.join('\n')}`;
  return `<!doctype html>\n<html lang="en"><head>${head}</head><body><main>${body}</main></body></html>\n`;
}

export async function worksheetOf(
  host: Host,
  lesson: Lesson,
): Promise<{ sheet: string; key: string }> {
  const asking = lesson.beats.filter(({ question }) => question);
  if (asking.length === 0) throw new InputError('this lesson has no question to print');
  const [questions, solutions]: [string[], string[]] = [[], []];
  for (const [index, beat] of asking.entries()) {
    const session = await openFigure(host, beat.figure);
    const worked = await workOut(beat, session);
    const heading = `<h2>${index + 1}. ${escapeMarkup(beat.title)}</h2>`;
    const ask = `<p><b>${markup(worked.question?.ask ?? [])}</b></p>`;
    await session.seek(worked.first);
    questions.push(
      `<section>${heading}${markup(worked.before)}${pictures(beat, session)}${ask}<p>${answers(worked, false)}</p></section>`,
    );
    await session.seek(worked.last);
    solutions.push(
      `<section>${heading}${ask}<p>${answers(worked, true)}</p>${markup(worked.after)}${pictures(beat, session)}</section>`,
    );
  }
  const { title, summary } = lesson;
  return {
    sheet: page(title, `${summary} Name: ______________________`, questions),
    key: page(`${title}: answers`, `${summary} Cache counts are simulated.`, solutions),
  };
}
