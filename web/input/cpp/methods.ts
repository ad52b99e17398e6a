// What a class's methods say about its layout: whether it has a vptr, and whether it is plain old
// data, which decides if a derived class may use its tail padding.
import { Refusal, undefinedMacro } from './refusal.ts';
import { type Statement, surplusWords } from './statements.ts';
import { splitAtCommas, type Token, textOf } from './tokens.ts';
import { HARMLESS_MACRO, isCapitals, namesIn } from './words.ts';

const AFTER_PARAMETERS = /^(const|volatile|noexcept|throw|override|final|sealed|try|asm|__\w+)$/;

/** Whether `parameters` is one of the class itself, and how it is passed. */
function passing(parameters: Token[], className: string): 'copy' | 'move' | undefined {
  const [first = [], ...rest] = splitAtCommas(parameters);
  const hasDefault = (parameter: Token[]): boolean => parameter.some(({ text }) => text === '=');
  const type = textOf(first)
    .replace(/<.*>/, '')
    .replace(/\b(const|volatile)\b/g, '');
  const [, name, marks] = /^\s*(?:\w*::)*([^\s&*]+)\s*([&*]*)/.exec(type) ?? [];
  if (name !== className || marks?.includes('*') || !rest.every(hasDefault)) return undefined;
  return marks === '&&' ? 'move' : 'copy';
}

export class Methods {
  /** Whether a constructor or the destructor has a body that is not known to be empty. */
  acts = false;
  private isVirtual = false;
  private hasCode = false;
  private runsCode = false;
  private hasConstructor = false;
  private hasDefaultConstructor = false;

  constructor(
    private readonly className: string,
    private readonly passOver: (macro: string) => void,
  ) {}

  /** For the row of the class. */
  get flags(): string[] {
    const trivial = !this.runsCode && (!this.hasConstructor || this.hasDefaultConstructor);
    const all = { virtual: this.isVirtual, code: this.hasCode, nontrivial: !trivial };
    return Object.entries(all).flatMap(([flag, holds]) => (holds ? [flag] : []));
  }

  noteVirtual(tokens: readonly Token[]): void {
    this.isVirtual ||= tokens.some(({ text }) => text === 'virtual');
  }

  add(statement: Statement): void {
    const { tokens, nameAt } = statement;
    if (tokens.slice(0, nameAt).some(({ text }) => text === 'friend')) return;
    const isOperator = tokens[nameAt]?.text === 'operator';
    const isSpecial = tokens[nameAt]?.text === this.className;
    const isConversion =
      isOperator && /^(?!new$|delete$)[\w:]/.test(tokens[nameAt + 1]?.text ?? '');
    this.checkWords(statement, !isSpecial && !isConversion);
    this.noteVirtual(tokens.slice(0, nameAt));

    this.checkEnding(statement);
    const provided = !/= ?(default|delete)\b/.test(
      textOf(tokens.slice(nameAt + 2).filter(({ inner }) => !inner)),
    );
    const parameters = tokens[nameAt + (isOperator ? 2 : 1)]?.inner ?? [];
    const passes = statement.parameters ? undefined : passing(parameters, this.className);
    this.acts ||= isSpecial && provided && textOf(tokens.slice(-1)) !== '{}';
    if (isSpecial && tokens[nameAt - 1]?.text === '~') {
      this.hasCode ||= provided;
      this.runsCode ||= provided;
    } else if (isSpecial) {
      const isDefault = ['', 'void'].includes(textOf(parameters));
      this.hasConstructor = true;
      this.hasDefaultConstructor ||= isDefault;
      this.hasCode ||= provided;
      this.runsCode ||= provided && (isDefault || passes !== undefined);
    } else if (isOperator && tokens[nameAt + 1]?.text === '=' && passes) {
      this.hasCode ||= provided && passes === 'copy';
      this.runsCode ||= provided;
    }
  }

  // With its semicolon missing, a method would take the next field away with it.
  private checkEnding({ tokens, nameAt }: Statement): void {
    const parameters = tokens.findIndex(({ text }, i) => i > nameAt && text === '(');
    for (const token of tokens.slice(parameters + 1)) {
      if (['{', '=', ':', '->', 'requires'].includes(token.text)) return;
      if (token.kind !== 'word' || AFTER_PARAMETERS.test(token.text) || isCapitals(token)) continue;
      throw new Refusal(`${token.text} cannot follow a method. Is a semicolon missing?`, token);
    }
  }

  // A word too many may be a macro for `virtual`. Or the "function" is a macro after a field.
  private checkWords(statement: Statement, hasReturnType: boolean): void {
    const name = statement.tokens[statement.nameAt];
    const words = surplusWords(statement, hasReturnType);
    const harmless = words.filter(({ text }) => HARMLESS_MACRO.test(text));
    const rest = namesIn(words.filter((word) => !harmless.includes(word)));
    for (const { text } of harmless) this.passOver(text);
    if (rest.length <= (hasReturnType ? 1 : 0)) return;
    const culprit = [name, ...rest].find(isCapitals) ?? rest[0];
    throw undefinedMacro(culprit?.text ?? '', culprit);
  }
}
