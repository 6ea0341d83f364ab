//! A tire, checked and ready to give forces.

use std::path::PathBuf;

use fearless_simd::{Level, dispatch};
use lanes::{Lanes, Real, vectorized};
use serde::Serialize;

use crate::{Coefficients, Contact, Forces};

/// One tire.
#[derive(Clone, Debug, PartialEq)]
pub struct Tire {
    /// Its numbers.
    pub coefficients: Coefficients,
    /// The side of the car that they describe. On the other side the tire is their mirror image.
    pub side: Side,
    /// Where the numbers come from.
    pub version: Version,
    /// Its file. The path is empty for a simple tire.
    pub path: PathBuf,
    /// What to know of the file's data.
    pub warnings: Vec<String>,
}

/// A side of the car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The driver's left.
    Left,
    /// The driver's right.
    Right,
}

/// The set of equations that a tire was fitted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Magic Formula 5.2, which also reads 5.0 and 5.1.
    Mf52,
    /// ADAMS's name for the same equations.
    Pac2002,
    /// Magic Formula 6.1.
    Mf61,
    /// Magic Formula 6.2, whose forces are those of 6.1.
    Mf62,
    /// A [`SimpleTire`](crate::SimpleTire).
    Simple,
}

impl Version {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mf52 => "Magic Formula 5.2",
            Self::Pac2002 => "PAC2002",
            Self::Mf61 => "Magic Formula 6.1",
            Self::Mf62 => "Magic Formula 6.2",
            Self::Simple => "simple tire",
        }
    }
}

impl Tire {
    /// The load that its fit is centered on, in N.
    pub fn nominal_load_n(&self) -> f64 {
        self.coefficients.fnomin * self.coefficients.lfzo
    }

    /// Its vertical rate at a pressure, in N/m.
    pub fn vertical_rate(&self, pressure_pa: f64) -> f64 {
        let Coefficients { vertical_stiffness, pfz1, nompres, presmin, presmax, .. } =
            self.coefficients;
        vertical_stiffness * (1.0 + pfz1 * (pressure_pa.clamp(presmin, presmax) / nompres - 1.0))
    }

    /// Upright and rolling freely under a load in N, at its file's speed and pressure.
    pub fn rolling(&self, load: f64) -> Contact {
        let Coefficients { longvl: speed, inflpres: pressure, .. } = self.coefficients;
        Contact { load, slip_ratio: 0.0, slip_angle: 0.0, inclination: 0.0, speed, pressure }
    }

    /// 1 if its numbers describe this side of the car, and -1 if they are to be mirrored there.
    pub fn mirror_on(&self, side: Side) -> f64 {
        if side == self.side { 1.0 } else { -1.0 }
    }

    /// Its forces on a side of the car.
    pub fn forces(&self, side: Side, contact: Contact) -> Forces {
        self.coefficients.forces(contact, self.mirror_on(side))
    }

    /// Its forces at many contacts, eight at a time.
    pub fn forces_of_many(&self, side: Side, contacts: &[Contact]) -> Vec<Forces> {
        dispatch!(Level::new(), simd => self.in_lanes(Lanes::zero(simd), side, contacts))
    }

    fn in_lanes<T: Real>(&self, zero: T, side: Side, contacts: &[Contact]) -> Vec<Forces> {
        let coefficients = Coefficients::in_lanes(zero, &vec![&self.coefficients; T::LANES]);
        let mut all = Vec::with_capacity(contacts.len());
        for batch in contacts.chunks(T::LANES) {
            // Spare lanes repeat the first contacts.
            let gather =
                |of: fn(&Contact) -> f64| zero.with_lanes(|lane| of(&batch[lane % batch.len()]));
            let contact = Contact {
                load: gather(|it| it.load),
                slip_ratio: gather(|it| it.slip_ratio),
                slip_angle: gather(|it| it.slip_angle),
                inclination: gather(|it| it.inclination),
                speed: gather(|it| it.speed),
                pressure: gather(|it| it.pressure),
            };
            let forces = vectorized!(zero, {
                coefficients.forces(contact, zero.splat(self.mirror_on(side)))
            });
            all.extend((0..batch.len()).map(|lane| Forces {
                fx: forces.fx.lanes()[lane],
                fy: forces.fy.lanes()[lane],
                mx: forces.mx.lanes()[lane],
                my: forces.my.lanes()[lane],
                mz: forces.mz.lanes()[lane],
                slip_stiffness: forces.slip_stiffness.lanes()[lane],
                cornering_stiffness: forces.cornering_stiffness.lanes()[lane],
                relaxation_length: forces.relaxation_length.lanes()[lane],
            }));
        }
        all
    }
}
