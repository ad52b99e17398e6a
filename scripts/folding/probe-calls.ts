// Folds the calls to a probe into the C++ that they stand for, or into nothing.
import type { Node } from 'web-tree-sitter';
import { type Draft, type Edit, type Rule, range, replace } from './draft.ts';
import {
  argumentsOf,
  bindsTightly,
  changesIn,
  conditionOf,
  drop,
  enclosing,
  field,
  items,
  sameText,
  unwrap,
} from './syntax.ts';

/** The names that a probe's type goes by. */
export const PROBE_TYPE = String.raw`(?:\w*Probe|Memory|Stepless<\w+>)`;
// A `Runtime` is a probe with a heap of its own, so only its probe's calls are folded.
const PROBE_CALL = new RegExp(
  String.raw`^(?:(?:this->)?probe\.|(?:${PROBE_TYPE}|Runtime)::)(?:template\s+)?(\w+)(<.*>)?$`,
  's',
);
const COUNTED_ALLOCATION = new RegExp(String.raw`^allocate_counted<${PROBE_TYPE},\s*(.*)$`, 's');
const REPORTS = /^(step|count|read|write|across|dispatch|access|worked|report)$/;
const COMPOUNDS = ['+', '-', '*', '/', '|', '&', '^'];

interface ProbeCall {
  call: Node;
  verb: string;
  /** The template argument, in its brackets. */
  type: string;
}

export function probeCalls(scope: Node): ProbeCall[] {
  return scope.descendantsOfType('call_expression').flatMap((call) => {
    const callee = field(call, 'function')?.text ?? '';
    const [, verb, type = ''] = PROBE_CALL.exec(callee) ?? [];
    if (verb) return [{ call, verb, type }];
    const counted = COUNTED_ALLOCATION.exec(callee);
    if (counted) return [{ call, verb: 'allocate', type: `<${counted[1]}` }];
    return /\breport_\w+(<.*>)?$/.test(callee) ? [{ call, verb: 'report', type }] : [];
  });
}

/** Takes out a call that does nothing, but keeps what its arguments change. */
export function foldReport(draft: Draft, call: Node): Edit {
  const statement = call.parent;
  const changes = changesIn(call);
  if (statement?.type === 'return_statement' && !changes[0]) return replace(statement, 'return;');
  if (statement?.type !== 'expression_statement') {
    draft.fail(call, 'a report to the probe must be a statement of its own');
  }
  if (changes[1]) draft.fail(call, 'its arguments change more than one thing');
  return changes[0] ? replace(call, changes[0]) : drop(draft, statement);
}

function foldStore(call: Node, place: Node, value: Node): Edit {
  const target = place.type === 'conditional_expression' ? ['(', place, ')'] : [place];
  const [operator = '', amount] = [field(value, 'operator')?.text, field(value, 'right')];
  const isUpdate = value.type === 'binary_expression' && sameText(place, field(value, 'left'));
  if (!isUpdate || changesIn(place)[0] || !amount || !COMPOUNDS.includes(operator)) {
    return replace(call, ...target, ' = ', value);
  }
  if (amount.text === '1' && '+-'.includes(operator)) {
    return replace(call, operator + operator, ...target);
  }
  const bare = amount.type === 'parenthesized_expression' ? items(amount)[0] : amount;
  return replace(call, ...target, ` ${operator}= `, bare ?? amount);
}

function foldAllocation(call: Node, type: string, count: Node, alignment?: Node): Edit {
  const placement = call.parent;
  const made = field(placement?.parent, 'type');
  if (placement?.parent?.type === 'new_expression' && made && count.text === '1' && !alignment) {
    return replace(range(placement.startIndex, made.startIndex));
  }
  if (alignment) return replace(call, `allocate_aligned${type}(`, count, ', ', alignment, ')');
  return replace(call, `allocate${type}(`, count, ')');
}

/** A destructor's call and the release after it are a `delete`. */
function foldRelease(call: Node, memory: Node): Edit {
  const before = call.parent?.previousNamedSibling;
  if (before?.text.startsWith(`${memory.text}->~`) && bindsTightly(memory)) {
    return replace(range(before.startIndex, call.endIndex), 'delete ', memory);
  }
  return replace(call, 'deallocate(', memory, ')');
}

function* reports(draft: Draft): Iterable<Edit> {
  for (const { call, verb } of probeCalls(draft.tree)) {
    if (REPORTS.test(verb)) yield foldReport(draft, call);
  }
}

function* accesses(draft: Draft): Iterable<Edit> {
  for (const { call, verb, type } of probeCalls(draft.tree)) {
    const [first, second, third] = argumentsOf(call);
    if (!first) continue;
    if (verb === 'load' && call.parent?.type === 'expression_statement') {
      yield foldReport(draft, call);
    } else if (verb === 'load') {
      yield unwrap(call, first);
    } else if (verb === 'allocate') {
      yield foldAllocation(call, type, first, third);
    } else if (verb === 'release') {
      yield foldRelease(call, first);
    } else if (verb === 'store' && second && !probeCalls(call).some(isLoad)) {
      yield foldStore(call, first, second);
    }
  }
}

const isLoad = ({ verb }: ProbeCall): boolean => verb === 'load';

/** `if constexpr (Probe::traced)` takes the branch that it takes under the null probe. */
function* tracedBranches(draft: Draft): Iterable<Edit> {
  const traced = new RegExp(`^(!?)${PROBE_TYPE}::traced$`);
  for (const branch of draft.all('if_statement')) {
    const test = traced.exec(conditionOf(branch)?.text ?? '');
    if (!test || enclosing(branch, 'function_definition') === undefined) continue;
    const taken = test[1] ? field(branch, 'consequence') : items(field(branch, 'alternative'))[0];
    const [only, second] = taken?.type === 'compound_statement' ? items(taken) : [taken];
    yield only && taken ? replace(branch, second ? taken : only) : drop(draft, branch);
  }
}

export const PROBE_CALL_RULES: Rule[] = [reports, accesses, tracedBranches];
