//! A tire for an imported car: a `.tir` file, or one of Chrono's JSON files.

use input::teim_orbit::TeimOrbit;
use input::{Error, File};
use tire::Tire;

use super::adams::LARGEST_TEXT;
use super::chrono::{self, JsonFile};
use crate::text::one_line;

/// A number in SI units, and the key that gives it.
pub(crate) type Keyed = Option<(f64, String)>;

/// What a file says of a tire. The default says nothing.
#[derive(Clone, Default)]
pub(crate) struct ParsedTire {
    /// The name and the text of its `.tir` file, which then has all its forces.
    pub tir: Option<(String, String)>,
    pub unloaded_radius: Keyed,
    pub vertical_rate: Keyed,
    pub friction: Keyed,
    pub cornering_stiffness: Keyed,
    pub rolling_resistance: Keyed,
    pub mass: Option<f64>,
    /// About a diameter, and about its axle.
    pub inertia: Option<[f64; 2]>,
    /// The `Template` of a Chrono tire whose forces are not read.
    pub other_model: Option<String>,
}

/// Reads a tire of either kind, which its contents tell.
pub(crate) fn read(file: &File) -> Result<ParsedTire, Error> {
    let text = file.text(LARGEST_TEXT)?;
    if !chrono::recognizes(&text) && !text.trim_start().starts_with('{') {
        return read_tir(file);
    }
    let json = JsonFile::open(file)?;
    if json.root["Type"] != "Tire" {
        return Err(json.fault("is JSON, but not a Chrono file whose `Type` is Tire"));
    }
    // Each template has its own names for a number, and keeps it at the top or in a table of its own.
    let number = |names: &[&str]| {
        let tables = json.root.as_object().into_iter().flat_map(|keys| keys.values());
        let mut tables = [&json.root].into_iter().chain(tables);
        tables.find_map(|table| {
            names.iter().find_map(|&name| Some((table[name].as_f64()?, format!("Tire {name}"))))
        })
    };
    let mut tire = match json.named(&["TIR Specification File"])? {
        Some(tir) => read_tir(&tir)?,
        None => ParsedTire {
            unloaded_radius: number(&[
                "Unloaded Radius",
                "Unloaded Radius [m]",
                "Radius",
                "Tire Radius",
            ]),
            vertical_rate: number(&["Vertical Stiffness"]),
            friction: number(&["UMAX"]).or(number(&["Coefficient of Friction"])),
            cornering_stiffness: number(&["CALPHA"]),
            rolling_resistance: number(&["Rolling Resistance", "Rolling Resistance Coefficient"]),
            other_model: json.optional::<String>(&["Template"])?.map(|name| one_line(&name)),
            ..ParsedTire::default()
        },
    };
    tire.mass = number(&["Mass", "Mass [kg]"]).map(|(mass, _)| mass).or(tire.mass);
    let inertia: Option<[f64; 3]> =
        json.optional(&["Inertia"])?.or(json.optional(&["Design", "Inertia [kg.m2]"])?);
    tire.inertia = inertia.map(|[diameter, axle, _]| [diameter, axle]).or(tire.inertia);
    Ok(tire)
}

fn read_tir(file: &File) -> Result<ParsedTire, Error> {
    let (tire, text) = (Tire::open(file)?, file.text(LARGEST_TEXT)?);
    let blocks = TeimOrbit::parse(&text);
    let has_unit = |key, start| blocks.value("UNITS", key).is_none_or(|it| it.starts_with(start));
    let is_si = has_unit("MASS", "k") && has_unit("LENGTH", "met");
    let inertial = |key| {
        let value: f64 = blocks.value("INERTIA", key)?.parse().ok()?;
        (is_si && value.is_finite() && value > 0.0).then_some(value)
    };
    let rate = tire.vertical_rate(tire.coefficients.inflpres);
    let name = one_line(&file.path().file_name().unwrap_or_default().to_string_lossy());
    Ok(ParsedTire {
        unloaded_radius: Some((tire.coefficients.unloaded_radius, "UNLOADED_RADIUS".to_owned())),
        vertical_rate: (rate > 0.0).then(|| (rate, "VERTICAL_STIFFNESS".to_owned())),
        mass: inertial("MASS"),
        inertia: inertial("IXX").zip(inertial("IYY")).map(Into::into),
        tir: Some((name, text)),
        ..ParsedTire::default()
    })
}
