// The control flow of a function, with only what bears on its locals.

const [UNREACHABLE, BLOCK, LOOP, IF, ELSE, END] = [0x00, 0x02, 0x03, 0x04, 0x05, 0x0b];
const [BR, BR_IF, BR_TABLE, RETURN, LOCAL_GET, LOCAL_TEE] = [0x0c, 0x0d, 0x0e, 0x0f, 0x20, 0x22];

/** Rows of first opcode, last opcode, and the immediates that follow: numbers, then bytes. */
const PLAIN = [
  [0x01, 0x01, 0, 0],
  [0x10, 0x10, 1, 0],
  [0x11, 0x11, 2, 0],
  [0x1a, 0x1b, 0, 0],
  [0x1c, 0x1c, 2, 0],
  [0x23, 0x26, 1, 0],
  [0x28, 0x3e, 2, 0],
  [0x3f, 0x42, 1, 0],
  [0x43, 0x43, 0, 4],
  [0x44, 0x44, 0, 8],
  [0x45, 0xc4, 0, 0],
  [0xd0, 0xd0, 1, 0],
  [0xd1, 0xd1, 0, 0],
  [0xd2, 0xd2, 1, 0],
];
const PREFIXED = {
  252: [
    [0x00, 0x07, 0, 0],
    [0x0a, 0x0a, 2, 0],
    [0x0b, 0x0b, 1, 0],
    [0x0f, 0x11, 1, 0],
  ],
  253: [
    [0x00, 0x0b, 2, 0],
    [0x0c, 0x0d, 0, 16],
    [0x15, 0x22, 0, 1],
    [0x54, 0x5b, 2, 1],
    [0x5c, 0x5d, 2, 0],
    [0x0e, 0xff, 0, 0],
  ],
};

/** Steps over an instruction that neither branches nor names a local. One unknown might do either. */
function skip(reader, first) {
  const opcode = first in PREFIXED ? reader.number() : first;
  const row = (PREFIXED[first] ?? PLAIN).find(([from, to]) => from <= opcode && opcode <= to);
  if (!row) throw new Error(`Add the opcode ${first} (${opcode}) to tools/shrink/flow.mjs`);
  for (let i = 0; i < row[2]; i++) reader.number();
  reader.at += row[3];
}

/**
 * Reads instructions to their end, and returns the basic blocks in the order of the text. Each has
 * its `successors`, and its `accesses`: which `local`, whether it `writes`, and the bytes from
 * `start` to `end` that spell the local's index.
 */
export function readFlow(reader) {
  const newBlock = () => ({ accesses: [], successors: [] });
  const blocks = [newBlock()];
  const labels = [{ target: newBlock() }];
  const link = (from, to) => from.successors.push(to);
  const jump = () => link(blocks.at(-1), labels.at(-1 - reader.number()).target);
  const fallInto = (block) => {
    link(blocks.at(-1), block);
    return blocks.push(block) && block;
  };

  while (labels.length > 0) {
    const opcode = reader.byte();
    if (opcode >= LOCAL_GET && opcode <= LOCAL_TEE) {
      const [start, local] = [reader.at, reader.number()];
      blocks.at(-1).accesses.push({ local, writes: opcode !== LOCAL_GET, start, end: reader.at });
      continue;
    }
    switch (opcode) {
      case BLOCK:
        reader.number();
        labels.push({ target: newBlock() });
        break;
      case LOOP:
        reader.number();
        labels.push({ target: fallInto(newBlock()), isLoop: true });
        break;
      case IF:
        reader.number();
        labels.push({ target: newBlock(), test: blocks.at(-1) });
        fallInto(newBlock());
        break;
      case ELSE: {
        const { target, test } = labels.pop();
        link(blocks.at(-1), target);
        blocks.push(newBlock());
        link(test, blocks.at(-1));
        labels.push({ target });
        break;
      }
      case END: {
        const { target, test, isLoop } = labels.pop();
        if (test) link(test, target);
        if (!isLoop) fallInto(target);
        break;
      }
      case BR_IF:
        jump();
        fallInto(newBlock());
        break;
      case BR:
      case BR_TABLE:
        if (opcode === BR_TABLE) reader.vector(jump);
        jump();
        blocks.push(newBlock());
        break;
      case RETURN:
      case UNREACHABLE:
        blocks.push(newBlock());
        break;
      default:
        skip(reader, opcode);
    }
  }
  return blocks;
}
