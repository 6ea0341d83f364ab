//! What a file states of the whole car, in the vehicle file's units. What it lacks is `None`.

use crate::import::draft::Provenance;
use crate::import::wheel::Sourced;
use crate::read::{Damping, ParsedTire};

/// The car's numbers. Its wheelbase, its height and its torque shares are not among them, since the
/// front suspension's `[vehicle]` table has those.
#[derive(Default)]
pub(crate) struct CarValues {
    pub total_kg: Option<Sourced>,
    pub front_share: Option<Sourced>,
    pub cg_right_mm: Option<Sourced>,
    /// In roll, pitch and yaw.
    pub body_inertia: [Option<Sourced>; 3],
    /// The front and the rear axle.
    pub axles: [AxleValues; 2],
    /// What was worked out.
    pub conclusions: Vec<String>,
}

/// One axle's numbers, for one corner.
#[derive(Default)]
pub(crate) struct AxleValues {
    pub unsprung_kg: Option<Sourced>,
    /// About a diameter, and about the axle.
    pub wheel_inertia: Option<([f64; 2], Provenance)>,
    pub damping: Option<(Damping, Provenance)>,
    pub tire: ParsedTire,
    /// The simple tire's vertical rate in N/mm, unless `tire` has one.
    pub tire_rate: Option<Sourced>,
}
