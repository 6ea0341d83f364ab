//! A study file joined to its model.

use std::path::Path;
use std::sync::Arc;

use foundation::progress::unobserved;
use indexmap::IndexMap;
use input::{Document, Error, Invalid, Source};
use search::{
    Build, Definition, Method, Objective, Observer, Precision, Problem, Response, Scatter,
    Settings, Stop,
};
use serde::Serialize;
use suspension::Suspension;

use crate::file::StudyFile;
use crate::limits::{Constraint, Limit};
use crate::measured::{self, MeasuredCurve, MeasuredTable};
use crate::outside::{Simulator, Workplace};
use crate::quick_model::{QuickModel, without_simulator};
use crate::solver_model::{Resolution, SolverModel};
use crate::specification::Specification;
use crate::targets::{MOST_SAMPLES, Target};
use crate::tolerances::StudyTolerances;
use crate::variables::{Variables, VariedValue};
use crate::{between, measured_bands, rules, target_tables};

const MOST_OBJECTIVES: usize = 1000;

/// What computes a design's curves.
#[derive(Clone, Debug)]
pub(crate) enum Model {
    /// The built-in solver, set up once for searching and once for verifying.
    Solver {
        quick: Arc<SolverModel>,
        exact: Arc<SolverModel>,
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
    /// Whether the built-in solver may serve as an outside simulator's quick model.
    allows_quick_model: bool,
    /// The name of the design that takes the place of the study's own, if one does.
    other_design: Option<String>,
    source: Source,
    suspension: Option<Suspension>,
    measured: Arc<[MeasuredCurve]>,
}

impl Study {
    /// Reads a study file and the suspension file that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_sources(Source::read(path)?, None)
    }

    /// A study of a suspension, made in memory. The `description` is a [`StudyFile`], or any other
    /// value that serializes to a study file's tables.
    pub fn new(suspension: &Suspension, description: &impl Serialize) -> Result<Self, Error> {
        Self::from_sources(Source::from_value(description)?, Some(suspension.to_source()))
    }

    /// A study from its document. The suspension file that it names is read unless it is given too.
    pub fn from_sources(source: Source, suspension: Option<Source>) -> Result<Self, Error> {
        Self::around(source, suspension, None, None)
    }

    /// As [`Self::from_sources`]. Figures that are kept as they are take their values from the
    /// `baseline`, if one is given in place of the suspension. The rig's tables are read unless
    /// their `measured` curves are given.
    fn around(
        source: Source,
        suspension: Option<Source>,
        baseline: Option<&Suspension>,
        measured: Option<Arc<[MeasuredCurve]>>,
    ) -> Result<Self, Error> {
        let file: StudyFile = source.parse()?;
        let suspension_source = match (suspension, &file.suspension) {
            (None, Some(name)) => Some(linked_suspension(&source, name)?),
            (given, _) => given,
        };
        let suspension = suspension_source.as_ref().map(compiled).transpose()?;
        let measured = match measured {
            Some(curves) => curves,
            None => measured::read(&file.measured, &source, suspension.as_ref())?.into(),
        };
        Self::assemble(file, source.clone(), suspension_source, suspension, baseline, measured)
            .map_err(|invalid| source.error(invalid))
    }

    /// The study of a document at another design: a suspension file or, for a study that has no
    /// suspension, the variables as a search writes them. The study's own suspension file is read
    /// only if some bands are taken from it.
    pub fn from_source_at(source: Source, design: Source) -> Result<Self, Error> {
        let file: StudyFile = source.parse()?;
        let own = file.suspension.as_ref().filter(|_| file.keep_others_within_pct.is_some());
        let baseline = own.map(|name| compiled(&linked_suspension(&source, name)?)).transpose()?;
        Self::with_design(source, design, file.suspension.is_some(), baseline.as_ref())
    }

    /// The same study at another design, as in [`Self::from_source_at`].
    pub fn at(&self, design: Source) -> Result<Self, Error> {
        Self::with_design(
            self.source.clone(),
            design,
            self.suspension.is_some(),
            self.suspension.as_ref(),
        )
    }

    fn with_design(
        source: Source,
        design: Source,
        is_suspension: bool,
        baseline: Option<&Suspension>,
    ) -> Result<Self, Error> {
        let mut study =
            Self::around(source, is_suspension.then(|| design.clone()), baseline, None)?;
        if !is_suspension {
            let variables = &mut Arc::make_mut(&mut study.specification).variables;
            variables.set(&design.parse()?).map_err(|invalid| design.error(invalid))?;
        }
        study.other_design = Some(name_of(&design).unwrap_or("the given design".into()));
        Ok(study)
    }

    /// Replaces the suspension, and checks the study against the new one.
    pub fn set_suspension(&mut self, suspension: &Suspension) -> Result<(), Error> {
        *self = Self::from_sources(self.source.clone(), Some(suspension.to_source()))?;
        Ok(())
    }

    fn assemble(
        mut file: StudyFile,
        source: Source,
        suspension_source: Option<Source>,
        suspension: Option<Suspension>,
        baseline: Option<&Suspension>,
        measured: Arc<[MeasuredCurve]>,
    ) -> Result<Self, Invalid> {
        let is_outside = file.simulator.is_some();
        let no_model = "name the suspension file here, or another program under [simulator]";
        Invalid::unless(is_outside || suspension.is_some(), "suspension", no_model)?;
        let parameters = suspension.as_ref().map(Suspension::parameters);
        let mut variables = Variables::new(&file.variables, parameters)?;
        suspension_source.iter().try_for_each(|source| variables.refuse_tabled_axes(source))?;
        let rules = rules::compile(&file.rules, &mut variables, suspension.as_ref())?;
        measured_bands::add(&mut file.targets, &measured, suspension.as_ref())?;
        let advice = format!("give at most {MOST_OBJECTIVES}, with the bands");
        let bands: usize =
            file.targets.values().flat_map(IndexMap::values).map(|bands| bands.0.len()).sum();
        Invalid::unless(file.objectives.len() + bands <= MOST_OBJECTIVES, "objectives", &advice)?;
        let mut targets = target_tables::read(&file.targets, suspension.as_ref(), is_outside)?;
        if let Some(percent) = file.keep_others_within_pct {
            let given = baseline.or(suspension.as_ref()).filter(|_| !is_outside);
            let given = given.ok_or_else(|| {
                Invalid::new("keep_others_within_pct", "this needs the built-in solver")
            })?;
            targets.extend(target_tables::hold_others(&targets, given, percent)?);
        }
        let mut objectives = simulator_objectives(&file, &targets, &variables)?;
        let limits = Limit::all(&file.constraints)?;
        let settings = file.settings()?;
        let tolerances = StudyTolerances::new(&file.tolerances, &variables, parameters)?;

        let mut constraints: Vec<_> = limits.iter().map(|limit| limit.constraint("")).collect();
        let model = match (&file.simulator, &suspension) {
            (None, Some(suspension)) => {
                let solver =
                    |resolution| SolverModel::new(&file, suspension, &targets, &limits, resolution);
                let (quick, exact) = (solver(Resolution::Quick)?, solver(Resolution::Exact)?);
                objectives = quick.objectives(&targets);
                constraints.clone_from(&quick.constraints);
                Model::Solver { quick: quick.into(), exact: exact.into() }
            }
            (table, _) => {
                if let Some(name) = file.first_packaging_table() {
                    let advice = "this needs the built-in solver; have the simulator return the value, and limit it under [constraints]";
                    return Err(Invalid::new(name, advice));
                }
                Model::Outside(Simulator::new(table.clone().unwrap_or_default(), &source)?.into())
            }
        };
        let names = constraints.iter().map(|constraint| constraint.rule.clone()).collect();
        let definition =
            Definition { variables: variables.list.clone(), objectives, constraints: names };
        let specification = Specification {
            variables,
            rules,
            targets,
            limits,
            constraints,
            definition,
            suspension_source,
        };
        Ok(Self {
            method: file.method,
            evaluations: file.evaluations,
            settings,
            specification: specification.into(),
            tolerances: tolerances.into(),
            model,
            allows_quick_model: true,
            other_design: None,
            source,
            suspension,
            measured,
        })
    }

    /// Refuses a study that only has measured curves, which is good for a correlation alone.
    pub(crate) fn check_objectives(&self) -> Result<(), Error> {
        let advice =
            "add a band, as [targets.LOAD_CASE.OUTPUT], or give a measured column a `within`";
        Invalid::unless(!self.definition().objectives.is_empty(), "targets", advice)
            .map_err(|invalid| self.source.error(invalid))
    }

    /// Refuses a study that has nothing to search: no objective, or nothing that can change.
    pub fn check_variables(&self) -> Result<(), Error> {
        self.check_objectives()?;
        let can_move = !self.definition().variables.is_empty();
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
                let unknown = || vec![f64::NAN; self.definition().response_len()];
                let recall =
                    |design: &Vec<f64>| simulator.recall(&self.specification, design)?.ok();
                designs.iter().map(|design| recall(design).unwrap_or_else(unknown)).collect()
            }
        }
    }

    /// The suspension with a design in place, if the built-in solver is the model.
    pub fn suspension_with(&self, design: &[f64]) -> Option<Suspension> {
        Some(self.suspension()?.variant(&self.specification.variables.apply(design)))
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
        let count = self.definition().variables.len();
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

    /// The same study on the built-in solver at its finest, if that is the model.
    pub(crate) fn at_exact_resolution(&self) -> Option<Self> {
        let Model::Solver { exact, .. } = &self.model else { return None };
        let mut study = Self {
            model: Model::Solver { quick: exact.clone(), exact: exact.clone() },
            ..self.clone()
        };
        Arc::make_mut(&mut study.specification).definition.objectives =
            exact.objectives(self.targets());
        Some(study)
    }
}

/// A document's file name without its folder, unless it was made from a value.
fn name_of(source: &Source) -> Option<String> {
    Some(source.path().file_name()?.display().to_string())
}

fn linked_suspension(study: &Source, name: &Path) -> Result<Source, Error> {
    let file = study.linked(name);
    if !(file.is_in_memory() || file.path().is_file()) {
        let message = format!(
            "there is no file {}; give its path from this file's folder",
            file.path().display()
        );
        return Err(study.error(Invalid::new("suspension", message)));
    }
    Source::open(&file)
}

/// A suspension that has few enough samples for a study.
fn compiled(source: &Source) -> Result<Suspension, Error> {
    let suspension = Suspension::from_source(source)?;
    let advice = format!("a study takes at most {MOST_SAMPLES}");
    Invalid::unless(
        suspension.load_cases().samples() <= MOST_SAMPLES,
        "load_cases.samples",
        &advice,
    )
    .map_err(|invalid| source.error(invalid))?;
    Ok(suspension)
}

/// The objectives as an outside simulator's are checked: the targets, and then the plain ones.
fn simulator_objectives(
    file: &StudyFile,
    targets: &[Target],
    variables: &Variables,
) -> Result<Vec<Objective>, Invalid> {
    let of_target = |target: &Target| target.objective(between::returned::places(target).count());
    let mut objectives: Vec<_> = targets.iter().map(of_target).collect();
    for name in &file.objectives {
        let advice =
            "these come from a [simulator]; give a suspension's curves bands under [targets]";
        Invalid::unless(file.simulator.is_some(), "objectives", advice)?;
        let is_new = objectives.iter().all(|other| other.name != *name)
            && variables.list.iter().all(|other| other.name != *name);
        Invalid::unless(
            is_new,
            "objectives",
            "give each objective a name that no other objective or variable has",
        )?;
        objectives.push(Objective { name: name.clone(), band: None });
    }
    Invalid::unless(
        !objectives.is_empty() || !file.measured.is_empty(),
        "targets",
        "add a band, as [targets.LOAD_CASE.OUTPUT]",
    )?;
    Ok(objectives)
}

impl Document for Study {
    const LINKS: &[&str] = &[
        "suspension",
        "simulator.files",
        // All from here on are tables.
        "surrogate.table",
        "measured.parallel_travel.table",
        "measured.opposite_travel.table",
        "measured.longitudinal_force.table",
        "measured.lateral_force.table",
        "measured.steering.table",
        "measured.aligning_torque.table",
        "measured.body_roll.table",
        "measured.travel_rack_right.table",
        "measured.travel_rack_left.table",
    ];
    const TABLE_LINKS: &[&str] = Self::LINKS.split_at(2).1;

    fn from_source(source: &Source) -> Result<Self, Error> {
        Self::from_sources(source.clone(), None)
    }

    fn to_source(&self) -> Source {
        self.source.clone()
    }

    /// The suspension stays, with any changes to it, unless the document now names another. So do
    /// the measured curves.
    fn rebuilt(&self, source: &Source) -> Result<Self, Error> {
        let is_same = source.get::<String>("suspension")? == self.source.get("suspension")?;
        let suspension = self.suspension_source().filter(|_| is_same).cloned();
        let tables = |source: &Source| source.get::<IndexMap<String, MeasuredTable>>("measured");
        let has_same_tables = is_same && tables(source)? == tables(&self.source)?;
        Self::around(
            source.clone(),
            suspension,
            None,
            has_same_tables.then(|| self.measured.clone()),
        )
    }
}

impl Problem for Study {
    fn definition(&self) -> &Definition {
        &self.specification.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        self.simulate_observed(designs, &mut unobserved)
    }

    fn simulate_observed(
        &self,
        designs: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        match &self.model {
            Model::Solver { quick, .. } => {
                Ok(quick.responses(&self.specification.variables.apply_all(designs)))
            }
            Model::Outside(simulator) => simulator.simulate(&self.specification, designs, observer),
        }
    }

    fn exact(&self) -> Option<Box<dyn Problem + '_>> {
        let is_exact =
            matches!(&self.model, Model::Solver { quick, exact } if Arc::ptr_eq(quick, exact));
        if is_exact { None } else { Some(Box::new(self.at_exact_resolution()?)) }
    }

    fn quick_model(&self) -> Option<Box<dyn Problem + '_>> {
        self.simulator().filter(|_| self.allows_quick_model)?;
        let suspension = self.suspension_source()?.clone();
        // The built-in solver refuses a study with a target, objective or constraint that it lacks.
        let source = without_simulator(&self.source).ok()?;
        let solver = Self::from_sources(source, Some(suspension)).ok()?;
        let on_solver = solver.specification.clone();
        Some(Box::new(QuickModel::new(&self.specification, on_solver, Box::new(solver))?))
    }

    fn repair(&self, design: &mut [f64]) -> Result<(), search::Failure> {
        self.specification.rules.repair(&self.specification.variables, design)
    }

    fn allowed_values(&self, variable: usize) -> Option<&[f64]> {
        let allowed = &self.specification.variables.allowed_values[variable];
        (!allowed.is_empty()).then_some(allowed)
    }

    fn precision(&self) -> Precision {
        if self.simulator().is_some() { Precision::Unknown } else { Precision::Full }
    }

    fn scatter(&self, design: &[f64]) -> Scatter {
        match &self.model {
            Model::Solver { .. } => self.tolerances.on_solver(),
            Model::Outside(_) => self.tolerances.of_variables(design),
        }
    }

    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        let Model::Solver { quick, .. } = &self.model else { return Vec::new() };
        quick.responses(&self.tolerances.apply(&self.specification.variables, builds))
    }
}
