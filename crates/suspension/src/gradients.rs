//! The figures that engineers quote: values and slopes at zero input.

use serde::Serializer;

use crate::{LoadCase, Output, RigTest, Suspension};

/// One quoted figure.
#[derive(Clone, Debug)]
pub struct Gradient {
    /// Its key in a summary.
    pub name: &'static str,
    /// Its name in a table.
    pub label: &'static str,
    /// Its unit.
    pub unit: &'static str,
    /// NaN if it is undefined.
    pub value: f64,
    /// The load case in which it is measured.
    pub case: LoadCase,
    /// The output of which it is the value or the slope.
    pub output: Output,
    /// Whether it is a slope.
    pub is_slope: bool,
}

impl Gradient {
    /// Serializes a list as a map from each name to its value, for `#[serde(serialize_with)]`.
    pub fn serialize_by_name<S: Serializer>(
        gradients: &[Self],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(gradients.iter().map(|gradient| (gradient.name, gradient.value)))
    }
}

/// What a figure takes from its output's curve at zero input.
#[derive(Clone, Copy)]
enum Kind {
    Value,
    /// The slope per 1000 units of the input: per meter, per kN or per kNm.
    Slope,
}

/// A figure that has not been measured yet.
const fn figure(
    name: &'static str,
    label: &'static str,
    unit: &'static str,
    case: LoadCase,
    output: Output,
    kind: Kind,
) -> Gradient {
    Gradient {
        name,
        label,
        unit,
        value: f64::NAN,
        case,
        output,
        is_slope: matches!(kind, Kind::Slope),
    }
}

#[rustfmt::skip]
const FIGURES: &[Gradient] = {
    use {Kind::*, LoadCase::*, Output::*};
    &[
        figure("toe_deg", "Toe", "deg", ParallelTravel, Toe, Value),
        figure("camber_deg", "Camber", "deg", ParallelTravel, Camber, Value),
        figure("caster_deg", "Caster", "deg", ParallelTravel, Caster, Value),
        figure("kingpin_inclination_deg", "Kingpin inclination", "deg", ParallelTravel, KingpinInclination, Value),
        figure("scrub_radius_mm", "Scrub radius", "mm", ParallelTravel, ScrubRadius, Value),
        figure("caster_trail_mm", "Caster trail", "mm", ParallelTravel, CasterTrail, Value),
        figure("wheel_rate_N_per_mm", "Wheel rate", "N/mm", ParallelTravel, WheelRate, Value),
        figure("motion_ratio", "Motion ratio", "", ParallelTravel, MotionRatio, Value),
        figure("damper_motion_ratio", "Damper motion ratio", "", ParallelTravel, DamperMotionRatio, Value),
        figure("vertical_force_N", "Corner weight", "N", ParallelTravel, VerticalForce, Value),
        figure("anti_dive_pct", "Anti-dive", "%", ParallelTravel, AntiDive, Value),
        figure("anti_lift_pct", "Anti-lift", "%", ParallelTravel, AntiLift, Value),
        figure("anti_squat_pct", "Anti-squat", "%", ParallelTravel, AntiSquat, Value),
        figure("ackermann_pct", "Ackermann, on center", "%", Steering, Ackermann, Value),
        figure("roll_stiffness_Nm_per_deg", "Roll stiffness", "Nm/deg", OppositeTravel, RollStiffness, Value),
        figure("roll_center_height_mm", "Roll center height", "mm", OppositeTravel, RollCenterHeight, Value),
        figure("bump_steer_deg_per_m", "Bump steer", "deg/m", ParallelTravel, Toe, Slope),
        figure("camber_gain_deg_per_m", "Camber gain", "deg/m", ParallelTravel, Camber, Slope),
        figure("caster_gain_deg_per_m", "Caster gain", "deg/m", ParallelTravel, Caster, Slope),
        figure("track_gain_mm_per_m", "Track change in bump, per wheel", "mm/m", ParallelTravel, TrackChange, Slope),
        figure("steer_gain_deg_per_m", "Toe per rack travel", "deg/m", Steering, Toe, Slope),
        figure("brake_steer_deg_per_kN", "Toe compliance, braking", "deg/kN", LongitudinalForce, Toe, Slope),
        figure("brake_camber_deg_per_kN", "Camber compliance, braking", "deg/kN", LongitudinalForce, Camber, Slope),
        figure("longitudinal_compliance_mm_per_kN", "Patch compliance, braking", "mm/kN", LongitudinalForce, WheelbaseChange, Slope),
        figure("lateral_steer_deg_per_kN", "Toe compliance, outward force", "deg/kN", LateralForce, Toe, Slope),
        figure("lateral_camber_deg_per_kN", "Camber compliance, outward force", "deg/kN", LateralForce, Camber, Slope),
        figure("lateral_compliance_mm_per_kN", "Patch compliance, outward force", "mm/kN", LateralForce, TrackChange, Slope),
        figure("aligning_steer_deg_per_kNm", "Toe compliance, aligning torque", "deg/kNm", AligningTorque, Toe, Slope),
    ]
};

impl Suspension {
    /// Alignment, bump steer, camber gain, compliances and the like, at zero travel and force.
    /// Slopes are local, so they do not depend on the load cases' limits or samples.
    pub fn gradients(&self) -> Vec<Gradient> {
        let near_design = self.near_design_position();
        let mut gradients = FIGURES.to_vec();
        gradients.retain(|figure| near_design.has(figure.case, figure.output));
        let curves = gradients.iter().map(|figure| (figure.case, figure.output));
        let values = RigTest::new(&near_design, curves).run(self.parameters().values()).values;
        for (figure, &[before, at_zero, after]) in gradients.iter_mut().zip(values.as_chunks().0) {
            figure.value = if figure.is_slope {
                // A central difference over two steps, per 1000 units of the input.
                let step = near_design.load_cases.inputs(figure.case)[2];
                500.0 * (after - before) / step
            } else {
                at_zero
            };
        }
        gradients
    }
}
