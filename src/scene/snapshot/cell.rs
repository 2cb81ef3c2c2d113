//! The saved form of each kind of value. These layouts are part of the format, and never change.

use crate::bodies::{
    Activity, BodyId, Character, CharacterState, Color, Event, EventKind, Filter, Footing,
    Material, PackedStar, Resistance, RigidTraits, Seek, Support,
};
use crate::bytes::{Reader, Writer, damaged};
use crate::error::Result;
use crate::math::{Coords, Vector};
use std::sync::Arc;

/// A value that snapshots hold. Reading checks its form; its range is checked with its body.
pub(super) trait Cell: Sized {
    fn write(&self, out: &mut Writer) -> Result<()>;
    fn read(input: &mut Reader) -> Result<Self>;
}

macro_rules! as_in_memory {
    ($($type:ty),+) => {$(
        impl Cell for $type {
            fn write(&self, out: &mut Writer) -> Result<()> {
                out.value(*self)
            }

            fn read(input: &mut Reader) -> Result<Self> {
                input.value()
            }
        }
    )+};
}

as_in_memory!(u32, u64, f64, [u8; 4], PackedStar);

impl<V: Vector> Cell for V {
    fn write(&self, out: &mut Writer) -> Result<()> {
        out.value(*self)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.value().ok().filter(|vector: &V| vector.is_in_range()).ok_or_else(damaged)
    }
}

macro_rules! field_by_field {
    ($($type:ident $(<$vector:ident>)? { $($field:tt),+ })+) => {$(
        impl$(<$vector: Vector>)? Cell for $type$(<$vector>)? {
            fn write(&self, out: &mut Writer) -> Result<()> {
                $(self.$field.write(out)?;)+
                Ok(())
            }

            fn read(input: &mut Reader) -> Result<Self> {
                Ok(Self { $($field: Cell::read(input)?),+ })
            }
        }
    )+};
}

field_by_field! {
    Color { 0 }
    Seek { target, speed }
    Material { restitution, friction }
    Resistance { drag, damping }
    Filter { layer, collides_with, sensor }
    RigidTraits { inertia, fixed_rotation, torque, angular_damping, rolling_resistance, surface_speed, one_way }
    Character { max_slope, step_height }
    Support { id, normal }
    Footing { ground, up, velocity, carried }
    CharacterState { settings, walk, footing }
}

impl Cell for Box<CharacterState> {
    fn write(&self, out: &mut Writer) -> Result<()> {
        (**self).write(out)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        CharacterState::read(input).map(Box::new)
    }
}

impl Cell for Arc<[BodyId]> {
    fn write(&self, out: &mut Writer) -> Result<()> {
        out.list(self)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.list().map(|ids| Self::from(&ids[..]))
    }
}

/// Only the breaking of a joint is followed by the joint's id.
impl<V: Vector> Cell for Event<V> {
    fn write(&self, out: &mut Writer) -> Result<()> {
        self.kind.write(out)?;
        self.time.write(out)?;
        self.a.write(out)?;
        self.b.write(out)?;
        out.value([self.point, self.normal])?;
        self.speed.write(out)?;
        self.count.write(out)?;
        self.joint.map_or(Ok(()), |joint| joint.write(out))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let kind = EventKind::read(input)?;
        Ok(Self {
            kind,
            time: Cell::read(input)?,
            a: Cell::read(input)?,
            b: Cell::read(input)?,
            point: Cell::read(input)?,
            normal: Cell::read(input)?,
            speed: Cell::read(input)?,
            count: Cell::read(input)?,
            joint: (kind == EventKind::JointBreak).then(|| Cell::read(input)).transpose()?,
        })
    }
}

impl Cell for Activity {
    fn write(&self, out: &mut Writer) -> Result<()> {
        match self {
            Self::Edited => out.value(0_u8),
            Self::Awake { still_for } => out.value(1_u8).and_then(|()| still_for.write(out)),
            Self::Asleep { acceleration } => {
                out.value(2_u8).and_then(|()| out.value(*acceleration))
            }
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        match input.value::<u8>()? {
            0 => Ok(Self::Edited),
            1 => Ok(Self::Awake { still_for: input.value()? }),
            2 => Ok(Self::Asleep { acceleration: input.value()? }),
            _ => Err(damaged()),
        }
    }
}

impl Cell for bool {
    fn write(&self, out: &mut Writer) -> Result<()> {
        out.value(u8::from(*self))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        [false, true].get(usize::from(input.value::<u8>()?)).copied().ok_or_else(damaged)
    }
}

impl<T: Cell> Cell for Option<T> {
    fn write(&self, out: &mut Writer) -> Result<()> {
        self.is_some().write(out)?;
        self.as_ref().map_or(Ok(()), |value| value.write(out))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        bool::read(input)?.then(|| T::read(input)).transpose()
    }
}

impl Cell for Coords {
    fn write(&self, out: &mut Writer) -> Result<()> {
        out.list(self.as_slice())
    }

    fn read(input: &mut Reader) -> Result<Self> {
        match input.list::<f64>()?[..] {
            [] => Ok(Self::default()),
            [x, y] => Ok([x, y].into()),
            [x, y, z] => Ok([x, y, z].into()),
            _ => Err(damaged()),
        }
    }
}

/// A kind is saved as its place here, so new ones go at the end.
const EVENT_KINDS: [EventKind; 8] = {
    use EventKind::*;
    [ContactBegin, ContactEnd, Merge, Wall, Arrive, Remove, Overflow, JointBreak]
};

impl Cell for EventKind {
    fn write(&self, out: &mut Writer) -> Result<()> {
        out.value(EVENT_KINDS.iter().take_while(|&kind| kind != self).count() as u8)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        EVENT_KINDS.get(usize::from(input.value::<u8>()?)).copied().ok_or_else(damaged)
    }
}
