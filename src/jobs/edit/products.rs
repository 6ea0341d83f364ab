//! Reports and exports of the design as it stands in the editor. They go to the browser, and not to disk.

use editor::{Design, Model};
use exchange::export::{Export, Format};
use exchange::{Axes, LengthUnit};
use search::Observer;
use serde::Deserialize;
use study::ToleranceOptions;
use vehicle::HandlingOptions;

use crate::{Error, report};

/// The builds behind a yield: of one axle, and of a whole car, whose builds cost far more.
const BUILDS: [usize; 2] = [20_000, 1000];

/// What to make.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wanted {
    Analysis,
    Handling,
    Yield,
    Loads,
    Csv,
    Workbook,
    Adams,
    Dxf,
    Step,
    Kc,
}

/// A file for the browser to show or to save.
#[derive(Clone, Debug)]
pub(super) struct Product {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

impl Product {
    /// Makes a product of a design, or of its axle with this index if it is one axle's.
    pub fn new(
        wanted: Wanted,
        design: &Design,
        axle: usize,
        observer: Observer,
    ) -> Result<Self, Error> {
        let lacking = |what: &str| input::Error::new(what.to_owned());
        let suspension = design.model.axles().get(axle).ok_or(lacking("there is no such axle"))?;
        let page = |name, html: String| Ok(Self { name, bytes: html.into() });
        let exported = |format| {
            let (axes, unit) = (Axes::default(), LengthUnit::Millimeter);
            let of_car = match &design.model {
                Model::Car(car) if format != Format::Csv => Export::of_car(car, format, axes, unit),
                _ => None,
            };
            let export = of_car.unwrap_or_else(|| Export::new(suspension, format, axes, unit));
            Ok(Self { name: export.file_name(), bytes: export.to_bytes()? })
        };
        match (wanted, &design.model) {
            (Wanted::Analysis, _) => page("analysis.html", report::analysis(&suspension.analyze())),
            (Wanted::Handling, Model::Car(car)) => {
                page("handling.html", report::handling(&car.handling(HandlingOptions::default())?))
            }
            (Wanted::Handling, Model::Axle(_)) => {
                Err(lacking("only a whole car has handling").into())
            }
            (Wanted::Yield, model) => {
                let study =
                    design.study.as_ref().ok_or(lacking("a yield needs bands; add one first"))?;
                let options =
                    ToleranceOptions { builds: Some(BUILDS[model.axles().len() - 1]), seed: 0 };
                page("yield.html", report::tolerance(&study.tolerance(options, observer)?))
            }
            (Wanted::Loads, model) => page("loads.html", report::design_loads(&model.loads(axle)?)),
            (Wanted::Csv, _) => exported(Format::Csv),
            (Wanted::Workbook, _) => exported(Format::Xlsx),
            (Wanted::Adams, _) => exported(Format::Adams),
            (Wanted::Dxf, _) => exported(Format::Dxf),
            (Wanted::Step, _) => exported(Format::Step),
            (Wanted::Kc, _) => exported(Format::Kc),
        }
    }

    /// Whether it is a report, and no export.
    pub fn is_page(&self) -> bool {
        self.name.ends_with(".html")
    }
}
