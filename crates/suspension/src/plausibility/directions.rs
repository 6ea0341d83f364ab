//! Recognizes points that coincide, or lie in line, where the model needs a direction from them.

use input::Invalid;

use crate::mechanism::{BodyId, Direction, Mechanism, Spring, TBar};
use crate::parameters::Slot;
use crate::size::USUAL_HALF_TRACK_MM;
use crate::solver::{Vec3, direction};
use crate::{Parameters, SuspensionFile};

/// Points closer than this count as one: 0.5 mm on a passenger car, and less on a scale model.
fn least_distance_mm(half_track_mm: f64) -> f64 {
    (0.5 * half_track_mm / USUAL_HALF_TRACK_MM).min(0.5)
}

/// A line that the model draws through two points.
struct Line<'a> {
    points: [Slot; 2],
    /// The part that needs the line.
    part: &'a str,
}

/// Every line has a length, each tie rod a steering arm, and each bushing three axes.
pub(crate) fn check_directions(
    mechanism: &Mechanism,
    parameters: &Parameters,
) -> Result<(), Invalid> {
    let at = |point: Slot| Vec3::at(parameters.values(), point);
    let least_distance = least_distance_mm(at(mechanism.wheel.center).y);
    let coincide = |from: Slot, to: Slot| (at(to) - at(from)).length() < least_distance;
    let name = |point| parameters.point_name(point);

    for Line { points: [from, to], part } in lines(mechanism) {
        if from == to {
            let point = name(from);
            let message = format!(
                "`{part}` has an axis or a line from `{point}` to itself; name two different \
                 points, and for a mount's `x_toward` another point than the mount's own"
            );
            return Err(Invalid::new("parts", message).in_part(part));
        }
        if coincide(from, to) {
            return Err(coincidence(name(from), name(to)).in_part(part));
        }
    }

    let tie_rod = mechanism.parts.links.iter().find(|link| link.ends[0].body == BodyId::Rack);
    if let (Some(tie_rod), Some([lower, upper])) = (tie_rod, mechanism.steer_axis) {
        let outer = tie_rod.ends[1].point;
        let steer_axis = (at(upper.point) - at(lower.point)).unit();
        let steering_arm = (at(outer) - at(lower.point)).perpendicular_to(steer_axis);
        if steering_arm.length() < least_distance {
            let invalid = match [lower, upper].iter().find(|end| coincide(end.point, outer)) {
                Some(end) => coincidence(name(end.point), name(outer)),
                None => Invalid::new(
                    format!("points.{}", name(outer)),
                    "this is on the steer axis; give it a steering arm",
                ),
            };
            return Err(invalid.in_part(&tie_rod.name));
        }
    }

    if let Some(TBar { arm: [pivot, end], .. }) = mechanism.parts.t_bar {
        let stem = Vec3 { y: 0.0, ..at(end) - at(pivot) };
        let advice = "the T-bar needs a stem and a crosspiece; move this away from its pivot, and to the right";
        let is_a_t = stem.length() > least_distance && at(end).y > least_distance;
        Invalid::unless(is_a_t, format!("points.{}", name(end)), advice)?;
    }
    if let Some(Spring { ends: [right, left], .. }) = mechanism.parts.heave_spring {
        let length = (at(left.point).mirrored() - at(right.point)).length();
        let advice = "the heave spring has no length; move this away from its other end";
        Invalid::unless(length > least_distance, format!("points.{}", name(right.point)), advice)?;
    }

    for bushing in &mechanism.parts.bushings {
        let z = direction(parameters.values(), bushing.z_axis);
        let x = direction(parameters.values(), bushing.x_toward);
        // A direction with no length is NaN, which fails this too.
        let has_frame = z.cross(x).length() > 1e-3;
        let message = "this has no frame: its z axis and its x direction must have a length, and \
                       not be in line; move its points, or give `z_axis` and `x_axis`";
        Invalid::unless(has_frame, format!("bushings.{}", name(bushing.point)), message)
            .map_err(|invalid| invalid.in_part(mechanism.name_of(bushing.bodies[1])))?;
    }
    Ok(())
}

fn lines(mechanism: &Mechanism) -> Vec<Line<'_>> {
    let parts = &mechanism.parts;
    let mut rods: Vec<_> = parts.links.iter().map(|link| (link.ends, link.name.as_str())).collect();
    rods.push((parts.springs[0].ends, "spring"));
    rods.extend(parts.damper.map(|ends| (ends, "damper")));
    rods.extend(parts.drive_shaft.map(|ends| (ends, "drive_shaft")));
    rods.extend(mechanism.steer_axis.map(|ends| (ends, "upright")));

    let mut axes: Vec<_> = parts.guides.iter().map(|guide| (guide.axis, guide.bodies[1])).collect();
    for bushing in &parts.bushings {
        let body = bushing.bodies[1];
        axes.extend([(bushing.z_axis, body), (bushing.x_toward, body)]);
    }
    if let Some(bar) = &parts.anti_roll_bar {
        axes.push((Direction::Between(bar.arm), BodyId::Moving(bar.body)));
    }

    let mut lines = Vec::new();
    for (ends, part) in rods {
        lines.push(Line { points: ends.map(|end| end.point), part });
    }
    for (axis, body) in axes {
        if let Direction::Between(points) = axis {
            lines.push(Line { points, part: mechanism.name_of(body) });
        }
    }
    lines
}

/// Two joints in one place, if the file has any. That is the likeliest cause of a singular linkage.
pub(crate) fn coincident_points(file: &SuspensionFile) -> Option<Invalid> {
    let least_distance = least_distance_mm(file.points["wheel_center"].0[1]);
    // A spring or a damper may well sit on a joint.
    let is_joint = |name: &str| !name.starts_with("spring_") && !name.starts_with("damper_");
    let joints: Vec<_> = file.points.iter().filter(|(name, _)| is_joint(name)).collect();
    for (index, &(name, point)) in joints.iter().enumerate() {
        for &(earlier_name, &earlier) in &joints[..index] {
            if point.distance(earlier) < least_distance {
                return Some(coincidence(earlier_name, name));
            }
        }
    }
    None
}

fn coincidence(first: &str, second: &str) -> Invalid {
    let message = format!("this coincides with `{first}`; move one of the two");
    Invalid::new(format!("points.{second}"), message)
}
