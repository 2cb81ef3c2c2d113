//! Joints that are connected through the bodies that they move, solved together in f64.
//!
//! Each kick is corrected so that the joints have no error after the drift, curved paths included,
//! with impulses along the gradients from before it. That is SHAKE, which keeps a pendulum's energy.
//! The whole system is solved at once, so a chain does not stretch however heavy its load.

use super::joint_terms::{IN_LOOP, IN_TREE, Scale};
use super::rows::{Mass, Row, Rows};
use super::slots::{Slots, widened};
use super::{Group, Kick, storable};
use crate::geometry::planar::Pose;
use crate::rigid::JointState;
use crate::rigid::body::RigidBody;
use crate::rigid::joints::{Ends, Equations, Law};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

/// Rounds of correcting for curved paths in a sub-step, at most.
const MAX_ROUNDS: usize = 6;
/// Passes in a sub-step over a mechanism that is not solved directly.
const SWEEPS: usize = 2;

/// A mechanism's size is at least this many times its acceleration times the square of `dt`.
const LEAST_SIZE: f64 = 20.0;

/// The error that is left to the next sub-step, as a share of that size.
const TOLERANCE: f64 = 1e-7;

/// A body of the mechanism. Each vector is of x, y and the angle.
#[derive(Clone, Copy, Default)]
struct Link {
    body: usize,
    /// `None` for a fixed body, which each of its joints has a link of its own for.
    slot: Option<u32>,
    start: DVec3,
    now: DVec3,
    /// The velocity that was read from the slot.
    loaded: DVec3,
}

struct Member {
    joint: usize,
    links: [usize; 2],
}

/// What the mechanism keeps beside each row.
#[derive(Clone, Copy, Default)]
struct Record {
    member: usize,
    /// The bias of the row if paths were straight, and what their curving adds.
    straight_bias: f64,
    curvature: f64,
    /// The impulse that the present kick started from.
    guess: f64,
}

#[derive(Default)]
pub(super) struct Mechanism {
    /// Whether it belongs to the group that is being solved.
    pub is_active: bool,
    is_direct: bool,
    links: Vec<Link>,
    members: Vec<Member>,
    rows: Rows,
    records: Vec<Record>,
    /// At the present poses, and at those after the coming drift.
    equations: Equations,
    ahead: Equations,
    frames: Vec<(Pose, f64)>,
    /// The impulse of each member on its second body, summed over the step.
    reactions: Vec<DVec3>,
    scale: Scale,
    /// The time since the start of the step, and the duration of the present kick.
    time: f64,
    duration: f64,
}

impl Mechanism {
    /// `order` holds indices of `joints`.
    pub fn new(
        order: &[u64],
        joints: &[JointState],
        bodies: &[RigidBody],
        is_direct: bool,
    ) -> Self {
        let (mut links, mut link_of_body) = (Vec::new(), FxHashMap::default());
        let mut link_of = |body: u32| {
            let link = match bodies[body as usize].is_fixed() {
                true => links.len(),
                false => *link_of_body.entry(body).or_insert(links.len()),
            };
            links
                .resize(links.len().max(link + 1), Link { body: body as usize, ..Link::default() });
            link
        };
        let member = |&joint: &u64| Member {
            joint: joint as usize,
            links: joints[joint as usize].bodies.map(&mut link_of),
        };
        let members = order.iter().map(member).collect();
        // All fixed bodies together are one node of the graph.
        let movable = links.iter().filter(|link| !bodies[link.body].is_fixed()).count();
        let has_loop = order.len() >= links.len().min(movable + 1);
        let scale =
            Scale { flexibility: if has_loop { IN_LOOP } else { IN_TREE }, ..Scale::default() };
        Self { is_direct, links, members, scale, ..Self::default() }
    }

    pub fn prepare(&mut self, group: &Group, joints: &[JointState], slots: &Slots) {
        let island = group.islands.index_of_pair(joints[self.members[0].joint].bodies);
        self.is_active = group.has_island(island);
        if !self.is_active {
            return;
        }
        let (slot_length, mut size) = (slots.units[island as usize].length, 0.0);
        let dt = group.substep * f64::from(group.substeps);
        self.rows.masses.resize(self.links.len(), Mass::default());
        for (link, mass) in self.links.iter_mut().zip(&mut self.rows.masses) {
            let body = &group.bodies[link.body];
            link.slot = (!body.is_fixed()).then(|| slots.of_body[link.body]);
            link.start = body.start.center.extend(body.start.angle);
            link.now = link.start;
            mass.velocity = body.start.velocity.extend(body.start.spin);
            let linear = if body.is_fixed() { 0.0 } else { body.mass.recip() };
            mass.inverse = DVec3::new(linear, linear, body.stable_inverse_inertia(group.substep));
            // A body with little or no size must not make its joints give under its own weight.
            let least = LEAST_SIZE * body.acceleration.length() * dt * dt;
            size = if body.is_fixed() { size } else { body.reach.max(least).max(size) };
        }
        for Member { joint, links } in &self.members {
            let joint = &joints[*joint];
            let levers = (0..2).filter(|&end| self.links[links[end]].slot.is_some());
            let lengths = levers.map(|end| joint.lever_lengths[end]).chain(joint.rod_length());
            size = lengths.fold(size, f64::max);
        }
        let (substep, mass) = (group.substep, group.islands.list[island as usize].mass);
        let size = if size > 0.0 { size } else { slot_length };
        let usual_substep = substep * f64::from(1 << group.level);
        self.scale = Scale { substep, usual_substep, slot_length, size, mass, ..self.scale };
        (self.time, self.duration) = (0.0, f64::from(Kick::FIRST.duration) * substep);
        self.reactions.clear();
        self.reactions.resize(self.members.len(), DVec3::ZERO);
        self.rows.list.clear();
        self.records.clear();
    }

    /// Takes the bodies' new poses, and applies the last kick's forces there.
    pub fn warm_start(&mut self, joints: &[JointState], slots: &mut Slots, kick: Kick) {
        self.load(slots);
        self.duration = f64::from(kick.duration) * self.scale.substep;
        self.evaluate(joints, 0.0);
        std::mem::swap(&mut self.equations, &mut self.ahead);
        let rows = self.rows.list.iter_mut().zip(&mut self.records);
        for ((row, record), equation) in rows.zip(&self.equations.list) {
            record.guess = std::mem::take(&mut row.impulse) * f64::from(kick.carry);
            row.jacobian = equation.coordinate.jacobian;
            row.set_impulse(record.guess, &mut self.rows.masses);
        }
        self.write_back(slots);
    }

    /// Turns the impulses of a half kick into those of a whole one, as `lanes::whole` does.
    pub fn make_whole(&mut self) {
        for (row, record) in self.rows.list.iter_mut().zip(&self.records) {
            row.impulse += record.guess.max(row.impulse.min(0.0)).min(row.impulse.max(0.0));
        }
    }

    /// Corrects a kick, so that the joints hold after the next drift.
    pub fn solve_positions(&mut self, joints: &[JointState], slots: &mut Slots) {
        self.load(slots);
        self.set_terms(true);
        if self.is_direct {
            self.solve_along_curves(joints);
        } else {
            (0..SWEEPS).for_each(|_| self.rows.sweep());
        }
        self.finish_kick(slots);
        self.time += self.scale.substep;
    }

    /// Corrects the last kick, so that the velocities keep the joints.
    pub fn solve_velocities(&mut self, slots: &mut Slots) {
        self.load(slots);
        self.set_terms(false);
        for _ in 0..SWEEPS {
            if self.is_direct { self.rows.solve() } else { self.rows.sweep() }
        }
        self.finish_kick(slots);
        self.make_whole();
    }

    /// Keeps the forces for the next step, and gives each joint its mean force.
    pub fn store(&self, joints: &mut [JointState]) {
        for (member, reaction) in self.members.iter().zip(&self.reactions) {
            let (joint, mean) = (&mut joints[member.joint], (reaction / self.time).map(storable));
            (joint.force, joint.torque) = (mean.truncate(), mean.z);
        }
        for ((row, record), equation) in
            self.rows.list.iter().zip(&self.records).zip(&self.equations.list)
        {
            let joint = &mut joints[self.members[record.member].joint];
            joint.forces[equation.role as usize] = storable(row.impulse / self.scale.substep);
        }
    }

    /// Solves for the impulses, works out how far the paths that they give curve away from the
    /// joints' tangents, and solves again. If that diverges, the paths are taken to be straight.
    fn solve_along_curves(&mut self, joints: &[JointState]) {
        let mut last_error = f64::INFINITY;
        for round in 0..MAX_ROUNDS {
            let error = self.measure_curvature(joints);
            if round > 0 && error < TOLERANCE {
                return;
            }
            // The first two errors come from different guesses, so they say nothing of divergence.
            if round > 1 && (error >= last_error || error.is_nan()) {
                let rows = self.rows.list.iter_mut().zip(&self.records);
                rows.for_each(|(row, record)| row.bias = record.straight_bias);
                return self.rows.solve();
            }
            self.rows.solve();
            last_error = error;
        }
    }

    /// Puts the curvature at the present velocities in the rows, and returns its greatest change.
    fn measure_curvature(&mut self, joints: &[JointState]) -> f64 {
        let h = self.scale.substep;
        self.evaluate(joints, h);
        let mut error: f64 = 0.0;
        let equations = self.equations.list.iter().zip(&self.ahead.list);
        for ((row, record), (now, ahead)) in
            self.rows.list.iter_mut().zip(&mut self.records).zip(equations)
        {
            if matches!(now.law, Law::Lock | Law::Stop) && !now.coordinate.is_angle() {
                let curvature = (ahead.coordinate.value - now.coordinate.value) / h
                    - row.rate(&self.rows.masses);
                error = error.max((curvature - record.curvature).abs());
                (record.curvature, row.bias) = (curvature, record.straight_bias + curvature);
            }
        }
        error * h / self.scale.size
    }

    /// Puts in `ahead` the equations after drifting for `time`. The first call of a step also makes
    /// a row for each, with the force that it had in the last step.
    fn evaluate(&mut self, joints: &[JointState], time: f64) {
        let masses = &self.rows.masses;
        self.frames.clear();
        self.frames.extend(self.links.iter().zip(masses).map(|(link, mass)| {
            let pose = link.now + mass.velocity * time;
            (Pose::new(pose.truncate(), pose.z), pose.z)
        }));
        self.ahead.list.clear();
        for (index, Member { joint, links }) in self.members.iter().enumerate() {
            let joint = &joints[*joint];
            let ends = Ends::new(
                joint,
                links.map(|link| self.frames[link]),
                links.map(|link| masses[link].inverse),
            );
            self.ahead.append(joint, &ends, self.is_direct);
            for equation in self.ahead.list.get(self.records.len()..).unwrap_or_default() {
                let mut row = Row::default();
                (row.masses, row.impulse) =
                    (*links, joint.forces[equation.role as usize] * self.duration);
                self.rows.list.push(row);
                self.records.push(Record { member: index, ..Record::default() });
            }
        }
    }

    /// States each row for the present kick, which a drift follows or else closes the step.
    fn set_terms(&mut self, will_drift: bool) {
        let rows = self.rows.list.iter_mut().zip(&mut self.records);
        for ((row, record), equation) in rows.zip(&self.equations.list) {
            let mobility = row.coupling(row, &self.rows.masses);
            self.scale.set_terms(row, equation, mobility, self.duration, will_drift);
            if will_drift && !self.is_direct {
                self.scale.soften(row, equation, mobility, self.duration);
            }
            (record.straight_bias, record.curvature) = (row.bias, 0.0);
        }
        self.rows.restart();
    }

    fn load(&mut self, slots: &Slots) {
        let to_world = DVec2::splat(self.scale.slot_length).extend(1.0);
        for (link, mass) in self.links.iter_mut().zip(&mut self.rows.masses) {
            let Some(slot) = link.slot.map(|slot| slot as usize) else {
                link.now = link.start + mass.velocity * self.time;
                continue;
            };
            link.now = link.start + widened(slots.displacements[slot]) * to_world;
            link.loaded = widened(slots.velocities[slot]) * to_world / self.scale.substep;
            mass.velocity = link.loaded;
        }
    }

    /// The next kick must not repeat these impulses, since the joints will have turned by then.
    fn write_back(&self, slots: &mut Slots) {
        let to_slot = DVec2::splat(self.scale.slot_length.recip()).extend(1.0) * self.scale.substep;
        for (link, mass) in self.links.iter().zip(&self.rows.masses) {
            if let Some(slot) = link.slot {
                slots.change_once(slot, (mass.velocity - link.loaded) * to_slot);
            }
        }
    }

    fn finish_kick(&mut self, slots: &mut Slots) {
        for ((row, record), equation) in
            self.rows.list.iter().zip(&self.records).zip(&self.equations.list)
        {
            let on_second = row.jacobian[1];
            // A force has no torque about its own anchor.
            let torque = if equation.coordinate.is_angle() { on_second.z } else { 0.0 };
            self.reactions[record.member] += on_second.with_z(torque) * row.impulse;
        }
        self.write_back(slots);
    }
}
