//! A suspension file, checked and compiled.

use input::{Invalid, Source};

use crate::compile::compile;
use crate::file::Axle;
use crate::mechanism::Mechanism;
use crate::solver::{Elimination, Singular, order_elimination};
use crate::{LoadCase, LoadCases, Output, Parameters, SuspensionFile, plausibility, small_cars};

/// One corner, ready to solve. Its numbers can be varied without compiling it again.
#[derive(Clone, Debug)]
pub struct Suspension {
    pub(crate) mechanism: Mechanism,
    pub(crate) elimination: Elimination,
    pub(crate) parameters: Parameters,
    pub(crate) load_cases: LoadCases,
}

impl Suspension {
    /// Compiles a TOML file; an error points at the line.
    pub fn from_source(source: &Source) -> Result<Self, input::Error> {
        let mut file: SuspensionFile = source.parse()?;
        if let Some(load_cases) = small_cars::load_cases(source, &file)? {
            file.load_cases = load_cases;
        }
        Self::new(&file).map_err(|invalid| source.error(invalid))
    }

    /// Checks and compiles a file's values.
    pub fn new(file: &SuspensionFile) -> Result<Self, Invalid> {
        let (mechanism, parameters) = compile(file)?;
        let load_cases = file.load_cases.clone();
        load_cases.check()?;
        plausibility::check_units_and_axes(file, &mechanism, &parameters)?;
        plausibility::check_directions(&mechanism, &parameters)?;
        let elimination = order_elimination(&mechanism, &parameters, &load_cases).map_err(|singular| {
            let message = match singular {
                Singular::OverConstrained(joints) => match joints.split_first() {
                    Some((last, others)) if !others.is_empty() => format!("over-constrained: {last} holds what is already held by {}; remove one, or give it a bushing", others.join(", ")),
                    Some((only, _)) => format!("over-constrained: {only} holds nothing that is free; remove it, or change what it joins"),
                    None => "over-constrained".to_owned(),
                },
                Singular::UnderConstrained(body) => format!("under-constrained: `{body}` can move with the travel and the rack held; add the link, joint or bushing stiffness that it lacks, or move points that are in line"),
            };
            match file.parts {
                Some(_) => Invalid::new("parts", format!("the linkage is {message}")),
                None => plausibility::coincident_points(file).unwrap_or_else(|| Invalid::new("points", format!("the linkage is {message}"))),
            }
        })?;
        let suspension = Self { mechanism, elimination, parameters, load_cases };
        plausibility::check_spring_sense(file, &suspension)?;
        Ok(suspension)
    }

    /// Its load cases: the five basic ones and those that its file adds, less any that steer an
    /// axle with no rack.
    pub fn cases(&self) -> impl Iterator<Item = LoadCase> {
        LoadCase::ALL.into_iter().filter(|&case| self.lacks(case, Output::Toe).is_none())
    }

    /// Its outputs in one of its load cases.
    pub fn outputs(&self, case: LoadCase) -> impl Iterator<Item = Output> {
        Output::ALL.iter().copied().filter(move |&output| self.lacks(case, output).is_none())
    }

    /// Why it has no such curve, if it has none.
    pub fn lacks(&self, case: LoadCase, output: Output) -> Option<String> {
        let steers = matches!(
            case,
            LoadCase::Steering | LoadCase::TravelRackRight | LoadCase::TravelRackLeft
        );
        let cases =
            || LoadCase::ALL.into_iter().filter(|&case| output.is_in(case)).map(LoadCase::name);
        Some(match (output, self.mechanism.vehicle.axle) {
            _ if !self.load_cases.has(case) => {
                format!("add `{}` to the suspension's [load_cases]", case.key())
            }
            _ if steers && !self.mechanism.is_steered => {
                "no link of the suspension is on the rack".into()
            }
            _ if !output.is_in(case) => {
                format!("this output is only in {}", cases().collect::<Vec<_>>().join(", "))
            }
            (Output::AntiDive, Axle::Rear) => {
                "a rear axle has anti_lift_pct and anti_squat_pct".into()
            }
            (Output::AntiSquat, Axle::Front) => {
                "a front axle has anti_dive_pct and anti_lift_pct".into()
            }
            (Output::DamperLength | Output::DamperMotionRatio, _)
                if self.mechanism.parts.damper.is_none() =>
            {
                "give the suspension the points `damper_lower` and `damper_top`".into()
            }
            _ => return None,
        })
    }

    /// The same suspension with another number of rows in each load case; at least two.
    pub fn resampled(&self, samples: usize) -> Self {
        Self { load_cases: self.load_cases.resampled(samples), ..self.clone() }
    }

    /// The same suspension with three rows in each load case. The middle one is the design position,
    /// and the others are so near it that their differences are slopes.
    pub fn near_design_position(&self) -> Self {
        Self { load_cases: self.load_cases.local(), ..self.clone() }
    }

    /// Its numbers, by key.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The same suspension with other numbers: a changed copy of [`Parameters::values`].
    pub fn variant(&self, values: &[f64]) -> Self {
        let mut variant = self.clone();
        variant.parameters.values.copy_from_slice(values);
        variant
    }

    /// The extent of its load cases.
    pub fn load_cases(&self) -> &LoadCases {
        &self.load_cases
    }
}
