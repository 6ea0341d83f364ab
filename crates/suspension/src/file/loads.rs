//! The tables for sizing the parts: `[loads]` and `[tubes]`.

use serde::{Deserialize, Serialize};

use super::triple::Triple;

/// Loads that act on the right wheel together. Each force is in newtons, or in `g`, which is
/// multiples of the corner's weight at rest.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct DesignCase {
    /// The rearward force at the contact patch.
    #[serde(rename = "longitudinal_N")]
    pub longitudinal_n: Option<f64>,
    /// The same in corner weights.
    pub longitudinal_g: Option<f64>,
    /// The force to the right at the contact patch.
    #[serde(rename = "lateral_N")]
    pub lateral_n: Option<f64>,
    /// The same in corner weights.
    pub lateral_g: Option<f64>,
    /// The whole upward force at the contact patch. Without it or a travel, it is the corner's weight.
    #[serde(rename = "vertical_N")]
    pub vertical_n: Option<f64>,
    /// The same in corner weights.
    pub vertical_g: Option<f64>,
    /// A force at the wheel center, such as a half-shaft's traction or an impact.
    #[serde(rename = "center_N")]
    pub center_n: Option<Triple>,
    /// The same in corner weights.
    pub center_g: Option<Triple>,
    /// A couple on the wheel.
    #[serde(rename = "couple_Nm")]
    pub couple_nm: Option<Triple>,
    /// Holds the wheel at this travel. With a vertical force too, the damper has bottomed there.
    pub travel_mm: Option<f64>,
    /// The rack's shift to the right.
    pub rack_mm: Option<f64>,
    /// The left wheel's loads, also in chassis axes. Without them it has the right one's mirror image.
    pub left: Option<Box<DesignCase>>,
}

/// A round tube, and the parts that are made of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tube {
    /// Links, arms, or single legs such as `lca_front_leg`.
    pub parts: Vec<String>,
    /// The outside diameter.
    pub diameter_mm: f64,
    /// The wall's thickness. Half the diameter makes a solid rod.
    pub wall_mm: f64,
    /// The material's yield strength.
    #[serde(rename = "yield_MPa")]
    pub yield_mpa: f64,
    /// The material's Young's modulus.
    #[serde(rename = "modulus_GPa")]
    pub modulus_gpa: f64,
}
