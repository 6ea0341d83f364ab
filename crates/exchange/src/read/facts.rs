//! What a file says besides its points.

use foundation::units::{INCH_MM, POUND_FORCE, Unit};
use glam::DVec3;

use crate::curve::{Bushing, Curve};
use crate::names::{CornerLabel, runs, split_camel_case};
use crate::units::{self, LengthUnit};

/// One statement, and the part of the file that it applies to.
#[derive(Clone)]
pub(crate) struct Fact {
    /// Its place and its name, for a message.
    pub described: String,
    pub corner: CornerLabel,
    pub sheet: usize,
    /// The set of coordinates that it stands under, if only under one.
    pub set: Option<usize>,
    pub statement: Statement,
}

impl Fact {
    /// A fact of a file that has neither sheets nor columns.
    pub fn new(described: String, corner: CornerLabel, statement: Statement) -> Self {
        Self { described, corner, sheet: 0, set: None, statement }
    }
}

/// What a fact says.
#[derive(Clone)]
pub(crate) enum Statement {
    /// A number as it is written, with the `factor` to mm, N and degrees if its unit is stated.
    Number { quantity: Quantity, value: f64, factor: Option<f64> },
    /// The body that carries a point.
    Attachment { point: &'static str, body: &'static str },
    /// The spring's force against its compression.
    SpringCurve(Curve),
    /// A bump or rebound stop, by its `name` in a suspension file.
    Stop { name: &'static str, gap_mm: f64, curve: Curve },
    /// The damper's force in N against its speed in m/s, both positive in extension.
    Damper(Curve),
    /// The measured bushing at a point.
    BushingCurves { point: &'static str, bushing: Box<Bushing> },
    /// The direction, in Jounce's axes, about which a link's joint keeps it from turning.
    SpinAxis { link: &'static str, axis: DVec3 },
    /// An anti-roll bar's torsional stiffness.
    AntiRollBar { rate_nm_per_deg: f64 },
    /// The single bushing in which an arm turns, or in an own layout the one at the point `arm`. Its
    /// linear stiffness is the same along every axis.
    Bushing { arm: &'static str, linear_n_per_mm: f64, rotational_nmm_per_deg: [f64; 3] },
}

/// Statements, each after the place in the file that makes it.
pub(crate) type Statements = Vec<(String, Statement)>;

impl Statement {
    /// A number that is in mm, N and degrees already.
    pub fn converted(quantity: Quantity, value: f64) -> Self {
        Self::Number { quantity, value, factor: Some(1.0) }
    }
}

/// A number that a file may state about the car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// The tire's radius.
    Radius,
    /// The tire's diameter.
    Diameter,
    Camber,
    /// Toe whose sign convention the file does not give.
    Toe,
    /// Toe that is positive for toe-in.
    ToeIn,
    /// Toe that is positive for toe-out.
    ToeOut,
    HalfTrack,
    Track,
    /// With the next two and the half track, this places the contact patch in OptimumKinematics.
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
    /// The tie rod's axial stiffness.
    TieRodRate,
    /// With this start the numbers that a suspension's curves do not need.
    TotalMass,
    FrontWeightShare,
    RearWeightShare,
    RollInertia,
    PitchInertia,
    YawInertia,
    /// Of one corner.
    UnsprungMass,
    /// At the damper.
    DampingRate,
    /// The tire's vertical rate.
    TireRate,
    TireWidth,
    RimDiameter,
    /// How far the wheel's center is inboard of the hub's face, which is the rim's ET.
    WheelOffset,
    SteeringRatio,
}

use Quantity::*;

/// Each quantity's names in a table, without spaces.
const NAMES: [(Quantity, &str); 28] = [
    (Radius, "tireradius wheelradius"),
    (Diameter, "tirediameter tireod tiredia tirediam tireouterdiameter"),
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
    (
        TotalMass,
        "totalmass totalweight vehiclemass vehicleweight carmass carweight masswithdriver \
         weightwithdriver totalmasswithdriver totalweightwithdriver",
    ),
    (FrontWeightShare, "weightdistribution massdistribution weightshare weightbias"),
    (RollInertia, "rollinertia"),
    (PitchInertia, "pitchinertia"),
    (YawInertia, "yawinertia"),
    (UnsprungMass, "unsprungmass unsprungweight unsprungmasspercorner unsprungweightpercorner"),
    (DampingRate, "damping dampingrate damperrate dampingcoefficient"),
    (TireRate, "tirerate tirespringrate tireverticalrate tireverticalstiffness"),
    (TireWidth, "tirewidth tiresectionwidth sectionwidth"),
    (RimDiameter, "rimdiameter rimsize rimdia rimdiam wheelrimdiameter tirerimdiameter"),
    (WheelOffset, "wheeloffset rimoffset"),
    (SteeringRatio, "steeringratio steerratio"),
];

impl Quantity {
    /// The quantity that a name means, and the factor for the unit that ends the name or stands
    /// `beside` the number.
    pub(super) fn named(name: &str, beside: &str) -> Option<(Self, Option<f64>)> {
        let ignored = ["static", "angle", "design", "front", "rear", "left", "right"];
        let kinds = ["tyre", "loaded", "rolling"];
        let name = split_camel_case(name).join(" ").to_lowercase();
        let mut words = runs(&kinds.iter().fold(name, |name, kind| name.replace(kind, "tire")));
        words.dedup();
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let (has_front, has_rear, has_side) =
            (has("front"), has("rear"), has("left") || has("right"));
        let words: Vec<_> = words.into_iter().filter(|w| !ignored.contains(&w.as_str())).collect();
        // The longest run of first words that names a quantity wins, and the rest must be a unit.
        (1..=words.len()).rev().find_map(|length| {
            let (stem, unit) = (words[..length].concat(), words[length..].concat());
            let is = |(_, names): &(_, &str)| names.split(' ').any(|known| known == stem);
            let (quantity, _) = NAMES.into_iter().find(is)?;
            // The ignored words change the meaning of these two.
            let quantity = match quantity {
                TotalMass if has_front || has_rear || has_side => return None,
                FrontWeightShare if has_side => return None,
                FrontWeightShare if has_rear && !has_front => RearWeightShare,
                _ => quantity,
            };
            match (quantity.factor(&unit), quantity.factor(beside)) {
                (None, _) if !unit.is_empty() => None,
                // Toe is often a distance across the rim, which cannot be used.
                (None, None) if units::length(beside).is_some() => None,
                (named, beside) => Some((quantity, named.or(beside))),
            }
        })
    }

    /// A unit that a row gives one of the quantities, and that is unknown or of the wrong kind.
    pub(super) fn unusable_unit<'a>(name: &'a str, beside: &'a str) -> Option<&'a str> {
        let (stem, bracket) = name.split_once(['(', '[']).unwrap_or((name, ""));
        let (quantity, _) = Self::named(stem, "").filter(|it| !it.0.is_incidental())?;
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
            matches!(quantity, Toe | ToeIn | ToeOut) && units::length(unit).is_some();
        let is_share = matches!(quantity, BrakeShare | FrontDriveShare);
        (quantity.factor(unit).is_none() && !is_toe_distance && !is_share).then_some(unit)
    }

    /// The factor from a unit of this quantity to mm, N, kg and degrees. Damping is in N s/m, and
    /// inertia in kg m².
    pub fn factor(self, unit: &str) -> Option<f64> {
        match self {
            _ if self.is_angle() => units::degrees(unit),
            SpringRate | TireRate => units::newtons_per_millimeter(unit),
            BrakeShare | FrontDriveShare | FrontWeightShare | RearWeightShare => None,
            SteeringRatio => None,
            TotalMass | UnsprungMass => units::kilograms(unit),
            RollInertia | PitchInertia | YawInertia => units::kilogram_square_meters(unit),
            DampingRate => units::newton_seconds_per_meter(unit),
            _ => units::millimeters(unit),
        }
    }

    pub fn is_angle(self) -> bool {
        matches!(self, Camber | Toe | ToeIn | ToeOut)
    }

    /// Whether it is the same for every corner.
    pub fn is_of_vehicle(self) -> bool {
        matches!(self, Wheelbase | CgHeight | BrakeShare | FrontDriveShare)
            || self.is_incidental()
                && !matches!(
                    self,
                    UnsprungMass | DampingRate | TireRate | TireWidth | RimDiameter | WheelOffset
                )
    }

    /// Whether a suspension's curves do without it. A fault in its row then stops no import.
    pub fn is_incidental(self) -> bool {
        self as usize >= TotalMass as usize
    }

    /// For a number of the vehicle file that names no unit, the one that goes with points in `unit`.
    pub fn usual_unit(self, unit: Unit) -> &'static str {
        let [metric, imperial] = match self {
            DampingRate => ["N s/m", "lbf s/in"],
            TireRate => ["N/mm", "lbf/in"],
            RollInertia | PitchInertia | YawInertia => ["kg m²", "lb in²"],
            _ => ["kg", "lb"],
        };
        if unit == LengthUnit::Inch.unit() { imperial } else { metric }
    }

    /// The factor to mm and N for a number that names no unit, in a file whose points are in
    /// `unit`.
    pub fn factor_among(self, unit: Unit) -> f64 {
        match self {
            SpringRate if unit == LengthUnit::Inch.unit() => POUND_FORCE / INCH_MM,
            SpringRate if unit == LengthUnit::Meter.unit() => 1e-3,
            Camber | Toe | ToeIn | ToeOut | SpringRate | BrakeShare | FrontDriveShare | Preload => {
                1.0
            }
            FrontWeightShare | RearWeightShare => 1.0,
            _ => unit.size,
        }
    }
}
