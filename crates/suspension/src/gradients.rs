//! The figures that engineers quote: values and slopes at zero input.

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

/// A figure is an output's value, or its slope per 1000 of the input: per meter or per kN.
#[derive(Clone, Copy)]
enum Kind {
    Value,
    Slope,
}

#[rustfmt::skip]
const FIGURES: &[(&str, &str, &str, LoadCase, Output, Kind)] = {
    use {Kind::*, LoadCase::*, Output::*};
    &[
        ("toe_deg", "Toe", "deg", ParallelTravel, Toe, Value),
        ("camber_deg", "Camber", "deg", ParallelTravel, Camber, Value),
        ("caster_deg", "Caster", "deg", ParallelTravel, Caster, Value),
        ("kingpin_inclination_deg", "Kingpin inclination", "deg", ParallelTravel, KingpinInclination, Value),
        ("scrub_radius_mm", "Scrub radius", "mm", ParallelTravel, ScrubRadius, Value),
        ("caster_trail_mm", "Caster trail", "mm", ParallelTravel, CasterTrail, Value),
        ("wheel_rate_N_per_mm", "Wheel rate", "N/mm", ParallelTravel, WheelRate, Value),
        ("motion_ratio", "Motion ratio", "", ParallelTravel, MotionRatio, Value),
        ("damper_motion_ratio", "Damper motion ratio", "", ParallelTravel, DamperMotionRatio, Value),
        ("vertical_force_N", "Corner weight", "N", ParallelTravel, VerticalForce, Value),
        ("anti_dive_pct", "Anti-dive", "%", ParallelTravel, AntiDive, Value),
        ("anti_lift_pct", "Anti-lift", "%", ParallelTravel, AntiLift, Value),
        ("anti_squat_pct", "Anti-squat", "%", ParallelTravel, AntiSquat, Value),
        ("ackermann_pct", "Ackermann, on center", "%", Steering, Ackermann, Value),
        ("roll_stiffness_Nm_per_deg", "Roll stiffness", "Nm/deg", OppositeTravel, RollStiffness, Value),
        ("roll_center_height_mm", "Roll center height", "mm", OppositeTravel, RollCenterHeight, Value),
        ("bump_steer_deg_per_m", "Bump steer", "deg/m", ParallelTravel, Toe, Slope),
        ("camber_gain_deg_per_m", "Camber gain", "deg/m", ParallelTravel, Camber, Slope),
        ("caster_gain_deg_per_m", "Caster gain", "deg/m", ParallelTravel, Caster, Slope),
        ("track_gain_mm_per_m", "Track change in bump, per wheel", "mm/m", ParallelTravel, TrackChange, Slope),
        ("steer_gain_deg_per_m", "Toe per rack travel", "deg/m", Steering, Toe, Slope),
        ("brake_steer_deg_per_kN", "Toe compliance, braking", "deg/kN", LongitudinalForce, Toe, Slope),
        ("brake_camber_deg_per_kN", "Camber compliance, braking", "deg/kN", LongitudinalForce, Camber, Slope),
        ("longitudinal_compliance_mm_per_kN", "Patch compliance, braking", "mm/kN", LongitudinalForce, WheelbaseChange, Slope),
        ("lateral_steer_deg_per_kN", "Toe compliance, outward force", "deg/kN", LateralForce, Toe, Slope),
        ("lateral_camber_deg_per_kN", "Camber compliance, outward force", "deg/kN", LateralForce, Camber, Slope),
        ("lateral_compliance_mm_per_kN", "Patch compliance, outward force", "mm/kN", LateralForce, TrackChange, Slope),
        ("aligning_steer_deg_per_kNm", "Toe compliance, aligning torque", "deg/kNm", AligningTorque, Toe, Slope),
    ]
};

impl Suspension {
    /// Alignment, bump steer, camber gain, compliances and the like, at zero travel and force.
    /// Slopes are local, so they do not depend on the load cases' limits or samples.
    pub fn gradients(&self) -> Vec<Gradient> {
        let local = self.near_design_position();
        let figures = || FIGURES.iter().filter(|figure| local.lacks(figure.3, figure.4).is_none());
        let test = RigTest::new(&local, figures().map(|figure| (figure.3, figure.4)));
        let curves = test.run(self.parameters().values()).values;
        let figures = figures().zip(curves.chunks(3)).map(
            |(&(name, label, unit, case, output, kind), curve)| {
                let value = match kind {
                    Kind::Value => curve[1],
                    Kind::Slope => 500.0 * (curve[2] - curve[0]) / local.load_cases.inputs(case)[2],
                };
                Gradient {
                    name,
                    label,
                    unit,
                    value,
                    case,
                    output,
                    is_slope: matches!(kind, Kind::Slope),
                }
            },
        );
        figures.collect()
    }
}
