//! The loads of each corner in each case.

use serde::Serialize;
use strum::IntoStaticStr;

/// A corner of the axle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    /// The corner that the file describes.
    Right,
    /// The other one. Its numbers are in its own mirrored axes, so they apply to the same parts.
    Left,
}

/// One corner in one case.
#[derive(Clone, Debug, Serialize)]
pub struct LoadedCorner {
    /// The case's name in the file.
    pub case: String,
    /// Which corner it is.
    pub side: Side,
    /// The wheel's travel.
    pub travel_mm: f64,
    /// The road's upward force.
    #[serde(rename = "vertical_force_N")]
    pub vertical_force_n: f64,
    /// The wheel's toe-in.
    pub toe_deg: f64,
    /// The wheel's camber.
    pub camber_deg: f64,
    /// Each leg, link, spring and stop. The left corner has none of the single parts.
    #[serde(skip)]
    pub members: Vec<MemberLoad>,
    /// The loads on each body, the chassis and the rack.
    #[serde(skip)]
    pub points: Vec<PointLoad>,
}

impl LoadedCorner {
    /// The case's name, and the side if it is the left one.
    pub fn label(&self) -> String {
        match self.side {
            Side::Right => self.case.clone(),
            Side::Left => format!("{}, left", self.case),
        }
    }

    /// One member's load, by a name such as `tierod` or `lca_front_leg`.
    pub fn member(&self, name: &str) -> Option<&MemberLoad> {
        self.members.iter().find(|member| member.name == name)
    }
}

/// The load in a leg, a link, a spring or a stop.
#[derive(Clone, Debug)]
pub struct MemberLoad {
    /// Its name.
    pub name: String,
    /// The distance between its ends.
    pub length_mm: f64,
    /// The force along it. Compression is negative.
    pub tension_n: f64,
    /// The largest bending moment in it. Only a leg has one.
    pub bending_nm: f64,
    /// How many times this load would make its tube yield, if it has a tube.
    pub yield_factor: Option<f64>,
    /// How many times this load would make its tube buckle, if it has one and is in compression.
    pub buckling_factor: Option<f64>,
}

/// All that acts on a body at one point, in chassis axes.
#[derive(Clone, Debug)]
pub struct PointLoad {
    /// The body's name, or `chassis` or `rack`.
    pub body: String,
    /// The hard point's name, `patch`, or a name such as `subframe_center` for the cut in the center plane.
    pub point: String,
    /// Where the point is under the load.
    pub position_mm: [f64; 3],
    /// The force on the body.
    pub force_n: [f64; 3],
    /// The couple on the body.
    pub couple_nm: [f64; 3],
}
