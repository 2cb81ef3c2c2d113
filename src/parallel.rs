//! Work on several threads: rayon's, natively and with the feature `threads`, and otherwise one.
//!
//! A result must have the same bits on any number of threads. So the caller divides the work into
//! parts by the scene alone, gives each part its own output, and adds those up in the parts' order.

pub(crate) use runner::{for_each, join};

#[cfg(all(feature = "threads", not(target_arch = "wasm32")))]
mod runner {
    use rayon::iter::{ParallelBridge, ParallelIterator};

    /// Does `work` on every part, in any order. A single part stays on this thread.
    pub fn for_each<Part: Send>(
        parts: impl Iterator<Item = Part> + Send,
        work: impl Fn(Part) + Send + Sync,
    ) {
        if parts.size_hint().1.is_some_and(|most| most <= 1) || rayon::current_num_threads() == 1 {
            parts.for_each(work);
        } else {
            parts.par_bridge().for_each(work);
        }
    }

    pub use rayon::join;
}

#[cfg(not(all(feature = "threads", not(target_arch = "wasm32"))))]
mod runner {
    #[inline]
    pub fn for_each<Part: Send>(
        parts: impl Iterator<Item = Part> + Send,
        work: impl Fn(Part) + Send + Sync,
    ) {
        parts.for_each(work);
    }

    #[inline]
    pub fn join<A: Send, B: Send>(
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        (first(), second())
    }
}
