//! Runs a drafted car, so that only one that works is offered.

use std::path::Path;

use input::{Document, Error, Message, Source};
use vehicle::{AXLES, Figure, HandlingOptions, Vehicle};

use super::axle::CarAxle;
use super::file;
use super::values::CarValues;
use crate::import::result::{ImportedVehicle, file_name};

/// A car that rests nearer than this to its design position needs no remark, in mm.
const AT_DESIGN_HEIGHT: f64 = 2.0;

/// The car's file, which says that it came from a `kind` of file at `path`. The error says why the
/// car is refused, or why its handling cannot be measured.
pub(crate) fn proved(
    path: &Path,
    kind: &str,
    values: &CarValues,
    axles: &[CarAxle; 2],
) -> Result<ImportedVehicle, Error> {
    let (mut draft, mut own_files) = file::draft(values, axles);
    let heading = format!("# Imported from {}, {kind}.\n", file_name(path));
    // This text is not the user's, so an error has its key and no line.
    let mut source = Source::new("", "")?;
    for axle in axles {
        let (name, text) = (format!("{}.toml", axle.name), axle.draft.text());
        if axle.is_joined {
            let about =
                "# The right corner, and under [left] the numbers in which the left one differs.";
            own_files.push((name, format!("{heading}{about}\n\n{text}")));
        } else {
            source = source.with_linked(name, text);
        }
    }
    for (name, text) in &own_files {
        source = source.with_linked(name, text.as_str());
    }
    let car = Vehicle::from_source(&source.with_text(draft.text())?)?;
    let figures = car.handling(HandlingOptions::default())?.summary.figures;
    for (axle, figure) in AXLES.into_iter().zip([Figure::FrontTravel, Figure::RearTravel]) {
        let travel = figures.get(figure);
        if travel.abs() > AT_DESIGN_HEIGHT {
            let way = if travel > 0.0 { "bump" } else { "rebound" };
            let rest =
                format!("on its springs, the {axle} rests {:.0} mm into {way}", travel.abs());
            draft.conclusions.push(rest);
        }
    }

    let mut comments = heading;
    if !draft.conclusions.is_empty() {
        comments += &format!("# Concluded:\n#   {}\n", draft.conclusions.join("\n#   "));
    }
    Ok(ImportedVehicle {
        source: source.with_text(comments + "\n" + &draft.text())?,
        own_files,
        conclusions: draft.conclusions.iter().cloned().map(Message::from).collect(),
        assumed: draft.assumptions().into_iter().map(Message::from).collect(),
    })
}
