//! Works out where a file's axes point: arms run outward, the upright runs upward, and names or a
//! second axle tell which way is rearward.

use glam::DVec3;
use input::{Message, Remedy};

use super::corner_points::{CornerPoints, LOWER_BALLS, LOWER_PIVOTS, UPPER_BALLS, UPPER_PIVOTS};
use crate::axes::{Axes, Direction, LATERAL, LONGITUDINAL, VERTICAL};
use crate::names::{DAMPER, LCA, SPRING, STRUT, TIE_ROD, TRAILING_PIVOT, UCA};

/// The file's axis that a vector runs along most, other than those `taken`, and its sign.
fn leading(vector: DVec3, taken: &[usize]) -> (usize, f64) {
    let free = (0..3).filter(|axis| !taken.contains(axis));
    let axis = free.max_by(|&a, &b| vector[a].abs().total_cmp(&vector[b].abs())).unwrap_or(0);
    (axis, vector[axis].signum())
}

/// The axes in which a corner is a right-hand one, so those with y outward. Axes that the user has
/// `given` must agree with the points.
pub(super) fn axes_of(
    corner: &CornerPoints,
    all: &[CornerPoints],
    given: Option<Axes>,
) -> Result<Axes, Message> {
    corner.middle(&LOWER_BALLS).ok_or_else(|| corner.missing("lca_outer"))?;
    let lower_arm =
        corner.span(&LOWER_PIVOTS, &LOWER_BALLS).ok_or_else(|| corner.missing("lca_front"))?;
    if let Some(fixed) = corner.parsed.axes.filter(|_| given.is_none()) {
        let is_left = fixed.read(corner.lower_ball()).y < 0.0;
        return Ok(if is_left { fixed.flipped(LATERAL) } else { fixed });
    }
    let outward = lower_arm + corner.span(&UPPER_PIVOTS, &UPPER_BALLS).unwrap_or_default();
    // A tie rod runs across the car even where the arms trail.
    let tie_rod = corner.span(&TIE_ROD[..1], &TIE_ROD[1..]).unwrap_or_default();
    let outward = outward + tie_rod * tie_rod.dot(outward).signum();
    let top = corner.upper_ball().or_else(|| corner.middle(&[STRUT, DAMPER, SPRING].concat()));
    let upward = top.ok_or_else(|| corner.missing("uca_outer"))? - corner.lower_ball();
    let (up, up_sign) = leading(upward, &[]);
    let (out, out_sign) = leading(outward, &[up]);
    // The three indices sum to 3, so this is the file's remaining axis.
    let along = 3 - up - out;
    let mut directions = [Direction { axis: LONGITUDINAL, sign: 1.0 }; 3];
    directions[out] = Direction { axis: LATERAL, sign: out_sign };
    directions[up] = Direction { axis: VERTICAL, sign: up_sign };
    let choices = [Axes(directions), Axes(directions).flipped(LONGITUDINAL)];

    // Pivots that are named front and rear tell which way the car faces, and so do two axles.
    let pivots = [LCA, UCA].into_iter().filter(|pair| !corner.unsorted.contains(pair));
    let mut rearward: Vec<_> =
        pivots.filter_map(|[front, rear]| corner.span(&[front], &[rear])).collect();
    rearward.extend(corner.span(&[TRAILING_PIVOT], &LOWER_BALLS));
    if rearward.is_empty() {
        let axle = |name| {
            all.iter().find(|other| other.label.axle == Some(name)).map(CornerPoints::lower_ball)
        };
        let apart = axle("front").zip(axle("rear")).map(|(front, rear)| rear - front);
        rearward.extend(apart.filter(|apart| apart[along].abs() > 2.0 * lower_arm.length()));
    }
    rearward.retain(|span| span[along] != 0.0);
    let agrees = |axes: &Axes| rearward.iter().filter(|&&span| axes.read(span).x > 0.0).count();
    let spelled = |axes: Axes| {
        let is_left = corner.label.side.map_or(!axes.is_right_handed(), |side| side == "left");
        if is_left { axes.flipped(LATERAL) } else { axes }.spelled()
    };
    let named =
        choices.into_iter().find(|axes| !rearward.is_empty() && agrees(axes) == rearward.len());
    let Some(given) = given else {
        let cause = match rearward.is_empty() {
            true => "no name says which way the car faces",
            false => "one arm's front pivot lies behind its rear one",
        };
        let [first, second] = choices.map(spelled);
        return named.ok_or(
            Message::from(cause)
                .with(Remedy::option_as("state the axes", "axes", first))
                .with(Remedy::option_as("else", "axes", second)),
        );
    };
    let fitting = choices.into_iter().find(|&axes| axes == given || axes == given.flipped(LATERAL));
    fitting.filter(|&axes| named.is_none_or(|named| named == axes)).ok_or_else(|| {
        let found = spelled(named.unwrap_or(choices[0]));
        Message::from(format!("the points and their names contradict the axes {}", given.spelled()))
            .with(Remedy::option_as("state those that fit", "axes", found))
    })
}
