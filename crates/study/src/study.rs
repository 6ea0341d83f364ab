//! A study, and what can be asked of it without solving. `document.rs` makes one.

use std::sync::{Arc, OnceLock};

use input::{Error, Invalid, Source};
use search::{Method, Settings};
use suspension::Suspension;
use vehicle::Vehicle;

use crate::axle_builds::AxleBuilds;
use crate::built_in::BuiltIn;
use crate::file::{AxleTables, StudyFile};
use crate::limits::Constraint;
use crate::measured::MeasuredCurve;
use crate::measured_bands;
use crate::outside::{Simulator, Workplace};
use crate::packaging::Packaging;
use crate::specification::Specification;
use crate::targets::Target;
use crate::tolerances::StudyTolerances;
use crate::variables::VariedValue;

/// What computes a design's curves.
#[derive(Clone, Debug)]
pub(crate) enum Model {
    /// The built-in solver, set up once for searching and once for verifying.
    Solver {
        quick: Arc<BuiltIn>,
        exact: Arc<BuiltIn>,
    },
    Outside(Arc<Simulator>),
}

/// A model with its variables and targets. A copy is cheap.
#[derive(Clone, Debug)]
pub struct Study {
    /// The file's method.
    pub method: Method,
    /// The file's budget, if it gives one.
    pub evaluations: Option<usize>,
    /// The methods' settings.
    pub settings: Settings,
    pub(crate) specification: Arc<Specification>,
    pub(crate) tolerances: Arc<StudyTolerances>,
    pub(crate) model: Model,
    /// The solver for builds of the whole axle, once it has been needed.
    pub(crate) axle: Arc<OnceLock<Option<AxleBuilds>>>,
    /// Whether the built-in solver may serve as an outside simulator's quick model.
    pub(crate) allows_quick_model: bool,
    /// The name of the design that takes the place of the study's own, if one does.
    pub(crate) other_design: Option<String>,
    pub(crate) source: Source,
    pub(crate) suspension: Option<Suspension>,
    pub(crate) vehicle: Option<Vehicle>,
    pub(crate) measured: Arc<[MeasuredCurve]>,
}

impl Study {
    /// A study with no suspension, vehicle or measured curves yet.
    pub(crate) fn with_parts(
        file: &StudyFile,
        source: Source,
        specification: Specification,
        tolerances: StudyTolerances,
        model: Model,
    ) -> Result<Self, Invalid> {
        Ok(Self {
            method: file.method,
            evaluations: file.evaluations,
            settings: file.settings()?,
            specification: specification.into(),
            tolerances: tolerances.into(),
            model,
            axle: Arc::default(),
            allows_quick_model: true,
            other_design: None,
            source,
            suspension: None,
            vehicle: None,
            measured: Arc::default(),
        })
    }

    /// Refuses a study that only has measured curves, which is good for a correlation alone.
    pub(crate) fn check_objectives(&self) -> Result<(), Error> {
        let advice =
            "add a band, as [targets.LOAD_CASE.OUTPUT], or give a measured column a `within`";
        Invalid::unless(!self.specification.definition.objectives.is_empty(), "targets", advice)
            .map_err(|invalid| self.source.error(invalid))
    }

    /// Refuses a study that has nothing to search: no objective, or nothing that can change.
    pub fn check_variables(&self) -> Result<(), Error> {
        self.check_objectives()?;
        let can_move = !self.specification.definition.variables.is_empty();
        Invalid::unless(can_move, "variables", "give at least one value room to move")
            .map_err(|invalid| self.source.error(invalid))
    }

    /// The study's document.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The study's document with the bands around its measured curves in place of `[measured]`.
    /// That gives the same targets, and needs none of the rig's tables.
    pub fn source_without_measured(&self) -> Result<Source, Error> {
        let mut source = self.source.clone();
        if !self.measured.is_empty() {
            let mut targets = source.parse::<StudyFile>()?.targets;
            measured_bands::add(&mut targets, &self.measured, self.suspension.as_ref())?;
            source.remove("measured")?;
            source.set("targets", targets)?;
        }
        Ok(source)
    }

    /// The suspension's document, if the study has one.
    pub fn suspension_source(&self) -> Option<&Source> {
        self.specification.suspension_source.as_ref()
    }

    /// The suspension as it is given, if the built-in solver is the model.
    pub fn suspension(&self) -> Option<&Suspension> {
        self.suspension.as_ref().filter(|_| self.simulator().is_none())
    }

    /// The car as it is given, if this is a study of one.
    pub fn vehicle(&self) -> Option<&Vehicle> {
        self.vehicle.as_ref()
    }

    /// The outside simulator, if that is the model.
    pub fn simulator(&self) -> Option<&Simulator> {
        if let Model::Outside(simulator) = &self.model { Some(simulator) } else { None }
    }

    /// The same study, with its outside simulator working in another place than a temporary folder.
    /// The built-in solver needs no place, and is faster than handing a design to a delegate.
    pub fn working_in(&self, place: Workplace) -> Result<Self, Error> {
        let model = match self.simulator() {
            Some(simulator) => Model::Outside(simulator.in_place(place).into()),
            None if place.delegate.is_some_and(|delegate| delegate.is_model()) => {
                let advice = "a function can only be the model of a study with this table; add it, with no command";
                return Err(self.source.error(Invalid::new("simulator", advice)));
            }
            None => self.model.clone(),
        };
        Ok(Self { model, ..self.clone() })
    }

    /// The same study, on whose outside simulator the fit takes finite differences from the start,
    /// with no help from the built-in solver.
    pub fn without_quick_model(&self) -> Self {
        Self { allows_quick_model: false, ..self.clone() }
    }

    /// Opens an outside simulator's place now, so that a fault there is reported as bad input.
    pub(crate) fn open_simulator(&self) -> Result<(), Error> {
        self.simulator().map_or(Ok(()), |simulator| simulator.open(&self.specification).map(drop))
    }

    /// The curves that have bands. They are the first objectives, in this order.
    pub fn targets(&self) -> &[Target] {
        &self.specification.targets
    }

    /// The curves of the tables under `[measured]`.
    pub fn measured(&self) -> &[MeasuredCurve] {
        &self.measured
    }

    /// The constraints, in the order of the definition's.
    pub fn constraints(&self) -> &[Constraint] {
        &self.specification.constraints
    }

    /// The packaging of its suspension, or of its car's front and rear axle. A study of an outside
    /// simulator has none.
    pub fn packaging(&self) -> Result<Vec<Packaging>, Error> {
        let compiled = |file: &StudyFile, suspension| {
            Packaging::new(file, suspension).map_err(|invalid| self.source.error(invalid))
        };
        let Some(vehicle) = &self.vehicle else {
            let of_axle = |suspension| compiled(&self.source.parse()?, suspension);
            return self.suspension().into_iter().map(of_axle).collect();
        };
        let of_axle = |(name, suspension)| {
            compiled(
                &self.source.get::<AxleTables>(name)?.unwrap_or_default().as_study(),
                suspension,
            )
        };
        vehicle::AXLES.into_iter().zip(vehicle.suspensions()).map(of_axle).collect()
    }

    /// The tolerances and their distribution, in words.
    pub fn tolerances_in_words(&self) -> &str {
        self.tolerances.in_words()
    }

    /// The variables as the files give them, which may be outside their bounds.
    pub fn given_design(&self) -> Vec<f64> {
        self.specification.variables.given()
    }

    /// Which design that is, in words. They name no folder, since reports get sent to others.
    pub fn given_design_in_words(&self) -> String {
        let of_suspension = self.suspension_source().and_then(name_of);
        let of_suspension =
            of_suspension.map(|name| format!("{name}, the study's starting design"));
        let of_study = || {
            format!(
                "the starting design of {}",
                name_of(&self.source).unwrap_or("the study".into())
            )
        };
        self.other_design.clone().or(of_suspension).unwrap_or_else(of_study)
    }

    /// The values that it varies.
    pub fn varied_values(&self) -> Vec<VariedValue> {
        self.specification.variables.varied_values()
    }

    /// A design's response if that costs no outside simulation, with NaN wherever it has none.
    pub fn known_response(&self, design: &[f64]) -> Vec<f64> {
        self.known_responses(&[design.into()]).remove(0)
    }

    /// As [`Self::known_response`], for each of several designs.
    pub fn known_responses(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        match &self.model {
            Model::Solver { quick, .. } => {
                quick.partial_responses(&self.specification.variables.apply_all(designs))
            }
            Model::Outside(simulator) => {
                let unknown = || vec![f64::NAN; self.specification.definition.response_len()];
                let recall =
                    |design: &Vec<f64>| simulator.recall(&self.specification, design)?.ok();
                designs.iter().map(|design| recall(design).unwrap_or_else(unknown)).collect()
            }
        }
    }

    /// All the numbers of its suspension or its car, with a design in place.
    pub fn values_with(&self, design: &[f64]) -> Vec<f64> {
        self.specification.variables.apply(design)
    }

    /// The suspension with a design in place, if the built-in solver is the model.
    pub fn suspension_with(&self, design: &[f64]) -> Option<Suspension> {
        Some(self.suspension()?.variant(&self.specification.variables.apply(design)))
    }

    /// The car with a design in place, if this is a study of one.
    pub fn vehicle_with(&self, design: &[f64]) -> Option<Vehicle> {
        Some(self.vehicle()?.variant(&self.specification.variables.apply(design)))
    }

    /// The file that stands for the design called `stem`: `best.toml`, or a car's `best/vehicle.toml`.
    pub fn design_file(&self, stem: &str) -> String {
        if self.vehicle.is_some() { format!("{stem}/vehicle.toml") } else { format!("{stem}.toml") }
    }

    /// The name and the text of each file of the design called `stem`. A car's are in a folder of that name.
    pub fn design_files(&self, stem: &str, design: &[f64]) -> Vec<(String, String)> {
        match self.vehicle_with(design) {
            Some(car) => car
                .files()
                .into_iter()
                .map(|(name, text)| (format!("{stem}/{name}"), text))
                .collect(),
            None => vec![(self.design_file(stem), self.file_with(design))],
        }
    }

    /// A design as TOML: the whole suspension file, comments kept, with only the variables changed;
    /// or, with no suspension, the variables alone.
    pub fn file_with(&self, design: &[f64]) -> String {
        self.specification.file_with(design)
    }

    /// The text of [`Self::file_with`], cut at each variable so that any design can be filled in.
    /// Each piece comes with the index of the variable that follows it; the last has none.
    pub fn file_in_pieces(&self) -> Vec<(String, Option<usize>)> {
        // Each variable is written as a number that no suspension has, and found again by that.
        let count = self.specification.definition.variables.len();
        let markers: Vec<_> =
            (0..count).map(|variable| 987_654_321_000.5 + variable as f64).collect();
        let text = self.file_with(&markers);
        let find = |(variable, marker): (usize, &f64)| {
            let marker = marker.to_string();
            text.find(&marker).map(|start| (start, start + marker.len(), variable))
        };
        let mut cuts: Vec<_> = markers.iter().enumerate().filter_map(find).collect();
        cuts.sort_unstable();
        let (mut pieces, mut from) = (Vec::new(), 0);
        for (start, end, variable) in cuts {
            pieces.push((text[from..start].to_owned(), Some(variable)));
            from = end;
        }
        pieces.push((text[from..].to_owned(), None));
        pieces
    }

    /// The solver for builds whose corners each have errors of their own, if this study's have.
    pub(crate) fn axle(&self) -> Option<&AxleBuilds> {
        let Model::Solver { quick, .. } = &self.model else { return None };
        let suspension = self.suspension().filter(|_| !self.tolerances.is_mirrored)?;
        self.axle.get_or_init(|| AxleBuilds::new(suspension, quick.of_axle()?)).as_ref()
    }

    /// The same study on the built-in solver at its finest, if that is the model.
    pub(crate) fn at_exact_resolution(&self) -> Option<Self> {
        let Model::Solver { exact, .. } = &self.model else { return None };
        let mut study = Self {
            model: Model::Solver { quick: exact.clone(), exact: exact.clone() },
            axle: Arc::default(),
            ..self.clone()
        };
        Arc::make_mut(&mut study.specification).definition.objectives =
            exact.objectives(self.targets());
        Some(study)
    }
}

/// The names that the design called `stem` may take in a run's folder.
pub(crate) fn possible_names(stem: String) -> [String; 2] {
    [format!("{stem}.toml"), stem]
}

/// A document's file name without its folder, unless it was made from a value.
pub(crate) fn name_of(source: &Source) -> Option<String> {
    Some(source.path().file_name()?.display().to_string())
}
