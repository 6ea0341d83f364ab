//! Makes a suspension from its document, and changes it. Every change compiles the document again,
//! so it passes the same checks as a file.

use std::sync::Arc;

use indexmap::IndexMap;
use input::{Document, Error, Invalid, Source, did_you_mean};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compile::{compile, separate_left_corner};
use crate::design_loads::{check_cases, check_tubes};
use crate::file::Axle;
use crate::model::Origin;
use crate::solver::{Singular, order_elimination};
use crate::{LoadCases, Suspension, SuspensionFile, plausibility};

impl Suspension {
    /// Checks and compiles a TOML document. An error has its key, and its line if it has one.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        Self::compiled(&source.parse()?, source).map_err(|invalid| source.error(invalid))
    }

    /// Checks and compiles a file's values.
    pub fn new(file: &SuspensionFile) -> Result<Self, Invalid> {
        // Only a number that is not finite, or a name that is too long, has no place in a document.
        let source = Source::from_value(file).map_err(|error| {
            Invalid::new(error.key().unwrap_or_default(), error.message().clone())
        })?;
        Self::compiled(file, &source)
    }

    /// `file` holds the values of `source`.
    fn compiled(file: &SuspensionFile, source: &Source) -> Result<Self, Invalid> {
        let (mechanism, parameters) = compile(file)?;
        let [_, half_track_mm, _] = file.points["wheel_center"].0;
        let load_cases = LoadCases::new(&file.load_cases, half_track_mm)?;
        plausibility::check_units(file)?;
        plausibility::check_axes(file, &mechanism, &parameters)?;
        plausibility::check_directions(&mechanism, &parameters)?;
        let elimination = order_elimination(&mechanism, &parameters, &load_cases)
            .map_err(|singular| fault_of_singular_linkage(file, &singular))?;
        let origin = Origin {
            source: source.clone(),
            parameters: parameters.clone(),
            load_cases: load_cases.clone(),
        };
        let suspension = Self {
            mechanism: Arc::new(mechanism),
            elimination: Arc::new(elimination),
            parameters,
            load_cases,
            origin: Arc::new(origin),
            is_mirror_image: false,
        };
        plausibility::check_spring_sense(file, &suspension)?;
        check_cases(&file.loads, suspension.mechanism.is_steered)?;
        check_tubes(&suspension, &file.tubes)?;
        Ok(suspension)
    }

    /// Its file's values, to change and give to [`Self::new`]. They have no comments; the methods
    /// of [`Document`] keep those. It fails only for a [variant](Self::variant) with a NaN.
    pub fn to_file(&self) -> Result<SuspensionFile, Error> {
        self.to_source().parse()
    }

    /// A hard point's x, y and z in mm. The error for an unknown name suggests the nearest one.
    pub fn point(&self, name: &str) -> Result<[f64; 3], Error> {
        match self.points().find(|(known, _)| *known == name) {
            Some((_, position)) => Ok(position),
            None => {
                let advice = did_you_mean(name, self.points().map(|(known, _)| known));
                let message = format!("this suspension has no such point; {advice}");
                Err(Invalid::new(format!("points.{name}"), message).into())
            }
        }
    }

    /// Moves a hard point to an x, y and z in mm. After an error the suspension is as it was.
    pub fn set_point(&mut self, name: &str, position: [f64; 3]) -> Result<(), Error> {
        self.point(name)?;
        self.set(&format!("points.{name}"), position)
    }

    /// The same suspension with other numbers, checked as a file is. `values` is a changed copy of
    /// [`Parameters::values`](crate::Parameters::values).
    pub fn with_values(&self, values: &[f64]) -> Result<Self, Error> {
        let count = self.parameters.values().len();
        if values.len() != count {
            let found = values.len();
            return Err(Error::new(format!("found {found} numbers, expected {count}")));
        }
        Self::from_source(&self.variant(values).to_source())
    }

    /// The same suspension, whose left corner has a number of its own for each of the right corner's.
    /// They follow the others among its [parameters](Self::parameters), as `left.points.lca_front`.
    pub fn with_separate_corners(&self) -> Result<Self, Error> {
        let mut separate = self.clone();
        let mechanism = Arc::make_mut(&mut separate.mechanism);
        let added = separate_left_corner(&mechanism.single_names, &mut separate.parameters)?;
        mechanism.left_values.extend(added);
        let elimination = order_elimination(mechanism, &separate.parameters, &self.load_cases)
            .map_err(|singular| Error::new(format!("the linkage is {singular}")))?;
        separate.elimination = Arc::new(elimination);
        Ok(separate)
    }

    /// The numbers of a suspension [with separate corners](Self::with_separate_corners) that has the
    /// right corner of one design, and the left corner of another. Both are designs of the suspension
    /// that it was made from, and what the corners share comes from the first.
    pub fn with_corners_of(&self, right: &[f64], left: &[f64]) -> Vec<f64> {
        let mut values = right.to_vec();
        values.resize(self.parameters.values.len(), 0.0);
        for value in &self.mechanism.left_values {
            values[value.left] = *left.get(value.left).unwrap_or(&left[value.right]);
        }
        values
    }

    /// The value that holds for a key that the document leaves out, if the key has a default.
    fn default_at<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        #[derive(Serialize)]
        struct Defaults<'a> {
            axle: Axle,
            load_cases: &'a LoadCases,
        }
        let defaults = match self.parameters.get(key) {
            Some(numbers) => Source::from_value(&IndexMap::from([(key, Numbers::of(numbers))])),
            None => Source::from_value(&Defaults {
                axle: self.mechanism.vehicle.axle,
                load_cases: &self.load_cases,
            }),
        };
        defaults?.get(key)
    }
}

impl Document for Suspension {
    fn from_source(source: &Source) -> Result<Self, Error> {
        Suspension::from_source(source)
    }

    /// The document as it was typed. A variant's has the variant's numbers, and a resampled
    /// suspension's has its load cases.
    fn to_source(&self) -> Source {
        const FITS: &str = "a compiled suspension's keys lead through tables";
        let origin = &*self.origin;
        let mut source = origin.source.clone();
        for (key, numbers) in self.parameters.iter() {
            if origin.parameters.get(key) != Some(numbers) {
                source.set(key, Numbers::of(numbers)).expect(FITS);
            }
        }
        if self.load_cases != origin.load_cases {
            source.set("load_cases", &self.load_cases).expect(FITS);
        }
        source
    }

    /// The value at a dotted key. A number that the document leaves out, such as `wheel.toe_deg`
    /// or `load_cases.samples`, has its default. A table that it has holds only what it gives.
    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        match self.to_source().get(key)? {
            Some(value) => Ok(Some(value)),
            None => self.default_at(key),
        }
    }
}

/// A parameter in the form that a document gives it.
#[derive(Serialize)]
#[serde(untagged)]
enum Numbers<'a> {
    One(f64),
    List(&'a [f64]),
    /// A document cannot hold the NaN or the infinity of an unchecked variant. As text it can, and
    /// reading that document fails at the right key.
    NotFinite(String),
}

impl<'a> Numbers<'a> {
    fn of(numbers: &'a [f64]) -> Self {
        match (numbers.iter().find(|number| !number.is_finite()), numbers) {
            (Some(number), _) => Self::NotFinite(number.to_string()),
            (None, &[number]) => Self::One(number),
            (None, _) => Self::List(numbers),
        }
    }
}

/// A custom layout is singular through its parts. A built-in one can only be so through its points.
fn fault_of_singular_linkage(file: &SuspensionFile, singular: &Singular) -> Invalid {
    let at = |key| Invalid::new(key, format!("the linkage is {singular}"));
    let invalid = match file.parts {
        Some(_) => at("parts"),
        None => plausibility::coincident_points(file).unwrap_or_else(|| at("points")),
    };
    match singular.part() {
        Some(part) => invalid.in_part(part),
        None => invalid,
    }
}
