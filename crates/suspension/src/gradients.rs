//! The figures that engineers quote: values and slopes at zero input, and a few at the ends of a sweep.

use serde::Serializer;

use crate::formula::{Formula, InstantCenter, Readings, View};
use crate::{Curves, Gauge, LoadCase, Output, RigTest, Suspension};

/// The rows in which a whole sweep is solved for the figures at its ends. An even number spares
/// the work that Ackermann needs on center.
const ROWS_TO_THE_ENDS: usize = 6;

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
    /// The output that it is mainly taken from.
    pub output: Output,
    /// Its usual magnitude on a passenger car, against which a change of a figure near zero is
    /// judged. It is `None` for a figure that mostly restates others, or that has no usual size.
    pub usual_size: Option<f64>,
    /// Whether it is the left wheel's, as the [mirror image](Suspension::mirror_image) has it.
    pub is_left: bool,
    formula: Formula,
}

impl Gradient {
    /// Whether it is its output's value at zero input, and not something about how that changes.
    pub fn is_at_rest(&self) -> bool {
        self.formula == Formula::Value
    }

    /// The same figure of the other wheel.
    pub fn in_mirror(&self) -> Self {
        Self { is_left: !self.is_left, ..self.clone() }
    }

    /// Serializes a list as a map from each name to its value, for `#[serde(serialize_with)]`.
    pub fn serialize_by_name<S: Serializer>(
        gradients: &[Self],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(gradients.iter().map(|gradient| (gradient.name, gradient.value)))
    }
}

/// A figure that has not been measured yet.
const fn figure(
    name: &'static str,
    label: &'static str,
    unit: &'static str,
    case: LoadCase,
    output: Output,
    formula: Formula,
    usual_size: Option<f64>,
) -> Gradient {
    Gradient {
        name,
        label,
        unit,
        value: f64::NAN,
        case,
        output,
        usual_size,
        is_left: false,
        formula,
    }
}

#[rustfmt::skip]
const FIGURES: &[Gradient] = {
    use {Formula::*, LoadCase::*, Output::*};
    &[
        figure("toe_deg", "Toe", "deg", ParallelTravel, Toe, Value, Some(0.5)),
        figure("camber_deg", "Camber", "deg", ParallelTravel, Camber, Value, Some(1.0)),
        figure("caster_deg", "Caster", "deg", ParallelTravel, Caster, Value, Some(5.0)),
        figure("kingpin_inclination_deg", "Kingpin inclination", "deg", ParallelTravel, KingpinInclination, Value, Some(10.0)),
        figure("scrub_radius_mm", "Scrub radius", "mm", ParallelTravel, ScrubRadius, Value, Some(30.0)),
        figure("caster_trail_mm", "Caster trail", "mm", ParallelTravel, CasterTrail, Value, Some(30.0)),
        figure("wheel_rate_N_per_mm", "Wheel rate", "N/mm", ParallelTravel, WheelRate, Value, Some(0.0)),
        figure("motion_ratio", "Motion ratio", "", ParallelTravel, MotionRatio, Value, Some(0.0)),
        figure("damper_motion_ratio", "Damper motion ratio", "", ParallelTravel, DamperMotionRatio, Value, Some(0.0)),
        figure("vertical_force_N", "Corner weight", "N", ParallelTravel, VerticalForce, Value, Some(0.0)),
        figure("anti_dive_pct", "Anti-dive", "%", ParallelTravel, AntiDive, Value, Some(40.0)),
        figure("anti_lift_pct", "Anti-lift", "%", ParallelTravel, AntiLift, Value, Some(40.0)),
        figure("anti_squat_pct", "Anti-squat", "%", ParallelTravel, AntiSquat, Value, Some(40.0)),
        figure("ackermann_pct", "Ackermann, on center", "%", Steering, Ackermann, Value, Some(80.0)),
        figure("steering_ratio", "Steering ratio, on center", "", Steering, SteeringRatio, Value, None),
        figure("cross_camber_deg", "Cross camber", "deg", ParallelTravel, CrossCamber, Value, None),
        figure("cross_caster_deg", "Cross caster", "deg", ParallelTravel, CrossCaster, Value, None),
        figure("total_toe_deg", "Total toe", "deg", ParallelTravel, TotalToe, Value, None),
        figure("roll_stiffness_Nm_per_deg", "Roll stiffness", "Nm/deg", OppositeTravel, RollStiffness, Value, Some(0.0)),
        figure("roll_center_height_mm", "Roll center height", "mm", OppositeTravel, RollCenterHeight, Value, Some(60.0)),
        figure("bump_steer_deg_per_m", "Bump steer", "deg/m", ParallelTravel, Toe, Slope, Some(10.0)),
        figure("camber_gain_deg_per_m", "Camber gain", "deg/m", ParallelTravel, Camber, Slope, Some(20.0)),
        figure("caster_gain_deg_per_m", "Caster gain", "deg/m", ParallelTravel, Caster, Slope, Some(30.0)),
        figure("track_gain_mm_per_m", "Track change in bump, per wheel", "mm/m", ParallelTravel, TrackChange, Slope, Some(150.0)),
        figure("steer_gain_deg_per_m", "Toe per rack travel", "deg/m", Steering, Toe, Slope, Some(0.0)),
        figure("brake_steer_deg_per_kN", "Toe compliance, braking", "deg/kN", LongitudinalForce, Toe, Slope, Some(0.1)),
        figure("brake_camber_deg_per_kN", "Camber compliance, braking", "deg/kN", LongitudinalForce, Camber, Slope, Some(0.1)),
        figure("longitudinal_compliance_mm_per_kN", "Patch compliance, braking", "mm/kN", LongitudinalForce, WheelbaseChange, Slope, Some(0.5)),
        figure("lateral_steer_deg_per_kN", "Toe compliance, outward force", "deg/kN", LateralForce, Toe, Slope, Some(0.1)),
        figure("lateral_camber_deg_per_kN", "Camber compliance, outward force", "deg/kN", LateralForce, Camber, Slope, Some(0.1)),
        figure("lateral_compliance_mm_per_kN", "Patch compliance, outward force", "mm/kN", LateralForce, TrackChange, Slope, Some(0.5)),
        figure("aligning_steer_deg_per_kNm", "Toe compliance, aligning torque", "deg/kNm", AligningTorque, Toe, Slope, Some(0.5)),
        figure("roll_camber_deg_per_deg", "Camber to the road, per roll", "deg/deg", OppositeTravel, CamberToRoad, PerRoll, None),
        figure("roll_steer_deg_per_deg", "Roll steer", "deg/deg", OppositeTravel, Toe, PerRoll, None),
        figure("roll_center_lateral_mm_per_deg", "Roll center migration in roll", "mm/deg", OppositeTravel, RollCenterLateral, PerRoll, None),
        figure("roll_center_rise_mm_per_m", "Roll center migration in bump", "mm/m", ParallelTravel, PatchLateralSlope, RollCenterRise, None),
        figure("ackermann_at_lock_pct", "Ackermann, at lock", "%", Steering, Ackermann, AtEnd, Some(80.0)),
        figure("motion_ratio_progression_pct", "Motion ratio progression", "%", ParallelTravel, MotionRatio, Progression, Some(30.0)),
        figure("damper_stroke_mm", "Damper stroke", "mm", ParallelTravel, DamperLength, Stroke, Some(0.0)),
        figure("front_swing_arm_mm", "Swing arm, front view", "mm", ParallelTravel, Camber, Center(View::Front, InstantCenter::SwingArm), None),
        figure("front_instant_center_y_mm", "Instant center y, front view", "mm", ParallelTravel, Camber, Center(View::Front, InstantCenter::Coordinate), None),
        figure("front_instant_center_height_mm", "Instant center height, front view", "mm", ParallelTravel, Camber, Center(View::Front, InstantCenter::Height), None),
        figure("side_swing_arm_mm", "Swing arm, side view", "mm", ParallelTravel, WheelbaseChange, Center(View::Side, InstantCenter::SwingArm), None),
        figure("side_instant_center_x_mm", "Instant center x, side view", "mm", ParallelTravel, WheelbaseChange, Center(View::Side, InstantCenter::Coordinate), None),
        figure("side_instant_center_height_mm", "Instant center height, side view", "mm", ParallelTravel, WheelbaseChange, Center(View::Side, InstantCenter::Height), None),
    ]
};

impl Suspension {
    /// The figures that it has, with no values yet.
    pub fn figures(&self) -> Vec<Gradient> {
        let mut figures = FIGURES.to_vec();
        for figure in &mut figures {
            // A damper with no points of its own shares the spring's.
            if figure.formula == Formula::Stroke && !self.has(figure.case, figure.output) {
                figure.output = Output::SpringLength;
            }
        }
        // Near rest there is an aligning torque, even if the file does not sweep one.
        let near_rest = self.near_design_position();
        figures.retain(|figure| near_rest.has(figure.case, figure.output));
        // Where the wheels are joined, their paths in parallel travel say nothing of the roll center.
        if self.mechanism.parts.joins_wheels() {
            figures.retain(|figure| figure.formula != Formula::RollCenterRise);
        }
        figures
    }

    /// Alignment, bump steer, camber gain, compliances and the like. Slopes are local, so only the
    /// few figures at the ends of a sweep depend on the load cases' limits, and none on the samples.
    pub fn gradients(&self) -> Vec<Gradient> {
        let mut figures = self.figures();
        figures.retain(|figure| self.is_telling(figure.output));
        let measured = FigureTest::new(self, &figures).run(self.parameters().values());
        figures.iter_mut().zip(&measured.values).for_each(|(figure, &value)| figure.value = value);
        figures
    }
}

/// Measures chosen figures on many variants of a suspension.
#[derive(Clone, Debug)]
pub struct FigureTest {
    near_rest: RigTest,
    to_the_ends: RigTest,
    /// Each figure's formula, its number of curves, and the input's step between its rows near rest.
    plans: Vec<(Formula, usize, f64)>,
}

impl FigureTest {
    /// A test for some of the suspension's [figures](Suspension::figures).
    pub fn new(suspension: &Suspension, figures: &[Gradient]) -> Self {
        let near_rest = suspension.near_design_position();
        let upright = suspension.parts()[0].rotation.expect("the upright is a body");
        let (mut curves_near_rest, mut curves_to_the_ends) = (Vec::new(), Vec::new());
        let mut plans = Vec::new();
        for &Gradient { case, output, formula, is_left, .. } in figures {
            let mut gauges = formula.gauges(output, &upright);
            if is_left {
                gauges = gauges.into_iter().map(Gauge::in_mirror).collect();
            }
            plans.push((formula, gauges.len(), near_rest.load_cases().inputs(case)[2]));
            let curves =
                if formula.needs_ends() { &mut curves_to_the_ends } else { &mut curves_near_rest };
            curves.extend(gauges.into_iter().map(|gauge| (case, gauge)));
        }
        Self {
            near_rest: RigTest::new(&near_rest, curves_near_rest),
            to_the_ends: RigTest::new(&suspension.resampled(ROWS_TO_THE_ENDS), curves_to_the_ends),
            plans,
        }
    }

    /// For each set of the suspension's numbers, one value for each figure, and any lock-ups.
    pub fn run_many(&self, designs: &[Vec<f64>]) -> Vec<Curves> {
        self.measure(designs.len(), |test| test.run_many(designs))
    }

    /// The same for one design, which is solved to rounding.
    pub fn run(&self, design: &[f64]) -> Curves {
        self.measure(1, |test| vec![test.run(design)]).remove(0)
    }

    /// The figures of so many designs, whose curves `run` measures.
    fn measure(&self, designs: usize, run: impl Fn(&RigTest) -> Vec<Curves>) -> Vec<Curves> {
        let run_if_needed = |test, at_ends: bool| {
            if self.plans.iter().any(|(formula, ..)| formula.needs_ends() == at_ends) {
                run(test)
            } else {
                vec![Curves { values: Vec::new(), lock_ups: Vec::new() }; designs]
            }
        };
        let near_rest = run_if_needed(&self.near_rest, false);
        let to_the_ends = run_if_needed(&self.to_the_ends, true);
        let figures_of = |(near_rest, to_the_ends): (Curves, Curves)| {
            let mut unread = [&near_rest.values[..], &to_the_ends.values[..]];
            let value = |&(formula, curves, step): &(Formula, usize, f64)| {
                let rows = if formula.needs_ends() { ROWS_TO_THE_ENDS } else { 3 };
                let values = unread[usize::from(formula.needs_ends())].split_off(..curves * rows);
                formula.value(&Readings {
                    values: values.expect("each curve was measured"),
                    rows,
                    step,
                })
            };
            let values = self.plans.iter().map(value).collect();
            Curves { values, lock_ups: [near_rest.lock_ups, to_the_ends.lock_ups].concat() }
        };
        near_rest.into_iter().zip(to_the_ends).map(figures_of).collect()
    }
}
