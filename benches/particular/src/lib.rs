//! `particular`'s softened Barnes–Hut in `f32`, behind the plainest wasm interface.

use particular::math::{Vec2, Vec3};
use particular::prelude::*;
use particular::sequential::BarnesHutSoftened;
use std::sync::Mutex;

/// The flat positions on the way in, and the flat accelerations on the way out.
static BUFFERS: Mutex<[Vec<f32>; 2]> = Mutex::new([Vec::new(), Vec::new()]);

/// Makes room for `len` coordinates, and returns where to write them.
#[unsafe(no_mangle)]
pub extern "C" fn positions(len: usize) -> *mut f32 {
    let [positions, _] = &mut *BUFFERS.lock().unwrap();
    positions.resize(len, 0.0);
    positions.as_mut_ptr()
}

/// Builds the tree and walks it for bodies that share a mass of 1. Returns where the result is.
#[unsafe(no_mangle)]
pub extern "C" fn accelerations(dimensions: usize, theta: f32, softening: f32) -> *const f32 {
    let [positions, accelerations] = &mut *BUFFERS.lock().unwrap();
    let mass = dimensions as f32 / positions.len() as f32;
    macro_rules! solve {
        ($vector:ident, $dimensions:literal) => {{
            let points = positions.as_chunks::<$dimensions>().0.iter();
            let bodies: Vec<_> =
                points.map(|&at| PointMass::new($vector::from(at), mass)).collect();
            let tree = ParticleTree::<{ 1 << $dimensions }, $dimensions, _, _>::from(&bodies[..]);
            let found = BarnesHutSoftened { theta, softening }
                .compute(ParticleSystem::with(&bodies, &tree));
            found.into_iter().flat_map(<[f32; $dimensions]>::from).collect()
        }};
    }
    *accelerations = if dimensions == 2 { solve!(Vec2, 2) } else { solve!(Vec3, 3) };
    accelerations.as_ptr()
}
