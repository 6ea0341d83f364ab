//! How a quoted figure follows from a few measured curves.

use crate::{Gauge, Output};

/// How a figure follows from its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    /// The value at zero input.
    Value,
    /// The slope there, per 1000 units of the input: per meter, per kN or per kNm.
    Slope,
    /// The slope there, per degree of roll.
    PerRoll,
    /// The slope of the roll center's height above the road, per meter of parallel travel.
    RollCenterRise,
    /// Where the upright turns about, as it starts to rise.
    Center(View, InstantCenter),
    /// The value at the sweep's positive end.
    AtEnd,
    /// How much greater the value is in full bump than in full rebound, in percent.
    Progression,
    /// How much a length shortens from full rebound to full bump.
    Stroke,
}

/// A vertical plane through the wheel center.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    /// The plane of y and z.
    Front,
    /// The plane of x and z.
    Side,
}

/// What is quoted of the upright's point in such a plane that does not move within that plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InstantCenter {
    /// Its horizontal distance from the wheel center: positive inboard, or rearward.
    SwingArm,
    /// Its y, or its x.
    Coordinate,
    /// Its height above the contact patch.
    Height,
}

/// The curves of [`Formula::gauges`], one after another.
pub(crate) struct Readings<'a> {
    pub values: &'a [f64],
    /// The rows of each: three around zero input, or those of a whole sweep.
    pub rows: usize,
    /// The input's step between the three rows.
    pub step: f64,
}

impl Readings<'_> {
    fn first(&self, curve: usize) -> f64 {
        self.values[curve * self.rows]
    }

    fn last(&self, curve: usize) -> f64 {
        self.values[(curve + 1) * self.rows - 1]
    }

    fn at_rest(&self, curve: usize) -> f64 {
        self.values[curve * self.rows + 1]
    }

    fn change(&self, curve: usize) -> f64 {
        self.last(curve) - self.first(curve)
    }
}

impl Formula {
    /// Whether it needs the whole sweep, and not just three rows around zero input.
    pub fn needs_ends(self) -> bool {
        matches!(self, Self::AtEnd | Self::Progression | Self::Stroke)
    }

    /// What it needs measured. `upright` has the gauges of the upright's rotation matrix, by row.
    pub fn gauges(self, output: Output, upright: &[[Gauge; 3]; 3]) -> Vec<Gauge> {
        let of = |outputs: &[Output]| Vec::from_iter(outputs.iter().copied().map(Gauge::from));
        match self {
            Self::PerRoll => of(&[output, Output::RollAngle]),
            Self::RollCenterRise => of(&[Output::PatchLateralSlope, Output::PatchY]),
            Self::Center(view, _) => {
                let (horizontal, axis) = match view {
                    View::Front => (Output::WheelCenterY, 1),
                    View::Side => (Output::WheelCenterX, 0),
                };
                // The rows of the rotation matrix that turn the horizontal axis into z.
                [
                    of(&[horizontal, Output::WheelCenterZ, Output::PatchZ]),
                    upright[2].into(),
                    upright[axis].into(),
                ]
                .concat()
            }
            _ => of(&[output]),
        }
    }

    /// The figure, or NaN if it is undefined.
    pub fn value(self, curves: &Readings) -> f64 {
        // A central difference over two steps, per 1000 units of the input.
        let per_thousand = |change: f64| 500.0 * change / curves.step;
        match self {
            Self::Value => curves.at_rest(0),
            Self::Slope => per_thousand(curves.change(0)),
            Self::PerRoll => curves.change(0) / curves.change(1),
            // With both wheels alike, the height is the half track times the slope of the patch's path.
            Self::RollCenterRise => {
                per_thousand(curves.last(0) * curves.last(1) - curves.first(0) * curves.first(1))
            }
            Self::Center(view, quoted) => instant_center(view, quoted, curves),
            Self::AtEnd => curves.last(0),
            Self::Progression => 100.0 * curves.change(0) / curves.first(0),
            Self::Stroke => -curves.change(0),
        }
    }
}

/// A body whose point moves by `(u, w)`, horizontally and up, while it turns by θ from the
/// horizontal axis toward z, turns about the point at `(-w/θ, u/θ)` from there.
fn instant_center(view: View, quoted: InstantCenter, curves: &Readings) -> f64 {
    /// Beyond this distance in mm, the upright moves as good as straight.
    const FARTHEST: f64 = 1e6;
    const HORIZONTAL: usize = 0;
    const VERTICAL: usize = 1;
    const PATCH: usize = 2;
    // θ is one entry of dR Rᵀ: the change of the matrix's z row, times its horizontal row.
    let turn: f64 =
        (0..3).map(|column| curves.change(3 + column) * curves.at_rest(6 + column)).sum();
    let (across, up) = (-curves.change(VERTICAL) / turn, curves.change(HORIZONTAL) / turn);
    match quoted {
        _ if across.is_nan() || across.abs() > FARTHEST => f64::NAN,
        InstantCenter::SwingArm if view == View::Front => -across,
        InstantCenter::SwingArm => across,
        InstantCenter::Coordinate => curves.at_rest(HORIZONTAL) + across,
        InstantCenter::Height => curves.at_rest(VERTICAL) + up - curves.at_rest(PATCH),
    }
}
