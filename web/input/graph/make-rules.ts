// Rules without recipes, as gcc -MM writes them. A prerequisite comes before its target.
import { InputError, quoted } from '../../engine/errors.ts';
import { type GraphBuilder, MOST_NODES } from './builder.ts';

interface Rule {
  targets: string[];
  prerequisites: string[];
}

/** With the lines that continue it. */
const LINE = /^(?:.*\\[ \t]*\n)*.*/gm;
/** The colon of C:\src has no space after it. */
const COLON = /(?<!\\)::?(?=\s|$)/;
const FILE = /\.\p{L}[\w+]*$|[/\\]/u;

const namesIn = (list: string): string[] =>
  (list.match(/(?:\\ |\S)+/g) ?? [])
    .filter((name) => name !== '|')
    .map((name) => name.replace(/\\([ #:])|\$(\$)/g, '$1$2'));

function ruleIn(line: string): Rule | undefined {
  const [targets = '', prerequisites, more] = line.split(COLON);
  const needsMake = /^\t|;|(^|[\s/])%|\s[:+?]?=|(?<!\$)\$[({]|:\/\//.test(line);
  if (prerequisites === undefined || more !== undefined || needsMake) return undefined;
  return { targets: namesIn(targets), prerequisites: namesIn(prerequisites) };
}

/** Settings also have the form "name: value". Rules name files, or one another. */
function areRules(rules: Rule[]): boolean {
  const targets = new Set(rules.flatMap((rule) => rule.targets));
  const needed = rules.flatMap((rule) => rule.prerequisites);
  if (needed.some((name) => targets.has(name))) return true;
  return needed.filter((name) => FILE.test(name)).length * 1.5 > needed.length;
}

/** False, with nothing read, if the text does not begin with rules. */
export function readMakeRules(text: string, graph: GraphBuilder): boolean {
  const rules: Rule[] = [];
  for (const { 0: written, index } of text.matchAll(LINE)) {
    const line = written.replace(/\\[ \t]*\n/g, ' ').replace(/(?<!\\)#.*/, '');
    if (line.trim() === '') continue;
    const rule = ruleIn(line);
    if (rule?.targets.length) {
      rules.push(rule);
      continue;
    }
    if (!areRules(rules)) return false;
    const number = text.slice(0, index).split('\n').length;
    throw new InputError(
      `data, line ${number}: ${quoted(line.trim())} is no plain make rule. Give rules without ` +
        'recipes, variables or patterns, as gcc -MM writes them',
    );
  }
  if (!areRules(rules)) return false;
  const joined = new Set<number>();
  for (const { targets, prerequisites } of rules) {
    for (const to of targets.map((name) => graph.node(name))) {
      for (const from of prerequisites.map((name) => graph.node(name))) {
        if (!joined.has(from * MOST_NODES + to)) graph.edge(from, to);
        joined.add(from * MOST_NODES + to);
      }
    }
  }
  graph.notes.push('These are make rules: edges lead from each prerequisite to its target.');
  return true;
}
