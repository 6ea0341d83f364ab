//! Hard points as the blocks of an ADAMS Car subsystem.

use super::hard_points::{HardPoints, NamedPoint};
use crate::{LengthUnit, carried};

/// The name that ADAMS Car's templates have for one of `all` the points.
pub(crate) fn adams_name(name: &str, all: &[NamedPoint]) -> String {
    let has = |point| all.iter().any(|other| other.name == point);
    let names: &[_] = if has("rocker_front") {
        &[
            ("pushrod_outer", "prod_outer"),
            ("pushrod_inner", "prod_to_bellcrank"),
            ("rocker_front", "bellcrank_pivot"),
            ("rocker_rear", "bellcrank_pivot_orient"),
            ("spring_lower", "shock_to_bellcrank"),
            ("spring_top", "shock_to_chassis"),
        ]
    } else if has("strut_top") {
        &[
            ("strut_lower", "strut_lwr_mount"),
            ("strut_top", "top_mount"),
            ("spring_lower", "spring_lwr_seat"),
        ]
    } else {
        &[("spring_lower", "lwr_strut_mount"), ("spring_top", "top_mount")]
    };
    let is_word =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // A name that ADAMS cannot hold loses its odd letters, and gains a number to stay unique.
    match names.iter().find(|(ours, theirs)| *ours == name && !has(theirs) && !has("damper_top")) {
        Some((_, theirs)) => (*theirs).to_owned(),
        None if is_word(name) => name.to_owned(),
        None => {
            let place = all.iter().position(|other| other.name == name).unwrap_or_default();
            format!("{}_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"), place + 1)
        }
    }
}

impl HardPoints {
    /// The blocks of a subsystem file. A carried suspension file is in comments at its end.
    pub fn adams(&self) -> String {
        let block = |name: &str| format!("${name:->79}\n[{name}]\n");
        let length = match self.unit {
            LengthUnit::Millimeter => "mm",
            LengthUnit::Centimeter => "cm",
            LengthUnit::Meter => "meter",
            LengthUnit::Inch => "inch",
        };
        let mut text = block("MDI_HEADER")
            + " FILE_TYPE     =  'sub'\n FILE_VERSION  =  5.0\n FILE_FORMAT   =  'ASCII'\n"
            + &block("UNITS")
            + &format!(" LENGTH  =  '{length}'\n ANGLE   =  'degrees'\n FORCE   =  'newton'\n")
            + " MASS    =  'kg'\n TIME    =  'second'\n"
            + &block("HARDPOINT")
            + "{hardpoint_name             symmetry       x_value      y_value      z_value}\n";
        for NamedPoint { name, at } in &self.points {
            // ADAMS takes the left point, and mirrors it.
            let [x, y, z] = self.converted(at.with_y(-at.y));
            let name = adams_name(name, &self.points);
            text += &format!(" '{name:<24}'  'left/right' {x:>12?} {y:>12?} {z:>12?}\n");
        }
        if let Some(carried) = &self.carried {
            text += "$\n$ The rest is the suspension file, for `jounce import`.\n";
            for piece in carried::pieces(carried, 50) {
                text += &format!("$ {piece}\n");
            }
        }
        text
    }
}
