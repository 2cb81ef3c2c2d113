//! Groups the bodies that contacts and joints connect, and chooses each group's sub-steps.
//!
//! An island wakes, sleeps and is solved as a whole, and how it is solved depends on it alone.

use super::body::RigidBody;
use super::sleep::wake;
use super::solver::contact_sink;
use super::{Store, World};
use crate::error::{Result, push, resize};
use crate::math::union_find;

/// An island may take up to 2 to this power times the scene's sub-steps.
pub(super) const MAX_LEVEL: u32 = 4;
/// For stiffer contacts, an island takes more sub-steps while its bodies times their multiple
/// stay within this.
const CONTACT_BUDGET: usize = 512;
/// The same for joints that would otherwise be unstable or lose energy.
const JOINT_BUDGET: usize = 4_096;
/// The share of its size that a body should sink by at most.
const MAX_SINK: f64 = 0.005;
/// The radians that a jointed body should turn by at most in a sub-step.
const MAX_TURN: f64 = 0.15;
/// The same for a chain's zigzag. Near √2 it resonates with the sub-steps, and grows.
const MAX_ZIGZAG: f64 = 1.2;

#[derive(Clone, Copy, Default)]
pub(super) struct Island {
    pub is_awake: bool,
    /// Whether it has any contact or joint. If not, it is one body in free flight.
    pub has_constraints: bool,
    pub has_contacts: bool,
    pub has_joints: bool,
    /// Whether a fixed body, a wall or the world holds it.
    pub is_held: bool,
    /// Whether something keeps it moving, however slowly: a motor, a belt or a moving platform.
    pub is_driven: bool,
    /// Whether one of its bodies has not been still for long enough to sleep.
    pub is_restless: bool,
    /// It takes 2 to this power times the scene's sub-steps.
    pub level: u32,
    pub count: usize,
    pub mass: f64,
    /// That of its largest body.
    pub size: f64,
    /// The greatest of its bodies' squared accelerations.
    acceleration_squared: f64,
    /// The greatest 1 / (mass · size) of its bodies.
    inverse_mass_size: f64,
    /// The least squared rate of sub-steps that its joints need.
    joint_rate_squared: f64,
}

/// A solid contact, without what only the solver reads.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub contact: u32,
    pub bodies: [u32; 2],
    pub island: u32,
}

#[derive(Default)]
pub(super) struct Islands {
    pub list: Vec<Island>,
    /// The island of each body. Fixed bodies share the first, which stands for none.
    pub of_body: Vec<u32>,
    /// The bodies that are not fixed, in order.
    pub members: Vec<usize>,
    pub edges: Vec<Edge>,
    /// A union-find forest, in which each body's parent has a lower index.
    parents: Vec<u32>,
}

impl Islands {
    #[inline]
    pub fn of(&self, body: usize) -> &Island {
        &self.list[self.of_body[body] as usize]
    }

    /// The island of a contact or a joint between these bodies.
    #[inline]
    pub fn index_of_pair(&self, [a, b]: [u32; 2]) -> u32 {
        self.of_body[a as usize].max(self.of_body[b as usize])
    }

    #[inline]
    fn join(&mut self, pair: [u32; 2], bodies: &[RigidBody]) {
        if !pair.iter().any(|&body| bodies[body as usize].is_fixed()) {
            union_find::join(&mut self.parents, pair);
        }
    }
}

impl World {
    /// Finds the islands, and wakes every body of one that has an active body.
    pub(super) fn build_islands(&mut self, store: &mut Store, dt: f64) -> Result<()> {
        self.connect_bodies()?;
        self.number_islands()?;
        self.add_contacts_to_islands();
        self.add_joints_to_islands();
        let substep = dt / f64::from(self.settings.substeps);
        self.islands.list.iter_mut().for_each(|island| island.choose_level(substep));
        for &index in &self.islands.members {
            let body = &mut self.bodies[index];
            if !body.is_active && self.islands.of(index).is_awake {
                body.activate(dt);
                wake(body, store);
            }
        }
        Ok(())
    }

    fn connect_bodies(&mut self) -> Result<()> {
        let islands = &mut self.islands;
        resize(&mut islands.parents, self.bodies.len(), 0)?;
        self.stepped.iter().for_each(|&index| islands.parents[index as usize] = index);
        islands.edges.clear();
        for (index, contact) in self.contacts.iter().enumerate().filter(|(_, c)| c.is_solid()) {
            push(
                &mut islands.edges,
                Edge { contact: index as u32, bodies: contact.bodies, island: 0 },
            )?;
            islands.join(contact.bodies, &self.bodies);
        }
        self.joints.all().iter().for_each(|joint| islands.join(joint.bodies, &self.bodies));
        Ok(())
    }

    fn number_islands(&mut self) -> Result<()> {
        let Islands { list, of_body, members, parents, .. } = &mut self.islands;
        list.clear();
        list.push(Island::default());
        members.clear();
        resize(of_body, self.bodies.len(), 0)?;
        for index in self.stepped.iter().map(|&index| index as usize) {
            let body = &self.bodies[index];
            if body.is_fixed() {
                of_body[index] = 0;
                continue;
            }
            push(members, index)?;
            if parents[index] as usize == index {
                of_body[index] = list.len() as u32;
                push(list, Island::default())?;
            } else {
                of_body[index] = of_body[parents[index] as usize];
            }
            list[of_body[index] as usize].add(body);
        }
        Ok(())
    }

    fn add_contacts_to_islands(&mut self) {
        let Islands { list, of_body, edges, .. } = &mut self.islands;
        for edge in edges {
            let [a, b] = edge.bodies.map(|body| of_body[body as usize]);
            edge.island = a.max(b);
            let island = &mut list[edge.island as usize];
            (island.has_constraints, island.has_contacts) = (true, true);
            if a != b {
                island.hold_by(&self.bodies[edge.bodies[usize::from(b == 0)] as usize]);
            }
        }
    }

    fn add_joints_to_islands(&mut self) {
        for joint in self.joints.all() {
            let index = self.islands.index_of_pair(joint.bodies) as usize;
            if index == 0 {
                continue;
            }
            let (island, tension) = (&mut self.islands.list[index], joint.force.length());
            (island.has_constraints, island.has_joints) = (true, true);
            island.is_driven |= joint.is_driving();
            for (body, lever) in joint.bodies.into_iter().zip(joint.lever_lengths) {
                let body = &mut self.bodies[body as usize];
                if body.is_fixed() {
                    island.hold_by(body);
                    continue;
                }
                // A taut chain has a zigzag mode of frequency √(tension · length / inertia), and
                // one of rods has the same across its length.
                body.joint_stiffness += tension * lever;
                // A new joint has no force yet. At worst it will bear the weight of all.
                let is_new = body.is_edited && tension == 0.0;
                let guess = if is_new { island.mass * body.acceleration.length() } else { 0.0 };
                let across = joint
                    .rod_length()
                    .map_or(0.0, |rod| 4.0 * (tension + guess) / (rod * body.mass));
                let stiffness = body.joint_stiffness + 2.0 * guess * lever;
                let zigzag = (stiffness * body.inverse_inertia).max(across);
                let turning = if lever > 0.0 { body.start.spin / MAX_TURN } else { 0.0 };
                let rate_squared = (zigzag / (MAX_ZIGZAG * MAX_ZIGZAG)).max(turning * turning);
                island.joint_rate_squared = island.joint_rate_squared.max(rate_squared);
            }
        }
    }
}

impl Island {
    #[inline]
    fn add(&mut self, body: &RigidBody) {
        self.is_awake |= body.is_active;
        self.is_driven |= body.traits.surface_speed != 0.0;
        self.count += 1;
        self.mass += body.mass;
        self.size = self.size.max(body.size);
        self.acceleration_squared =
            self.acceleration_squared.max(body.acceleration.length_squared());
        if body.mass * body.size > 0.0 {
            self.inverse_mass_size = self.inverse_mass_size.max((body.mass * body.size).recip());
        }
    }

    fn hold_by(&mut self, fixed: &RigidBody) {
        self.is_held = true;
        self.is_driven |= fixed.start.is_moving() || fixed.traits.surface_speed != 0.0;
        self.is_awake |= fixed.is_active;
    }

    /// Halving the sub-step makes contacts four times as stiff, and halves what a joint turns by.
    fn choose_level(&mut self, substep: f64) {
        if !(self.has_joints || self.is_held) {
            return;
        }
        // At worst the body of least mass times size bears the weight of all.
        let load = self.mass * self.acceleration_squared.sqrt() * self.inverse_mass_size;
        let sink =
            if self.has_contacts && self.is_held { contact_sink(load, substep) } else { 0.0 };
        let level = |excess: f64, budget: usize| {
            let helps = |&level: &u32| excess > f64::from(1 << (2 * level));
            (0..MAX_LEVEL)
                .take_while(helps)
                .filter(|level| self.count << (level + 1) <= budget)
                .count()
        };
        let for_joints = level(self.joint_rate_squared * substep * substep, JOINT_BUDGET);
        self.level = level(sink / MAX_SINK, CONTACT_BUDGET).max(for_joints) as u32;
    }
}
