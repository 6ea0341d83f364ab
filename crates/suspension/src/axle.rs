//! The outputs that take both wheels: roll center, roll angle, roll stiffness, camber to the road,
//! Ackermann, the steering ratio and the cross angles. Each wheel's readings are in its own axes, as for a right wheel.

use crate::Output;
use crate::gauge::Reading;
use crate::solver::Real;

/// What these outputs take from one wheel: the values in one row, or as [`WheelColumns`] where to
/// find them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WheelReadings<T> {
    patch_y_mm: T,
    /// The road is level in the design position, so each patch's height counts from there.
    patch_lift_mm: T,
    /// The patch's outward motion for each millimeter of its rise.
    patch_lateral_slope: T,
    /// The patch's rise for each millimeter of travel.
    patch_rise: T,
    wheel_rate_n_per_mm: T,
    spin_axis_y: T,
    spin_axis_z: T,
    scrub_radius_mm: T,
    steer_angle_deg: T,
    steer_gain_deg_per_mm: T,
    /// The camber, the caster or the toe, for an output that compares the wheels.
    alignment_deg: T,
}

/// Each reading's column among a path's gauges, or `None` if the output does not need it.
pub(crate) type WheelColumns = WheelReadings<Option<usize>>;

impl WheelColumns {
    /// Asks `column_of` for the column of each reading that `output` needs, and of no other, since
    /// some readings cost a derivative.
    pub fn new(output: Output, mut column_of: impl FnMut(Reading) -> usize) -> Self {
        let mut column = |reading| Some(column_of(reading));
        let alignment = match output {
            Output::CrossCamber => Some(Output::Camber),
            Output::CrossCaster => Some(Output::Caster),
            Output::TotalToe => Some(Output::Toe),
            _ => None,
        };
        if let Some(angle) = alignment {
            return Self { alignment_deg: column(Reading::Output(angle)), ..Self::default() };
        } else if output == Output::SteeringRatio {
            return Self { steer_gain_deg_per_mm: column(Reading::SteerGain), ..Self::default() };
        }
        let mut columns =
            Self { patch_y_mm: column(Reading::Output(Output::PatchY)), ..Self::default() };
        if output == Output::Ackermann {
            columns.scrub_radius_mm = column(Reading::Output(Output::ScrubRadius));
            columns.steer_angle_deg = column(Reading::Output(Output::SteerAngle));
            return columns;
        }
        columns.patch_lift_mm = column(Reading::PatchLift);
        match output {
            Output::RollCenterHeight | Output::RollCenterLateral => {
                columns.patch_lateral_slope = column(Reading::Output(Output::PatchLateralSlope));
            }
            Output::CamberToRoad => {
                columns.spin_axis_y = column(Reading::SpinAxis { axis: 1 });
                columns.spin_axis_z = column(Reading::SpinAxis { axis: 2 });
            }
            Output::RollStiffness => {
                columns.wheel_rate_n_per_mm = column(Reading::Output(Output::WheelRate));
                columns.patch_rise = column(Reading::PatchRise);
            }
            _ => {}
        }
        columns
    }

    /// One row of `readings`, which has one column of `rows` values after another. What was not
    /// asked for is NaN.
    #[inline(always)]
    pub fn read<T: Real>(&self, readings: &[T], rows: usize, row: usize) -> WheelReadings<T> {
        let missing = readings[0].splat(f64::NAN);
        // This closure only copies lanes, so it needs none of the CPU's features.
        let value = |column: Option<usize>| column.map_or(missing, |at| readings[at * rows + row]);
        WheelReadings {
            patch_y_mm: value(self.patch_y_mm),
            patch_lift_mm: value(self.patch_lift_mm),
            patch_lateral_slope: value(self.patch_lateral_slope),
            patch_rise: value(self.patch_rise),
            wheel_rate_n_per_mm: value(self.wheel_rate_n_per_mm),
            spin_axis_y: value(self.spin_axis_y),
            spin_axis_z: value(self.spin_axis_z),
            scrub_radius_mm: value(self.scrub_radius_mm),
            steer_angle_deg: value(self.steer_angle_deg),
            steer_gain_deg_per_mm: value(self.steer_gain_deg_per_mm),
            alignment_deg: value(self.alignment_deg),
        }
    }
}

/// Both wheels' readings in one row.
pub(crate) struct AxleReadings<T> {
    pub right: WheelReadings<T>,
    pub left: WheelReadings<T>,
}

/// The line through both contact patches, in front view. From midway between them, the patches lie
/// at `±(y, z)`, in mm.
struct Road<T> {
    y: T,
    z: T,
    half_track: T,
}

/// The roll center from midway between the patches, in mm.
struct RollCenter<T> {
    /// Perpendicular to the road.
    height: T,
    /// Along the road, to the right.
    lateral: T,
}

impl<T: Real> AxleReadings<T> {
    /// One of the outputs that [take both wheels](Output::takes_both_wheels).
    #[inline(always)]
    pub fn output(&self, output: Output, wheelbase_mm: T, rack_mm_per_turn: T) -> T {
        let Self { right, left } = self;
        let road = self.road();
        match output {
            Output::RollCenterHeight => self.roll_center(&road).height,
            Output::RollCenterLateral => self.roll_center(&road).lateral,
            Output::RollStiffness => {
                // (k_right + k_left) (track / 2)² at the patches, from N mm/rad to Nm/deg.
                let rates = right.wheel_rate_n_per_mm / right.patch_rise
                    + left.wheel_rate_n_per_mm / left.patch_rise;
                (rates * road.half_track * road.half_track).times(1e-3_f64.to_radians())
            }
            Output::CamberToRoad => {
                // The spin axis's component along the road's downward normal is the angle's sine.
                let downward = (right.spin_axis_y * road.z).sub_product(right.spin_axis_z, road.y);
                asin_deg(downward / road.half_track)
            }
            Output::RollAngle => asin_deg(road.z / road.half_track),
            Output::Ackermann => self.ackermann(wheelbase_mm),
            Output::SteeringRatio => {
                let gain = (right.steer_gain_deg_per_mm + left.steer_gain_deg_per_mm).times(0.5);
                let turns_per_degree = (gain * rack_mm_per_turn).inverse();
                (turns_per_degree * turns_per_degree).sqrt().times(360.0)
            }
            Output::CrossCamber | Output::CrossCaster => left.alignment_deg - right.alignment_deg,
            Output::TotalToe => left.alignment_deg + right.alignment_deg,
            _ => unreachable!("one wheel's own output is read by the solver"),
        }
    }

    #[inline(always)]
    fn road(&self) -> Road<T> {
        // The left patch's y is positive too, since its axes are mirrored.
        let y = (self.right.patch_y_mm + self.left.patch_y_mm).times(0.5);
        let z = (self.right.patch_lift_mm - self.left.patch_lift_mm).times(0.5);
        Road { y, z, half_track: (y * y).add_product(z, z).sqrt() }
    }

    /// Where the lines perpendicular to both patches' paths meet. They are
    /// `slope (Y ∓ y) ± (Z ∓ z) = 0`. The result is NaN where they are as good as parallel.
    #[inline(always)]
    fn roll_center(&self, &Road { y, z, half_track }: &Road<T>) -> RollCenter<T> {
        /// Beyond this many half tracks, 100 m on a passenger car, the place depends on rounding and
        /// the last digits of the hard points.
        const FARTHEST: f64 = 130.0;
        let right = self.right.patch_lateral_slope;
        let left = self.left.patch_lateral_slope;
        let convergence = right + left;
        let center_y = (z + z).add_product(right - left, y) / convergence;
        let center_z = z.add_product(right, y - center_y);
        let height = (center_z * y).sub_product(center_y, z) / half_track;
        let lateral = (center_y * y).add_product(center_z, z) / half_track;
        let farthest_squared = (half_track * half_track).times(FARTHEST * FARTHEST);
        let defined = (lateral * lateral).less_than(farthest_squared)
            & y.splat(1e-18).less_than(convergence * convergence);
        let undefined = y.splat(f64::NAN);
        RollCenter {
            height: height.select(defined, undefined),
            lateral: lateral.select(defined, undefined),
        }
    }

    /// The mean of this turn and of the `opposite` one in a mirror, in what Ackermann needs. A
    /// symmetric axle stays as it is. On any other, the least difference between the wheels' steer
    /// gains would swamp the inner wheel's lead near the center, with opposite signs in the two turns.
    #[inline(always)]
    pub fn averaged_with(mut self, opposite: &Self) -> Self {
        for (own, other) in [(&mut self.right, &opposite.left), (&mut self.left, &opposite.right)] {
            own.patch_y_mm = (own.patch_y_mm + other.patch_y_mm).times(0.5);
            own.scrub_radius_mm = (own.scrub_radius_mm + other.scrub_radius_mm).times(0.5);
            own.steer_angle_deg = (own.steer_angle_deg + other.steer_angle_deg).times(0.5);
        }
        self
    }

    /// The distance between the two steer axes where they meet the ground, in mm.
    #[inline(always)]
    fn kingpin_track(&self) -> T {
        let Self { right, left } = self;
        right.patch_y_mm - right.scrub_radius_mm + left.patch_y_mm - left.scrub_radius_mm
    }

    #[inline(always)]
    fn ackermann(&self, wheelbase_mm: T) -> T {
        let track = self.kingpin_track();
        let mut percent = track;
        for lane in 0..T::LANES {
            percent.lanes_mut()[lane] = ackermann_percent(
                self.right.steer_angle_deg.lanes()[lane],
                self.left.steer_angle_deg.lanes()[lane],
                track.lanes()[lane] / wheelbase_mm.lanes()[lane],
            );
        }
        percent
    }

    /// The limit of Ackermann as the rack nears its center, from both wheels at a small rack travel.
    /// The ideal lead tends to `inner · outer · track / wheelbase`, in radians. That product is even
    /// in the rack travel, as the lead is, so the error of this form is of second order.
    #[inline(always)]
    pub fn ackermann_on_center(&self, wheelbase_mm: T) -> T {
        let right = self.right.steer_angle_deg;
        let left = self.left.steer_angle_deg;
        // The outer wheel toes in by `outer`, and the inner one by `-inner`.
        let lead_by_product = (right + left) / (right * left);
        (lead_by_product * wheelbase_mm / self.kingpin_track()).times(100.0 / 1.0_f64.to_radians())
    }
}

/// The inner wheel's lead over the outer, in percent of the lead at which both axes meet on the
/// other axle: `cot outer = cot inner + track / wheelbase`. Both angles are toe-in.
fn ackermann_percent(right_deg: f64, left_deg: f64, track_to_wheelbase: f64) -> f64 {
    let outer = right_deg.max(left_deg).to_radians();
    let inner = -right_deg.min(left_deg).to_radians();
    let ideal_outer = (inner.tan() / (1.0 + track_to_wheelbase * inner.tan())).atan();
    100.0 * (inner - outer) / (inner - ideal_outer)
}

/// The arcsine in degrees, lane by lane.
#[inline(always)]
fn asin_deg<T: Real>(mut sine: T) -> T {
    for value in sine.lanes_mut() {
        *value = value.asin().to_degrees();
    }
    sine
}
