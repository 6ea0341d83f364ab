//! Both corners of an axle at one travel, roll and steer together, for drawing and for checks.

use serde::{Deserialize, Serialize};

use crate::gauge::Reading;
use crate::solver::{Continuation, Loaded, WheelLoad};
use crate::{Gauge, LoadCase, Output, Suspension};

/// The wheels' paths are taken over this share of their radius.
const PATH_STEP: f64 = 1e-5;

/// Where an axle is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pose {
    /// Both wheels' rise.
    pub travel_mm: f64,
    /// The body's lean to the right. It raises the right wheel by the half track times its tangent,
    /// and lowers the left wheel as far.
    pub roll_deg: f64,
    /// The rack's shift to the right, if the axle has one.
    pub rack_mm: f64,
}

/// An axle in a pose, or as near it as the linkage goes.
#[derive(Clone, Debug)]
pub struct PosedAxle {
    /// The right corner, and the left one as a mirror shows it.
    pub corners: [PosedCorner; 2],
    /// The y and z at which the lines square to both patches' paths meet. They are not finite if
    /// those are parallel.
    pub roll_center: [f64; 2],
}

/// One corner in a pose. Lengths are in mm.
#[derive(Clone, Debug)]
pub struct PosedCorner {
    /// The value of each gauge that was asked for. One that gives no position or rotation has NaN.
    pub readings: Vec<f64>,
    /// The wheel center.
    pub center: [f64; 3],
    /// The wheel's outward spin axis.
    pub spin_axis: [f64; 3],
    /// The contact patch.
    pub patch: [f64; 3],
    /// The steer axis's lower and upper point, unless it is the instant axis.
    pub steer_axis: Option<[[f64; 3]; 2]>,
    /// The point that the upright turns about in front view, as the wheels move against each other.
    /// It is not finite for an upright that moves straight.
    pub front_instant_center: [f64; 3],
    /// The same in side view.
    pub side_instant_center: [f64; 3],
    /// The part that is at the end of its reach, if the corner fell short of the pose.
    pub locked_part: Option<String>,
    /// The slope of the patch's path in front view: outward for each unit of its rise.
    patch_slope: f64,
}

/// What is needed of a wheel in two poses to find its path.
struct WheelPlace {
    center: [f64; 3],
    patch: [f64; 3],
    /// The upright's rotation matrix, by rows.
    rotation: [[f64; 3]; 3],
}

impl Suspension {
    /// Solves both corners in a pose, and reads some gauges on each. It is `None` for a suspension
    /// that has no equilibrium near its design position.
    pub fn posed(&self, pose: Pose, gauges: &[Gauge]) -> Option<PosedAxle> {
        let half_track = self.parameters.values[self.mechanism.wheel.center + 1];
        let roll_mm = half_track * pose.roll_deg.to_radians().tan();
        let wheels = [roll_mm, -roll_mm].map(|own| WheelLoad::held(pose.travel_mm + own));
        let rack_mm = if self.is_steered() { pose.rack_mm } else { 0.0 };
        let mut corners = self.solve_pose(&wheels[..self.mechanism.corners()], rack_mm, gauges)?;
        if let [right] = &corners[..] {
            // A left corner on its own is a right one in mirrored axes, where the rack moves the other way.
            corners.push(match roll_mm == 0.0 && rack_mm == 0.0 {
                true => right.clone(),
                false => self.solve_pose(&wheels[1..], -rack_mm, gauges)?.remove(0),
            });
        }
        let corners: [PosedCorner; 2] = corners.try_into().ok()?;
        Some(PosedAxle { roll_center: roll_center(&corners), corners })
    }

    /// A corner for each of the `wheels`, which are those that the solver has.
    fn solve_pose(
        &self,
        wheels: &[WheelLoad],
        rack_mm: f64,
        gauges: &[Gauge],
    ) -> Option<Vec<PosedCorner>> {
        let at_patch = self.load_cases.holds_patch(LoadCase::ParallelTravel);
        let values = self.parameters.values();
        let settled = Continuation::new(&self.mechanism, &self.elimination, values, at_patch);
        if settled.settled == 0 {
            return None;
        }
        let (mut loaded, has_arrived) = Loaded::as_far_as_it_goes(settled, wheels, rack_mm);
        let locked_part = (!has_arrived).then(|| loaded.locked_part());
        let sides = 0..wheels.len();
        let before = Vec::from_iter(sides.clone().map(|side| self.wheel_place(&loaded, side)));
        let corner = |side| self.posed_corner(&loaded, side, gauges, locked_part.clone());
        let mut corners = Vec::from_iter(sides.map(corner));

        let step_mm = PATH_STEP * self.wheel_radius_mm();
        if has_arrived && loaded.raise([step_mm, -step_mm]) {
            for (side, corner) in corners.iter_mut().enumerate() {
                corner.add_centers(&before[side], &self.wheel_place(&loaded, side));
            }
        }
        Some(corners)
    }

    fn wheel_place(&self, loaded: &Loaded, side: usize) -> WheelPlace {
        use Output::*;
        let output = |output| loaded.read(side, Reading::Output(output));
        let entry = |row, column| loaded.read(side, Reading::Rotation { body: 0, row, column });
        WheelPlace {
            center: [WheelCenterX, WheelCenterY, WheelCenterZ].map(output),
            patch: [PatchX, PatchY, PatchZ].map(output),
            rotation: [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column))),
        }
    }

    /// A corner with no instant centers yet.
    fn posed_corner(
        &self,
        loaded: &Loaded,
        side: usize,
        gauges: &[Gauge],
        locked_part: Option<String>,
    ) -> PosedCorner {
        let read = |reading: Reading| match reading {
            Reading::Position { .. }
            | Reading::Center { .. }
            | Reading::Rotation { .. }
            | Reading::SpinAxis { .. } => {
                let has_own = reading.is_mirrored(&self.mechanism.parts);
                loaded.read(if has_own { side } else { 0 }, reading)
            }
            _ => f64::NAN,
        };
        let position = |point| [0, 1, 2].map(|axis| read(Reading::Position { point, axis }));
        let WheelPlace { center, patch, .. } = self.wheel_place(loaded, side);
        PosedCorner {
            readings: gauges.iter().map(|gauge| read(gauge.reading)).collect(),
            center,
            spin_axis: Gauge::SPIN_AXIS.map(|gauge| read(gauge.reading)),
            patch,
            steer_axis: self.mechanism.steer_axis.map(|ends| ends.map(position)),
            front_instant_center: [f64::NAN; 3],
            side_instant_center: [f64::NAN; 3],
            locked_part,
            patch_slope: f64::NAN,
        }
    }
}

impl PosedCorner {
    /// Finds the instant centers and the patch's path from a small step of the wheel.
    fn add_centers(&mut self, from: &WheelPlace, to: &WheelPlace) {
        let moved = |axis: usize| to.center[axis] - from.center[axis];
        let in_view = |horizontal: usize| {
            // The turn from the horizontal axis toward z is one entry of dR Rᵀ.
            let change = |column: usize| to.rotation[2][column] - from.rotation[2][column];
            let turn: f64 = (0..3).map(|at| change(at) * from.rotation[horizontal][at]).sum();
            let mut center = from.center;
            center[horizontal] -= moved(2) / turn;
            center[2] += moved(horizontal) / turn;
            center
        };
        (self.side_instant_center, self.front_instant_center) = (in_view(0), in_view(1));
        // The path is that of the upright's own point at the patch, which is `Rᵀ (C - W)` from its center.
        let arm = [0, 1, 2].map(|column| -> f64 {
            (0..3)
                .map(|row| from.rotation[row][column] * (from.patch[row] - from.center[row]))
                .sum()
        });
        let patch_moved = |axis: usize| {
            let turned = |at: usize| (to.rotation[axis][at] - from.rotation[axis][at]) * arm[at];
            moved(axis) + (0..3).map(turned).sum::<f64>()
        };
        self.patch_slope = patch_moved(1) / patch_moved(2);
    }
}

/// Each line rises inward from its patch, at the slope of the patch's path.
fn roll_center([right, left]: &[PosedCorner; 2]) -> [f64; 2] {
    let on_center_plane = |it: &PosedCorner| it.patch[2] + it.patch_slope * it.patch[1];
    let y =
        (on_center_plane(right) - on_center_plane(left)) / (right.patch_slope + left.patch_slope);
    [y, on_center_plane(right) - right.patch_slope * y]
}
