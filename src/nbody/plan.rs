//! The choice among solvers: a fixed model of their costs, corrected by what the audits find.

use super::audit::RollingAudit;
use super::direct::{check_pairs, pairs};
use super::mesh::{Layout, choose_layout};
use super::{Particles, Settings, Solver, Tree};
use bytemuck::{Pod, Zeroable};

/// Evaluations between comparisons of the costs, and between retries of solvers that missed.
const REVIEW_PERIOD: u32 = 256;
const RETRY_PERIOD: u32 = 4 * REVIEW_PERIOD;
/// A solver that still misses when it aims this far below the tolerance is ruled out.
const LEAST_SHARE: f64 = 0.002;
/// The finest tolerance that sums in `f32` are trusted to reach.
const FINEST_TOLERANCE: f64 = 1e-6;
/// The bodies that are watched for a sudden change of scene.
const PROBES: usize = 16;

/// Everything that one evaluation leaves for the next. All zeros is a plan for no bodies.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Plan {
    /// [`DIRECT`], [`TREE`] or [`MESH`].
    solver: u32,
    /// Evaluations since the plan was made.
    pub age: u32,
    /// The bodies when the plan was made, and the sources at the last choice.
    count: u32,
    sources: u32,
    /// How many bodies may leave the mesh before it is laid out again; 0 until it has run.
    max_outliers: u32,
    /// Whether an audit has changed a target since the last choice.
    stale: u32,
    /// The shares of the tolerance that the tree and the mesh aim at; 0 rules one out.
    shares: [f64; 2],
    /// What an evaluation costs, in direct pairs.
    pub cost: f64,
    pub layout: Layout,
    /// Each probe's offset from the next, and its strength.
    probes: [[f64; 4]; PROBES],
    pub audit: RollingAudit,
}

const DIRECT: u32 = 0;
const TREE: u32 = 1;
const MESH: u32 = 2;

impl Default for Plan {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Plan {
    pub fn solver(&self) -> Solver {
        [Solver::Direct, Solver::Tree, Solver::Mesh][self.solver as usize]
    }

    /// Where in `shares` the solver in use has its own.
    fn own_share(&self) -> usize {
        usize::from(self.solver == MESH)
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The error that the solver in use aims at.
    pub fn target(&self, tolerance: f64) -> f64 {
        let share = self.shares[self.own_share()];
        // A tree that was ruled out runs only where nothing else can.
        tolerance * if share > 0.0 { share } else { 0.25 }
    }

    /// Starts afresh if the bodies are no longer the ones planned for, and says whether it did.
    pub fn update(&mut self, particles: &Particles) -> bool {
        let count = particles.len() as u32;
        let fresh = count.abs_diff(self.count) > self.count / 10
            || self.solver == DIRECT && particles.sources() as u32 / 2 > self.sources
            || self.move_probes(particles) >= PROBES / 4;
        if fresh {
            *self = Self { count, shares: [1.0; 2], ..Self::zeroed() };
            self.move_probes(particles);
        } else {
            self.age = self.age.wrapping_add(1);
        }
        if self.age.is_multiple_of(RETRY_PERIOD) {
            // Every solver after the one in use was passed over, perhaps for a miss.
            self.shares[self.solver as usize..].fill(1.0);
        }
        fresh
    }

    /// Updates the probes, and returns how many changed by more than a step's motion explains.
    fn move_probes(&mut self, particles: &Particles) -> usize {
        let stride = (self.count - self.count / 10) as usize / (PROBES + 1);
        let mut jumps = 0;
        for (k, probe) in self.probes.iter_mut().enumerate() {
            let offset = particles.position((k + 1) * stride) - particles.position(k * stride);
            let now = offset.extend(particles.strengths[k * stride]);
            let before = glam::DVec4::from(std::mem::replace(probe, now.into()));
            let (change, size) = ((now - before).abs(), before.abs());
            let moved = change.truncate().max_element() > 0.5 * size.truncate().max_element();
            jumps += usize::from(moved || change.w > 0.5 * size.w);
        }
        jumps
    }

    pub fn is_due(&self) -> bool {
        self.stale != 0 || self.age.is_multiple_of(REVIEW_PERIOD)
    }

    /// Takes the solver that was asked for if it can serve, and otherwise the cheapest.
    /// Returns whether that is another solver than before.
    pub fn choose(&mut self, particles: &Particles, settings: &Settings) -> bool {
        let (count, sources, tolerance) =
            (particles.len(), particles.sources(), settings.tolerance);
        let [tree_share, mesh_share] = self.shares;
        let tree_aim = tolerance * tree_share.max(LEAST_SHARE);
        let tree = Tree::cost(particles.dimensions, count, sources, tree_aim);
        let may_mesh =
            particles.dimensions == 2 && settings.solver != Solver::Tree && mesh_share > 0.0;
        let review = self.has_usable_mesh();
        let mesh = may_mesh
            .then(|| choose_layout(particles, &settings.kernel, tolerance * mesh_share, review))
            .flatten();
        self.sources = sources as u32;
        self.take_cheapest(count, settings, tree, mesh)
    }

    fn take_cheapest(
        &mut self,
        count: usize,
        settings: &Settings,
        tree: f64,
        mesh: Option<(Layout, f64)>,
    ) -> bool {
        let (before, had_mesh, sources) =
            (self.solver, self.has_usable_mesh(), self.sources as usize);
        let direct = pairs(count, sources) as f64;
        let reachable = settings.tolerance >= FINEST_TOLERANCE;
        let [tree_share, _] = self.shares;
        let direct_wins = match tree_share > 0.0 {
            _ if !reachable => true,
            true => direct <= tree && settings.solver != Solver::Tree,
            // A miss at every target means a field that cancels to rounding, as among coincident
            // bodies. That is not worth stalling a large scene for.
            false => direct <= 10.0 * tree,
        };
        let exact = direct_wins && check_pairs(count, sources).is_ok();
        (self.solver, self.cost) = if exact { (DIRECT, direct) } else { (TREE, tree) };
        if let Some((layout, cost)) = mesh.filter(|_| reachable)
            && (cost < self.cost || settings.solver == Solver::Mesh)
        {
            // A new shape costs a new spectrum, which a slight gain does not repay.
            let is_usable = had_mesh && layout.finest_cell() == self.layout.finest_cell();
            if !is_usable || 4 * layout.finest_nodes() < 3 * self.layout.finest_nodes() {
                (self.layout, self.max_outliers) = (layout, 0);
            }
            (self.solver, self.cost) = (MESH, cost);
        }
        self.stale = 0;
        if self.solver != before {
            self.audit = RollingAudit::zeroed();
        }
        self.solver != before
    }

    /// Whether the mesh still covers enough of the bodies. A layout's first count sets the limit.
    pub fn allows(&mut self, outliers: usize) -> bool {
        if self.max_outliers == 0 {
            // These add about a tenth to the cost of an evaluation.
            let slack = 16 + (self.cost / 20_000.0).min(self.count.into()) as usize;
            self.max_outliers = (outliers + outliers / 2 + slack) as u32;
        }
        outliers <= self.max_outliers as usize
    }

    fn has_usable_mesh(&self) -> bool {
        self.solver == MESH && !self.has_new_layout()
    }

    pub fn has_new_layout(&self) -> bool {
        self.max_outliers == 0
    }

    /// Has the mesh laid out again at the next choice, or rules it out if that was just done.
    pub fn reject_layout(&mut self, is_new: bool) {
        self.max_outliers = 0;
        if is_new {
            self.shares[self.own_share()] = 0.0;
        }
    }

    /// Corrects the target of the solver in use, whose error was `excess` times what may pass.
    /// Returns whether it is now tighter.
    pub fn correct(&mut self, excess: f64) -> bool {
        let share = &mut self.shares[self.own_share()];
        let before = *share;
        if excess > 1.0 {
            *share *= (0.75 / excess).clamp(0.1, 0.7);
            *share = if *share < LEAST_SHARE { 0.0 } else { *share };
        } else if excess < 0.5 {
            *share = (*share * 1.3).min(1.0);
        }
        self.stale = u32::from(*share != before);
        *share < before
    }

    pub fn is_valid(&self) -> bool {
        (self.solver < MESH || self.solver == MESH && self.layout.is_valid())
            && self.shares.iter().all(|&share| share == 0.0 || (LEAST_SHARE..=1.0).contains(&share))
            && self.cost >= 0.0
            && self.audit.is_valid()
    }
}
