// Renumbers each function's locals so that the packer can foresee them.
//
// A compiler fits its variables into as few locals as it can, and which one it picks is noise. Here
// each new variable takes the next free local of its type, in turn. Optimising engines work on the
// variables and not on their numbers, so they make the same machine code of either.
import { Module, Reader, SECTION, writeNumber, writePart, writeVector } from "./binary.mjs";
import { readFlow } from "./flow.mjs";
import { findVariables } from "./variables.mjs";

/** Past this many locals of a type, the turn starts again, since each costs time to compile. */
const LONGEST_TURN = 256;

/** Gives each of `variables` a `slot` below `count`, if there is room. */
function takeTurns(variables, count) {
  for (const variable of variables) variable.slot = undefined;
  let slot = 0;
  return variables.every((variable) => {
    const taken = new Set();
    for (const rival of variable.rivals) if (rival.type === variable.type) taken.add(rival.slot);
    taken.delete(undefined);
    if (taken.size === count) return false;
    while (taken.has(slot % count)) slot++;
    variable.slot = slot++ % count;
    return true;
  });
}

/** How many locals `variables` were fitted into. A few round counts pack better than exact ones. */
function fit(variables) {
  let count = 4;
  while (count < Math.min(variables.length, LONGEST_TURN)) count *= 4;
  while (!takeTurns(variables, count)) count *= 2;
  return count;
}

function renumberBody(body, parameters) {
  const reader = new Reader(body);
  const declared = reader.vector(() => Array(reader.number()).fill(reader.byte()));
  const types = [...parameters, ...declared.flat()];
  let copied = reader.at;
  const blocks = readFlow(reader);
  const unwritten = findVariables(blocks);
  const accesses = blocks.flatMap((block) => block.accesses);

  for (const variable of unwritten) {
    if (variable.local < parameters.length) variable.index = variable.local;
  }
  const variables = [...new Set(accesses.map(({ variable }) => variable))].filter(
    ({ index }) => index === undefined,
  );
  for (const variable of variables) variable.type = types[variable.local];

  let first = parameters.length;
  const used = [...new Set(variables.map(({ type }) => type))].sort((a, b) => b - a);
  const declarations = used.map((type) => {
    const alike = variables.filter((variable) => variable.type === type);
    const count = fit(alike);
    for (const variable of alike) variable.index = first + variable.slot;
    first += count;
    return Buffer.concat([writeNumber(count), Buffer.of(type)]);
  });

  const parts = [writeVector(declarations)];
  for (const { start, end, variable } of accesses) {
    parts.push(body.subarray(copied, start), writeNumber(variable.index));
    copied = end;
  }
  return Buffer.concat([...parts, body.subarray(copied)]);
}

/** A module that does the same as `wasm`. */
export function renumberLocals(wasm) {
  const module = new Module(wasm);
  const signatures = module.read(SECTION.type).vector((reader) => {
    reader.byte();
    return { parameters: reader.part(), results: reader.part() };
  });
  const types = module.read(SECTION.function).vector((reader) => signatures[reader.number()]);
  const bodies = module.read(SECTION.code).vector((reader) => reader.part());
  module.section(SECTION.code).content = writeVector(
    bodies.map((body, i) => writePart(renumberBody(body, types[i].parameters))),
  );
  return module.bytes();
}
