//! Catches geometry that would solve, and give wrong curves: other units, other axes, and points
//! that define no direction.

use input::Invalid;

use crate::file::Triple;
use crate::mechanism::{Carrier, Direction, Mechanism};
use crate::parameters::Slot;
use crate::small_cars::USUAL_HALF_TRACK;
use crate::solver::{Vec3, direction};
use crate::{LoadCase, Output, Parameters, RigTest, Suspension, SuspensionFile};

/// Points closer than this, in mm, count as one: 0.5 on a passenger car, and less on a model.
fn least_distance(half_track: f64) -> f64 {
    (0.5 * half_track / USUAL_HALF_TRACK).min(0.5)
}

/// In mm. A 1:10 model of a small race car has 55, and a truck in inches has 42.
const SMALLEST_HALF_TRACK: f64 = 45.0;

fn distance(a: Triple, b: Triple) -> f64 {
    (Vec3::at(&a.0, 0) - Vec3::at(&b.0, 0)).length()
}

pub(crate) fn check_units_and_axes(
    file: &SuspensionFile,
    mechanism: &Mechanism,
    parameters: &Parameters,
) -> Result<(), Invalid> {
    check_units(file)?;
    check_axes(file, mechanism, parameters)
}

/// Any car from a 1:10 model to a truck is accepted, so size alone proves little. A wrong unit
/// shows in the proportions: between the points, and the wheel and the wheelbase.
fn check_units(file: &SuspensionFile) -> Result<(), Invalid> {
    let center = file.points["wheel_center"];
    let mut reaches: Vec<_> = file.points.values().map(|&point| distance(point, center)).collect();
    reaches.sort_by(f64::total_cmp);
    // Most points lie within this distance of the wheel center: 400 mm or so on a passenger car.
    let reach = reaches[reaches.len() * 3 / 4];
    // The reach stands in where the origin is misplaced, which the check of the axes reports.
    let half_track = center.0[1].abs().max(reach);
    let (car, radius) = (&file.vehicle, file.wheel.radius_mm);
    // A wheel's radius is a third to two thirds of the half track, and a wheelbase 2 to 8 times it.
    let is_dwarfed = radius > 1.5 * half_track && car.wheelbase_mm > 12.0 * half_track;
    let verdict = match reach {
        ..4.0 => Some("they seem to be in meters; multiply them by 1000"),
        3000.0.. => Some("were millimeters converted as though they were inches? Give them in mm"),
        _ if is_dwarfed => Some(
            "beside the wheel's radius and the wheelbase they seem to be in inches or centimeters; \
             multiply them by 25.4 or 10",
        ),
        _ if half_track < SMALLEST_HALF_TRACK => Some(
            "that is too small even for a 1:10 model, so the lengths seem to be in inches; \
             multiply them by 25.4",
        ),
        _ => None,
    };
    if let Some(verdict) = verdict {
        let message = format!("most lie within {reach:.3} mm of the wheel center: {verdict}");
        return Err(Invalid::new("points", message));
    }
    for (name, &point) in &file.points {
        let is_at_origin = point.0.iter().all(|value| value.abs() < (reach / 60.0).min(5.0));
        let tiny = is_at_origin && point.0[1].fract() != 0.0;
        let key = format!("points.{name}");
        Invalid::unless(!tiny, &key, "this point seems to be in meters; multiply it by 1000")?;
        let near = distance(point, center) < 10.0 * reach;
        Invalid::unless(near, &key, "this point is far from all others; check its digits")?;
    }
    for (key, value, least) in [
        ("wheel.radius_mm", radius, 0.12 * reach),
        ("vehicle.wheelbase_mm", car.wheelbase_mm, reach),
        ("vehicle.cg_height_mm", car.cg_height_mm, 0.12 * reach),
    ] {
        let message = "this is tiny beside the linkage, as if in meters or inches; give it in mm";
        Invalid::unless(value > least, key, message)?;
    }
    let in_scale = radius < 3.0 * half_track;
    Invalid::unless(in_scale, "wheel.radius_mm", "this dwarfs the linkage; give both in mm")
}

fn check_axes(
    file: &SuspensionFile,
    mechanism: &Mechanism,
    parameters: &Parameters,
) -> Result<(), Invalid> {
    let at = |slot| Vec3::at(parameters.values(), slot);
    let center = at(mechanism.wheel.center);
    let parts = &mechanism.parts;
    let link_ends = parts.links.iter().flat_map(|link| link.ends);
    let inboard: Vec<_> =
        (link_ends.filter(|end| !matches!(end.carrier, Carrier::Body(_))).map(|end| end.point))
            .chain(
                parts
                    .balls
                    .iter()
                    .filter(|ball| ball.carriers.contains(&Carrier::Chassis))
                    .map(|ball| ball.point),
            )
            .chain(parts.bushings.iter().map(|bushing| bushing.point))
            .collect();
    let outboard = inboard.is_empty() || inboard.iter().any(|&point| at(point).y < center.y);
    Invalid::unless(
        center.y > 0.0 && outboard,
        "points.wheel_center",
        "this is not a right-hand corner: y must run from the car's center line out to the right \
         wheel; for a left-hand corner, change the sign of every y",
    )?;

    for (name, point) in file.points.iter().filter(|(name, _)| name.ends_with("_outer")) {
        let message = "this is on the left of the car; change the sign of its y";
        Invalid::unless(point.0[1] > 0.0, format!("points.{name}"), message)?;
    }
    if let Some((inner, outer)) =
        file.points.get("tierod_inner").zip(file.points.get("tierod_outer"))
    {
        let message = "this lies inboard of `tierod_inner`; are the two swapped?";
        Invalid::unless(outer.0[1] >= inner.0[1], "points.tierod_outer", message)?;
    }

    // Points named as a pair show which way an axis runs, if every pair agrees.
    let reversed = |first: &str, second: &str, axis: usize| {
        let mut pairs = file.points.iter().filter_map(|(name, point)| {
            let other = name.contains(first).then(|| name.replace(first, second))?;
            Some((name, point.0[axis] > file.points.get(&other)?.0[axis], other))
        });
        let (name, wrong, other) = pairs.next()?;
        (wrong && pairs.all(|(_, wrong, _)| wrong)).then(|| (format!("points.{name}"), other))
    };
    if let Some((key, rear)) = reversed("_front", "_rear", 0) {
        let cause = "x seems reversed: it must point rearward, so change the sign of every x";
        return Err(Invalid::new(key, format!("this lies behind `{rear}`; {cause}")));
    }
    for (lower, upper) in [("lca_", "uca_"), ("lower_", "upper_"), ("strut_lower", "strut_top")] {
        if let Some((key, upper)) = reversed(lower, upper, 2) {
            let cause = "z seems reversed: it must point up, so change the sign of every z";
            return Err(Invalid::new(key, format!("this lies above `{upper}`; {cause}")));
        }
    }
    Ok(())
}

/// Every line that the model draws through two points needs them apart.
pub(crate) fn check_directions(
    mechanism: &Mechanism,
    parameters: &Parameters,
) -> Result<(), Invalid> {
    let parts = &mechanism.parts;
    let apart = least_distance(parameters.values()[mechanism.wheel.center + 1]);
    let span = |[from, to]: [Slot; 2]| {
        Vec3::at(parameters.values(), to) - Vec3::at(parameters.values(), from)
    };
    let ends = parts
        .links
        .iter()
        .map(|link| link.ends)
        .chain([parts.springs[0].ends])
        .chain(parts.damper)
        .chain(mechanism.steer_axis);
    let frames = parts.bushings.iter().flat_map(|bushing| [bushing.z_axis, bushing.x_toward]);
    let axes = parts.guides.iter().map(|guide| guide.axis).chain(frames);
    let lines =
        (ends.map(|ends| ends.map(|end| end.point)))
            .chain(axes.filter_map(|axis| {
                if let Direction::Between(line) = axis { Some(line) } else { None }
            }))
            .chain(parts.anti_roll_bar.as_ref().map(|bar| bar.arm));
    for line in lines {
        if span(line).length() < apart {
            let [first, second] = line.map(|slot| parameters.point_name(slot));
            return Err(coincide(first, second));
        }
    }
    let tie_rods = parts.links.iter().filter(|link| link.ends[0].carrier == Carrier::Rack);
    for (tie_rod, [lower, upper]) in tie_rods.zip(mechanism.steer_axis) {
        let (outer, axis) = (tie_rod.ends[1].point, [lower.point, upper.point]);
        if span([lower.point, outer]).square_to(span(axis).unit()).length() < apart {
            let name = parameters.point_name(outer);
            return Err(match axis.into_iter().find(|&end| span([end, outer]).length() < apart) {
                Some(end) => coincide(parameters.point_name(end), name),
                None => Invalid::new(
                    format!("points.{name}"),
                    "this is on the steer axis; give it a steering arm",
                ),
            });
        }
    }
    for bushing in &parts.bushings {
        let [z, x] =
            [bushing.z_axis, bushing.x_toward].map(|axis| direction(parameters.values(), axis));
        let message = "this has no frame: its z axis and its x direction must have a length, and not be in line; \
                       move its points, or give `z_axis` and `x_axis`";
        Invalid::unless(
            z.cross(x).length() > 1e-3,
            format!("bushings.{}", parameters.point_name(bushing.point)),
            message,
        )?;
    }
    Ok(())
}

/// A spring in compression must push the wheel down.
pub(crate) fn check_spring_sense(
    file: &SuspensionFile,
    suspension: &Suspension,
) -> Result<(), Invalid> {
    let local = suspension.near_design_position();
    let test = RigTest::new(&local, [(LoadCase::ParallelTravel, Output::MotionRatio)]);
    let stretches = test.run(local.parameters.values()).values[1] < 0.0;
    let pushes = file.spring.preload.is_none_or(|preload| preload >= 0.0);
    let message = "the spring grows longer in bump, so it cannot carry the car: are its ends swapped? \
                   For a spring in tension, give a negative `preload_N`";
    Invalid::unless(!(stretches && pushes), "spring", message)
}

/// The likeliest cause of a singular linkage, if the file has it.
pub(crate) fn coincident_points(file: &SuspensionFile) -> Option<Invalid> {
    let apart = least_distance(file.points["wheel_center"].0[1]);
    // A spring or a damper may well sit on a joint.
    let joints: Vec<_> = file
        .points
        .iter()
        .filter(|(name, _)| !name.starts_with("spring_") && !name.starts_with("damper_"))
        .collect();
    joints.iter().enumerate().find_map(|(index, (second, point))| {
        let (first, _) =
            joints[..index].iter().find(|(_, other)| distance(**point, **other) < apart)?;
        Some(coincide(first, second))
    })
}

fn coincide(first: &str, second: &str) -> Invalid {
    Invalid::new(
        format!("points.{second}"),
        format!("this coincides with `{first}`; move one of the two"),
    )
}
