// Tells apart the variables that share a local. A variable is a set of writes and the reads that
// they can reach: a "web", in Muchnick, Advanced Compiler Design and Implementation, 16.3.

class Variable {
  #parent = this;
  /** The variables that hold a value while this one does, and so cannot share its local. */
  rivals = new Set();

  constructor(local) {
    this.local = local;
  }

  get root() {
    if (this.#parent !== this) this.#parent = this.#parent.root;
    return this.#parent;
  }

  join(other) {
    other.root.#parent = this.root;
  }
}

/** Gives each block `live`: the locals whose values on entering it may yet be read. */
function findLive(blocks) {
  for (const block of blocks) block.live = new Set();
  for (let changed = true; changed; ) {
    changed = false;
    for (const block of blocks.toReversed()) {
      const live = new Set(block.successors.flatMap((next) => [...next.live]));
      for (const { local, writes } of block.accesses.toReversed()) {
        if (writes) live.delete(local);
        else live.add(local);
      }
      changed ||= live.size > block.live.size;
      block.live = live;
    }
  }
}

/** Gives each block `entering`, a variable for each live local, and each access its `variable`. */
function joinAcrossBranches(blocks) {
  for (const block of blocks) {
    block.entering = new Map(Array.from(block.live, (local) => [local, new Variable(local)]));
  }
  for (const { entering, accesses, successors } of blocks) {
    const held = new Map(entering);
    for (const access of accesses) {
      if (access.writes) held.set(access.local, new Variable(access.local));
      access.variable = held.get(access.local);
    }
    for (const next of successors) {
      for (const [local, variable] of next.entering) variable.join(held.get(local));
    }
  }
  for (const access of blocks.flatMap((block) => block.accesses)) {
    access.variable = access.variable.root;
  }
}

const rootsOf = ({ entering }) => Array.from(entering.values(), ({ root }) => root);

function findRivals(blocks) {
  for (const { accesses, successors } of blocks) {
    const live = new Set(successors.flatMap(rootsOf));
    for (const { variable, writes } of accesses.toReversed()) {
      live.add(variable);
      if (!writes) continue;
      live.delete(variable);
      for (const other of live) {
        variable.rivals.add(other);
        other.rivals.add(variable);
      }
    }
  }
}

/**
 * Gives each access in `blocks` its `variable`. Returns the variables that may be read before they
 * are written, which hold an argument or zero.
 */
export function findVariables(blocks) {
  findLive(blocks);
  joinAcrossBranches(blocks);
  findRivals(blocks);
  return rootsOf(blocks[0]);
}
