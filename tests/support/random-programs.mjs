// Small WebAssembly modules that shuffle numbers among their locals, along tangled branches.
import { SECTION, writePart, writeVector } from "../../tools/shrink/binary.mjs";

const [BLOCK, LOOP, IF, ELSE, END, BR, BR_IF, BR_TABLE, RETURN] = [2, 3, 4, 5, 11, 12, 13, 14, 15];
const [GET, SET, TEE, CONSTANT, ADD, MULTIPLY, AND] = [0x20, 0x21, 0x22, 0x41, 0x6a, 0x6c, 0x71];
const [BELOW, VOID, I32] = [0x49, 0x40, 0x7f];
/** Two parameters and six variables are followed by a count of laps, and by a hash of all results. */
const [VARIABLES, LAPS, HASH] = [8, 8, 9];

/** A function that gives seeded whole numbers below its argument. */
export function seededBelow(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** A module with a function `run`, of two integers and with `length` statements at its top level. */
export function randomProgram(below, length) {
  const variable = () => below(VARIABLES);
  const sum = () => [GET, variable(), GET, variable(), ADD, CONSTANT, below(64), ADD];
  const bits = (mask) => [...sum(), CONSTANT, mask, AND];
  const absorb = () => [GET, HASH, CONSTANT, 31, MULTIPLY, ADD, SET, HASH];
  const anotherLap = [GET, LAPS, CONSTANT, 1, ADD, TEE, LAPS, CONSTANT, 40, BELOW];

  /** `exits` are the labels that lead forward. */
  function statements(count, exits) {
    const outer = exits.map((label) => label + 1);
    const inner = (labels = [0, ...outer]) => statements(below(4), labels);
    const exit = () => exits[below(exits.length)];
    const simple = [
      () => [...sum(), SET, variable()],
      () => [...sum(), TEE, variable(), ...absorb()],
    ];
    const nested = [
      () => [BLOCK, VOID, ...inner(), END],
      () => [...bits(1), IF, VOID, ...inner(), END],
      () => [...bits(1), IF, VOID, ...inner(), ELSE, ...inner(), END],
      () => [LOOP, VOID, ...inner(outer), ...anotherLap, ...bits(1), AND, BR_IF, 0, END],
    ];
    const jumps = [
      () => [...bits(1), BR_IF, exit()],
      () => [...bits(3), BR_TABLE, 2, exit(), exit(), exit()],
      () => (below(50) > 0 ? [BR, exit()] : [GET, HASH, RETURN]),
    ];
    const choices = [simple, simple, exits.length < 4 ? nested : [], exits.length > 0 ? jumps : []];
    const makers = choices.flat();
    return Array.from({ length: count }, () => makers[below(makers.length)]()).flat();
  }

  const body = Buffer.from([1, 8, I32, ...statements(length, []), GET, HASH, ...sum(), ADD, END]);
  const section = (id, item) => [id, ...writePart(writeVector([Buffer.from(item)]))];
  return Buffer.from([
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(SECTION.type, [0x60, 2, I32, I32, 1, I32]),
    ...section(SECTION.function, [0]),
    ...section(SECTION.export, [...writePart(Buffer.from("run")), 0, 0]),
    ...section(SECTION.code, writePart(body)),
  ]);
}
