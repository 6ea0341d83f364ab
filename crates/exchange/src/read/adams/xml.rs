//! ADAMS Car's property files in XML.
//!
//! One element holds the part. Its `method` says whether its rate counts or its spline does; the
//! other one holds stale numbers.

use std::path::Path;

use roxmltree::{Document, Node};

use super::part::{self, Property, Spring};
use super::teim_orbit::unit_factor;
use crate::curve::{Bushing, Curve};
use crate::rounding::without_noise;
use crate::text::one_line;

/// A property file has a few dozen elements. The parser goes one call deeper for each that is open.
const MOST_TAGS: usize = 1000;

pub(crate) fn is_xml(text: &str) -> bool {
    ["<?xml", "<afc"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Both kinds of stop have one element, so only the `path` tells a rebound stop.
pub(super) fn read(text: &str, path: &Path) -> Result<Property, String> {
    let no_part = || {
        "is XML, but no ADAMS spring, damper, stop or bushing; save hard points as CSV, or as a .sub file".to_owned()
    };
    if text.matches('<').count() > MOST_TAGS {
        return Err(no_part());
    }
    let file =
        Document::parse(text.trim_start()).map_err(|cause| format!("is no valid XML: {cause}"))?;
    let root = file.root();
    let factor = |key: &str| {
        let setting = named(root, "UnitSetting", &key.to_lowercase());
        setting
            .and_then(|it| it.attribute("current"))
            .map_or(Ok(1.0), |unit| unit_factor(key, unit))
    };
    let (length, force) = (factor("LENGTH")?, factor("FORCE")?);
    let element =
        |tags: &[&str]| root.descendants().find(|it| tags.contains(&it.tag_name().name()));
    if let Some(spring) = element(&["SpringProperties"]) {
        let free_length_mm = number(spring, "freeLength").map(|free| without_noise(free * length));
        let read = Spring { curve: curve(spring, "method", [length, force])?, free_length_mm };
        let is_against_length =
            spring.attribute("independentAxis") == Some("length") && !is_linear(spring, "method");
        let no_free_length = "gives its force against its length, and has no `freeLength`";
        let read = if is_against_length {
            read.against_compression().ok_or(no_free_length)?
        } else {
            read
        };
        Ok(Property::Spring(read))
    } else if let Some(damper) = element(&["DamperProperties", "StrutProperties"]) {
        let method = if damper.has_attribute("dampingMethod") { "dampingMethod" } else { "method" };
        let rows = curve(damper, method, [1e-3 * length / factor("TIME")?, force])?;
        Ok(Property::Damper(rows))
    } else if let Some(stop) = element(&["BumpStopProperties", "ReboundStopProperties"]) {
        let mut names = path.iter().rev().take(2).map(|it| it.to_string_lossy().to_lowercase());
        let name =
            if names.any(|name| name.contains("reb")) { "rebound_stop" } else { "bump_stop" };
        if let Some(method) = stop.attribute("method").filter(|it| !it.contains("non")) {
            return Err(format!(
                "has the method `{}`; in ADAMS, give it a spline",
                one_line(method)
            ));
        }
        let scale = number(stop, "scaleFactor").unwrap_or(1.0);
        Ok(Property::Stop { name, curve: spline(stop, [length, scale * force])? })
    } else if element(&["ConnectorDirectionComponent"]).is_some() {
        let curves = |names: [&str; 3], factors| {
            let [x, y, z] = names.map(|name| stiffness(root, name, factors));
            Ok::<_, String>([x?, y?, z?])
        };
        Ok(Property::Bushing(Bushing {
            forces: curves(["x", "y", "z"], [length, force])?,
            moments: curves(["rx", "ry", "rz"], [factor("ANGLE")?, force * length])?,
        }))
    } else {
        Err(no_part())
    }
}

/// The first element with this tag and this `name`.
fn named<'a, 'b>(within: Node<'a, 'b>, tag: &str, name: &str) -> Option<Node<'a, 'b>> {
    within
        .descendants()
        .find(|it| it.tag_name().name().ends_with(tag) && it.attribute("name") == Some(name))
}

fn number(element: Node, attribute: &str) -> Option<f64> {
    element.attribute(attribute)?.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

fn is_linear(element: Node, method: &str) -> bool {
    element.attribute(method).is_none_or(|method| method == "linear")
}

fn line(rate: Option<f64>, factors: [f64; 2]) -> Result<Curve, String> {
    let rows = rate.map(|rate| vec![[-1e3, -1e3 * rate], [0.0; 2], [1e3, 1e3 * rate]]);
    rows.and_then(|rows| part::curve(rows, factors)).ok_or("is linear, and has no `rate`".into())
}

/// An element's curve, from its `rate` or from its spline, as the attribute `method` says.
fn curve(element: Node, method: &str, factors: [f64; 2]) -> Result<Curve, String> {
    match is_linear(element, method) {
        true => line(number(element, "rate"), factors),
        false => spline(element, factors),
    }
}

fn spline(element: Node, factors: [f64; 2]) -> Result<Curve, String> {
    let spline = named(element, "Spline", "spline_data")
        .or_else(|| element.descendants().find(|it| it.has_tag_name("Spline")));
    let texts = spline.iter().flat_map(Node::children).filter(Node::is_text);
    let words = texts.filter_map(|it| it.text()).flat_map(str::split_whitespace);
    let numbers: Option<Vec<f64>> = words.map(|word| word.parse().ok()).collect();
    let rows = numbers.filter(|it| it.len() % 2 == 0).map(|it| it.as_chunks().0.to_vec());
    rows.and_then(|rows| part::curve(rows, factors))
        .ok_or("needs a spline with at least two rows of two numbers".into())
}

/// A bushing's stiffness along or about one axis.
fn stiffness(root: Node, axis: &str, factors: [f64; 2]) -> Result<Curve, String> {
    let of_axis = named(root, "ConnectorDirectionComponent", axis);
    let mut below = of_axis.iter().flat_map(Node::descendants);
    let stiffness = below.find(|it| it.tag_name().name() == "ConnectorStiffness");
    let stiffness = stiffness.ok_or(format!("is a bushing with no stiffness for `{axis}`"))?;
    match is_linear(stiffness, "type") {
        true => line(stiffness.descendants().find_map(|it| number(it, "rate")), factors),
        false => spline(stiffness, factors),
    }
}
