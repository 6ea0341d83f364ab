//! An axle's motion as polynomials, sampled from the suspension solver. Everything here is in a
//! corner's own axes, and in mm and N.

use enum_map::Enum;
use nalgebra::DMatrix;
use suspension::{
    AxleRig, Line, LoadCase, RigSetting, SpringLaw, Suspension, WheelReading, WheelSetting,
};

use crate::compliance::{Compliance, deflection};
use crate::polynomial::{NODES, fit, node};

/// The shares of the wanted range that are tried, until the linkage reaches all of it smoothly.
const RANGES: [f64; 6] = [1.0, 0.8, 0.64, 0.48, 0.32, 0.16];
/// The map reaches this much further than the suspension's own sweep of travel.
const TRAVEL_MARGIN: f64 = 1.25;
/// The fit may miss a node by this angle, in degrees, or by this share of the largest steer.
const LARGEST_MISFIT_DEG: f64 = 0.03;
const LARGEST_MISFIT_SHARE: f64 = 0.005;

/// What is mapped.
#[derive(Clone, Copy, Debug, Enum)]
pub(crate) enum Mapped {
    CenterX,
    CenterY,
    GibbsX,
    GibbsY,
    GibbsZ,
    /// The vertical force at the wheel center that holds it.
    Support,
    /// The main spring's compression from rest. The next two are compressions too.
    Spring,
    Damper,
    HeaveSpring,
}

/// How far the rack must be able to go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    /// Far enough to steer the wheels by this angle.
    pub steer_deg: f64,
    /// And at least this far.
    pub rack_mm: f64,
}

/// One corner of an axle.
#[derive(Clone, Debug)]
pub(crate) struct CornerMap {
    /// A row for each term, and a column for each of the [`Mapped`].
    pub coefficients: DMatrix<f64>,
    /// The wheel center at rest.
    pub center_mm: [f64; 3],
    /// The outward spin axis, as it is drawn.
    pub spin_axis: [f64; 3],
    pub laws: Vec<(Line, SpringLaw)>,
}

/// A whole axle.
#[derive(Clone, Debug)]
pub(crate) struct AxleMap {
    /// The right corner, and the left.
    pub corners: [CornerMap; 2],
    /// Their compliances, unless the linkage is rigid.
    pub compliances: Option<[Compliance; 2]>,
    /// The lowest and the highest travel that is mapped.
    pub travel_mm: [f64; 2],
    /// The largest rack travel that is mapped, either way.
    pub rack_mm: f64,
    /// The wheels' mean steer to the left for each mm of rack to the right, at rest, in radians.
    pub steer_gain: f64,
    /// Whether it covers less than was wanted, since the linkage does not reach all of that smoothly.
    pub is_cut_short: bool,
}

impl AxleMap {
    /// Maps an axle whose corners each carry about `weight_n`. Only one that is given a `reach` steers.
    pub fn new(
        suspension: &Suspension,
        weight_n: f64,
        reach: Option<Reach>,
    ) -> Result<Self, String> {
        let map = suspension.on_axle_rig(|rig| Self::on_rig(rig, suspension, weight_n, reach));
        map.unwrap_or(Err("has no equilibrium at its design height".to_owned()))
    }

    fn on_rig(
        rig: &mut dyn AxleRig,
        suspension: &Suspension,
        weight_n: f64,
        reach: Option<Reach>,
    ) -> Result<Self, String> {
        let locks = || "locks up near its design position; analyze it to see where".to_owned();
        let (radius_mm, last_side) = (suspension.wheel_radius_mm(), rig.corners() - 1);
        let probe_mm = if reach.is_some() { radius_mm / 1000.0 } else { 0.0 };
        let at_rack = |rack_mm| RigSetting { rack_mm, ..RigSetting::default() };
        let near_rest = rig.measure(&[0.0, probe_mm, -probe_mm].map(at_rack)).ok_or_else(locks)?;
        // In its own axes, a right wheel steers to the left by turning about +z, and a left one about -z.
        let steer = |side: usize| {
            let turn = deflection(&near_rest[2][side], &near_rest[1][side]);
            // Seen from above, a cambered wheel also steers by turning about a level axis.
            let [x, y, z] = rig.spin_axis(side);
            (turn[4] - z * (turn[2] * x + turn[3] * y) / (x * x + y * y))
                * if side == 0 { 1.0 } else { -1.0 }
        };
        let steer_gain =
            if reach.is_some() { (steer(0) + steer(last_side)) / (4.0 * probe_mm) } else { 0.0 };
        let compliances = match rig.is_rigid() {
            true => None,
            false => Some(
                Compliance::measure(rig, weight_n, radius_mm)
                    .ok_or("gives way under a force of its own weight; stiffen its bushings")?,
            ),
        };

        let wanted_rack_mm = reach.map_or(0.0, |reach| {
            (reach.steer_deg.to_radians() / steer_gain.abs()).max(reach.rack_mm).min(radius_mm)
        });
        let sweep = suspension.load_cases().inputs(LoadCase::ParallelTravel);
        let longest = sweep[0].abs().max(sweep[sweep.len() - 1]);
        let ends = [sweep[0].min(-0.5 * longest), sweep[sweep.len() - 1].max(0.5 * longest)];
        let rest = near_rest[0];
        for share in RANGES {
            let travel_mm = ends.map(|end| share * TRAVEL_MARGIN * end);
            let rack_mm = share * wanted_rack_mm;
            let settings: Vec<_> =
                (0..NODES).map(|index| setting_at(index, travel_mm, rack_mm)).collect();
            let Some(readings) = rig.measure(&settings) else { continue };
            let fitted = [0, last_side].map(|side| fit(side, &values_of(&readings, &rest, side)));
            let allowed = LARGEST_MISFIT_DEG
                .to_radians()
                .max(LARGEST_MISFIT_SHARE * steer_gain.abs() * rack_mm);
            // A Gibbs vector is half the angle.
            let angles = Mapped::GibbsX as usize..=Mapped::GibbsZ as usize;
            if !fitted
                .iter()
                .flat_map(|(_, misfits)| &misfits[angles.clone()])
                .all(|it| 2.0 * it < allowed)
            {
                continue;
            }
            let mut coefficients = fitted.map(|(coefficients, _)| coefficients);
            if suspension.is_symmetric() {
                // The two fits' errors differ, and would make a symmetric car pull to one side.
                let mean = 0.5 * (&coefficients[0] + &coefficients[1]);
                coefficients = [mean.clone(), mean];
            }
            let [right, left] = coefficients;
            let corner = |side: usize, coefficients| CornerMap {
                coefficients,
                center_mm: rest[side].center_mm,
                spin_axis: rig.spin_axis(side),
                laws: rig.laws(side).to_vec(),
            };
            let corners = [corner(0, right), corner(last_side, left)];
            let is_cut_short = share < 1.0;
            return Ok(Self { corners, compliances, travel_mm, rack_mm, steer_gain, is_cut_short });
        }
        Err(locks())
    }
}

fn setting_at(index: usize, [lowest, highest]: [f64; 2], rack_mm: f64) -> RigSetting {
    let right = node(index, 0);
    let wheel = |place: f64| WheelSetting {
        travel_mm: lowest + 0.5 * (place + 1.0) * (highest - lowest),
        ..WheelSetting::default()
    };
    RigSetting { rack_mm: right.rack * rack_mm, wheels: [wheel(right.own), wheel(right.other)] }
}

/// A row for each reading of a side's wheel, with a column for each of the [`Mapped`]. Positions and
/// lengths are changes from rest.
fn values_of(
    readings: &[[WheelReading; 2]],
    rest: &[WheelReading; 2],
    side: usize,
) -> DMatrix<f64> {
    DMatrix::from_fn(readings.len(), Mapped::LENGTH, |row, column| {
        let (now, rest) = (&readings[row][side], &rest[side]);
        match Mapped::from_usize(column) {
            Mapped::CenterX => now.center_mm[0] - rest.center_mm[0],
            Mapped::CenterY => now.center_mm[1] - rest.center_mm[1],
            Mapped::GibbsX => now.gibbs[0],
            Mapped::GibbsY => now.gibbs[1],
            Mapped::GibbsZ => now.gibbs[2],
            Mapped::Support => now.support_n,
            Mapped::Spring => rest.spring_mm - now.spring_mm,
            Mapped::Damper => rest.damper_mm - now.damper_mm,
            Mapped::HeaveSpring => rest.heave_spring_mm - now.heave_spring_mm,
        }
    })
}
