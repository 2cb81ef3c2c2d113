//! A steady step allocates nothing. This counts what the test's own thread asks for.

use super::*;
use starwheel::{DVec2, DVec3, PresetOptions};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Takes `steps` steps for the working space to grow, and counts the allocations of 50 more.
fn assert_steady<V: Vector>(name: &str, mut sim: Simulation<V>, steps: u32) {
    let first = ALLOCATIONS.get();
    sim.step_by(steps).unwrap();
    sim.events();
    let before = ALLOCATIONS.get();
    assert!(before > first, "{name}: the first steps allocate, so the counter is not counting");
    sim.step_by(50).unwrap();
    assert_eq!(ALLOCATIONS.get() - before, 0, "{name}");
}

fn crowd<V: Vector>(side: u32, restitution: f64, weight: f64, integrator: &str) -> Simulation<V> {
    let max = vec![side; V::DIM];
    load(json!({
        "integrator": integrator,
        "forces": [
            { "type": "uniform", "acceleration": (V::unit(1) * -weight).to_3d().to_array()[..V::DIM] },
            { "type": "spring", "a": 0, "b": 1, "length": 1, "stiffness": 5, "damping": 1 },
        ],
        "bounds": { "min": vec![0; V::DIM], "max": max, "restitution": restitution },
        "collisions": { "restitution": restitution, "friction": 0.3 * (1.0 - restitution) },
        "bodies": Dice::new(1).crowd(V::DIM, side, 2.0, true, 1.0),
    }))
}

#[test]
fn a_steady_step_of_a_gas_or_a_pile_allocates_nothing() {
    assert_steady("gas", crowd::<DVec2>(8, 1.0, 0.0, "leapfrog"), 1000);
    assert_steady("3D gas", crowd::<DVec3>(4, 1.0, 0.0, "euler"), 1000);
    assert_steady("rigid pile", crowd::<DVec2>(4, 0.2, 10.0, "adaptive"), 400);
    assert_steady("soft pile", crowd::<DVec2>(14, 0.0, 10.0, "leapfrog"), 700);
}

#[test]
fn a_steady_step_on_a_mesh_of_one_level_or_several_allocates_nothing() {
    let check = || {
        for distance in [0, 60] {
            let clump = |at| json!({ "type": "scatter", "count": 9000, "min": [at, at], "max": [at + 8, at + 8] });
            // At this tolerance no audit changes the cell.
            let gravity = json!({ "type": "gravity", "constant": 1e-12, "softening": 0.2, "solver": "mesh", "tolerance": 0.2 });
            let scene = json!({ "forces": [gravity], "populations": [clump(0), clump(distance)] });
            // The steps that are counted include a review of the plan.
            assert_steady::<DVec2>("mesh", load(scene), 230);
        }
    };
    // From outside its pool, rayon's queue of jobs grows now and then.
    #[cfg(feature = "threads")]
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(check);
    #[cfg(not(feature = "threads"))]
    check();
}

#[test]
fn a_steady_step_of_orbits_or_stars_allocates_nothing() {
    for name in ["classic", "figure-eight"] {
        assert_steady(name, Simulation2::preset(name, &PresetOptions::new()).unwrap(), 5);
    }
    for solver in ["direct", "tree"] {
        let stars = json!({ "type": "scatter", "count": 1000, "min": [0, 0], "max": [100, 100] });
        let gravity =
            json!({ "type": "gravity", "constant": 1e-6, "softening": 5, "solver": solver });
        assert_steady::<DVec2>(
            solver,
            load(json!({ "forces": [gravity], "populations": [stars] })),
            100,
        );
    }
}
