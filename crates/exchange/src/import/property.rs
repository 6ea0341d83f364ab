//! Puts a spring's, a bushing's or a stop's measured curves on a suspension.

use std::path::Path;

use input::{Error, Message, Remedy, Source};
use suspension::{LoadCase, Suspension};

use super::draft::{Draft, Provenance, table};
use super::load_cases::fit_limits;
use super::options::Options;
use super::result::{Import, file_name};
use crate::curve::linear_rate;
use crate::names::{LCA, UCA};
use crate::read::Property;

/// The double wishbone that takes the part if the user gives no suspension.
const EXAMPLE_CORNER: &str = include_str!("example_corner.toml");

pub(super) fn import(path: &Path, property: &Property, options: &Options) -> Result<Import, Error> {
    if !matches!(property, Property::Bushing(_)) && !options.bushing.is_empty() {
        let fault = "is no bushing; leave this option out";
        return Err(Error::in_argument("bushing", fault).with_file(path));
    }
    let source = match &options.into {
        Some(source) => source.clone(),
        None => Source::new("the example", EXAMPLE_CORNER)?,
    };
    let host = Suspension::from_source(&source)?;
    let mut draft = Draft::of(&source);
    if options.into.is_none() {
        // The example's rubber would not bear just any spring.
        draft.remove("bushings");
        draft.assume_all("the example's");
        let warning = Message::from("the geometry is the example's, not your car's");
        draft.warnings.push(warning.with(Remedy::option_as(
            "give yours",
            "into",
            "SUSPENSION.toml",
        )));
    }
    let provenance = Provenance::Given(file_name(path));
    let mut unused = Vec::new();
    let kind = match property {
        Property::Damper(_) if options.into.is_some() => {
            let fault = "is a damper, which a ride or a vehicle file takes; leave this option out";
            return Err(Error::in_argument("into", fault).with_file(path));
        }
        Property::Damper(rows) => {
            return Ok(Import { dyno_table: Some(shock::dyno_csv(rows)), ..Import::default() });
        }
        Property::Stop { name, curve } => {
            draft.remove(&format!("{name}.rate_N_per_mm"));
            draft.set(&format!("{name}.table_mm_N"), table(curve), &provenance);
            if !draft.has(&format!("{name}.gap_mm")) {
                let provenance = Provenance::assumed("only a subsystem gives a stop's gap");
                draft.set(&format!("{name}.gap_mm"), 25.0, &provenance);
            }
            draft.conclusions.push(format!("it is the `{name}`"));
            "an ADAMS stop"
        }
        Property::Spring(spring) => {
            draft.set_spring_curve(&spring.curve, &provenance);
            draft.conclusions.push(match linear_rate(&spring.curve) {
                Some(rate) => format!("the spring is linear, at {rate} N/mm"),
                None => format!("the spring is a table of {} rows", spring.curve.len()),
            });
            match spring.free_length_mm {
                Some(free) if draft.has("spring.free_length_mm") => {
                    draft.set("spring.free_length_mm", free, &provenance)
                }
                Some(free) => unused.push(format!(
                    "the free length of {free} mm, since the spring's seat is set to keep its load"
                )),
                None => {}
            }
            "an ADAMS spring"
        }
        Property::Bushing(bushing) => {
            let points = bushing_points(path, &host, options)?;
            for point in &points {
                draft.set_bushing(point, bushing, &provenance);
            }
            draft.conclusions.push(format!(
                "the bushing is at {}, along each point's own axes",
                points.join(", ")
            ));
            if bushing.moments.iter().any(|curve| linear_rate(curve).is_none()) {
                draft
                    .conclusions
                    .push("each rotational stiffness is its curve's slope at zero".into());
            }
            unused.push("the damping".to_owned());
            "an ADAMS bushing"
        }
    };
    // The user's load cases are kept even if they lock, and the example's are made to fit.
    if options.into.is_some() {
        draft.warn_of_lock_ups(path)?;
    } else {
        let limit = |case: LoadCase| (case, host.load_cases().inputs(case)[0].abs());
        fit_limits(&mut draft, host.cases().map(limit).collect(), path)?;
    }
    let mut import = Import { unused, ..Import::default() };
    import.add(String::new(), &draft, path, kind)?;
    Ok(import)
}

/// The points that take a bushing: those that the user names, or else the example's four pivots.
fn bushing_points(path: &Path, host: &Suspension, options: &Options) -> Result<Vec<String>, Error> {
    if options.bushing.is_empty() {
        return match options.into {
            Some(_) => Err(Error::in_file(path, "is a bushing").with(Remedy::option_as(
                "say where it goes",
                "bushing",
                "POINT",
            ))),
            None => Ok(LCA.into_iter().chain(UCA).map(String::from).collect()),
        };
    }
    let known: Vec<_> =
        host.parameters().keys().filter_map(|key| key.strip_prefix("points.")).collect();
    if let Some(point) = options.bushing.iter().find(|point| !known.contains(&point.as_str())) {
        let advice = input::did_you_mean(point, &known);
        return Err(Error::in_argument(
            "bushing",
            format!("there is no point `{point}`; {advice}"),
        ));
    }
    Ok(options.bushing.clone())
}
