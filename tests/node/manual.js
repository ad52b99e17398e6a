// The manual as its tests read it: its pages, and their headings, links and fenced blocks.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true });
const tokensOf = (page) => markdown.parse(readFileSync(page, 'utf8'), {});
const inlineOf = (page) => tokensOf(page).flatMap(({ children }) => children ?? []);

export const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => join('docs', name)),
];

export const isForContributors = (page) => page.startsWith('docs/contributing/');

/** A block is a `file` if the paragraph before it says: Save this as `name`. */
export function blocksOf(page) {
  return tokensOf(page).flatMap(({ type, info, content }, at, tokens) => {
    if (type !== 'fence') return [];
    const before = tokens[at - 1]?.type === 'paragraph_close' ? tokens[at - 2].content : '';
    const [, file] = [...before.matchAll(/\bsave\s[^`.]*?\bas\s+`([^`]+)`/gi)].at(-1) ?? [];
    return { language: info.trim(), code: content, file };
  });
}

export const snippets = (page, language) =>
  blocksOf(`docs/${page}.md`)
    .filter((block) => block.language === language)
    .map(({ code }) => code);

export const linksOf = (page) =>
  inlineOf(page).flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);

export const codeSpansOf = (page) =>
  inlineOf(page).flatMap(({ type, content }) => (type === 'code_inline' ? content : []));

/** As GitHub makes them. */
export const anchorsOf = (page) =>
  tokensOf(page).flatMap(({ type }, at, tokens) =>
    type === 'heading_open'
      ? tokens[at + 1].content
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, '')
          .replaceAll(' ', '-')
      : [],
  );

/** The names in the first column of each table that has this first heading. */
export function namesInTables(page, heading) {
  const tables = readFileSync(page, 'utf8').match(
    new RegExp(`^\\| ${heading} +\\|.*(\n\\|.*)+`, 'gm'),
  );
  return (tables ?? [])
    .flatMap((table) => table.split('\n').slice(2))
    .flatMap((row) => [...row.split('|')[1].matchAll(/`([^`]+)`/g)].map(([, name]) => name));
}
