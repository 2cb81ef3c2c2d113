// What refers to what in a module, from the tables that the linker leaves with --emit-relocs.
// Their format is in Linking.md of github.com/WebAssembly/tool-conventions.
import { Reader, SECTION } from "./binary.mjs";

const SYMBOL_TABLE = 8;
const [FUNCTION, DATA, SECTION_START] = [0, 1, 3];
const [UNDEFINED, EXPLICIT_NAME] = [0x10, 0x40];
/** The kinds of relocation that name a type and not a symbol, and those that have an addend. */
const TYPE_INDEX = 6;
const WITH_ADDEND = [3, 4, 5, 8, 9, 11, 21, 23];

function readSymbol(reader, { bodies, segments, imported }) {
  const [kind, flags] = [reader.byte(), reader.number()];
  const defined = !(flags & UNDEFINED);
  if (kind === DATA) {
    reader.part();
    if (!defined) return {};
    const [segment, offset, size] = [reader.number(), reader.number(), reader.number()];
    // Zeroed statics have no segment.
    return { bytes: segments[segment]?.bytes.subarray(offset, offset + size) };
  }
  const index = reader.number();
  if (kind !== SECTION_START && (defined || flags & EXPLICIT_NAME)) reader.part();
  return kind === FUNCTION ? { bytes: bodies[index - imported] } : {};
}

/** The places in the section `id` that refer to a symbol, as offsets in the module's buffer. */
function readReferences(module, name, id, symbols) {
  const reader = module.readCustom(name);
  const start = module.section(id).content.byteOffset;
  reader.number();
  return reader.vector(() => {
    const [kind, offset, index] = [reader.byte(), reader.number(), reader.number()];
    if (WITH_ADDEND.includes(kind)) reader.number();
    return [start + offset, kind === TYPE_INDEX ? undefined : symbols[index].bytes];
  });
}

/**
 * Finds the functions' bodies and the constants that the exports cannot reach, given that nothing
 * is reached through the bodies in `severed`. `parts` is what `Module.parts` returned.
 */
export function findUnreachable(module, parts, severed) {
  const linking = module.readCustom("linking");
  linking.number();
  const table = linking.sections().find(({ id }) => id === SYMBOL_TABLE);
  const symbols = new Reader(table.content).vector((reader) => readSymbol(reader, parts));
  const references = new Map([
    ...readReferences(module, "reloc.CODE", SECTION.code, symbols),
    ...readReferences(module, "reloc.DATA", SECTION.data, symbols),
  ]);

  const reached = new Set(parts.exported);
  // Constants may overlap, as when one string is the end of another.
  const inUse = new Uint8Array(parts.bodies[0].buffer.byteLength);
  for (const bytes of reached) {
    if (!bytes || severed.has(bytes)) continue;
    for (let at = bytes.byteOffset; at < bytes.byteOffset + bytes.length; at++) {
      inUse[at] = 1;
      reached.add(references.get(at));
    }
  }
  const isIdle = (bytes) => !inUse.subarray(bytes.byteOffset).subarray(0, bytes.length).includes(1);
  const bodies = new Set(parts.bodies);
  const constants = symbols.map(({ bytes }) => bytes).filter((one) => one && !bodies.has(one));
  return { bodies: parts.bodies.filter(isIdle), constants: constants.filter(isIdle) };
}
