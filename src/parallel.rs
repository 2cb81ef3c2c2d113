//! Work on several threads: rayon's, natively and with the feature `threads`, and otherwise one.
//!
//! A result must have the same bits on any number of threads. So the caller divides the work into
//! parts by the scene alone, gives each part its own output, and adds those up in the parts' order.

pub(crate) use runner::for_each;

/// The most parts that [`part_len`] makes.
pub(crate) const MAX_PARTS: usize = 32;

/// The bodies in each part of a pass over `count` of them, a multiple of 256. A part has enough
/// work to repay the waking of a thread.
pub(crate) fn part_len(count: usize) -> usize {
    let parts = (count / 8192).clamp(1, MAX_PARTS);
    count.div_ceil(1 << parts.ilog2()).max(1).next_multiple_of(256)
}

#[cfg(all(feature = "threads", not(target_arch = "wasm32")))]
mod runner {
    use rayon::iter::{IntoParallelIterator, ParallelIterator};
    use std::sync::Mutex;

    /// Does `work` on every part, in any order. A single part stays on this thread.
    pub fn for_each<Part: Send>(
        parts: impl Iterator<Item = Part> + Send,
        work: impl Fn(Part) + Send + Sync,
    ) {
        let threads = match parts.size_hint().1.unwrap_or(usize::MAX) {
            0 | 1 => 1,
            most => most.min(rayon::current_num_threads()),
        };
        if threads == 1 {
            return parts.for_each(work);
        }
        // `par_bridge` would allocate on each call.
        let parts = Mutex::new(parts);
        let next = || parts.lock().ok()?.next();
        on_threads(threads, &|| std::iter::from_fn(next).for_each(&work));
    }

    fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
        (0..threads).into_par_iter().for_each(|_| work());
    }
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
}
