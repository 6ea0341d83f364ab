//! The models that a set of documents describe.

use std::path::PathBuf;

use input::{Document, Error, Invalid, Source};
use serde::de::IgnoredAny;
use study::{Packaging, Study};
use suspension::{Parameters, Suspension};
use vehicle::Vehicle;

use crate::files::{Files, LINKS, Role, Texts};

/// What is edited.
#[derive(Clone, Debug)]
pub enum Model {
    /// One axle.
    Axle(Box<Suspension>),
    /// A whole car.
    Car(Box<Vehicle>),
}

impl Model {
    /// All its numbers by key. Those of a car's axles start with `front.` or `rear.`.
    pub fn parameters(&self) -> &Parameters {
        match self {
            Self::Axle(suspension) => suspension.parameters(),
            Self::Car(vehicle) => vehicle.parameters(),
        }
    }

    /// Its one axle, or its front and its rear one.
    pub fn axles(&self) -> &[Suspension] {
        match self {
            Self::Axle(suspension) => std::slice::from_ref(suspension),
            Self::Car(vehicle) => vehicle.suspensions(),
        }
    }

    /// The same model with other numbers, unchecked.
    pub(crate) fn variant(&self, values: &[f64]) -> Self {
        match self {
            Self::Axle(suspension) => Self::Axle(suspension.variant(values).into()),
            Self::Car(vehicle) => Self::Car(vehicle.variant(values).into()),
        }
    }

    /// The document of each axle, and what its keys start with among the model's.
    pub(crate) fn axle_files(&self) -> &'static [(Role, &'static str)] {
        match self {
            Self::Axle(_) => &[(Role::Suspension, "")],
            Self::Car(_) => &[(Role::Front, "front."), (Role::Rear, "rear.")],
        }
    }

    /// The axle that has one of the model's keys, and the key that the axle has for it.
    pub(crate) fn on_axle<'k>(&self, key: &'k str) -> Option<(usize, &'k str)> {
        self.axle_files().iter().enumerate().find_map(|(axle, (_, prefix))| {
            let own = key.strip_prefix(prefix)?;
            self.axles()[axle].parameters().slots(own).map(|_| (axle, own))
        })
    }

    /// The document that has one of the model's keys, and the key there.
    pub(crate) fn in_file<'k>(&self, key: &'k str) -> (Role, &'k str) {
        self.on_axle(key)
            .map_or((Role::Vehicle, key), |(axle, own)| (self.axle_files()[axle].0, own))
    }

    /// Each hard point's key and position. A left corner's own points are among them.
    pub(crate) fn points(&self) -> impl Iterator<Item = (&str, [f64; 3])> {
        let is_point = |own: &str| own.trim_start_matches("left.").starts_with("points.");
        self.parameters().iter().filter_map(move |(key, numbers)| {
            self.on_axle(key).filter(|(_, own)| is_point(own))?;
            Some((key, numbers.try_into().ok()?))
        })
    }
}

/// Documents that have passed every check, with their models.
#[derive(Clone, Debug)]
pub struct Design {
    /// The documents.
    pub files: Files,
    /// The suspension or the car.
    pub model: Model,
    /// The study, always on the built-in solver.
    pub study: Option<Study>,
    /// For each axle, what the study says of its space.
    pub(crate) packaging: Vec<Packaging>,
    /// What the user should know of the study.
    pub(crate) notices: Vec<String>,
}

impl Design {
    /// Checks the documents, and makes their models.
    pub fn new(files: Files) -> Result<Self, Error> {
        check_links(&files)?;
        // A car reports a fault in an axle without its line, so each axle is asked on its own.
        Self::assemble(&files).map_err(|error| {
            let of_axle = |role| Suspension::from_source(&files.source(role).ok()?).err();
            of_axle(Role::Front).or_else(|| of_axle(Role::Rear)).unwrap_or(error)
        })
    }

    fn assemble(files: &Files) -> Result<Self, Error> {
        let source = model_source(files)?;
        let (study, notices) = match files.texts.contains_key(&Role::Study) {
            true => study_of(files.source(Role::Study)?, &source)?,
            false => (None, Vec::new()),
        };
        let in_study = study.as_ref().map_or((None, None), |it| (it.suspension(), it.vehicle()));
        let model = match in_study {
            (Some(suspension), _) => Model::Axle(suspension.clone().into()),
            (_, Some(vehicle)) => Model::Car(vehicle.clone().into()),
            _ if files.texts.contains_key(&Role::Vehicle) => {
                Model::Car(Vehicle::from_source(&source)?.into())
            }
            _ => Model::Axle(Suspension::from_source(&source)?.into()),
        };
        let mut packaging = study.as_ref().map(Study::packaging).transpose()?.unwrap_or_default();
        packaging.resize_with(model.axles().len(), Packaging::default);
        Ok(Self { files: files.clone(), model, study, packaging, notices })
    }

    /// The documents with the model's numbers replaced by these. All else stays as it was typed.
    pub(crate) fn texts_with(&self, values: &[f64]) -> Result<Texts, Error> {
        let parameters = self.model.parameters();
        let changed = parameters.iter().filter_map(|(key, numbers)| {
            let new = &values[parameters.slots(key)?];
            (new != numbers).then(|| (self.model.in_file(key), new))
        });
        let changed: Vec<_> = changed.collect();
        let mut texts = self.files.texts.clone();
        for (&role, text) in &mut texts {
            let own = changed.iter().filter(|((file, _), _)| *file == role);
            if own.clone().next().is_some() {
                let own = own.map(|&((_, key), numbers)| (key, numbers));
                *text = self.files.source(role)?.with_numbers(own);
            }
        }
        Ok(texts)
    }
}

/// Refuses a document that names another file than the one that is being edited with it.
fn check_links(files: &Files) -> Result<(), Error> {
    let is_open = |role| files.texts.contains_key(&role);
    for (role, key, linked) in LINKS.into_iter().filter(|link| is_open(link.0)) {
        let source = files.source(role)?;
        let named = source.get::<PathBuf>(key)?.map(|name| source.resolve(name));
        let advice = "the editor keeps the files that it opened; change this in a text editor, \
                      and start the editor again";
        Invalid::unless(named.as_ref() == files.paths.get(&linked), key, advice)
            .map_err(|invalid| source.error(invalid))?;
    }
    Ok(())
}

/// The suspension's document, or the vehicle's with its axles' texts in place of their files.
fn model_source(files: &Files) -> Result<Source, Error> {
    if files.texts.contains_key(&Role::Suspension) {
        return files.source(Role::Suspension);
    }
    let mut source = files.source(Role::Vehicle)?;
    for (_, key, axle) in LINKS.into_iter().filter(|link| link.0 == Role::Vehicle) {
        if let Some(name) = source.get::<PathBuf>(key)? {
            source = source.with_linked(name, files.source(axle)?.text());
        }
    }
    Ok(source)
}

/// A study on the built-in solver, and what to know of it. An outside simulator is never set up.
fn study_of(study: Source, model: &Source) -> Result<(Option<Study>, Vec<String>), Error> {
    if study.get::<IgnoredAny>("simulator")?.is_none() {
        return Ok((Some(Study::from_sources(study, Some(model.clone()))?), Vec::new()));
    }
    const NEVER_RUN: &str = "the editor never runs the study's simulator";
    Ok(match Study::from_sources(study::without_simulator(&study)?, Some(model.clone())) {
        Ok(own) => (Some(own), vec![format!("{NEVER_RUN}: all curves are the built-in solver's")]),
        Err(error) => (None, vec![format!("{NEVER_RUN}, so it shows no bands; {error}")]),
    })
}
