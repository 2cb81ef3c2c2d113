//! Divides the joints into mechanisms, and orders each one's joints for its matrix.

use super::Group;
use super::mechanism::Mechanism;
use super::slots::Slots;
use crate::error::{Result, push, resize};
use crate::rigid::JointState;
use crate::rigid::body::RigidBody;
use crate::rigid::joints::Joints;

/// A mechanism is solved directly if each joint reaches back this many others in the order, as a
/// root mean square. In a chain that is 1, and in a net it is the width.
const MAX_BANDWIDTH: usize = 12;

/// How the joints are solved. It follows from which bodies they join.
#[derive(Default)]
pub(super) struct JointPlan {
    mechanisms: Vec<Mechanism>,
    /// The index and the bodies of each joint whose pin is left to sequential impulses.
    pub pins: Vec<(u32, [u32; 2])>,
    /// The revision of the joints that it was made from.
    revision: Option<u64>,
}

impl JointPlan {
    pub fn update(&mut self, joints: &Joints, bodies: &[RigidBody]) -> Result<()> {
        if self.revision == Some(joints.revision) {
            return Ok(());
        }
        self.mechanisms.clear();
        self.pins.clear();
        let (all, mut graph) = (joints.all(), Graph::new(joints.all(), bodies)?);
        let mut order = Vec::new();
        for first in 0..all.len() {
            graph.search_from(first, &mut order)?;
            let is_direct = graph.is_narrow(&order);
            if !is_direct {
                order.sort_unstable();
                for &index in order.iter().filter(|&&index| all[index as usize].has_pin()) {
                    push(&mut self.pins, (index as u32, all[index as usize].bodies))?;
                }
                order.retain(|&index| !all[index as usize].is_only_a_pin());
            }
            if !order.is_empty() {
                push(&mut self.mechanisms, Mechanism::new(&order, all, bodies, is_direct))?;
            }
        }
        self.revision = Some(joints.revision);
        Ok(())
    }

    /// Starts the mechanisms of a group on their step.
    pub fn prepare(&mut self, group: &Group, joints: &[JointState], slots: &Slots) {
        self.mechanisms.iter_mut().for_each(|mechanism| mechanism.prepare(group, joints, slots));
    }

    /// The mechanisms of the group that was last prepared.
    pub fn active(&mut self) -> impl Iterator<Item = &mut Mechanism> {
        self.mechanisms.iter_mut().filter(|mechanism| mechanism.is_active)
    }
}

/// Joints as the neighbours of each other through the bodies that can move.
struct Graph<'a> {
    joints: &'a [JointState],
    bodies: &'a [RigidBody],
    /// A body and one of its joints in each entry, in order.
    incidences: Vec<u64>,
    has_joint: Vec<bool>,
    /// This and the next have an entry for each incidence. A body uses that of its first.
    has_body: Vec<bool>,
    /// The place in the order of each body's first joint.
    first_places: Vec<Option<usize>>,
}

impl<'a> Graph<'a> {
    fn new(joints: &'a [JointState], bodies: &'a [RigidBody]) -> Result<Self> {
        let (incidences, has_joint, has_body) = Default::default();
        let mut graph =
            Self { joints, bodies, incidences, has_joint, has_body, first_places: Vec::new() };
        for index in 0..joints.len() {
            for body in graph.movable_ends(index) {
                push(&mut graph.incidences, (body as u64) << 32 | index as u64)?;
            }
        }
        graph.incidences.sort_unstable();
        let count = graph.incidences.len();
        resize(&mut graph.has_joint, joints.len(), false)?;
        resize(&mut graph.has_body, count, false)?;
        resize(&mut graph.first_places, count, None)?;
        Ok(graph)
    }

    fn movable_ends(&self, joint: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (ends, bodies) = (self.joints[joint].bodies.map(|body| body as usize), self.bodies);
        ends.into_iter().filter(move |&body| !bodies[body].is_fixed())
    }

    fn first_incidence(&self, body: usize) -> usize {
        self.incidences.partition_point(|&entry| entry >> 32 < body as u64)
    }

    /// Lists the mechanism of a joint, unless an earlier search has. The order is breadth first and
    /// reversed, which keeps the matrix's envelope small (Cuthill and McKee 1969, George 1971).
    fn search_from(&mut self, first: usize, order: &mut Vec<u64>) -> Result<()> {
        order.clear();
        if self.movable_ends(first).next().is_some()
            && !std::mem::replace(&mut self.has_joint[first], true)
        {
            order.push(first as u64);
        }
        let mut next = 0;
        while let Some(&joint) = order.get(next) {
            next += 1;
            for body in self.movable_ends(joint as usize) {
                let start = self.first_incidence(body);
                if std::mem::replace(&mut self.has_body[start], true) {
                    continue;
                }
                let own = self.incidences[start..]
                    .iter()
                    .take_while(|&&entry| entry >> 32 == body as u64);
                for other in own.map(|&entry| entry as u32) {
                    if !std::mem::replace(&mut self.has_joint[other as usize], true) {
                        push(order, other.into())?;
                    }
                }
            }
        }
        order.reverse();
        Ok(())
    }

    fn is_narrow(&mut self, order: &[u64]) -> bool {
        let mut cost = 0;
        for (place, &joint) in order.iter().enumerate() {
            let firsts = self.movable_ends(joint as usize).map(|body| {
                let start = self.first_incidence(body);
                *self.first_places[start].get_or_insert(place)
            });
            let width = (place - firsts.min().unwrap_or(place)) as u64;
            cost += width * width;
        }
        cost <= (order.len() * MAX_BANDWIDTH * MAX_BANDWIDTH) as u64
    }
}
