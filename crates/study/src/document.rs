//! Makes a study from its document and its suspension's, and changes it.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use input::{Document, Error, Invalid, Source};
use search::{Definition, Objective};
use serde::Serialize;
use suspension::Suspension;

use crate::built_in::BuiltIn;
use crate::car_document::vehicle_named_in;
use crate::file::StudyFile;
use crate::limits::Limit;
use crate::measured::{self, MeasuredCurve, MeasuredTable};
use crate::outside::Simulator;
use crate::rules::Scope;
use crate::solver_model::{Resolution, SolverModel};
use crate::specification::Specification;
use crate::study::{Model, Study, name_of};
use crate::targets::{MOST_SAMPLES, Target};
use crate::tolerances::StudyTolerances;
use crate::variables::Variables;
use crate::{between, measured_bands, rules, target_tables};

const MOST_OBJECTIVES: usize = 1000;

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

    /// A study from its document. The suspension or vehicle file that it names is read unless it is given too.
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
        if let Some(name) = vehicle_named_in(&source)? {
            let vehicle =
                suspension.map_or_else(|| linked_document(&source, "vehicle", &name), Ok)?;
            return Self::of_car(source, &vehicle);
        }
        let file: StudyFile = source.parse()?;
        let suspension_source = match (suspension, &file.suspension) {
            (None, Some(name)) => Some(linked_document(&source, "suspension", name)?),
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

    /// The study of a document at another design: a suspension or vehicle file or, for a study that has
    /// neither, the variables as a search writes them. The study's own suspension file is read
    /// only if some bands are taken from it.
    pub fn from_source_at(source: Source, design: Source) -> Result<Self, Error> {
        if vehicle_named_in(&source)?.is_some() {
            return Self::with_design(source, design, true, None);
        }
        let file: StudyFile = source.parse()?;
        let own = file.suspension.as_ref().filter(|_| file.keep_others_within_pct.is_some());
        let baseline =
            own.map(|name| compiled(&linked_document(&source, "suspension", name)?)).transpose()?;
        Self::with_design(source, design, file.suspension.is_some(), baseline.as_ref())
    }

    /// The same study at another design, as in [`Self::from_source_at`].
    pub fn at(&self, design: Source) -> Result<Self, Error> {
        Self::with_design(
            self.source.clone(),
            design,
            self.suspension.is_some() || self.vehicle.is_some(),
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
        for (key, tables) in [("front", &file.front), ("rear", &file.rear)] {
            Invalid::unless(tables.is_none(), key, "only a study of a `vehicle` has axles")?;
        }
        let parameters = suspension.as_ref().map(Suspension::parameters);
        let mut variables = Variables::new(&file.variables, parameters)?;
        suspension_source.iter().try_for_each(|source| variables.refuse_tabled_axes(source))?;
        let scope =
            Scope { tables: &file.rules, prefix: String::new(), suspension: suspension.as_ref() };
        let rules = rules::compile(&[scope], &mut variables, parameters)?;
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
        let tolerances = StudyTolerances::new(&file.tolerances, &variables, parameters)?;

        let mut constraints: Vec<_> = limits.iter().map(|limit| limit.constraint("")).collect();
        let model = match (&file.simulator, &suspension) {
            (None, Some(suspension)) => {
                let solver =
                    |resolution| SolverModel::new(&file, suspension, &targets, &limits, resolution);
                let (quick, exact) = (solver(Resolution::Quick)?, solver(Resolution::Exact)?);
                constraints.clone_from(&quick.constraints);
                let [quick, exact] = [quick, exact].map(|it| Arc::new(BuiltIn::Axle(it.into())));
                objectives = quick.objectives(&targets);
                Model::Solver { quick, exact }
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
        let study = Self::with_parts(&file, source, specification, tolerances, model)?;
        Ok(Self { suspension, measured, ..study })
    }
}

fn linked_document(study: &Source, key: &str, name: &Path) -> Result<Source, Error> {
    let file = study.linked(name);
    if !(file.is_in_memory() || file.path().is_file()) {
        let message = format!(
            "there is no file {}; give its path from this file's folder",
            file.path().display()
        );
        return Err(study.error(Invalid::new(key, message)));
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
        "vehicle",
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
    const TABLE_LINKS: &[&str] = Self::LINKS.split_at(3).1;

    fn from_source(source: &Source) -> Result<Self, Error> {
        Self::from_sources(source.clone(), None)
    }

    fn to_source(&self) -> Source {
        self.source.clone()
    }

    /// The suspension stays, with any changes to it, unless the document now names another. So do
    /// the measured curves.
    fn rebuilt(&self, source: &Source) -> Result<Self, Error> {
        if let Some(vehicle) = &self.vehicle
            && vehicle_named_in(source)? == vehicle_named_in(&self.source)?
        {
            return Self::of_car(source.clone(), &vehicle.to_source());
        }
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
