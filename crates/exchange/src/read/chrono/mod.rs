//! Project Chrono's suspension files: JSON with comments, in SI units, for the left-hand corner.
//!
//! A key means what Chrono's own source makes of it, and one that Chrono ignores is not used.

mod axles;
mod bodies;
mod damper;
mod json;
mod linked;
mod spring;
pub(super) mod vehicle;

use std::io::Read;

use glam::DVec3;
use json_comments::StripComments;
use serde_json::{Map, Value};

pub(crate) use self::bodies::Body;
pub(crate) use self::damper::Damping;
use self::json::{bushing_rates, value_as};
pub(super) use self::linked::JsonFile;
use self::spring::Element;
use super::facts::{Fact, Quantity, Statement, Statements};
use super::parsed::{ParsedFile, Row};
use crate::names::{CornerLabel, Name, words};
use crate::text::one_line;

/// The templates whose points are matched to a built-in layout by their names.
const TEMPLATES: [&str; 4] =
    ["DoubleWishbone", "DoubleWishboneReduced", "MacPhersonStrut", "MultiLink"];

/// The templates whose arms can have a bushing.
const HAVE_BUSHINGS: [&str; 2] = ["DoubleWishbone", "MacPhersonStrut"];

const CAMBER: &str = "Camber Angle (deg)";
const TOE: &str = "Toe Angle (deg)";

/// Words in the keys that only matter in motion, or only for drawing.
const NOT_STATIC: [&str; 9] =
    ["Mass", "Inertia", "COM", "Radius", "Width", "Damping", "Name", "Type", "Template"];

/// Whether a text starts as a JSON object does, and names a template as all of Chrono's do.
pub(super) fn recognizes(text: &str) -> bool {
    let mut letters = StripComments::new(text.as_bytes()).take(1 << 16);
    let mut start = Vec::new();
    // What comes before a broken comment is enough to tell.
    let _ = letters.read_to_end(&mut start);
    start.trim_ascii_start().starts_with(b"{") && text.contains("\"Template\"")
}

/// Whether a JSON text is a whole vehicle.
pub(super) fn is_vehicle(text: &str) -> bool {
    json::parse(text)
        .is_ok_and(|file| file.get("Template").is_some_and(|it| it == "WheeledVehicle"))
}

/// Reads a suspension's points, alignment, spring and bushings. `in_vehicle` is its axle, if it is
/// read as part of a vehicle, which uses its masses and its damping too.
pub(super) fn read(text: &str, in_vehicle: Option<&'static str>) -> Result<ParsedFile, String> {
    let file = json::parse(text)?;
    let text_of = |key| file.get(key).and_then(Value::as_str).unwrap_or_default();
    let template = text_of("Template");
    let own_layout = axles::TEMPLATES.iter().find(|known| known.fits(&file));
    if !TEMPLATES.contains(&template) && own_layout.is_none() {
        let mut known = [&TEMPLATES[..], &axles::TEMPLATES.map(|known| known.name)].concat();
        known.dedup();
        let known = known.join(", ");
        return Err(format!("is JSON, but not a Chrono suspension whose `Template` is {known}"));
    }
    let axle = in_vehicle.or(CornerLabel::among(&words(text_of("Name"))).axle);
    let corner = CornerLabel { axle, side: Some("left") };
    let mut parsed = ParsedFile {
        axes: "iso".parse().ok(),
        kind: "a Chrono suspension",
        unit: Some("m".to_owned()),
        ..ParsedFile::default()
    };
    // Each key with the part that it belongs to, which is empty for a key at the top level.
    let entries = file.iter().flat_map(|(part, value)| match value.as_object() {
        Some(keys) => keys.iter().map(|(key, value)| (part.as_str(), key, value)).collect(),
        None => vec![("", part, value)],
    });
    let mut statements = springs(&file, &mut parsed)?;
    for (quantity, key) in [(Quantity::Camber, CAMBER), (Quantity::ToeIn, TOE)] {
        let angle = file.get(key).map_or(Ok(0.0), |value| value_as(key, value))?;
        statements.push((key.to_owned(), Statement::converted(quantity, angle)));
    }
    let mut read = Vec::new();
    match own_layout {
        Some(layout) => {
            let (stated, places) = layout.read(&file, &mut parsed)?;
            statements.extend(stated);
            read = places;
        }
        None => statements.push((
            "Tierod".to_owned(),
            Statement::Attachment { point: "tierod_inner", body: "chassis" },
        )),
    }
    if template == "MultiLink" {
        statements.extend(trailing_link(&file)?);
    }
    let mut is_skipped = false;
    for (part, key, value) in entries {
        let place = one_line(format!("{part} {key}").trim());
        let mut add_point = |name: String| {
            let at = value_as::<[f64; 3]>(&place, value)?.into();
            let place = place.clone();
            parsed.rows.push(Row { place, names: vec![name], corner, at, ..Row::default() });
            Ok::<_, String>(())
        };
        match (part, key.as_str()) {
            ("", CAMBER | TOE) => {}
            ("Spring" | "Shock", key) if spring::KEYS.contains(&key) => {}
            // The joints' axes only keep the links from spinning.
            (_, key) if key.starts_with("Universal Joint") => {}
            ("Shock", key) if in_vehicle.is_some() && key.starts_with("Degressivity") => {}
            _ if read.contains(&place) => {}
            // An own layout has no place for any other point or bushing.
            (_, key)
                if own_layout.is_some()
                    && (key.starts_with("Location") || key == "Bushing Data") =>
            {
                parsed.unread.push(place)
            }
            ("Spindle", "COM") => add_point("Spindle center".to_owned())?,
            // Chrono seats them on the lower arm, wherever they lie.
            ("Spring" | "Shock", "Location Arm") => {
                add_point(format!("{part} Location Lower Arm"))?
            }
            (_, key) if key.starts_with("Location") => {
                add_point(place.clone())?;
                // The strut slides along the spring's line, wherever the shock is.
                if (template, part) == ("MacPhersonStrut", "Spring") {
                    add_point(format!("Strut {key}"))?;
                }
            }
            (_, "Bushing Data") if part.ends_with("Arm") && HAVE_BUSHINGS.contains(&template) => {
                statements.push((place.clone(), bushing(part, &place, value)?));
            }
            // Without a mass, Chrono's tie rod is a fixed distance.
            ("Tierod", "Bushing Data")
                if template != "DoubleWishboneReduced" && file[part].get("Mass").is_some() =>
            {
                // It has this bushing at each end, and the two act in series: half the rate, from N/m
                // to N/mm.
                let rate = value_as::<f64>(&place, &value["Stiffness Linear"])? / 2e3;
                if value["DOF"]["Stiffness Rotational"].as_f64().is_some_and(|rate| rate != 0.0) {
                    parsed.unread.push(format!("{place} DOF Stiffness Rotational"));
                }
                statements.push((place, Statement::converted(Quantity::TieRodRate, rate)));
            }
            _ if NOT_STATIC.iter().any(|word| key.contains(word)) => is_skipped = true,
            _ => parsed.unread.push(place),
        }
    }
    let fact = |(described, statement)| Fact::new(described, corner, statement);
    parsed.facts.extend(statements.into_iter().map(fact));
    if is_skipped && in_vehicle.is_none() {
        parsed.unread.push("masses, inertias, damping and sizes for drawing".to_owned());
    }
    Ok(parsed)
}

/// The spring, with its preload and stops. A shock may be the spring, or add to it.
fn springs(file: &Map<String, Value>, parsed: &mut ParsedFile) -> Result<Statements, String> {
    let ends = |part: &str| {
        let keys = file.get(part).and_then(Value::as_object);
        keys.into_iter().flat_map(bodies::locations).collect::<Vec<_>>()
    };
    let element = |part| file.get(part).map_or(Ok(None), |data| Element::read(part, data));
    let shock_has_own_points = file.contains_key("Spring")
        && ends("Shock").iter().any(|end| !ends("Spring").contains(end));
    let (part, mut element) = match (element("Spring")?, element("Shock")?) {
        (None, None) => return Ok(Vec::new()),
        (_, Some(_)) if shock_has_own_points => {
            return Err(
                "`Shock` is a spring too, and has other points than `Spring`; a corner has \
                        one spring, so remove that stiffness"
                    .to_owned(),
            );
        }
        (None, Some(shock)) => ("Shock", shock),
        (Some(mut spring), shock) => {
            shock.into_iter().for_each(|shock| spring.add(shock));
            ("Spring", spring)
        }
    };
    let [first, second] = ends(part)[..] else {
        return Err(format!("`{part}` needs a `Location` for each of its two ends"));
    };
    let design_length = 1e3 * first.distance(second);
    if element.unswap_stops(design_length) {
        parsed.conclusions.push("`Minimum Length` and `Maximum Length` are swapped".to_owned());
    }
    // Jounce's stops act along the damper, and Chrono's along the spring.
    if shock_has_own_points && element.include_stops() {
        parsed.conclusions.push("the spring's table includes its two stops".to_owned());
    }
    let statements = element.statements(design_length);
    Ok(statements.into_iter().map(|statement| (part.to_owned(), statement)).collect())
}

/// A `MultiLink`'s spring and shock sit on its trailing link, which turns in a universal joint.
fn trailing_link(file: &Map<String, Value>) -> Result<Statements, String> {
    const PART: &str = "Trailing Link";
    const LINK: &str = "lower_b";
    let axis = |key: &str| {
        let value = file.get(PART).and_then(|link| link.get(key));
        value.map(|value| value_as::<[f64; 3]>(key, value).map(DVec3::from)).transpose()
    };
    let axes = axis("Universal Joint Axis Chassis")?.zip(axis("Universal Joint Axis Link")?);
    // The joint allows no turn about the normal to its two axes. Chrono's x points forward.
    let normal = axes.and_then(|(first, second)| first.cross(second).try_normalize());
    let spin =
        normal.map(|normal| Statement::SpinAxis { link: LINK, axis: normal.with_x(-normal.x) });
    let seats = [("Spring", "spring_lower"), ("Shock", "damper_lower")].map(|(part, point)| {
        (format!("{part} Location Link"), Statement::Attachment { point, body: LINK })
    });
    let spin = spin.map(|statement| (format!("{PART} Universal Joint"), statement));
    Ok(seats.into_iter().chain(spin).collect())
}

/// An arm's bushing. Chrono's `DOF` is the turn about the arm's pivot axis.
fn bushing(part: &str, place: &str, data: &Value) -> Result<Statement, String> {
    let (linear_n_per_mm, across, about) = bushing_rates(place, data)?;
    Ok(Statement::Bushing {
        arm: Name::of(part).body().unwrap_or("lca"),
        linear_n_per_mm,
        rotational_nmm_per_deg: [across, across, about],
    })
}
