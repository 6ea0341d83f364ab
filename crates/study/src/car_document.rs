//! Makes a study of a whole car from its document and its vehicle's.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use input::{Document, Error, Invalid, Source, did_you_mean};
use search::Definition;
use vehicle::{AXLES, Figure, Vehicle};

use crate::built_in::BuiltIn;
use crate::car_model::{AxleStudy, CarModel, on_axle};
use crate::file::{Bands, StudyFile};
use crate::limits::Limit;
use crate::rules::{self, Scope};
use crate::solver_model::Resolution;
use crate::specification::Specification;
use crate::study::{Model, Study};
use crate::target_tables::{self, HANDLING};
use crate::targets::Target;
use crate::tolerances::StudyTolerances;
use crate::variables::Variables;

type AxleTargets = IndexMap<String, IndexMap<String, Bands>>;

/// The vehicle file that a study's document names, if it is a study of a car.
pub(crate) fn vehicle_named_in(source: &Source) -> Result<Option<PathBuf>, Error> {
    source.get("vehicle")
}

impl Study {
    /// A study of the car that a `vehicle` document describes.
    pub(crate) fn of_car(source: Source, vehicle: &Source) -> Result<Self, Error> {
        // An axle's bands are one table deeper than a study file's, so they are read apart.
        let (mut rest, mut axle_targets) = (source.clone(), Vec::new());
        for axle in AXLES {
            let key = format!("targets.{axle}");
            let own = source.get::<AxleTargets>(&key)?;
            if own.is_some() {
                rest.remove(&key)?;
            }
            axle_targets.push(own.unwrap_or_default());
        }
        let at_own_line = |error: Error| {
            source.error(Invalid::new(error.key().unwrap_or_default(), error.message().clone()))
        };
        let file = rest.parse().map_err(at_own_line)?;
        let vehicle = Vehicle::from_source(vehicle)?;
        Self::assemble_car(file, axle_targets, source.clone(), vehicle)
            .map_err(|it| source.error(it))
    }

    fn assemble_car(
        file: StudyFile,
        axle_targets: Vec<AxleTargets>,
        source: Source,
        vehicle: Vehicle,
    ) -> Result<Self, Invalid> {
        refuse_other_tables(&file)?;
        let parameters = Some(vehicle.parameters());
        let mut variables = Variables::new(&file.variables, parameters)?;
        let mut limits = Limit::all(&file.constraints)?;
        let mut scopes =
            vec![Scope { tables: &file.rules, prefix: String::new(), suspension: None }];
        let (mut axles, mut targets) = (Vec::new(), Vec::new());
        for (axle, tables) in [&file.front, &file.rear].into_iter().enumerate() {
            let (name, suspension) = (AXLES[axle], &vehicle.suspensions()[axle]);
            let prefix = format!("{name}.");
            let own_targets = target_tables::read(&axle_targets[axle], Some(suspension), false)
                .map_err(|fault| on_axle(name, fault))?;
            targets.extend(own_targets.iter().map(|target| target.on_axle(name)));
            let own_limits = limits.extract_if(.., |limit| limit.name.starts_with(&prefix));
            let own_limits = own_limits.map(|mut limit| {
                limit.name.drain(..prefix.len());
                limit
            });
            let file = tables.as_ref().map(|own| own.as_study()).unwrap_or_default();
            axles.push(AxleStudy { file, targets: own_targets, limits: own_limits.collect() });
            scopes.extend(tables.iter().map(|own| Scope {
                tables: &own.rules,
                prefix: prefix.clone(),
                suspension: Some(suspension),
            }));
        }
        let rules = rules::compile(&scopes, &mut variables, parameters)?;

        let of_car = handling_targets(&file)?;
        let targeted: Vec<_> = of_car.iter().filter_map(|target| target.of_car).collect();
        targets.extend(of_car);
        Invalid::unless(!targets.is_empty(), "targets", "add a band under [targets.handling]")?;
        let limited = limits.into_iter().map(|limit| Ok((limited_figure(&limit.name)?, limit)));
        let limited = limited.collect::<Result<Vec<_>, Invalid>>()?;
        let model = |resolution| CarModel::new(&vehicle, &axles, &targeted, &limited, resolution);
        let (quick, exact) = (model(Resolution::Quick)?, model(Resolution::Exact)?);
        let constraints = quick.constraints.clone();
        let [quick, exact] = [quick, exact].map(|model| Arc::new(BuiltIn::Car(model.into())));

        let definition = Definition {
            variables: variables.list.clone(),
            objectives: quick.objectives(&targets),
            constraints: constraints.iter().map(|constraint| constraint.rule.clone()).collect(),
        };
        let tolerances = StudyTolerances::new(&file.tolerances, &variables, parameters)?;
        let specification = Specification {
            variables,
            rules,
            targets,
            limits: Vec::new(),
            constraints,
            definition,
            suspension_source: None,
        };
        let study = Self::with_parts(
            &file,
            source,
            specification,
            tolerances,
            Model::Solver { quick, exact },
        )?;
        Ok(Self { vehicle: Some(vehicle), ..study })
    }
}

/// Refuses what only a study of one axle has.
fn refuse_other_tables(file: &StudyFile) -> Result<(), Invalid> {
    if let Some(name) = file.first_packaging_table() {
        return Err(Invalid::new(name, format!("say which axle this is for, as [front.{name}]")));
    }
    let given = [
        ("suspension", file.suspension.is_some()),
        ("simulator", file.simulator.is_some()),
        ("objectives", !file.objectives.is_empty()),
        ("measured", !file.measured.is_empty()),
        ("keep_others_within_pct", file.keep_others_within_pct.is_some()),
    ];
    let advice = "a study of a `vehicle` does not take this; remove it";
    given.into_iter().try_for_each(|(key, is_given)| Invalid::unless(!is_given, key, advice))
}

/// The bands under `[targets.handling]`, which is the only table that is left there.
fn handling_targets(file: &StudyFile) -> Result<Vec<Target>, Invalid> {
    let mut targets = Vec::new();
    for (group, columns) in &file.targets {
        let advice = format!(
            "use [targets.{HANDLING}], or start an axle's with it, as [targets.front.{group}]"
        );
        Invalid::unless(group.eq_ignore_ascii_case(HANDLING), format!("targets.{group}"), &advice)?;
        for (name, bands) in columns {
            let key = format!("targets.{group}.{name}");
            targets.extend(target_tables::of_car(&key, figure_named(&key, name)?, bands)?);
        }
    }
    Ok(targets)
}

fn limited_figure(name: &str) -> Result<Figure, Invalid> {
    let key = format!("constraints.{name}");
    match name.split_once('.') {
        Some((HANDLING, figure)) => figure_named(&key, figure),
        _ => Err(Invalid::new(key, format!("start this with `front.`, `rear.` or `{HANDLING}.`"))),
    }
}

fn figure_named(key: &str, name: &str) -> Result<Figure, Invalid> {
    let all = || Figure::ALL.iter().copied();
    all().find(|figure| figure.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        Invalid::new(
            key,
            format!("a car has no such figure; {}", did_you_mean(name, all().map(Figure::name))),
        )
    })
}
