//! How a wheel gives way under loads while its center is held at design height. Everything here is
//! in a corner's own axes, and in mm and N.

use nalgebra::{Matrix5, Matrix5x4, Vector3, Vector5};
use suspension::{AxleRig, RigSetting, WheelReading, WheelSetting};

/// The loads that find the rates are this share of the corner's weight.
const PROBE_SHARE: f64 = 0.01;
/// The curvature is found under these multiples of the corner's weight.
const LEVELS: [f64; 4] = [-1.2, -0.6, 0.6, 1.2];

/// A wheel's compliance. A load is the force along x and y at the wheel center and the couple about
/// x, y and z. A deflection is the shift and the rotation along the same axes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Compliance {
    /// The deflection for each of the wheel's own loads.
    pub own: Matrix5<f64>,
    /// The deflection for each of the other wheel's loads.
    pub other: Matrix5<f64>,
    /// What progressive bushings add, for the square and the cube of the force at the patch along x,
    /// and then of that along y.
    pub curvature: Matrix5x4<f64>,
    /// The curvature holds up to this force.
    pub largest_force_n: f64,
    /// How far the damper's ends part for each newton between them.
    pub of_damper: f64,
}

impl Compliance {
    /// The right and the left wheel's, for a corner of this weight and wheel radius.
    pub fn measure(rig: &mut dyn AxleRig, weight_n: f64, radius_mm: f64) -> Option<[Self; 2]> {
        let corners = rig.corners();
        let probe = |load: usize| PROBE_SHARE * weight_n * if load < 2 { 1.0 } else { radius_mm };
        let on_one = |side: usize, load: Vector5<f64>| {
            let mut loads = [Vector5::zeros(); 2];
            loads[side] = load;
            loads
        };
        // Braking loads both wheels alike, and cornering loads one inward and the other outward.
        let at_patch = |axis: usize, force: f64| match axis {
            0 => [Vector5::new(force, 0.0, 0.0, -radius_mm * force, 0.0); 2],
            _ => [force, -force].map(|it| Vector5::new(0.0, it, radius_mm * it, 0.0, 0.0)),
        };
        let mut loads = vec![[Vector5::zeros(); 2]];
        for side in 0..corners {
            loads.extend((0..5).map(|load| on_one(side, Vector5::ith(load, probe(load)))));
        }
        let first_level = loads.len();
        loads.extend((0..2).flat_map(|axis| LEVELS.map(|level| at_patch(axis, level * weight_n))));
        let mut settings: Vec<_> = loads.iter().map(setting_of).collect();
        let pushed = WheelSetting { damper_push_n: weight_n, ..WheelSetting::default() };
        settings.push(RigSetting { rack_mm: 0.0, wheels: [pushed; 2] });
        let readings = rig.measure(&settings)?;

        let of_side = |side: usize| {
            let rest = &readings[0][side];
            let deflection = |setting: usize| deflection(rest, &readings[setting][side]);
            let rates = |loaded: usize| match loaded < corners {
                true => Matrix5::from_fn(|row, load| {
                    deflection(1 + 5 * loaded + load)[row] / probe(load)
                }),
                false => Matrix5::zeros(),
            };
            let (own, other) = (rates(side), rates(1 - side));
            // The levels are symmetric, so the square and the cube are fitted each on its own.
            let curvature = |column: usize| {
                let (axis, power) = (column / 2, 2 + column as i32 % 2);
                let (mut sum, mut norm) = (Vector5::zeros(), 0.0);
                for setting in (first_level + LEVELS.len() * axis..).take(LEVELS.len()) {
                    let load = &loads[setting];
                    let basis = load[side][axis].powi(power);
                    sum +=
                        basis * (deflection(setting) - own * load[side] - other * load[1 - side]);
                    norm += basis * basis;
                }
                sum / norm
            };
            Self {
                own,
                other,
                curvature: Matrix5x4::from_columns(&[0, 1, 2, 3].map(curvature)),
                largest_force_n: LEVELS[3] * weight_n,
                of_damper: (readings[loads.len()][side].damper_mm - rest.damper_mm) / weight_n,
            }
        };
        Some([of_side(0), of_side(corners - 1)])
    }
}

fn setting_of(loads: &[Vector5<f64>; 2]) -> RigSetting {
    let wheel = |load: Vector5<f64>| WheelSetting {
        force_n: [load[0], load[1]],
        couple_nmm: [load[2], load[3], load[4]],
        ..WheelSetting::default()
    };
    RigSetting { rack_mm: 0.0, wheels: loads.map(wheel) }
}

/// The shift and the small rotation that take a wheel from one reading to another.
pub(crate) fn deflection(from: &WheelReading, to: &WheelReading) -> Vector5<f64> {
    let (before, after) = (Vector3::from(from.gibbs), Vector3::from(to.gibbs));
    let rotation = 2.0 * (after - before + before.cross(&after)) / (1.0 + before.dot(&after));
    let shift = Vector3::from(to.center_mm) - Vector3::from(from.center_mm);
    Vector5::new(shift.x, shift.y, rotation.x, rotation.y, rotation.z)
}
