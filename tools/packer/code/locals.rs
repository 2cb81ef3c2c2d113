//! Codes a local by its rank among those used lately, with a hint from the history of each.
//!
//! `tools/shrink/locals.mjs` has given each new variable the next local of its type, in turn. So the
//! symbols are: for a write, 0 for that local; then the ranks; then the escape, before an index.

use super::opcodes::{LOCAL_GET, LOCAL_SET};
use super::{Code, Effect, Scene};
use crate::PACKING;
use crate::alphabet::Kind;
use crate::mixer::NONE;
use crate::ring::Ring;
use crate::tape::Tape;

const MOST: usize = 1 << 12;
/// How many of the latest locals are given hints.
const CANDIDATES: u32 = 6;

/// What has been done with a variable. Opcodes here are abbreviated.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// Two bits for each access, the latest lowest.
    pub accesses: u32,
    /// As in `Operand`, for the value last written.
    pub maker: u32,
    origin: u32,
    /// The opcode after its last read.
    pub follower: u32,
    /// The last opcode that took it as an operand, over four bits for which operand.
    pub user: u32,
    /// At its last access: the instruction before, the time and the depth.
    leader: u32,
    time: u32,
    depth: u32,
    /// As an address: the last two offsets from it, and the opcode that had the last.
    pub offsets: [u32; 2],
    pub accessor: u32,
}

#[derive(Clone, Copy)]
struct Local {
    kind: u32,
    rank: u32,
    history: History,
}

/// The locals of one type, and the one whose turn it is.
#[derive(Clone, Copy)]
struct Turn {
    first: u32,
    end: u32,
    next: u32,
}

pub struct Locals {
    count: u32,
    ranked: u32,
    /// The last two used.
    pub last: [u32; 2],
    turns: Ring<Turn, 16>,
    by_rank: Ring<u16, MOST>,
    /// For each local of the echo's: the last function, and the local, to stand for it.
    twins: Ring<[u16; 2], MOST>,
    all: Ring<Local, MOST>,
}

impl Locals {
    pub fn clear(&mut self) {
        (self.count, self.ranked) = (0, 0);
    }

    #[inline(never)]
    pub fn declare(&mut self, count: u32, kind: u32, origin: u32) {
        let (first, end) = (self.count, (self.count + count).min(MOST as u32 - 1));
        self.turns[kind] = Turn { first, end, next: first };
        for index in first..end {
            self.all[index] =
                Local { kind, rank: NONE, history: History { origin, ..History::default() } };
        }
        self.count = end;
    }

    #[inline(always)]
    pub fn history(&mut self, index: u32) -> &mut History {
        &mut self.all[index].history
    }

    #[inline(never)]
    pub fn move_to_front(&mut self, index: u32) {
        if index >= self.count {
            return;
        }
        let rank = self.all[index].rank.min(self.ranked);
        self.ranked += u32::from(rank == self.ranked);
        let mut moving = index as u16;
        for rank in 0..rank + 1 {
            self.all[moving.into()].rank = rank;
            core::mem::swap(&mut moving, &mut self.by_rank[rank]);
        }
    }

    /// `fresh` is the local whose turn it is if this is a write, and otherwise `NONE`.
    #[inline(always)]
    fn symbol(&self, index: u32, fresh: u32) -> u32 {
        let rank = if index < self.count { self.all[index].rank } else { NONE };
        if index == fresh { 0 } else { rank.saturating_add(u32::from(fresh != NONE)) }
    }

    /// Starts a new variable in the local `index`.
    fn renew(&mut self, index: u32) {
        let local = &mut self.all[index];
        local.history = History::default();
        let turn = &mut self.turns[local.kind];
        turn.next = if index + 1 < turn.end { index + 1 } else { turn.first };
    }
}

impl Code {
    #[inline(always)]
    pub(super) fn local(&mut self, tape: &mut Tape, scene: &Scene, effect: &mut Effect) {
        let (opcode, top) = (effect.opcode, scene.operands[0]);
        let writes = u32::from(opcode != LOCAL_GET);
        let fresh = if writes == 1 { self.locals.turns[top.kind.into()].next } else { NONE };
        self.hint_locals(tape, scene, opcode, fresh);

        let locals = &mut self.locals;
        let escape = tape.mixer.alphabet().escape();
        let known = tape.number_ahead(false).filter(|_| PACKING).map_or(escape, |index| {
            let symbol = locals.symbol(index, fresh).min(escape);
            // A turn skips the locals that are still in use.
            if writes == 1 && symbol > 24 && index - fresh < 8 { escape } else { symbol }
        });
        let contexts =
            [hash!(opcode, scene.opcodes & 0xff_ffff), hash!(opcode, locals.ranked.min(30))];
        let symbol = tape.mixer.code(&contexts, opcode, known);
        let mut index =
            if symbol < writes { fresh } else { locals.by_rank[symbol - writes].into() };
        if symbol == escape {
            tape.mixer.begin(Kind::Small);
            for kind in 11..16 {
                tape.mixer.hint(locals.turns[kind].next, hash!(opcode, kind));
            }
            index = tape.number(&[opcode], 0);
        } else {
            tape.put_number(index, false);
        }

        if symbol == escape || symbol < writes {
            locals.renew(index);
        }
        locals.move_to_front(index);
        let echo = &mut self.echo;
        if echo.foretells(opcode) {
            locals.twins[echo.next.value] = [self.function as u16, index as u16];
            let hit = u32::from(echo.next.symbol) == symbol;
            echo.symbol_hits = echo.symbol_hits << 1 | u32::from(hit);
        }
        locals.last = [index, locals.last[0]];

        let Local { kind, history, .. } = &mut locals.all[index];
        history.accesses = history.accesses << 2 | (opcode - LOCAL_GET + 1);
        (history.leader, history.time, history.depth) =
            (self.exact, self.echo.now, self.stack.depth);
        if writes == 1 {
            (history.maker, history.origin, history.follower) = (top.maker.into(), top.origin, 0);
        }
        effect.result = if opcode == LOCAL_SET { 0 } else { *kind };
        (effect.value, effect.symbol, effect.origin) = (index, symbol, history.origin);
    }

    #[inline(always)]
    fn hint_locals(&self, tape: &mut Tape, scene: &Scene, opcode: u32, fresh: u32) {
        let (locals, mixer) = (&self.locals, tape.mixer.begin(Kind::Local));
        let echo = &self.echo;
        if echo.foretells(opcode) {
            let (symbol, trust) = (u32::from(echo.next.symbol), hash!(opcode, echo.trust()));
            mixer.hint(symbol, hash!(trust, echo.symbol_hits & 7 | symbol.min(2) << 3));
            let [function, twin] = locals.twins[echo.next.value];
            if u32::from(function) == self.function {
                let twin = locals.symbol(twin.into(), fresh);
                mixer.hint(twin, hash!(trust, 32 + u32::from(twin == symbol)));
            }
        }
        let ([last, earlier], previous) = (locals.last, scene.opcodes & 0xff);
        mixer.hint(locals.symbol(last + 1, fresh), hash!(opcode, previous, last == earlier + 1));

        let wanted = hash!(opcode, scene.types & 0xf, scene.size.min(2), 0);
        let echoed = hash!(opcode, echo.foretells(opcode), echo.trust() / 3, 0);
        for rank in 0..locals.ranked.min(CANDIDATES) {
            let Local { kind, history, .. } = &locals.all[locals.by_rank[rank].into()];
            let symbol = rank + u32::from(fresh != NONE);
            mixer.hint_digit(
                symbol,
                wanted + (kind << 16 | history.maker << 8 | history.accesses & 63),
            );
            let likeness = u32::from(history.leader == self.exact)
                | u32::from(history.leader & 0xff == previous) << 1
                | u32::from(history.origin == echo.next.origin) << 2
                | u32::from(history.accesses & 12 == 4) << 3
                | u32::from(history.depth > self.stack.depth) << 4
                | u32::from(history.depth < self.stack.depth) << 5
                | (history.accesses & 3) << 6
                | ((self.echo.now - history.time).leading_zeros() / 2) << 8;
            mixer.hint_digit(symbol, echoed + likeness);
        }
    }
}
