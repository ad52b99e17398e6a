// A file part of the way through its folding. Each character remembers where it came from.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import { root, SetupError } from '../shell.ts';

export interface Range {
  startIndex: number;
  endIndex: number;
}

/** Replaces a range with new text, and with ranges that are carried over. */
export interface Edit extends Range {
  parts: (string | Range)[];
}

export type Rule = (draft: Draft) => Iterable<Edit>;

let loading: Promise<Parser> | undefined;

async function loadParser(): Promise<Parser> {
  await Parser.init();
  const grammar = readFileSync(join(root, 'node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm'));
  return new Parser().setLanguage(await Language.load(grammar));
}

export const range = (startIndex: number, endIndex: number): Range => ({ startIndex, endIndex });

export function replace({ startIndex, endIndex }: Range, ...parts: Edit['parts']): Edit {
  return { startIndex, endIndex, parts };
}

export class Draft {
  readonly original: Draft;
  private parsed: Tree | undefined;

  private constructor(
    private readonly parser: Parser,
    readonly path: string,
    readonly text: string,
    /** For each character, its index in the original. */
    readonly origins: readonly number[],
    original?: Draft,
  ) {
    this.original = original ?? this;
  }

  static async of(path: string, text: string): Promise<Draft> {
    loading ??= loadParser();
    const origins = Array.from({ length: text.length }, (_, index) => index);
    return new Draft(await loading, path, text, origins);
  }

  get tree(): Node {
    this.parsed ??= this.parser.parse(this.text) ?? this.fail(range(0, 0), 'it cannot be parsed');
    return this.parsed.rootNode;
  }

  all(...types: string[]): Node[] {
    return this.tree.descendantsOfType(types);
  }

  origin(index: number): number {
    return this.origins[index] ?? this.original.text.length;
  }

  /** What stood in the original, from the range's first character to its last. */
  formerly({ startIndex, endIndex }: Range): string {
    return this.original.text.slice(this.origin(startIndex), this.origin(endIndex - 1) + 1);
  }

  /** From 1. */
  lineAt(index: number): number {
    return this.text.slice(0, index).split('\n').length;
  }

  lineStart(index: number): number {
    return index === 0 ? 0 : this.text.lastIndexOf('\n', index - 1) + 1;
  }

  lineEnd(index: number): number {
    const end = this.text.indexOf('\n', index);
    return end < 0 ? this.text.length : end;
  }

  fail({ startIndex }: Range, reason: string): never {
    const line = this.original.lineAt(this.origin(startIndex));
    throw new SetupError(`${this.path}:${line}: cannot be folded: ${reason}`);
  }

  /** Of edits that overlap, only the first is made. The rule finds the others again. */
  edited(edits: Edit[]): Draft {
    const pieces: string[] = [];
    const origins: number[] = [];
    const keep = ({ startIndex, endIndex }: Range): void => {
      pieces.push(this.text.slice(startIndex, endIndex));
      for (let index = startIndex; index < endIndex; index++) origins.push(this.origin(index));
    };
    let done = 0;
    for (const edit of edits.toSorted((a, b) => a.startIndex - b.startIndex)) {
      if (edit.startIndex < done) continue;
      keep(range(done, edit.startIndex));
      for (const part of edit.parts) {
        if (typeof part !== 'string') {
          keep(part);
          continue;
        }
        pieces.push(part);
        origins.push(...Array<number>(part.length).fill(this.origin(edit.startIndex)));
      }
      done = edit.endIndex;
    }
    keep(range(done, this.text.length));
    return new Draft(this.parser, this.path, pieces.join(''), origins, this.original);
  }

  /** Applies the first rule that has anything to do, until none has. */
  settled(rules: readonly Rule[]): Draft {
    for (const rule of rules) {
      const edits = [...rule(this)];
      if (edits.length === 0) continue;
      const next = this.edited(edits);
      if (next.text === this.text) continue;
      if (this !== this.original) this.close();
      return next.settled(rules);
    }
    return this;
  }

  /** Frees the tree, which lives in the parser's own memory. */
  close(): void {
    this.parsed?.delete();
    this.parsed = undefined;
  }
}
