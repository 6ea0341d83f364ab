//! What a file says besides its points.

use glam::DVec3;

use super::Curve;
use crate::Unit;
use crate::names::Corner;
use crate::units::{self, Length, POUND};
use crate::words::runs;

/// One statement, and whom it is about.
#[derive(Clone)]
pub(crate) struct Fact {
    /// Its place and its name, for a message.
    pub described: String,
    pub corner: Corner,
    pub sheet: usize,
    /// The set of coordinates that it stands under, if only under one.
    pub set: Option<usize>,
    pub says: Says,
}

#[derive(Clone)]
pub(crate) enum Says {
    /// A number, with the factor to mm, N and degrees if its unit is stated.
    Number(Quantity, f64, Option<f64>),
    /// A point, and the body that carries it.
    Attachment(&'static str, &'static str),
    SpringCurve(Curve),
    /// A stop by its name in a suspension file, its gap in mm, and its curve.
    Stop(&'static str, f64, Curve),
    /// A link, and the direction in Jounce's axes about which its joint keeps it from turning.
    SpinAxis(&'static str, DVec3),
    /// An arm's one bushing: along any axis in N/mm, then about each in N mm/deg.
    Bushing(&'static str, f64, [f64; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Radius,
    Diameter,
    Camber,
    /// Of which the sign's meaning is not known.
    Toe,
    ToeIn,
    ToeOut,
    HalfTrack,
    Track,
    /// Where OptimumKinematics has the contact patch.
    LongitudinalOffset,
    LateralOffset,
    VerticalOffset,
    Wheelbase,
    CgHeight,
    BrakeShare,
    FrontDriveShare,
    SpringRate,
    FreeLength,
    /// The spring's force in the design position.
    Preload,
    /// Along the tie rod.
    TieRodRate,
}

use Quantity::*;

const NAMES: [(Quantity, &str); 16] = [
    (Radius, "tireradius wheelradius"),
    (Diameter, "tirediameter tireod tiredia tireouterdiameter"),
    (Camber, "camber"),
    (Toe, "toe"),
    (ToeIn, "toein"),
    (ToeOut, "toeout"),
    (HalfTrack, "halftrack"),
    (Track, "track trackwidth"),
    (LongitudinalOffset, "longitudinaloffset"),
    (LateralOffset, "lateraloffset"),
    (VerticalOffset, "verticaloffset"),
    (Wheelbase, "wheelbase referencedistance"),
    (CgHeight, "cgheight cogheight cofgheight centerofgravityheight centreofgravityheight"),
    (BrakeShare, "brakebias brakeshare brakebalance"),
    (FrontDriveShare, "drivebias"),
    (SpringRate, "springrate springstiffness springpushpull springdirectactuation"),
];

impl Quantity {
    /// The quantity that a name means, and the factor for the unit that ends the name or stands
    /// `beside` the number.
    pub(super) fn named(name: &str, beside: &str) -> Option<(Self, Option<f64>)> {
        let ignored = ["static", "angle", "design", "front", "rear", "left", "right"];
        let kinds = ["tyre", "loaded", "rolling"];
        let mut words =
            runs(&kinds.iter().fold(name.to_lowercase(), |name, kind| name.replace(kind, "tire")));
        words.dedup();
        let words: Vec<_> = words.into_iter().filter(|w| !ignored.contains(&w.as_str())).collect();
        (1..=words.len()).rev().find_map(|length| {
            let (stem, unit) = (words[..length].concat(), words[length..].concat());
            let is = |(_, names): &(_, &str)| names.split(' ').any(|known| known == stem);
            let (quantity, _) = NAMES.into_iter().find(is)?;
            match (quantity.factor(&unit), quantity.factor(beside)) {
                (None, _) if !unit.is_empty() => None,
                // Toe is often a distance across the rim, which cannot be used.
                (None, None) if Length::named(beside).is_some() => None,
                (named, beside) => Some((quantity, named.or(beside))),
            }
        })
    }

    /// A unit that a row gives one of the quantities, and that is unknown or of the wrong kind.
    pub(super) fn unusable_unit<'a>(name: &'a str, beside: &'a str) -> Option<&'a str> {
        let (stem, bracket) = name.split_once(['(', '[']).unwrap_or((name, ""));
        let (quantity, _) = Self::named(stem, "")?;
        // The cell beside a number may as well hold a remark.
        let is_unit = |text: &&str| {
            let is_ratio =
                text.contains('/') && !text.contains(|c: char| c == ' ' || c.is_numeric());
            // `grad` is a degree in German, and `min` may be a minimum.
            let is_ambiguous =
                ["grad", "gon", "min", "'"].iter().any(|it| text.eq_ignore_ascii_case(it));
            is_ratio && !text.eq_ignore_ascii_case("n/a")
                || is_ambiguous && quantity.is_angle()
                || [units::millimeters, units::newtons, units::degrees]
                    .iter()
                    .any(|of| of(text).is_some())
        };
        let in_name = units::in_brackets(name).or(bracket.split([')', ']']).next().filter(is_unit));
        let unit = in_name.or(Some(beside).filter(is_unit))?;
        let is_toe_distance =
            matches!(quantity, Toe | ToeIn | ToeOut) && Length::named(unit).is_some();
        let is_share = matches!(quantity, BrakeShare | FrontDriveShare);
        (quantity.factor(unit).is_none() && !is_toe_distance && !is_share).then_some(unit)
    }

    fn factor(self, unit: &str) -> Option<f64> {
        match self {
            _ if self.is_angle() => units::degrees(unit),
            SpringRate => units::newtons_per_millimeter(unit),
            BrakeShare | FrontDriveShare => None,
            _ => units::millimeters(unit),
        }
    }

    pub fn is_angle(self) -> bool {
        matches!(self, Camber | Toe | ToeIn | ToeOut)
    }

    /// Whether it is the same for every corner.
    pub fn is_of_vehicle(self) -> bool {
        matches!(self, Wheelbase | CgHeight | BrakeShare | FrontDriveShare)
    }

    /// The factor to mm and N for a number that names no unit, among points in `unit`.
    pub fn factor_among(self, unit: Length) -> f64 {
        match self {
            SpringRate if unit == Unit::Inch.into() => POUND / 25.4,
            SpringRate if unit == Unit::Meter.into() => 1e-3,
            Camber | Toe | ToeIn | ToeOut | SpringRate | BrakeShare | FrontDriveShare | Preload => {
                1.0
            }
            _ => unit.millimeters,
        }
    }
}
