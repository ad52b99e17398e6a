// A lesson's text on the page.
import { html, unsafeStatic } from 'lit/static-html.js';
import { findTerm, type Term } from '../engine/glossary.ts';
import { type Prose, plainText } from '../lesson/prose.ts';
import { termButton } from '../player/terms.ts';

export interface Context {
  terms: Term[];
  /** The lab's address: empty on the lab's own page, and undefined where there is none. */
  lab: string | undefined;
}

/** A link that is only a `#…` leads into the lab. Any other page opens beside the lesson. */
export function link(href: string, content: unknown, { lab }: Context, kind = ''): unknown {
  const isOurs = href.startsWith('#') || href === 'article.html';
  if (isOurs && lab === undefined) return content;
  const address = isOurs && lab ? new URL(href, lab).href : href;
  return html`<a class=${kind} href=${address} target=${isOurs && lab === '' ? '_self' : '_blank'}>${content}</a>`;
}

export function prose(parts: Prose, context: Context): unknown[] {
  return parts.map((part) => {
    if (typeof part === 'string') return part;
    if ('formula' in part) return plainText([part]);
    if ('term' in part) {
      const term = findTerm(part.term, context.terms);
      return term ? termButton(term, part.text) : part.text;
    }
    const children = prose(part.children, context);
    if (part.tag === 'a') return link(part.href ?? '', children, context);
    const tag = unsafeStatic(part.tag);
    return part.tag === 'br' || part.tag === 'hr'
      ? html`<${tag}>`
      : html`<${tag}>${children}</${tag}>`;
  });
}
