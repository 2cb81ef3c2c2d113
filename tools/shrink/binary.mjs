// The numbers, vectors and sections that WebAssembly's binary format is made of.

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  export: 7,
  code: 10,
  data: 11,
};
const PREAMBLE = 8;

export class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.at++];
  }

  /** An unsigned LEB128. It also steps over a signed one. */
  number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      value += (byte & 127) * 2 ** shift;
      if (!(byte & 128)) return value;
    }
  }

  /** Bytes that follow their count, as a view that can be edited in place. */
  part() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  vector(readItem) {
    return Array.from({ length: this.number() }, () => readItem(this));
  }

  /** The rest, as sections or subsections. */
  sections() {
    const found = [];
    while (!this.done) found.push({ id: this.byte(), content: this.part() });
    return found;
  }
}

export function writeNumber(value) {
  const bytes = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  return Buffer.from([...bytes, value]);
}

export const writePart = (bytes) => Buffer.concat([writeNumber(bytes.length), bytes]);
export const writeVector = (items) => Buffer.concat([writeNumber(items.length), ...items]);

const nameOf = ({ id, content }) => (id === SECTION.custom ? `${new Reader(content).part()}` : "");

/** A module, as a list of sections. */
export class Module {
  constructor(bytes) {
    this.preamble = bytes.subarray(0, PREAMBLE);
    this.sections = new Reader(bytes.subarray(PREAMBLE)).sections();
  }

  section(id) {
    return this.sections.find((section) => section.id === id);
  }

  read(id) {
    return new Reader(this.section(id).content);
  }

  readCustom(name) {
    const reader = new Reader(this.sections.find((one) => nameOf(one) === name).content);
    reader.part();
    return reader;
  }

  dropCustom(pattern) {
    this.sections = this.sections.filter((section) => !pattern.test(nameOf(section)));
  }

  /**
   * The functions' `bodies`, those of them that are `exported`, the count of those `imported`, and
   * the data `segments`. It expects what Rust's linker writes, which imports only functions.
   */
  parts() {
    const imported = this.read(SECTION.import).number();
    const bodies = this.read(SECTION.code).vector((reader) => reader.part());
    const exported = this.read(SECTION.export).vector((reader) => {
      const [, kind, index] = [reader.part(), reader.byte(), reader.number()];
      return kind === 0 ? bodies[index - imported] : undefined;
    });
    const segments = this.read(SECTION.data).vector((reader) => {
      // A segment's place is given as: active, i32.const, address, end.
      const [, , address] = Array.from({ length: 4 }, () => reader.number());
      return { address, bytes: reader.part() };
    });
    return { imported, bodies, exported, segments };
  }

  bytes() {
    const parts = this.sections.flatMap(({ id, content }) => [Buffer.of(id), writePart(content)]);
    return Buffer.concat([this.preamble, ...parts]);
  }
}
