//! The bands that a study's curves and figures should stay in.

use foundation::lookup::interpolate;
use input::{Invalid, did_you_mean};
use search::{Band, Edges, Objective};
use suspension::{Gradient, LoadCase, Output, Suspension};

/// A band is scored at every sample, so more of them only cost time.
pub(crate) const MOST_SAMPLES: usize = 1001;

/// This goes before an output's or a figure's name to mean the left wheel's.
pub(crate) const LEFT: &str = "left_";

/// A band's edges at one value of the swept input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandCorner {
    /// The swept input.
    pub at: f64,
    /// The lower edge.
    pub lower: f64,
    /// The upper edge.
    pub upper: f64,
}

/// A curve, a place on one, or a quoted figure that has a band.
#[derive(Clone, Debug)]
pub struct Target {
    /// Its name as an objective, such as `parallel_travel.toe_deg.slope`.
    pub name: String,
    /// The dotted key of its band's table. The document lacks that of a band which Jounce derives.
    pub key: String,
    /// Its load case, an outside simulator's table, or `gradients`.
    pub group: String,
    /// Its output, its column in that table, or its figure's key.
    pub column: String,
    /// The name of the swept input, if it is known.
    pub along: Option<String>,
    /// The swept input at each sample. A place has one, and a figure has the input 0.
    pub inputs: Vec<f64>,
    /// The band, which is straight between these corners. They rise, and cover the samples.
    pub corners: Vec<BandCorner>,
    /// Which of the band's edges are limits.
    pub edges: Edges,
    /// Whether the band holds only in a part of the sweep, or at one place.
    pub is_partial: bool,
    /// Whether the band is on the curve's slope.
    pub is_slope: bool,
    /// Whether the band is on the change from zero input.
    pub is_relative: bool,
    /// Whether it is never given up for another.
    pub is_must: bool,
    /// Whether it is the left wheel's, as the suspension's mirror image has it.
    pub is_left: bool,
    /// Its curve on the built-in rig, if that has it.
    pub on_rig: Option<(LoadCase, Output)>,
    /// The figure that it is, if it is one that the study's suspension has.
    pub figure: Option<Gradient>,
    /// In a study of a car: the axle that it is on, if it is an axle's.
    pub axle: Option<&'static str>,
    /// The figure of a whole car that it is, if it is one.
    pub of_car: Option<vehicle::Figure>,
}

impl Target {
    /// The name of its curve or figure as a model gives it, such as `parallel_travel.toe_deg`.
    pub fn source_name(&self) -> String {
        format!("{}.{}", self.group, self.column)
    }

    /// The same target on an axle of a car.
    pub(crate) fn on_axle(&self, axle: &'static str) -> Self {
        let (name, group) = (format!("{axle}.{}", self.name), format!("{axle}.{}", self.group));
        let key = self.key.replacen("targets.", &format!("targets.{axle}."), 1);
        Self { name, key, group, axle: Some(axle), ..self.clone() }
    }

    /// Its name in a table.
    pub fn label(&self) -> String {
        match (&self.figure, self.of_car, self.axle) {
            (Some(figure), _, Some(axle)) => format!("{}, {axle}", figure.label),
            (Some(figure), ..) => figure.label.into(),
            (_, Some(figure), _) => figure.label().into(),
            _ => self.name.clone(),
        }
    }

    /// Whether it is one number, and no curve.
    pub fn is_single(&self) -> bool {
        self.inputs.len() == 1
    }

    /// The unit of its values and edges; empty for a ratio, or if it is unknown.
    pub fn unit(&self) -> String {
        match (&self.figure, self.on_rig) {
            (Some(figure), _) => figure.unit.into(),
            (_, Some((case, output))) if self.is_slope => {
                let unit = if output.unit().is_empty() { "1" } else { output.unit() };
                format!("{unit} per {}", case.input().unit())
            }
            (_, Some((_, output))) => output.unit().into(),
            (None, None) => self.of_car.map_or("", vehicle::Figure::unit).into(),
        }
    }

    /// The limits at an input. One that the band does not have is NaN.
    pub fn limits_at(&self, at: f64) -> BandCorner {
        let band = self.band_at(at);
        match self.edges {
            Edges::Both => band,
            Edges::Lower => BandCorner { upper: f64::NAN, ..band },
            Edges::Upper => BandCorner { lower: f64::NAN, ..band },
        }
    }

    /// Whether its band already has a say in a figure. A value at rest is held by a band on its
    /// output in any load case. Any other figure is held only in a load case that moves the wheel
    /// the same way.
    pub(crate) fn governs(&self, figure: &Gradient) -> bool {
        let family = |output| if output == Output::CamberToRoad { Output::Camber } else { output };
        let motion = |case: LoadCase| match case.input() {
            suspension::Input::Roll => suspension::Input::Travel,
            input => input,
        };
        let (case, output, holds_rest, holds_change) = match (&self.figure, self.on_rig) {
            (Some(own), _) => (own.case, own.output, own.is_at_rest(), !own.is_at_rest()),
            (None, Some((case, output))) => {
                (case, output, !self.is_slope && !self.is_relative, true)
            }
            (None, None) => return false,
        };
        let holds = if figure.is_at_rest() {
            holds_rest
        } else {
            holds_change && motion(case) == motion(figure.case)
        };
        holds && !self.is_left && family(output) == family(figure.output)
    }

    /// Whether a figure has to change along with this target, so that holding the one would forbid
    /// changing the other. The roll stiffness follows from the wheel rate, for example.
    pub(crate) fn entails(&self, figure: &Gradient) -> bool {
        use Output::*;
        let own_figure = self.figure.as_ref().map(|own| own.output);
        matches!(
            (own_figure.or(self.on_rig.map(|(_, output)| output)), figure.output),
            (Some(Ackermann), Ackermann)
                | (Some(WheelRate), RollStiffness)
                | (Some(RollCenterHeight), TrackChange)
                | (
                    Some(MotionRatio | DamperMotionRatio),
                    MotionRatio | DamperMotionRatio | DamperLength | SpringLength
                )
        )
    }

    /// The band at any input that it covers.
    pub fn band_at(&self, at: f64) -> BandCorner {
        let edge = |of: fn(&BandCorner) -> f64| {
            interpolate(&self.corners, at, |corner| [corner.at, of(corner)])
        };
        BandCorner { at, lower: edge(|corner| corner.lower), upper: edge(|corner| corner.upper) }
    }

    /// The band's outline over the sweep: its edges at each sample and at each corner in between.
    pub fn outline(&self) -> Vec<BandCorner> {
        let sweep = self.inputs[0]..=self.inputs[self.inputs.len() - 1];
        let corners = self.corners.iter().map(|corner| corner.at).filter(|at| sweep.contains(at));
        let mut inputs: Vec<_> = corners.chain(self.inputs.iter().copied()).collect();
        inputs.sort_by(f64::total_cmp);
        inputs.dedup();
        inputs.into_iter().map(|at| self.band_at(at)).collect()
    }

    /// The objective that scores its samples, with a number of further checks between them.
    pub(crate) fn objective(&self, checks_between: usize) -> Objective {
        let edges = self.inputs.iter().map(|&at| self.band_at(at));
        let (lower, upper) = edges.map(|edges| (edges.lower, edges.upper)).unzip();
        let band = Band::new(lower, upper)
            .with_checks_between(checks_between)
            .with_edges(self.edges)
            .with_must(self.is_must);
        Objective { name: self.name.clone(), band: Some(band) }
    }
}

/// Whether a name such as `left_toe_deg` means the left wheel, and the name without that.
pub(crate) fn wheel_named(name: &str) -> (bool, &str) {
    match name.split_at_checked(LEFT.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(LEFT) => (true, rest),
        _ => (false, name),
    }
}

/// The rig's curve that `key` names by its load case and output.
pub(crate) fn on_rig(
    key: &str,
    case: &str,
    output: &str,
    suspension: Option<&Suspension>,
) -> Result<(LoadCase, Output), Invalid> {
    let unknown =
        |what: &str, advice: String| Invalid::new(key, format!("unknown {what}; {advice}"));
    let Some(case) =
        LoadCase::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(case))
    else {
        return Err(unknown("load case", did_you_mean(case, LoadCase::ALL.map(LoadCase::name))));
    };
    let outputs = || Output::ALL.iter().copied();
    let Some(output) = outputs().find(|known| known.name().eq_ignore_ascii_case(output)) else {
        return Err(unknown("output", did_you_mean(output, outputs().map(Output::name))));
    };
    match suspension.and_then(|suspension| suspension.lacks(case, output)) {
        Some(cause) => Err(Invalid::new(key, cause)),
        None => Ok((case, output)),
    }
}
