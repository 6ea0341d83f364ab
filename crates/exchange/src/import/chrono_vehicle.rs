//! The steps from a Chrono vehicle to two suspension files and a vehicle file.

use std::path::Path;

use glam::DVec3;
use input::{Error, Message, Remedy};
use suspension::LoadCase;

use super::car::{CarAxle, proved};
use super::chrono_masses::{Lumped, lump};
use super::draft::{Draft, Provenance, point};
use super::hard_points::{finish, unused};
use super::load_cases::fit_limits;
use super::loads::PULLING_SPRING;
use super::options::Options;
use super::result::{Import, ImportedVehicle};
use crate::names::CornerLabel;
use crate::read::{self, Bar, Fact, ParsedTire, ParsedVehicle, Quantity, Statement};
use crate::rounding::{significant, six_decimals, two_digits};

const KIND: &str = "a Chrono vehicle";
/// Patches that differ by less than this in height count as level, in mm.
const LEVEL: f64 = 10.0;

pub(super) fn import(
    path: &Path,
    vehicle: &ParsedVehicle,
    options: &Options,
) -> Result<Import, Error> {
    let tire = |index: usize| {
        let file = options.tire.as_ref().or(vehicle.axles[index].tire.as_ref());
        file.map_or(Ok(ParsedTire::default()), read::tire)
    };
    let tires = [tire(0)?, tire(1)?];
    let mut lumped = lump(vehicle, &tires);
    let is_possible = |weight: &f64| weight.is_finite() && *weight > 0.0;
    if !lumped.corner_weights_n.iter().all(is_possible) || !lumped.cg_height_mm.0.is_finite() {
        let fault =
            "its bodies put no weight on one of its axles; check their masses and locations";
        return Err(Error::in_file(path, fault));
    }
    let mut import = Import { unused: vehicle.unread.clone(), ..Import::default() };
    add_remarks(vehicle, &tires, &mut lumped, &mut import);

    let mut axle = |index| draft_axle(vehicle, index, &lumped, &mut import.unused);
    let axles = [axle(0)?, axle(1)?];
    let (axles, car) = standing(path, axles, &lumped, &mut import.warnings);
    for axle in &axles {
        import.add(axle.name.clone(), &axle.draft, path, KIND)?;
    }
    import.set_vehicle(car, path, options.tire.is_some())?;
    Ok(import)
}

/// The car, with the axles that it runs on. Many of Chrono's own cars stand far from the position
/// that their points describe. Such a car gets longer sweeps of travel, or failing that, springs
/// that carry it in the design position.
fn standing(
    path: &Path,
    axles: [CarAxle; 2],
    lumped: &Lumped,
    warnings: &mut Vec<Message>,
) -> ([CarAxle; 2], Result<ImportedVehicle, Error>) {
    let prove = |axles: &[CarAxle; 2]| proved(path, KIND, &lumped.values, axles);
    let cause = match prove(&axles) {
        Ok(car) => return (axles, Ok(car)),
        Err(cause) => cause,
    };
    if let [Some(front), Some(rear)] = axles.each_ref().map(|axle| with_more_travel(axle, path)) {
        let longer = [front, rear];
        if let Ok(car) = prove(&longer) {
            return (longer, Ok(car));
        }
    }
    let trimmed = [0, 1].map(|index| trimmed(&axles[index], index, lumped));
    let Ok(car) = prove(&trimmed) else { return (axles, Err(cause)) };
    // The advice after the semicolon has been taken here.
    let cause = cause.message().text.split(';').next().unwrap_or_default();
    warnings.push(format!("with the file's springs {cause}, so both are set to carry it").into());
    (trimmed, Ok(car))
}

/// Says in what the car differs from Chrono's.
fn add_remarks(
    vehicle: &ParsedVehicle,
    tires: &[ParsedTire; 2],
    lumped: &mut Lumped,
    import: &mut Import,
) {
    let conclusions = &mut lumped.values.conclusions;
    if let Some(stated) = vehicle.stated_wheelbase.map(|meters| 1e3 * meters)
        && (stated - lumped.wheelbase_mm).abs() > 1.0
    {
        conclusions
            .push(format!("the axles do not stand at the stated wheelbase of {stated:.0} mm"));
    }
    if vehicle.steering.as_ref().is_some_and(|template| template != "RackPinion") {
        conclusions.push("a rack takes the place of the steering linkage".to_owned());
    }
    if vehicle.axles[1].is_steered {
        import.warnings.push("the rear axle steers in Chrono, and is held straight here".into());
    }
    if lumped.patch_step_mm.abs() > LEVEL {
        let [step, angle] =
            [lumped.patch_step_mm, (lumped.patch_step_mm / lumped.wheelbase_mm).atan()];
        import.warnings.push(Message::from(format!(
            "the two axles' tires differ by {:.0} mm in height; Chrono tilts the car by {:.1} deg to \
             stand it on the road, and Jounce only shifts the axles",
            step.abs(),
            angle.abs().to_degrees()
        )));
    }
    if let Some(lacking) = tires.iter().find(|tire| tire.tir.is_none()) {
        let warning = match &lacking.other_model {
            Some(model) => format!("a simple tire takes the place of Chrono's {model}"),
            None => "the vehicle names no tire, so its size and its forces are assumed".to_owned(),
        };
        let remedy = Remedy::option_as("give a tire", "tire", "FILE.tir");
        import.warnings.push(Message::from(warning).with(remedy));
    }
}

/// Imports an axle's suspension file, with what the vehicle adds to it. What that file has and
/// Jounce does not use goes to `all_unused`.
fn draft_axle(
    vehicle: &ParsedVehicle,
    index: usize,
    lumped: &Lumped,
    all_unused: &mut Vec<String>,
) -> Result<CarAxle, Error> {
    let (axle, name) = (&vehicle.axles[index], vehicle::AXLES[index]);
    let path = axle.suspension.path();
    let mut parsed = read::axle_of_vehicle(&axle.suspension, name)?;
    let (radius_mm, of_radius) = &lumped.loaded_radii_mm[index];
    let radius = Statement::converted(Quantity::Radius, *radius_mm);
    parsed.facts.push(Fact::new(String::new(), CornerLabel::default(), radius));
    let (corners, finished, _) = finish(path, &parsed, &Options::default())?;
    all_unused.extend(unused(&parsed, &corners).iter().map(|it| format!("{name}: {it}")));
    let only = finished.into_iter().next();
    let mut draft = only.ok_or_else(|| Error::in_file(path, "has no corner"))?.draft;

    draft.set("wheel.radius_mm", *radius_mm, of_radius);
    draft.set("vehicle.wheelbase_mm", lumped.wheelbase_mm, &Provenance::given("between the axles"));
    draft.set("vehicle.cg_height_mm", lumped.cg_height_mm.0, &lumped.cg_height_mm.1);
    let [front, rear] = vehicle.axles.each_ref().map(|axle| axle.brake_torque.unwrap_or(0.0));
    if front + rear > 0.0 {
        let source = Provenance::given("the brakes' Maximum Torque");
        draft.set("vehicle.front_brake_share", six_decimals(front / (front + rear)), &source);
    }
    if let Some(front) = vehicle.front_drive_share {
        let share = six_decimals([front, 1.0 - front][index]);
        draft.set("vehicle.drive_share", share, &Provenance::given("Driveline"));
    }
    if let Some(bar) = &axle.bar {
        add_bar(&mut draft, bar, axle.origin);
        draft.warn_of_lock_ups(path)?;
    }
    let suspension = draft.compile(path)?;
    Ok(CarAxle { name: name.to_owned(), draft, suspension, is_joined: false })
}

/// Adds a bar to a suspension whose `origin` is there in the chassis.
fn add_bar(draft: &mut Draft, bar: &Bar, origin: DVec3) {
    let source = Provenance::given("Antirollbar");
    for (name, at) in ["arb_pivot", "droplink_bar", "droplink_outer"].into_iter().zip(bar.points) {
        // From Chrono's left corner to Jounce's right one, and from m to mm.
        let at = ((at - origin) * DVec3::new(-1e3, 1e3, 1e3)).map(six_decimals);
        draft.set(&format!("points.{name}"), point(at), &source);
    }
    draft.set("attachments.droplink_outer", bar.carrier, &source);
    draft.set("anti_roll_bar.rate_Nm_per_deg", significant(bar.rate.to_radians(), 10), &source);
}

/// The axle with twice its sweep of parallel travel, or as much of that as its linkage reaches.
fn with_more_travel(axle: &CarAxle, path: &Path) -> Option<CarAxle> {
    let mut axle = axle.clone();
    let limit = 2.0 * axle.draft.number("load_cases.parallel_travel_mm")?;
    fit_limits(&mut axle.draft, vec![(LoadCase::ParallelTravel, limit)], path).ok()?;
    Some(axle)
}

/// The axle with a spring that carries the car in the design position.
fn trimmed(axle: &CarAxle, index: usize, lumped: &Lumped) -> CarAxle {
    let mut axle = axle.clone();
    ["spring.preload_N", "spring.free_length_mm"]
        .into_iter()
        .for_each(|key| axle.draft.remove(key));
    axle.draft.warnings.retain(|warning| !warning.text.starts_with(PULLING_SPRING));
    let reason = Provenance::assumed("the car does not run on the file's preload");
    axle.draft.set("spring.corner_weight_N", two_digits(lumped.corner_weights_n[index]), &reason);
    axle
}
