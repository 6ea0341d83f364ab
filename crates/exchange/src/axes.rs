//! Axis systems: where a file's x, y and z point.

use std::fmt;
use std::str::FromStr;

use glam::DVec3;
use serde::Deserialize;

/// Jounce's x axis, which points rearward.
pub(crate) const LONGITUDINAL: usize = 0;
/// Jounce's y axis, which points right.
pub(crate) const LATERAL: usize = 1;
/// Jounce's z axis, which points up.
pub(crate) const VERTICAL: usize = 2;

/// Jounce's axes, each with its positive and its negative direction.
const DIRECTIONS: [[&str; 2]; 3] = [["rearward", "forward"], ["right", "left"], ["up", "down"]];

/// Where one of a file's axes points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Direction {
    /// The axis of Jounce's that it runs along.
    pub axis: usize,
    /// 1 if it points the same way as that axis, and -1 if the opposite way.
    pub sign: f64,
}

/// Where a file's x, y and z point. It is read from `iso`, `sae`, `adams` or a text such as
/// `forward,left,up`, and the default is Jounce's own `rearward,right,up`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Axes(pub(crate) [Direction; 3]);

impl Default for Axes {
    fn default() -> Self {
        Self([LONGITUDINAL, LATERAL, VERTICAL].map(|axis| Direction { axis, sign: 1.0 }))
    }
}

impl TryFrom<String> for Axes {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl Axes {
    /// All 48 axis systems, left-handed ones too. Jounce's own comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        orders.into_iter().flat_map(|order| {
            // Each of the three bits of `signs` reverses one axis.
            let sign = |signs: u8, axis: usize| if signs >> axis & 1 == 0 { 1.0 } else { -1.0 };
            (0..8).map(move |signs| {
                Self([0, 1, 2].map(|own| Direction { axis: order[own], sign: sign(signs, own) }))
            })
        })
    }

    /// A file's point in Jounce's axes.
    pub(crate) fn read(self, theirs: DVec3) -> DVec3 {
        let mut ours = DVec3::ZERO;
        for (value, Direction { axis, sign }) in theirs.to_array().into_iter().zip(self.0) {
            ours[axis] = sign * value + 0.0;
        }
        ours
    }

    /// One of Jounce's points in these axes.
    pub(crate) fn write(self, ours: DVec3) -> DVec3 {
        self.0.map(|Direction { axis, sign }| sign * ours[axis] + 0.0).into()
    }

    /// The same, with one of Jounce's axes reversed.
    pub(crate) fn flipped(self, flip: usize) -> Self {
        Self(self.0.map(|Direction { axis, sign }| Direction {
            axis,
            sign: if axis == flip { -sign } else { sign },
        }))
    }

    pub(crate) fn is_right_handed(self) -> bool {
        self.read(DVec3::X).cross(self.read(DVec3::Y)) == self.read(DVec3::Z)
    }

    /// The form that [`FromStr`] reads, such as `forward,left,up`.
    pub(crate) fn spelled(self) -> String {
        self.words().join(",")
    }

    fn words(self) -> [&'static str; 3] {
        self.0.map(|Direction { axis, sign }| DIRECTIONS[axis][usize::from(sign < 0.0)])
    }
}

impl FromStr for Axes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        let spelled = match text.trim() {
            "jounce" | "adams" => "rearward,right,up",
            "iso" => "forward,left,up",
            "sae" => "forward,right,down",
            other => other,
        };
        let words = spelled.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        // Each direction may follow its own letter, as the summary writes it.
        let (mut given, mut letters) = (Vec::new(), ["x", "y", "z"].into_iter().peekable());
        for word in words {
            if letters.peek() != Some(&word) {
                letters.next();
                given.push(word);
            }
        }
        let fits = |axes: &Self| {
            // A direction may be shortened to two letters or more, as `rear`.
            let same = |(word, given): (&&str, &&str)| given.len() > 1 && word.starts_with(given);
            given.len() == 3 && axes.words().iter().zip(&given).all(same)
        };
        Self::all().find(fits).ok_or(
            "give iso, sae or adams, or where x, y and z point, as forward,left,up: one each of \
             forward or rearward, left or right, and up or down",
        )
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.words();
        write!(f, "x {x}, y {y}, z {z}")
    }
}
