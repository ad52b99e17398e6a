// Seeded random C++ classes and C structs, each built from the ones before it.

const INTEGERS = {
  char: 8,
  'unsigned char': 8,
  bool: 1,
  short: 16,
  'short unsigned int': 16,
  int: 32,
  unsigned: 32,
  long: 32,
  'unsigned long long': 64,
};
const OTHERS = ['float', 'double', 'long double', 'wchar_t', 'char16_t', 'void*', 'const char*'];
const VALUES = ['1', '-1', '255', '1 << 15', '0x7fffffff', '0xffffffffu', '1ull << 40', '~0u'];

class Writer {
  classes = [];
  types = [...Object.keys(INTEGERS), ...OTHERS];
  lines = [];
  names = 0;

  constructor(random, prefix, virtualBases) {
    this.virtualBases = virtualBases;
    this.random = random;
    this.prefix = prefix;
  }

  one = (odds) => this.random(odds) === 0;
  /** For what debug information does not record, which can move a virtual base unseen. */
  unrecorded = (odds) => this.one(odds) && !this.virtualBases;
  pick = (list) => list[this.random(list.length)];
  name = (letter) => `${letter}${this.prefix}_${this.names++}`;
  power = () => 2 ** this.random(6);

  length() {
    const n = 1 + this.random(4);
    const type = this.pick(this.types);
    return this.pick([
      n,
      n,
      `${n} * 2 - 1`,
      `sizeof(${type}) % 5 + 1`,
      `alignof(${type})`,
      `(${n} > 2 ? 3 : 0x2)`,
    ]);
  }

  simpleType() {
    const name = this.name('T');
    const choices = [
      () =>
        `enum ${name} { ${this.name('e')} = ${this.pick(VALUES)}, ${this.name('e')} = ${this.pick(VALUES)} };`,
      () => `enum __attribute__((packed)) ${name} { ${this.name('e')} = ${this.pick(VALUES)} };`,
      () => `enum class ${name} : ${this.pick(Object.keys(INTEGERS))} { a, b };`,
      () => `typedef ${this.pick(this.types)} ${name};`,
      () => `using ${name} = ${this.pick(this.types)}[${this.length()}];`,
      () => `typedef float ${name} __attribute__((vector_size(${this.pick([8, 16, 32])})));`,
      () => `typedef void (*${name})(int, float);`,
    ];
    this.lines.push(this.pick(choices)());
    this.types.push(name);
  }

  bitFields() {
    const [type, bits] = this.pick(Object.entries(INTEGERS));
    const fields = Array.from({ length: 1 + this.random(3) }, () =>
      this.unrecorded(6)
        ? `: ${this.one(2) ? 0 : 1 + this.random(bits)}`
        : `${this.name('f')} : ${1 + this.random(bits)}`,
    );
    return `${type} ${fields.join(', ')};`;
  }

  field(isPlain, depth = 0) {
    const name = this.name('f');
    const scalar = this.pick(this.types);
    if (this.one(4)) return this.bitFields();
    if (this.one(12) && depth < 2) {
      const inside = Array.from({ length: 1 + this.random(3) }, () => this.field(true, depth + 1));
      return `${this.pick(['union', 'struct'])} { ${inside.join(' ')} char ${this.name('f')}; }${this.one(3) ? ` ${name}` : ''};`;
    }
    if (this.one(12))
      return this.pick([`int (*${name})(char);`, `${scalar} (*${name})[3], *${this.name('f')};`]);
    if (!isPlain && this.one(20)) return this.pick([`int& ${name};`, `short ${name} = 1;`]);
    const isClass = !isPlain && this.classes.length > 0 && this.one(3);
    const type = isClass ? this.pick(this.classes).name : scalar;
    const bounds = this.one(5) ? `[${this.length()}]` : '';
    if (isClass && this.unrecorded(2)) return `[[no_unique_address]] ${type} ${name}${bounds};`;
    if (this.one(12)) return `alignas(${type}) alignas(${this.power()}) ${type} ${name}${bounds};`;
    const attribute = this.one(2) ? 'packed' : `aligned(${this.power()})`;
    return `${type} ${name}${bounds}${this.unrecorded(10) ? ` __attribute__((${attribute}))` : ''};`;
  }

  method(name, isUnion) {
    return this.pick([
      `${name}();`,
      `${name}() = default;`,
      `${name}() = default; explicit ${name}(int);`,
      `${name}(const ${name}&) = delete;`,
      `${name}& operator=(const ${name}& other) { return *this; }`,
      `${name}& operator=(${name}&&);`,
      `~${name}();`,
      `static constexpr int ${this.name('k')} = 2; int ${this.name('m')}() const { return 1; }`,
      ...(isUnion ? [] : Array(4).fill(`virtual void ${this.name('v')}();`)),
    ]);
  }

  define(head, members) {
    const packed = this.unrecorded(10) ? ' __attribute__((packed))' : '';
    const text = `${head} {\n  ${members.join('\n  ')}\n}${packed};`;
    const pack = this.unrecorded(8) && 2 ** this.random(5);
    this.lines.push(pack ? `#pragma pack(push, ${pack})\n${text}\n#pragma pack(pop)` : text);
  }

  record(leastFields = 0) {
    const name = this.name('S');
    const key = this.pick(['struct', 'struct', 'struct', 'struct', 'class', 'union']);
    const isUnion = key === 'union';
    const bases = isUnion ? [] : this.classes.filter((each) => !each.isUnion && this.one(3));
    const members = Array.from(
      { length: leastFields + (this.one(4) ? 0 : 1 + this.random(5)) },
      () => {
        const label = this.one(12) ? this.pick(['public: ', 'private: ']) : '';
        return label + this.field(isUnion);
      },
    );
    if (this.one(3))
      members.splice(this.random(members.length + 1), 0, `public: ${this.method(name, isUnion)}`);
    const head = [
      key,
      this.one(12) ? `__attribute__((aligned(${this.power()})))` : '',
      this.one(10) ? 'EMPTY_BASES' : '',
      name,
      bases.length > 0
        ? `: ${bases
            .slice(-3)
            .map(
              (base) => `public ${this.virtualBases && this.one(2) ? 'virtual ' : ''}${base.name}`,
            )
            .join(', ')}`
        : '',
    ];
    this.define(head.join(' '), members);
    this.classes.push({ name, isUnion });
  }
}

const C_NAMES = 'class new this operator virtual template friend using public and try'.split(' ');

class CWriter extends Writer {
  unused = [...C_NAMES];
  plainName = this.name;
  name = (letter) => (letter === 'f' && this.one(6) && this.unused.pop()) || this.plainName(letter);

  simpleType() {
    const name = this.name('T');
    const value = () => `${this.name('e')} = ${this.pick(VALUES)}`;
    const values = `{ ${value()}, ${value()} }`;
    const type = this.pick([
      `enum ${values}`,
      `enum __attribute__((packed)) ${values}`,
      `_Atomic(${this.pick([...Object.keys(INTEGERS), 'double', 'void*'])})`,
      `_Atomic ${this.pick(Object.keys(INTEGERS))}`,
      this.pick(['struct {}', 'union {}', 'struct { int : 0; }', 'struct { int none[0]; }']),
      this.pick(this.types),
    ]);
    this.lines.push(`typedef ${type} ${name};`);
    this.types.push(name);
  }

  record() {
    const name = `${this.pick(['struct', 'struct', 'struct', 'union'])} ${this.name('S')}`;
    const fields = Array.from({ length: this.one(6) ? 0 : 1 + this.random(6) }, () =>
      this.field(true),
    );
    const head = name.replace(
      ' ',
      this.one(8) ? ` __attribute__((aligned(${this.power()}))) ` : ' ',
    );
    this.define(head, fields);
    this.classes.push({ name });
    this.types.push(name, name, name);
  }
}

/** The text needs <stdalign.h>, <stdbool.h>, <stddef.h> and char16_t. */
export function randomC(random, prefix) {
  const writer = new CWriter(random, prefix);
  for (let i = 1 + random(4); i > 0; i--) writer.simpleType();
  for (let i = 2 + random(4); i > 0; i--) writer.record();
  return { text: `${writer.lines.join('\n')}\n`, types: writer.classes.map(({ name }) => name) };
}

/** `prefix` keeps the names of several texts apart. `leastFields` is for the last class. */
export function randomDeclarations(random, prefix, leastFields = 0, virtualBases = false) {
  const writer = new Writer(random, prefix, virtualBases);
  writer.lines.push(
    '#ifdef _MSC_VER\n#define EMPTY_BASES __declspec(empty_bases)\n#else\n#define EMPTY_BASES\n#endif',
  );
  for (let i = random(3); i > 0; i--) writer.simpleType();
  for (let i = 2 + random(5); i > 0; i--) writer.record(i === 1 ? leastFields : 0);
  return { text: `${writer.lines.join('\n')}\n`, types: writer.classes.map(({ name }) => name) };
}
