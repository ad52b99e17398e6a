// Finds, for each step, the statement that did its work.
import type { Node } from 'web-tree-sitter';
import type { Lines } from '../../web/engine/source.ts';
import type { Draft } from './draft.ts';
import { probeCalls } from './probe-calls.ts';
import { CLASSES, declaredName, enclosing, field, items, LOOPS, withTemplate } from './syntax.ts';

export interface Mark {
  event: string;
  /** The line of the `step` call. */
  step: number;
  real: Lines;
  plain: Lines;
}

export interface Opening {
  real: number;
  plain: number;
}

const STATEMENTS = [
  ...LOOPS,
  ...['expression', 'return', 'if', 'switch', 'break', 'continue'].map((s) => `${s}_statement`),
  'declaration',
  'function_definition',
];
const LONGEST_LOOP_MARKED_WHOLE = 4;

const statementsIn = (scope: Node): Node[] =>
  scope.descendantsOfType(STATEMENTS).filter((node) => {
    return field(node.parent, 'initializer')?.id !== node.id && !isCondition(node);
  });

const isCondition = (node: Node): boolean => node.parent?.type === 'condition_clause';

/** A statement with a block is marked by its header, unless `whole`. */
function linesOf(first: Node, last: Node, whole: boolean): Lines {
  const body = field(last, 'consequence') ?? field(last, 'body');
  const isHeaded = !whole && body?.type === 'compound_statement';
  return [first.startPosition.row + 1, (isHeaded ? body.startPosition : last.endPosition).row + 1];
}

/** A step between a guard that did not return, and the `return` after it, is about the result. */
function isResult(before: Node, step: Node, after: Node): boolean {
  const isGuard = before.type === 'if_statement' && /\breturn\b[^;]*;\s*\}?$/.test(before.text);
  const areSiblings = [before, after].every(({ parent }) => parent?.id === step.parent?.id);
  return isGuard && areSiblings && after.type === 'return_statement';
}

/** Back through the block, then to what led into it. At a function's start, forwards. */
function* likelyWorkers(step: Node): Iterable<Node> {
  const owner = enclosing(step, 'function_definition');
  for (let at: Node | null = step; at && at.id !== owner?.id; at = at.parent) {
    if (at !== step) yield at;
    if (at.parent?.type !== 'compound_statement') continue;
    yield* items(at.parent)
      .filter(({ endIndex }) => endIndex <= at.startIndex)
      .reverse();
  }
  yield* following(step);
  if (owner) yield owner;
}

function following(step: Node): Node[] {
  const owner = enclosing(step, 'function_definition') ?? step;
  return statementsIn(owner).filter(({ startIndex }) => startIndex >= step.endIndex);
}

/** What a `// mark:` comment beside the step, or above it, says. */
function direction(original: Draft, step: Node): string | undefined {
  const lines = original.text.split('\n');
  const above = /^ *\/\/ mark: (.*)/.exec(lines[step.startPosition.row - 1] ?? '');
  return (/\/\/ mark: (.*)/.exec(lines[step.endPosition.row] ?? '') ?? above)?.[1];
}

/** `next`, or the statements that hold the text, nearest first. */
function namedWorkers(original: Draft, step: Node, wanted: string): Node[] {
  if (wanted === 'next') return following(step);
  const owner = enclosing(step, 'function_definition')?.id;
  const distance = (node: Node): number =>
    Math.abs(node.startPosition.row - step.startPosition.row) +
    (node.id === owner || enclosing(node, 'function_definition')?.id === owner
      ? 0
      : original.text.length);
  const holdsText = (node: Node): boolean => {
    const end = (field(node, 'consequence') ?? field(node, 'body'))?.startIndex ?? node.endIndex;
    return original.text.slice(node.startIndex, end).includes(wanted);
  };
  return statementsIn(original.tree)
    .filter(holdsText)
    .sort((a, b) => distance(a) - distance(b));
}

export function findMarks(plain: Draft): Mark[] {
  const original: Draft = plain.original;
  const survivors = new Map<number, Node>();
  const statements = statementsIn(original.tree);
  for (const node of statementsIn(plain.tree)) {
    const start = node.type === 'function_definition' ? declaredName(node) : node;
    const origin = plain.origin((start ?? node).startIndex);
    const was = statements.findLast((each) => each.startIndex <= origin && origin < each.endIndex);
    if (was && !survivors.has(was.id)) survivors.set(was.id, node);
  }
  const lines = new Set<number>();
  const steps = probeCalls(original.tree).filter(({ verb }) => verb === 'step');
  return steps.map(({ call }) => {
    const step = call.parent ?? call;
    const line = call.startPosition.row + 1;
    if (call.text.includes('\n') || lines.has(line)) {
      original.fail(call, 'a step must be on one line, which no other step shares');
    }
    lines.add(line);
    const [, wanted, onwards] = /^(.+?)( \.\.\.)?$/.exec(direction(original, step) ?? '') ?? [];
    const isWorker = ({ id }: Node): boolean => id !== step.id && survivors.has(id);
    const likely = [...likelyWorkers(step)].find(isWorker);
    const next = following(step).find(isWorker);
    const usual = likely && next && isResult(likely, step, next) ? next : likely;
    const real = wanted ? namedWorkers(original, step, wanted).find(isWorker) : usual;
    const isDone = (node: Node): boolean => isWorker(node) && node.endIndex <= step.startIndex;
    const last = onwards ? [...likelyWorkers(step)].find(isDone) : real;
    const [shown, lastShown] = [survivors.get(real?.id ?? 0), survivors.get(last?.id ?? 0)];
    if (!real || !last || !shown || !lastShown || last.endIndex < real.endIndex) {
      const reason = wanted ? `none fits "mark: ${wanted}"` : 'name one with "// mark: TEXT"';
      original.fail(call, `the plain file has no statement to mark for this step; ${reason}`);
    }
    const height = shown.endPosition.row - shown.startPosition.row + 1;
    const isShortLoop = LOOPS.includes(shown.type) && height <= LONGEST_LOOP_MARKED_WHOLE;
    const whole = wanted ? onwards !== undefined : isShortLoop;
    return {
      event: /"(.*?)"/.exec(call.text)?.[1] ?? '',
      step: line,
      real: linesOf(real, last, whole),
      plain: linesOf(shown, lastShown, whole),
    };
  });
}

/** The first line of the class or function with the most marks, or else of the longest. */
export function findOpening(plain: Draft, marks: Mark[]): Opening {
  const weight = ({ startPosition: { row: first }, endPosition: { row: last } }: Node): number =>
    marks.filter(({ plain: [line] }) => line > first && line <= last + 1).length * 1000 +
    (last - first);
  const [main] = plain
    .all(...CLASSES, 'function_definition')
    .filter((node) => field(node, 'body') && (field(node, 'name') ?? declaredName(node)))
    .sort((a, b) => weight(b) - weight(a));
  const start = main ? withTemplate(main).startIndex : 0;
  return { real: plain.original.lineAt(plain.origin(start)), plain: plain.lineAt(start) };
}
