//! The weights of Gauss–Legendre collocation on eight nodes, a method of order 16.
//!
//! Over a sub-step, with time scaled to run from 0 to 1, the acceleration is taken to be the
//! polynomial through its values at the nodes. Every weight is an integral of that polynomial,
//! worked out while compiling.

pub(super) const NODES: usize = 8;

/// One number for each node.
pub(super) type Weights = [f64; NODES];

/// The Legendre polynomials of `degree` and the degree below, at `x` in −1..1.
const fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut value, mut below, mut n) = (1.0, 0.0, 0);
    while n < degree {
        let k = n as f64;
        (value, below) = (((2.0 * k + 1.0) * x * value - k * below) / (k + 1.0), value);
        n += 1;
    }
    (value, below)
}

/// The nodes and weights of Gauss's rule on 0..1, by Newton's method from rough roots.
const GAUSS: (Weights, Weights) = {
    let rough = [-0.96, -0.8, -0.53, -0.18, 0.18, 0.53, 0.8, 0.96];
    let (mut times, mut weights, mut node) = ([0.0; NODES], [0.0; NODES], 0);
    while node < NODES {
        let (mut x, mut slope, mut iteration) = (rough[node], 0.0, 0);
        while iteration < 8 {
            let (value, below) = legendre(NODES, x);
            slope = NODES as f64 * (below - x * value) / (1.0 - x * x);
            x -= value / slope;
            iteration += 1;
        }
        (times[node], weights[node]) = (0.5 + 0.5 * x, 1.0 / ((1.0 - x * x) * slope * slope));
        node += 1;
    }
    (times, weights)
};

/// The weight of each node in the polynomial's value at `time`.
pub(super) const fn interpolation(time: f64) -> Weights {
    let (mut weights, mut pair) = ([1.0; NODES], 0);
    while pair < NODES * NODES {
        let (node, other) = (pair / NODES, pair % NODES);
        if other != node {
            weights[node] *= (time - GAUSS.0[other]) / (GAUSS.0[node] - GAUSS.0[other]);
        }
        pair += 1;
    }
    weights
}

/// How the state at one time follows from the accelerations at the nodes.
#[derive(Clone, Copy)]
pub(super) struct Quadrature {
    pub time: f64,
    /// The first integral of the polynomial.
    pub velocity: Weights,
    /// The second.
    pub position: Weights,
}

impl Quadrature {
    const fn at(time: f64) -> Self {
        let (mut velocity, mut position, mut pair) = ([0.0; NODES], [0.0; NODES], 0);
        while pair < NODES * NODES {
            let (node, sample) = (pair / NODES, pair % NODES);
            let share = time * GAUSS.1[sample] * interpolation(time * GAUSS.0[sample])[node];
            velocity[node] += share;
            position[node] += share * time * (1.0 - GAUSS.0[sample]);
            pair += 1;
        }
        Self { time, velocity, position }
    }
}

/// Just after the start of the sub-step. The very start may be a singular point of a force.
pub(super) const START: Quadrature = Quadrature::at(1e-5);

/// The end of the sub-step.
pub(super) const END: Quadrature = Quadrature::at(1.0);

/// The nodes themselves.
pub(super) static AT_NODES: [Quadrature; NODES] = {
    let (mut moments, mut node) = ([END; NODES], 0);
    while node < NODES {
        moments[node] = Quadrature::at(GAUSS.0[node]);
        node += 1;
    }
    moments
};

/// The weight of each node in the polynomial's Legendre coefficient of `degree`. Where the
/// acceleration is well resolved, these fall off geometrically with the degree.
pub(super) const fn coefficient(degree: usize) -> Weights {
    let (mut weights, mut node) = ([0.0; NODES], 0);
    while node < NODES {
        let value = legendre(degree, 2.0 * GAUSS.0[node] - 1.0).0;
        weights[node] = (2 * degree + 1) as f64 * GAUSS.1[node] * value;
        node += 1;
    }
    weights
}
