//! Puts a spring's or a bushing's measured curves on a suspension.

use std::path::Path;

use input::{Error, Source};
use suspension::{LoadCase, Suspension};

use super::loads::{SPRING_LAW, fit_limits};
use super::{Import, Options, file_name};
use crate::axes::significant;
use crate::draft::{Basis, Draft, list, straight, table};
use crate::names::{LCA, UCA};
use crate::read::Curve;
use crate::read::adams::Property;

pub(super) fn import(
    path: &Path,
    property: &Property,
    options: &Options,
    example: &Source,
) -> Result<Import, Error> {
    let own = options.into.as_deref().map(Source::read).transpose()?;
    let host = Suspension::from_source(own.as_ref().unwrap_or(example))?;
    let mut file = Draft::of(own.as_ref().unwrap_or(example));
    if own.is_none() {
        // The example's rubber would not bear just any spring.
        file.remove("bushings");
        file.assume_all("the example's");
        let warning =
            "the geometry is the example's, not your car's; give yours with --into SUSPENSION.toml";
        file.warnings.push(warning.to_owned());
    }
    let (basis, mut unused) = (Basis::Given(file_name(path)), Vec::new());
    let kind = match property {
        Property::Spring { .. } if !options.bushings.is_empty() => {
            return Err(Error::in_file(path, "is a spring; leave out --bushing"));
        }
        Property::Spring { curve, free_length } => {
            file.set_curve(SPRING_LAW, curve, &basis);
            file.conclusions.push(match straight(curve) {
                Some(rate) => format!("the spring is linear, at {rate} N/mm"),
                None => format!("the spring is a table of {} rows", curve.len()),
            });
            match free_length {
                Some(free) if file.has("spring.free_length_mm") => {
                    file.set("spring.free_length_mm", *free, &basis)
                }
                Some(free) => unused.push(format!(
                    "the free length of {free} mm, since the spring's seat is set to keep its load"
                )),
                None => {}
            }
            "an ADAMS spring"
        }
        Property::Bushing { forces, couples } => {
            let mut points = options.bushings.clone();
            if points.is_empty() && own.is_some() {
                return Err(Error::in_file(
                    path,
                    "is a bushing; say where it goes with --bushing POINT",
                ));
            } else if points.is_empty() {
                points.extend(LCA.into_iter().chain(UCA).map(String::from));
            }
            for point in &points {
                if !file.has(&format!("points.{point}")) {
                    let known =
                        host.parameters().keys().filter_map(|key| key.strip_prefix("points."));
                    let advice = input::did_you_mean(point, known);
                    return Err(Error::new(format!(
                        "--bushing: there is no point `{point}`; {advice}"
                    )));
                }
                bushing(&mut file, point, forces, couples, &basis);
            }
            file.conclusions.push(format!(
                "the bushing is at {}, along each point's own axes",
                points.join(", ")
            ));
            if couples.iter().any(|curve| straight(curve).is_none()) {
                file.conclusions
                    .push("each rotational stiffness is its curve's slope at zero".into());
            }
            unused.push("the damping".to_owned());
            "an ADAMS bushing"
        }
    };
    if own.is_some() {
        let lock_ups = file.compile(path)?.analyze().lock_ups;
        file.warnings.extend(lock_ups.iter().map(ToString::to_string));
    } else {
        let limit = |case: LoadCase| (case, host.load_cases().inputs(case)[0].abs());
        fit_limits(&mut file, host.cases().map(limit).collect(), path)?;
    }
    let mut import = Import { suspensions: Vec::new(), unused, warnings: Vec::new() };
    import.add(String::new(), &file, &format!("{}, {kind}", file_name(path)));
    Ok(import)
}

/// Replaces a bushing's rubber, and keeps its orientation.
fn bushing(
    file: &mut Draft,
    point: &str,
    forces: &[Curve; 3],
    couples: &[Curve; 3],
    basis: &Basis,
) {
    let key = |name: &str| format!("bushings.{point}.{name}");
    file.remove(&key("cubic_N_per_mm3"));
    file.remove(&key("scale"));
    let rates = forces.each_ref().map(straight);
    file.set(&key("stiffness_N_per_mm"), list(rates.map(Option::unwrap_or_default)), basis);
    file.set(&key("rotational_Nmm_per_deg"), list(couples.each_ref().map(slope_at_zero)), basis);
    for ((axis, curve), rate) in ["x", "y", "z"].into_iter().zip(forces).zip(rates) {
        let key = key(&format!("table_{axis}_mm_N"));
        match rate {
            Some(_) => file.remove(&key),
            None => file.set(&key, table(curve), basis),
        }
    }
}

/// Between the nearest rows on either side.
fn slope_at_zero(curve: &Curve) -> f64 {
    let below = curve.partition_point(|row| row[0] < 0.0).saturating_sub(1).min(curve.len() - 2);
    let above = curve.partition_point(|row| row[0] <= 0.0).clamp(below + 1, curve.len() - 1);
    let (from, to) = (curve[below], curve[above]);
    significant((to[1] - from[1]) / (to[0] - from[0]), 10)
}
