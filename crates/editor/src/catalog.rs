//! What the charts and the figures are: their ids, names and units.

use serde::Serialize;
use study::Target;
use suspension::{Gradient, LoadCase, Output};
use vehicle::{AXLES, Figure};

use crate::design::Model;

/// The channels of steady cornering that can be watched, with their titles and units.
const STEADY: [(&str, &str, &str); 8] = [
    ("understeer_angle_deg", "Understeer angle", "deg"),
    ("roll_deg", "Roll", "deg"),
    ("side_slip_deg", "Side slip", "deg"),
    ("rack_mm", "Rack travel", "mm"),
    ("fl_fz_N", "Tire load, inner front", "N"),
    ("fr_fz_N", "Tire load, outer front", "N"),
    ("rl_fz_N", "Tire load, inner rear", "N"),
    ("rr_fz_N", "Tire load, outer rear", "N"),
];

/// The curves that are shown at first, where the axle has them. A car shows the first three of each axle.
const USUAL: [&str; 12] = [
    "parallel_travel.toe_deg",
    "parallel_travel.camber_deg",
    "opposite_travel.roll_center_height_mm",
    "parallel_travel.caster_deg",
    "parallel_travel.track_change_mm",
    "parallel_travel.motion_ratio",
    "parallel_travel.wheel_rate_N_per_mm",
    "parallel_travel.anti_dive_pct",
    "parallel_travel.anti_squat_pct",
    "opposite_travel.camber_to_road_deg",
    "steering.ackermann_pct",
    "steering.camber_deg",
];

/// One chart.
#[derive(Clone, Debug, Serialize)]
pub struct Chart {
    /// What requests call it. A watched curve's is the name that its target would have.
    pub id: String,
    /// The output's name.
    pub title: String,
    /// The load case, and the axle of a car.
    pub group: String,
    /// The output's unit.
    pub unit: String,
    /// The swept input's name.
    pub input: &'static str,
    /// The swept input's unit.
    pub input_unit: &'static str,
    /// What the output is, and which way is positive.
    pub definition: &'static str,
    /// Its index among the bands, if it has one.
    pub band: Option<usize>,
    /// Whether a band can be put around it.
    pub takes_band: bool,
}

/// One row of the table of figures.
#[derive(Clone, Debug, Serialize)]
pub struct FigureRow {
    /// The name that its target has, or would have.
    pub id: String,
    /// Its name in a table.
    pub label: String,
    /// The heading that it stands under.
    pub group: String,
    /// Its unit.
    pub unit: String,
    /// Its index among the bands, if it has one.
    pub band: Option<usize>,
    /// Its usual size, or zero.
    pub usual_size: f64,
}

/// A curve that can be watched.
#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    /// As a [`Chart`] has it.
    pub id: String,
    /// As a [`Chart`] has it.
    pub title: String,
    /// As a [`Chart`] has it.
    pub group: String,
}

/// Where a watched curve is measured.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Watched {
    OnRig {
        axle: usize,
        case: LoadCase,
        output: Output,
    },
    /// A channel of a car's steady cornering.
    Steady(&'static str),
}

/// Every curve of a model that can be watched.
pub(crate) fn curves_of(model: &Model) -> Vec<(Chart, Watched)> {
    let mut curves = Vec::new();
    if let Model::Car(_) = model {
        curves.extend(STEADY.map(|(channel, title, unit)| {
            let chart = Chart {
                id: format!("steady.{channel}"),
                title: title.into(),
                group: "Steady left turn".into(),
                unit: unit.into(),
                input: "lateral acceleration",
                input_unit: "g",
                definition: "The car at the speed under [tests], up to its limit.",
                band: None,
                takes_band: false,
            };
            (chart, Watched::Steady(channel))
        }));
    }
    for (axle, (suspension, (_, prefix))) in
        model.axles().iter().zip(model.axle_files()).enumerate()
    {
        let name = prefix.strip_suffix('.');
        for case in suspension.cases() {
            curves.extend(suspension.outputs(case).map(|output| {
                (Chart::on_rig(name, case, output), Watched::OnRig { axle, case, output })
            }));
        }
    }
    curves
}

/// The ids of the curves to watch at first. With so many `targeted` curves, fewer are needed.
pub(crate) fn usual_curves(model: &Model, targeted: usize) -> Vec<String> {
    match model {
        Model::Axle(_) if targeted >= USUAL.len() / 2 => Vec::new(),
        Model::Axle(_) => USUAL.map(String::from).into(),
        Model::Car(_) => {
            let steady = STEADY[..3].iter().map(|(channel, ..)| format!("steady.{channel}"));
            let of_axle = |axle| USUAL[..3].iter().map(move |id| format!("{axle}.{id}"));
            steady.chain(AXLES.into_iter().flat_map(of_axle)).collect()
        }
    }
}

/// `Parallel travel`, or on a car's axle `Front, parallel travel`.
fn heading(axle: Option<&str>, words: &str) -> String {
    let words = words.replace('_', " ");
    let mut heading = axle.map_or(words.clone(), |axle| format!("{axle}, {words}"));
    heading[..1].make_ascii_uppercase();
    heading
}

impl Chart {
    fn on_rig(axle: Option<&str>, case: LoadCase, output: Output) -> Self {
        let id = format!("{}.{}", case.name(), output.name());
        Self {
            id: axle.map_or(id.clone(), |axle| format!("{axle}.{id}")),
            title: output.label().into(),
            group: heading(axle, case.name()),
            unit: output.unit().into(),
            input: case.input().label(),
            input_unit: case.input().unit(),
            definition: output.definition(),
            band: None,
            takes_band: true,
        }
    }

    /// The chart of the band with this `index`, if that is on one of the rig's curves.
    pub(crate) fn of_target(index: usize, target: &Target) -> Option<Self> {
        let (case, output) = target.on_rig?;
        let plain = Self::on_rig(target.axle, case, output);
        let remarks = [
            (target.is_left, ", left"),
            (target.is_slope, ", slope"),
            (target.is_relative, ", from rest"),
        ];
        let remarks = String::from_iter(remarks.iter().filter(|it| it.0).map(|it| it.1));
        // A band on the whole of a plain curve takes that curve's place.
        let is_plain = remarks.is_empty() && !target.is_partial;
        Some(Self {
            id: if is_plain { target.name.clone() } else { format!("band on {}", target.name) },
            title: plain.title + &remarks,
            unit: target.unit(),
            band: Some(index),
            takes_band: false,
            ..plain
        })
    }
}

impl FigureRow {
    /// The row of the band with this `index`, which is on one number.
    pub(crate) fn of_target(index: usize, target: &Target) -> Self {
        let label = match Chart::of_target(index, target).filter(|_| target.figure.is_none()) {
            Some(chart) => format!("{} at {} {}", chart.title, target.inputs[0], chart.input_unit),
            None => target.label(),
        };
        Self {
            id: target.name.clone(),
            label: if target.is_left && target.figure.is_some() { label + ", left" } else { label },
            group: "With bands".into(),
            unit: target.unit(),
            band: Some(index),
            usual_size: 0.0,
        }
    }

    pub(crate) fn of_gradient(prefix: &str, figure: &Gradient) -> Self {
        Self {
            id: format!("{prefix}gradients.{}", figure.name),
            label: figure.label.into(),
            group: heading(prefix.strip_suffix('.'), "gradients"),
            unit: figure.unit.into(),
            band: None,
            usual_size: figure.usual_size.unwrap_or(0.0),
        }
    }

    pub(crate) fn of_car(figure: Figure) -> Self {
        Self {
            id: format!("handling.{}", figure.name()),
            label: figure.label().into(),
            group: "Handling".into(),
            unit: figure.unit().into(),
            band: None,
            usual_size: if figure.unit() == "deg/g" { 2.0 } else { 0.0 },
        }
    }
}
