//! Scenes of gravity alone: a star cluster, the planets, and two famous three-body problems.

use super::{Preset, PresetOptions};
use crate::bodies::{Body, Color};
use crate::error::Result;
use crate::forces::Gravity;
use crate::integrate::Integrator;
use crate::scene::{Plummer, Scene};
use crate::simulation::View;
use glam::{DVec2, dvec2};

pub(super) const CLUSTER: Preset = Preset {
    name: "cluster",
    about: "A ball of stars in 3D, held up by their own random motion.",
    build: cluster,
};

pub(super) const SOLAR_SYSTEM: Preset = Preset {
    name: "solar-system",
    about: "The Sun and planets from 1 January 2000 on, in metres, kilograms and seconds.",
    build: solar_system,
};

pub(super) const FIGURE_EIGHT: Preset = Preset {
    name: "figure-eight",
    about: "Three equal masses chase each other round one figure of eight.",
    build: figure_eight,
};

pub(super) const THREE_BODY: Preset = Preset {
    name: "three-body",
    about: "Masses 3, 4 and 5 fall from rest, dance chaotically, and throw the lightest out.",
    build: three_body,
};

const TRIO: [Color; 3] = [Color::hex(0xe8921e), Color::hex(0x4aa0f5), Color::hex(0xf5669a)];

fn cluster(options: &PresetOptions) -> Result<Scene> {
    let stars =
        Plummer::new(options.count.unwrap_or(10_000)).body(Body::new().color(Color::hex(0xe09a40)));
    Ok(Scene::new()
        .dimensions(3)
        .dt(0.02)
        .force(Gravity::new().softening(0.05))
        .population(stars)
        .view(View::new().center([0.0; 3]).width(8.0).height(8.0).orbit(0.1)))
}

/// Name, colour, mass and radius; then position and velocity about the barycentre at Julian date
/// 2451545.0, on the axes of the Earth's equator. The states are from JPL's ephemeris DE421.
/// A planet's mass includes its moons'.
type Planet = (&'static str, u32, f64, f64, [f64; 3], [f64; 3]);

#[rustfmt::skip]
const PLANETS: [Planet; 10] = [
    ("Sun", 0xf0960f, 1.988409871311518e30, 6.957e8,
        [-1067598681.07, -395988832.89, -138071036.27],
        [9.312569289, -11.70150765, -5.251247671]),
    ("Mercury", 0xa0968d, 3.3010338162803765e23, 2.4397e6,
        [-20529325137.8, -60323955479.99, -30130845755.31],
        [37004.304387814, -8541.376231973, -8398.373333422]),
    ("Venus", 0xc4a058, 4.867305814842025e24, 6.0518e6,
        [-108524092743.45, -7318517511.72, 3548115874.38],
        [1391.218587983, -32029.519942558, -14497.086715497]),
    ("Earth", 0x4a9cf5, 6.04562630252712e24, 6.371e6,
        [-27570175523.31, 132358187772.93, 57417722693.98],
        [-29777.128220177, -5037.847146771, -2184.306365888]),
    ("Mars", 0xf07850, 6.416908921385045e23, 3.3895e6,
        [206980541971.0, -186369835.61, -5667233104.43],
        [1171.985013152, 23906.708192941, 10933.920650325]),
    ("Jupiter", 0xc98f55, 1.8985176692686925e27, 6.9911e7,
        [597499986022.76, 408990381907.36, 160756218965.64],
        [-7900.525062283, 10171.796549817, 4552.467367493]),
    ("Saturn", 0xb8a04e, 5.6845789371170265e26, 5.8232e7,
        [957317526140.57, 923319670953.03, 340162788995.82],
        [-7422.709426027, 6097.474824543, 2837.682292941]),
    ("Uranus", 0x45b3bd, 8.681882144944089e25, 2.5362e7,
        [2157907516518.79, -1871306812927.86, -850106410638.52],
        [4646.335882393, 4251.153497545, 1796.171746466]),
    ("Neptune", 0x6284f5, 1.0243074180063856e26, 2.4622e7,
        [2513979090535.33, -3438170415328.23, -1469851221096.34],
        [4475.215434163, 2877.104165007, 1066.200621271]),
    ("Pluto", 0xab9682, 1.4638239216097657e22, 1.1883e6,
        [-1478399422324.0, -4185975816433.85, -860878354068.84],
        [5253.463454466, -1964.080096506, -2195.770813713]),
];

/// The tilt of the Earth's equator to its orbit in the year 2000, in radians.
const OBLIQUITY: f64 = 0.409_092_804;

fn solar_system(_: &PresetOptions) -> Result<Scene> {
    const DAY: f64 = 86_400.0;
    // Turning about x lays the orbits in the xy plane, as people picture them.
    let (sin, cos) = libm::sincos(OBLIQUITY);
    let ecliptic = |[x, y, z]: [f64; 3]| [x, y * cos + z * sin, z * cos - y * sin];
    let bodies = PLANETS.iter().map(|&(name, color, mass, radius, position, velocity)| {
        let body = Body::new().name(name).color(Color::hex(color)).mass(mass).radius(radius);
        body.position(ecliptic(position)).velocity(ecliptic(velocity))
    });
    let view = View::new()
        .center([0.0; 3])
        .elevation(1.0)
        .width(1.75e12)
        .height(1.45e12)
        .trails(true)
        .glow("Sun")
        .min_pixel_radius(3.5);
    Ok(Scene::new()
        .dimensions(3)
        .dt(2.0 * DAY)
        .integrator(Integrator::Adaptive)
        .force(Gravity::new().constant(6.6743e-11))
        .bodies(bodies.collect::<Vec<_>>())
        .view(view))
}

fn trio(states: [(f64, DVec2, DVec2); 3], size: f64) -> Scene {
    let bodies = states.iter().zip(TRIO).map(|(&(mass, position, velocity), color)| {
        Body::new()
            .mass(mass)
            .position(position)
            .velocity(velocity)
            .radius(size * mass.sqrt())
            .color(color)
    });
    Scene::new()
        .integrator(Integrator::Adaptive)
        .force(Gravity::new())
        .bodies(bodies.collect::<Vec<_>>())
}

/// The orbit of Moore (1993), and Chenciner and Montgomery (2000), with Simó's starting values.
fn figure_eight(_: &PresetOptions) -> Result<Scene> {
    let (position, velocity) =
        (dvec2(0.970_004_36, -0.243_087_53), dvec2(0.466_203_685, 0.432_365_73));
    let states = [
        (1.0, position, velocity),
        (1.0, -position, velocity),
        (1.0, DVec2::ZERO, -2.0 * velocity),
    ];
    Ok(trio(states, 0.05).view(View::new().center([0.0, 0.0]).width(2.8).height(1.4).trails(true)))
}

/// Burrau's problem (1913): each mass lies opposite the side of its own length.
fn three_body(_: &PresetOptions) -> Result<Scene> {
    let corners = [(3.0, dvec2(1.0, 3.0)), (4.0, dvec2(-2.0, -1.0)), (5.0, dvec2(1.0, -1.0))];
    let states = corners.map(|(mass, position)| (mass, position, DVec2::ZERO));
    Ok(trio(states, 0.05)
        .dt(0.04)
        .view(View::new().center([0.0, 0.5]).width(9.0).height(7.5).trails(true)))
}
