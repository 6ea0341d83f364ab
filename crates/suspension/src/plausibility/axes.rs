//! Recognizes a reversed axis, a left-hand corner, and a part whose ends are swapped.

use input::Invalid;

use crate::mechanism::{BodyId, Mechanism};
use crate::parameters::Slot;
use crate::{LoadCase, Output, Parameters, RigTest, Suspension, SuspensionFile};

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;

pub(crate) fn check_axes(
    file: &SuspensionFile,
    mechanism: &Mechanism,
    parameters: &Parameters,
) -> Result<(), Invalid> {
    let y_of = |point: Slot| parameters.values()[point + Y];
    let wheel_y = y_of(mechanism.wheel.center);
    let mounts = grounded_points(mechanism);
    let is_outboard = mounts.is_empty() || mounts.iter().any(|&point| y_of(point) < wheel_y);
    Invalid::unless(
        wheel_y > 0.0 && is_outboard,
        "points.wheel_center",
        "this is not a right-hand corner: y must run from the car's center line out to the right \
         wheel; for a left-hand corner, change the sign of every y",
    )?;

    // Where a body spans the car, its links may end anywhere on it.
    let is_one_sided = mechanism.parts.bodies.iter().all(|body| !body.spans);
    for (name, point) in
        file.points.iter().filter(|(name, _)| is_one_sided && name.ends_with("_outer"))
    {
        let message = match file.parts {
            None => "this is on the left of the car; change the sign of its y",
            Some(_) => {
                "this is on the left of the car; change the sign of its y. For a solid axle, give only \
                 the right-hand links, list the axle under `spanning` and a Panhard rod under `single`"
            }
        };
        Invalid::unless(point.0[Y] > 0.0, format!("points.{name}"), message)?;
    }
    if let Some(inner) = file.points.get("tierod_inner")
        && let Some(outer) = file.points.get("tierod_outer")
        && outer.0[Y] < inner.0[Y]
    {
        let message = "this lies inboard of `tierod_inner`; are the two swapped?";
        return Err(Invalid::new("points.tierod_outer", message).in_part("tierod"));
    }

    if let Some((front, rear)) = reversed_pair(file, "_front", "_rear", X) {
        let cause = "x seems reversed: it must point rearward, so change the sign of every x";
        let message = format!("this lies behind `{rear}`; {cause}");
        return Err(Invalid::new(format!("points.{front}"), message));
    }
    for (low, high) in [("lca_", "uca_"), ("lower_", "upper_"), ("strut_lower", "strut_top")] {
        if let Some((lower, upper)) = reversed_pair(file, low, high, Z) {
            let cause = "z seems reversed: it must point up, so change the sign of every z";
            let message = format!("this lies above `{upper}`; {cause}");
            return Err(Invalid::new(format!("points.{lower}"), message));
        }
    }
    Ok(())
}

/// The points at which the linkage meets the chassis or the rack.
fn grounded_points(mechanism: &Mechanism) -> Vec<Slot> {
    let parts = &mechanism.parts;
    let mut points: Vec<_> = parts.bushings.iter().map(|bushing| bushing.point).collect();
    for end in parts.links.iter().flat_map(|link| link.ends) {
        if matches!(end.body, BodyId::Chassis | BodyId::Rack) {
            points.push(end.point);
        }
    }
    for ball in &parts.balls {
        if ball.bodies.contains(&BodyId::Chassis) {
            points.push(ball.point);
        }
    }
    points
}

/// Points named as a pair show which way an axis runs: `lca_front` must have a lower x than
/// `lca_rear`. Returns the names of the first pair, if every pair whose names differ by `low` and
/// `high` is the wrong way round.
fn reversed_pair<'a>(
    file: &'a SuspensionFile,
    low: &str,
    high: &str,
    axis: usize,
) -> Option<(&'a str, &'a str)> {
    let mut first_pair = None;
    for (name, point) in file.points.iter().filter(|(name, _)| name.contains(low)) {
        let Some((partner_name, partner)) = file.points.get_key_value(&name.replace(low, high))
        else {
            continue;
        };
        if point.0[axis] <= partner.0[axis] {
            return None;
        }
        first_pair.get_or_insert((name.as_str(), partner_name.as_str()));
    }
    first_pair
}

/// A spring in compression must push the wheel down, so it must grow shorter in bump.
pub(crate) fn check_spring_sense(
    file: &SuspensionFile,
    suspension: &Suspension,
) -> Result<(), Invalid> {
    let near_design = suspension.near_design_position();
    let test = RigTest::new(&near_design, [(LoadCase::ParallelTravel, Output::MotionRatio)]);
    let motion_ratio = test.run(suspension.parameters.values()).values[1];
    let is_compressed = file.spring.preload_n.is_none_or(|preload| preload >= 0.0);
    if motion_ratio < 0.0 && is_compressed {
        let message = "the spring grows longer in bump, so it cannot carry the car: are its ends \
                       swapped? For a spring in tension, give a negative `preload_N`";
        return Err(Invalid::new("spring", message).in_part("spring"));
    }
    Ok(())
}
