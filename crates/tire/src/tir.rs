//! Reads a `.tir` file.

use foundation::units::{Quantity, Unit};
use input::teim_orbit::TeimOrbit;
use input::{Error, File, Location};

use crate::{Coefficients, Side, Tire, Version};

/// The most bytes that a tire file may have.
const LARGEST_FILE: u64 = 4 << 20;
/// Any pressure will do for a tire whose fit does not depend on it, in Pa.
pub(crate) const ANY_PRESSURE: f64 = 220e3;
/// Without these a tire has no size, or no force in one direction.
const NEEDED: [&str; 9] =
    ["unloaded_radius", "fnomin", "pcx1", "pdx1", "pkx1", "pcy1", "pdy1", "pky1", "pky2"];

impl Tire {
    /// Reads a `.tir` file.
    pub fn open(file: &File) -> Result<Self, Error> {
        let blocks = TeimOrbit::parse(&file.text(LARGEST_FILE)?);
        let fault = |message: String| Error::in_file(file.path(), message);
        let version = version(&blocks).map_err(fault)?;
        let mut coefficients = numbers(&blocks).map_err(|error| error.with_file(file.path()))?;
        if matches!(version, Version::Mf52 | Version::Pac2002) {
            // These belong to version 6. Some programs write them into older files as zeros.
            (coefficients.pky4, coefficients.qsy7, coefficients.is_version_6) = (2.0, 1.0, 0.0);
            coefficients.lateral_stiffness = 0.0;
        }
        complete_ranges(&mut coefficients);
        check(&mut coefficients).map_err(fault)?;

        let warnings = match coefficients.has_combined_slip() {
            [true, true] => None,
            [false, false] => {
                coefficients = coefficients.with_combined_slip();
                Some("has no combined-slip data, so its two forces share one friction ellipse")
            }
            _ => Some(
                "has combined-slip data for only one of its two forces; on a car, both share one \
                 friction ellipse",
            ),
        };
        let is_right = blocks.value("MODEL", "TYRESIDE").is_some_and(|side| side == "right");
        Ok(Self {
            coefficients,
            side: if is_right { Side::Right } else { Side::Left },
            version,
            path: file.path().to_owned(),
            warnings: warnings.into_iter().map(|it| format!("the tire {it}")).collect(),
        })
    }
}

fn version(blocks: &TeimOrbit) -> Result<Version, String> {
    let advice = "export it as Magic Formula 5.2, PAC2002, 6.1 or 6.2";
    let fit_type = blocks.value("MODEL", "FITTYP").and_then(|text| text.parse::<f64>().ok());
    let format = blocks.value("MODEL", "PROPERTY_FILE_FORMAT");
    match (fit_type.map(|number| number as i32), format.as_deref()) {
        (Some(61), _) => Ok(Version::Mf61),
        (Some(62), _) => Ok(Version::Mf62),
        (_, Some("pac2002")) => Ok(Version::Pac2002),
        (Some(5 | 6 | 21 | 51 | 52), _) | (None, Some("mf_05" | "mf-tyre")) => Ok(Version::Mf52),
        (Some(other), _) => Err(format!("has FITTYP = {other}, which is not read; {advice}")),
        (None, Some(other)) => Err(format!(
            "has the format {:.40}, which is not read; {advice}",
            other.escape_debug().to_string()
        )),
        (None, None) => Err("is no tire file: it has no [MODEL] with a FITTYP or a \
                             PROPERTY_FILE_FORMAT"
            .to_owned()),
    }
}

/// Every coefficient that the file gives, in SI units. Other keys, such as a vendor's, are passed over.
fn numbers(blocks: &TeimOrbit) -> Result<Coefficients, Error> {
    let [length, force] = [("LENGTH", Quantity::Length), ("FORCE", Quantity::Force)]
        .map(|(key, quantity)| unit_size(blocks, key, quantity));
    let (length, force) = (length?, force?);
    let angle = unit_size(blocks, "ANGLE", Quantity::Angle)?;
    if (angle - 1.0).abs() > 1e-9 || unit_size(blocks, "TIME", Quantity::Time)? != 1.0 {
        return Err(Error::new("[UNITS] must have radians and seconds, as the coefficients do"));
    }
    let mut coefficients = Coefficients::default();
    for (line, key, text) in blocks.blocks.iter().flat_map(|block| block.entries()) {
        let name = key.to_lowercase();
        // Some fitting programs leave the keys that they do not use empty.
        let Some(slot) = coefficients.named(&name).filter(|_| !text.is_empty()) else { continue };
        // A Fortran program writes its exponent with a D, and a spreadsheet may write a decimal comma.
        let number = text.replace(['D', 'd'], "e").replace(',', ".").parse::<f64>().ok();
        let number = number.filter(|number| number.abs() < 1e15).ok_or_else(|| {
            Error::new(format!("{key} is not a number; correct it"))
                .at(Location { line, ..Location::default() })
        })?;
        *slot = number
            * match name.as_str() {
                "unloaded_radius" | "longvl" => length,
                "fnomin" | "fzmin" | "fzmax" => force,
                "vertical_stiffness" | "vertical_damping" | "lateral_stiffness" => force / length,
                "nompres" | "inflpres" | "presmin" | "presmax" => force / (length * length),
                _ => 1.0,
            };
    }
    Ok(coefficients)
}

/// The SI size of a unit under `[UNITS]`. One that is not given is SI.
fn unit_size(blocks: &TeimOrbit, key: &str, quantity: Quantity) -> Result<f64, Error> {
    let Some(name) = blocks.value("UNITS", key) else { return Ok(1.0) };
    let unknown = || Error::new(format!("[UNITS] has an unknown {key}; use SI units"));
    Unit::of(quantity, &name).map(|unit| unit.si_size()).ok_or_else(unknown)
}

/// Fills in the pressures, and makes each range reach both ways. A truck tire is often measured in
/// braking alone, and holding it to that range would leave it no traction.
fn complete_ranges(tire: &mut Coefficients) {
    let usual = Coefficients::default();
    for (least, most, default) in [
        (&mut tire.kpumin, &mut tire.kpumax, usual.kpumax),
        (&mut tire.alpmin, &mut tire.alpmax, usual.alpmax),
        (&mut tire.cammin, &mut tire.cammax, usual.cammax),
    ] {
        if *least >= 0.0 || *most <= 0.0 {
            let reach = least.abs().max(most.abs());
            let reach = if reach > 0.0 { reach } else { default };
            (*least, *most) = (-reach, reach);
        }
    }
    let given = [tire.nompres, tire.inflpres].into_iter().find(|&pressure| pressure > 0.0);
    tire.nompres = given.unwrap_or(ANY_PRESSURE);
    if tire.inflpres <= 0.0 {
        tire.inflpres = tire.nompres;
    }
    if tire.presmax <= tire.presmin || tire.presmax == usual.presmax {
        (tire.presmin, tire.presmax) = (0.25 * tire.nompres, 2.0 * tire.nompres);
    }
    if tire.fzmax <= tire.fzmin.max(0.0) || tire.fzmax == usual.fzmax {
        tire.fzmax = 3.0 * tire.fnomin;
    }
    if tire.longvl <= 0.0 {
        tire.longvl = usual.longvl;
    }
}

fn check(tire: &mut Coefficients) -> Result<(), String> {
    let mut is_zero = |name: &&str| tire.named(name).is_some_and(|value| *value == 0.0);
    let scales = ["lfzo", "lcx", "lmux", "lkx", "lcy", "lmuy", "lky"];
    if let Some(name) = NEEDED.into_iter().chain(scales).find(&mut is_zero) {
        return Err(format!("needs a {} that is not zero", name.to_uppercase()));
    }
    if !(0.01..=3.0).contains(&tire.unloaded_radius) {
        let radius = tire.unloaded_radius;
        return Err(format!(
            "has an UNLOADED_RADIUS of {radius} m; check the LENGTH under [UNITS]"
        ));
    }
    if tire.fnomin < 0.0 || tire.lfzo < 0.0 {
        return Err("needs FNOMIN and LFZO above zero".to_owned());
    }
    Ok(())
}
