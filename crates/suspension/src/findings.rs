//! Results that solve the model's equations, but that no real car would give.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use crate::{LoadCase, Output, Sweep};

/// A force or a rate below zero by less than this is rounding error.
const ROUNDING: f64 = 1e-6;

/// A kind of physical nonsense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The rig pulls the wheel down. A road can only push, so the tire would have lifted.
    WheelPulledDown,
    /// The spring pulls its seats together. A coil would have come loose.
    CoilInTension,
    /// The vertical force falls as the wheel rises, so the car cannot rest there.
    NegativeWheelRate,
}

/// A fault, at the place where it is worst.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// The load case in which it is worst.
    #[serde(rename = "load_case")]
    pub case: LoadCase,
    /// The swept input there.
    pub at: f64,
    /// The vertical force or the spring's push there, in N, or the wheel rate in N/mm.
    pub value: f64,
    /// The input nearest to zero at which the fault sets in, in that load case.
    pub onset: f64,
    /// The value in the design position, if the fault is there too.
    pub at_rest: Option<f64>,
    /// The worst value in each other load case that has the fault, by that case's name.
    pub elsewhere: IndexMap<&'static str, f64>,
}

impl Fault {
    const ALL: [Self; 3] = [Self::WheelPulledDown, Self::CoilInTension, Self::NegativeWheelRate];

    /// The curve that is negative where a sweep has this fault.
    fn curve(self, sweep: &Sweep) -> Option<&[f64]> {
        match self {
            Self::WheelPulledDown => sweep.curve(Output::VerticalForce),
            Self::NegativeWheelRate => sweep.curve(Output::WheelRate),
            Self::CoilInTension => sweep.load("spring_force_N"),
        }
    }
}

/// The row of one sweep in which a fault is worst.
struct WorstRow<'a> {
    sweep: &'a Sweep,
    curve: &'a [f64],
    row: usize,
}

impl<'a> WorstRow<'a> {
    /// `None` if the sweep does not have the fault.
    fn find(fault: Fault, sweep: &'a Sweep) -> Option<Self> {
        let curve = fault.curve(sweep)?;
        let negative_rows = (0..curve.len()).filter(|&row| curve[row] < -ROUNDING);
        let row = negative_rows.min_by(|&a, &b| curve[a].total_cmp(&curve[b]))?;
        Some(Self { sweep, curve, row })
    }

    fn value(&self) -> f64 {
        self.curve[self.row]
    }

    /// The input at which the curve crosses zero, on the way from this row back to zero input.
    fn onset(&self) -> f64 {
        let Self { sweep: Sweep { inputs, .. }, curve, mut row } = *self;
        let side = inputs[row].signum();
        while inputs[row] * side > 0.0 {
            let inward = row.checked_add_signed(-side as isize);
            let Some(inner) = inward.filter(|&inner| inner < curve.len()) else { break };
            if curve[inner] >= 0.0 {
                let share = curve[inner] / (curve[inner] - curve[row]);
                return inputs[inner] + share * (inputs[row] - inputs[inner]);
            }
            row = inner;
        }
        0.0
    }
}

/// Each fault that any sweep has, once. `near_design` has three rows, of which the middle one is
/// the design position.
pub(crate) fn find(sweeps: &[Sweep], near_design: &Sweep) -> Vec<Finding> {
    // A spring that grows longer in bump is built to pull.
    let is_tension_spring =
        near_design.curve(Output::MotionRatio).is_some_and(|ratio| ratio[1] < 0.0);
    let applies = |&fault: &Fault| !(fault == Fault::CoilInTension && is_tension_spring);
    let faults = Fault::ALL.into_iter().filter(applies);
    faults.filter_map(|fault| finding(fault, sweeps, near_design)).collect()
}

fn finding(fault: Fault, sweeps: &[Sweep], near_design: &Sweep) -> Option<Finding> {
    let in_each_case: Vec<_> =
        sweeps.iter().filter_map(|sweep| WorstRow::find(fault, sweep)).collect();
    let mut worst = in_each_case.first()?;
    for next in &in_each_case {
        // Of load cases that agree to rounding, the first is named.
        if next.value() < worst.value() - ROUNDING {
            worst = next;
        }
    }
    let case = worst.sweep.case;
    let others = in_each_case.iter().filter(|other| other.sweep.case != case);
    let at_rest = fault.curve(near_design).map(|curve| curve[1]).filter(|&value| value < -ROUNDING);
    Some(Finding {
        fault,
        case,
        at: worst.sweep.inputs[worst.row],
        value: worst.value(),
        onset: if at_rest.is_some() { 0.0 } else { worst.onset() },
        at_rest,
        elsewhere: others.map(|other| (other.sweep.case.name(), other.value())).collect(),
    })
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, unit, advice) = match self.fault {
            Fault::WheelPulledDown => (
                "the rig pulls the wheel down, where a real tire would lift: the vertical force",
                "N",
                "shorten the sweep, or check the spring's preload",
            ),
            Fault::CoilInTension => (
                "the coil spring is in tension, where a real one would come loose: its force",
                "N",
                "limit the rebound, or give the spring more preload or a lower rate",
            ),
            Fault::NegativeWheelRate => (
                "the suspension is unstable, since its wheel rate is negative: the rate",
                "N/mm",
                "stiffen the spring, or move it so that the motion ratio does not fall in bump",
            ),
        };
        // Three significant digits, without an exponent.
        let shown = |value: f64| {
            let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
            format!("{value:.decimals$} {unit}")
        };
        let input = self.case.input();
        let place = |value: f64| format!("{:.1} {}", value + 0.0, input.unit());
        write!(f, "{what} ")?;
        if let Some(value) = self.at_rest {
            write!(f, "is {} in the design position, and ", shown(value))?;
        }
        let worst = shown(self.value);
        let case = self.case.name();
        write!(f, "reaches {worst} in {case} at {} of {}", place(self.at), input.label())?;
        if self.at_rest.is_none() {
            write!(f, ", and is negative from {} on", place(self.onset))?;
            let others =
                self.elsewhere.iter().map(|(case, &it)| format!("{} in {case}", shown(it)));
            let others = others.collect::<Vec<_>>().join(", ");
            if !others.is_empty() {
                write!(f, " (also {others})")?;
            }
        }
        write!(f, "; {advice}")
    }
}
