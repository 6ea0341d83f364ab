//! Makes a car from its document and the files that it names.

use std::path::Path;
use std::sync::Arc;

use input::{Document, Error, Invalid, Source};
use serde::de::IgnoredAny;
use suspension::{Parameters, Suspension};
use tire::Tire;

use crate::axle_damper::{AxleDamper, linked};
use crate::checks;
use crate::file::{TireEntry, VehicleFile};
use crate::vehicle::{AXLES, Origin, Vehicle};

/// The most bytes of a tire file that are kept with a car.
const LARGEST_TIRE_FILE: u64 = 4 << 20;

impl Vehicle {
    /// Reads a vehicle file, and the suspension, tire and damper files that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(&Source::read(path)?)
    }
}

/// Whether a document is meant as a vehicle file, and not as a suspension, a study or a ride file.
pub fn is_vehicle_file(source: &Source) -> bool {
    let has = |key| matches!(source.get::<IgnoredAny>(key), Ok(Some(_)));
    ["wheelbase_mm", "mass", "front", "rear"].into_iter().any(has)
}

/// An axle's tire, and its file's text if it has a file.
fn tire_of(
    source: &Source,
    axle: &str,
    entry: &TireEntry,
) -> Result<(Tire, Option<String>), Error> {
    match entry {
        TireEntry::Simple(simple) => {
            let in_table =
                |fault: Invalid| Invalid { key: format!("{axle}.tire.{}", fault.key), ..fault };
            simple.check().map_err(|fault| source.error(in_table(fault)))?;
            Ok(((*simple).into(), None))
        }
        TireEntry::File(name) => {
            let file = linked(source, format!("{axle}.tire"), name)?;
            let mut tire = Tire::open(&file)?;
            tire.coefficients = tire.coefficients.with_combined_slip();
            Ok((tire, Some(file.text(LARGEST_TIRE_FILE)?)))
        }
    }
}

impl Document for Vehicle {
    const LINKS: &[&str] = &[
        "front.suspension",
        "rear.suspension",
        "front.tire",
        "rear.tire",
        "front.damper.model",
        "rear.damper.model",
        "front.damper.judge",
        "rear.damper.judge",
        "front.damper.agent",
        "rear.damper.agent",
        "front.damper_table",
        "rear.damper_table",
    ];
    const TABLE_LINKS: &[&str] = &["front.damper_table", "rear.damper_table"];
    const ROW_LINKS: &[&str] = Self::TABLE_LINKS;

    fn from_source(source: &Source) -> Result<Self, Error> {
        let mut file: VehicleFile = source.parse()?;
        let damper = |axle: usize| AxleDamper::read(source, AXLES[axle], file.axles()[axle]);
        let dampers = [damper(0)?, damper(1)?];
        let mut parameters = Parameters::default();
        for (key, numbers, domain) in file.numbers() {
            let domain = match key.as_str() {
                "front.damper.command" => dampers[0].command_domain(),
                "rear.damper.command" => dampers[1].command_domain(),
                _ => domain,
            };
            parameters.add(&key, numbers, domain).map_err(|invalid| source.error(invalid))?;
        }
        let mut axle = |index: usize| {
            let (name, table) = (AXLES[index], file.axles()[index]);
            let own = linked(source, format!("{name}.suspension"), &table.suspension)?;
            let suspension = Suspension::from_source(&Source::open(&own)?)?;
            let first = parameters.values().len();
            for (key, numbers) in suspension.parameters().iter() {
                let domain = suspension.parameters().domain(key);
                parameters.add(&format!("{name}.{key}"), numbers, domain)?;
            }
            let (tire, text) = tire_of(source, name, &table.tire)?;
            Ok::<_, Error>((suspension, first..parameters.values().len(), Arc::new(tire), text))
        };
        let (front, rear) = (axle(0)?, axle(1)?);
        let suspensions = [front.0, rear.0];
        let origin = Origin {
            source: source.clone(),
            values: parameters.values().to_vec(),
            axle_slots: [front.1, rear.1],
            suspensions: suspensions.clone(),
            tire_texts: [front.3, rear.3],
            maps: Default::default(),
        };
        let tires = [front.2, rear.2];
        let given = Self { file, suspensions, tires, dampers, parameters, origin: origin.into() };
        let vehicle = given.variant(given.parameters.values());
        checks::check(&vehicle).map_err(|invalid| source.error(invalid))?;
        Ok(vehicle)
    }

    /// The document as it was typed. A variant's has its own numbers, and links to its own
    /// suspensions in memory.
    fn to_source(&self) -> Source {
        let mut source = self.own_source();
        for (axle, table) in self.file.axles().into_iter().enumerate() {
            let slots = self.origin.axle_slots[axle].clone();
            if self.parameters.values()[slots.clone()] != self.origin.values[slots] {
                let text = self.suspensions[axle].to_source().text().to_owned();
                source = source.with_linked(&table.suspension, text);
            }
        }
        source
    }
}
