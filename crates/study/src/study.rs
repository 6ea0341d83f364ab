//! A study file joined to its model.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use input::{Error, Invalid, Source};
use search::{
    Build, Definition, Method, Objective, Observer, Problem, Response, Scatter, Settings, Stop,
};
use suspension::Suspension;

use crate::file::StudyFile;
use crate::limits::Limit;
use crate::rig::{Resolution, Rig};
use crate::targets::{self, MOST_SAMPLES};
use crate::tolerances::StudyTolerances;
use crate::variables::Variables;
use crate::verification::ExactStudy;
use crate::{Constraint, Delegate, Simulator, Target, VariedValue, between, simulated};

const MOST_OBJECTIVES: usize = 1000;

/// What computes a design's curves.
#[derive(Debug)]
pub(crate) enum Model {
    Solver { quick: Box<Rig>, exact: Box<Rig> },
    Outside(Box<Simulator>),
}

/// A model with its variables and targets.
#[derive(Debug)]
pub struct Study {
    /// The file's method.
    pub method: Method,
    /// The file's budget, if it gives one.
    pub evaluations: Option<usize>,
    /// The methods' settings.
    pub settings: Settings,
    pub(crate) variables: Variables,
    pub(crate) limits: Vec<Limit>,
    source: Source,
    corner: Option<(Source, Suspension)>,
    targets: Vec<Target>,
    pub(crate) definition: Definition,
    pub(crate) tolerances: StudyTolerances,
    constraints: Vec<Constraint>,
    pub(crate) model: Model,
}

impl Study {
    /// Reads a study file and the suspension file that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_sources(Source::read(path)?, None)
    }

    /// A study from its text. The suspension file that it names is read unless it is given too.
    pub fn from_sources(source: Source, suspension: Option<Source>) -> Result<Self, Error> {
        let study = Self::assemble(source, suspension)?;
        let can_move = !study.variables.list.is_empty();
        Invalid::unless(can_move, "variables", "give at least one value room to move")
            .map_err(|invalid| study.source.error(invalid))?;
        Ok(study)
    }

    /// As [`Self::from_sources`], but it may have no variables.
    pub(crate) fn assemble(source: Source, suspension: Option<Source>) -> Result<Self, Error> {
        let file: StudyFile = source.parse()?;
        let suspension =
            match (suspension, file.suspension.as_ref().map(|path| source.resolve(path))) {
                (None, Some(path)) if path.is_file() => Some(Source::read(&path)?),
                (None, Some(path)) => {
                    let message = format!(
                        "there is no file {}; give its path from this file's folder",
                        path.display()
                    );
                    return Err(source.error(Invalid::new("suspension", message)));
                }
                (given, _) => given,
            };
        let corner = suspension.map(|source| {
            let suspension = Suspension::from_source(&source)?;
            let (samples, message) = (
                suspension.load_cases().samples(),
                format!("a study takes at most {MOST_SAMPLES}"),
            );
            Invalid::unless(samples <= MOST_SAMPLES, "load_cases.samples", &message)
                .map_err(|invalid| source.error(invalid))?;
            Ok::<_, Error>((source, suspension))
        });
        Self::new(file, source.clone(), corner.transpose()?)
            .map_err(|invalid| source.error(invalid))
    }

    fn new(
        file: StudyFile,
        source: Source,
        corner: Option<(Source, Suspension)>,
    ) -> Result<Self, Invalid> {
        let suspension = corner.as_ref().map(|(_, suspension)| suspension);
        let is_outside = file.simulator.is_some();
        let advice = "name the suspension file here, or another program under [simulator]";
        let no_model = Invalid::new("suspension", advice);
        if suspension.is_none() && !is_outside {
            return Err(no_model);
        }
        let variables = Variables::new(&file.variables, suspension.map(Suspension::parameters))?;
        let count = file.objectives.len() + file.targets.values().map(IndexMap::len).sum::<usize>();
        let advice = format!("give at most {MOST_OBJECTIVES}, with the bands");
        Invalid::unless(count <= MOST_OBJECTIVES, "objectives", &advice)?;
        let targets = targets::read(&file.targets, suspension, is_outside)?;
        let outside = |target: &Target| target.objective(between::returned::places(target).count());
        let mut objectives: Vec<_> = targets.iter().map(outside).collect();
        for name in &file.objectives {
            Invalid::unless(
                is_outside,
                "objectives",
                "these come from a [simulator]; give a suspension's curves bands under [targets]",
            )?;
            Invalid::unless(
                objectives.iter().all(|other| other.name != *name)
                    && variables.list.iter().all(|other| other.name != *name),
                "objectives",
                "give each objective a name that no other objective or variable has",
            )?;
            objectives.push(Objective { name: name.clone(), band: None });
        }
        Invalid::unless(
            !objectives.is_empty(),
            "targets",
            "add a band, as [targets.LOAD_CASE.OUTPUT]",
        )?;
        let limits = Limit::all(&file.constraints)?;
        let settings = file.settings()?;
        let parameters = suspension.map(Suspension::parameters);
        let tolerances = StudyTolerances::new(&file.tolerances, &variables, parameters)?;
        let mut constraints: Vec<_> = limits.iter().map(|limit| limit.constraint("")).collect();
        let model = match (&file.simulator, suspension) {
            (Some(table), _) => {
                if let Some(name) = file.first_table_on_room() {
                    return Err(Invalid::new(
                        name,
                        "this needs the built-in solver; have the simulator return the value, and limit it under [constraints]",
                    ));
                }
                Model::Outside(Box::new(Simulator::new(table.clone(), &source)?))
            }
            (None, Some(suspension)) => {
                let rig = |resolution| Rig::new(&file, suspension, &targets, &limits, resolution);
                let (quick, exact) = (rig(Resolution::Quick)?, rig(Resolution::Exact)?);
                objectives = quick.objectives(&targets);
                constraints.clone_from(&quick.constraints);
                Model::Solver { quick: quick.into(), exact: exact.into() }
            }
            (None, None) => return Err(no_model),
        };
        let rules = constraints.iter().map(|constraint| constraint.rule.clone()).collect();
        let definition =
            Definition { variables: variables.list.clone(), objectives, constraints: rules };
        Ok(Self {
            method: file.method,
            evaluations: file.evaluations,
            settings,
            variables,
            limits,
            source,
            corner,
            targets,
            definition,
            tolerances,
            constraints,
            model,
        })
    }

    /// Reads `[surrogate] table`, if the study has one, into its settings. Only a search on a
    /// surrogate needs this, so other commands run before the table exists.
    pub fn read_surrogate_table(&mut self) -> Result<(), Error> {
        let surrogate = &mut self.settings.surrogate;
        let read = |path: &PathBuf| simulated::read(&self.source.resolve(path), &self.definition);
        surrogate.table_rows = surrogate.table.as_ref().map(read).transpose()?;
        Ok(())
    }

    /// The study file.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The suspension file, if the study names one.
    pub fn suspension_source(&self) -> Option<&Source> {
        self.corner.as_ref().map(|(source, _)| source)
    }

    /// The suspension as its file gives it, if the built-in solver is the model.
    pub fn suspension(&self) -> Option<&Suspension> {
        self.corner
            .as_ref()
            .filter(|_| self.simulator().is_none())
            .map(|(_, suspension)| suspension)
    }

    /// The outside simulator, if that is the model.
    pub fn simulator(&self) -> Option<&Simulator> {
        if let Model::Outside(simulator) = &self.model { Some(simulator) } else { None }
    }

    /// Gives an outside simulator its run's folder, which it needs before it can simulate. Each
    /// result is stored there as it arrives. What is stored there already, or in the folder of an
    /// `earlier` run, is not simulated again. A `delegate` does the simulating, unless the built-in
    /// solver is the model, which is faster than handing a design over.
    pub fn work_in(
        &self,
        folder: &Path,
        earlier: Option<&Path>,
        delegate: Option<Arc<dyn Delegate>>,
    ) -> Result<(), Error> {
        match self.simulator() {
            Some(simulator) => simulator.work_in(self, folder, earlier, delegate),
            None if delegate.is_some_and(|delegate| delegate.is_model()) => {
                let advice = "a function can only be the model of a study with this table; add it, with no command";
                Err(self.source.error(Invalid::new("simulator", advice)))
            }
            None => Ok(()),
        }
    }

    /// The curves that have bands. They are the first objectives, in this order.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// The constraints, in the order of the definition's.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The variables as the files give them, which may be outside their bounds.
    pub fn given_design(&self) -> Vec<f64> {
        self.variables.given()
    }

    /// The values that it varies.
    pub fn varied_values(&self) -> Vec<VariedValue> {
        self.variables.varied_values()
    }

    /// A design's response if that costs no outside simulation, with NaN wherever it has none.
    pub fn known_response(&self, design: &[f64]) -> Vec<f64> {
        self.known_responses(&[design.into()]).remove(0)
    }

    /// Likewise for many.
    pub fn known_responses(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        match &self.model {
            Model::Solver { quick: rig, .. } => {
                let applied = self.variables.apply_all(designs);
                rig.measure(&applied).into_iter().map(|curves| curves.values).collect()
            }
            Model::Outside(simulator) => {
                let unknown = || vec![f64::NAN; self.definition.response_len()];
                let recall =
                    |design: &Vec<f64>| simulator.recall(self, design).and_then(Result::ok);
                designs.iter().map(|design| recall(design).unwrap_or_else(unknown)).collect()
            }
        }
    }

    /// The suspension with a design in place, if the built-in solver is the model.
    pub fn suspension_with(&self, design: &[f64]) -> Option<Suspension> {
        Some(self.suspension()?.variant(&self.variables.apply(design)))
    }

    /// A design as TOML: the whole suspension file, comments kept, with only the variables changed;
    /// or, with no suspension, the variables alone.
    pub fn file_with(&self, design: &[f64]) -> String {
        let named = self.variables.named(design);
        match self.suspension_source() {
            Some(source) => {
                source.with_numbers(named.iter().map(|(key, numbers)| (*key, numbers.as_slice())))
            }
            None => input::to_toml(&named),
        }
    }

    /// The text of [`Self::file_with`], cut at each variable so that any design can be filled in.
    /// Each piece comes with the place of the variable that follows it; the last has none.
    pub fn file_in_pieces(&self) -> Vec<(String, Option<usize>)> {
        // Each variable is written as a number that no suspension has, and found again by that.
        let markers: Vec<_> =
            (0..self.variables.list.len()).map(|at| 987_654_321_000.5 + at as f64).collect();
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
}

impl Problem for Study {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        self.simulate_observed(designs, &mut |_| ControlFlow::Continue(()))
    }

    fn simulate_observed(
        &self,
        designs: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        match &self.model {
            Model::Solver { quick, .. } => Ok(quick.respond(&self.variables.apply_all(designs))),
            Model::Outside(simulator) => simulator.simulate(self, designs, &mut |done| {
                observer(&search::Progress::of_count(done, designs.len()))
            }),
        }
    }

    fn exact(&self) -> Option<Box<dyn Problem + '_>> {
        Some(Box::new(ExactStudy::new(self)?))
    }

    fn scatter(&self, design: &[f64]) -> Scatter {
        match &self.model {
            Model::Solver { .. } => self.tolerances.on_solver(),
            Model::Outside(_) => self.tolerances.of_variables(design),
        }
    }

    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        let Model::Solver { quick, .. } = &self.model else { return Vec::new() };
        quick.respond(&self.tolerances.apply(&self.variables, builds))
    }
}
