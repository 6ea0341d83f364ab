//! Refuses a car whose parts do not belong together, and names the cause.

use input::Invalid;
use ride::class_roughness;
use suspension::file::Axle;

use crate::file::{Tests, VehicleFile};
use crate::vehicle::{AXLES, Vehicle};

/// The speeds at which a car can be tested, in km/h.
pub(crate) const SPEEDS_KM_PER_H: std::ops::RangeInclusive<f64> = 10.0..=500.0;
/// An hour.
pub(crate) const LONGEST_DRIVE_S: f64 = 3600.0;

pub(crate) fn check(vehicle: &Vehicle) -> Result<(), Invalid> {
    let [front, rear] = vehicle.suspensions();
    let advice = "this file is a rear axle; name a front one, or give it `axle = \"front\"`";
    Invalid::unless(front.axle() == Axle::Front, "front.suspension", advice)?;
    let advice = "this file is a second front axle; name a rear one, or give it `axle = \"rear\"`";
    Invalid::unless(rear.axle() == Axle::Rear, "rear.suspension", advice)?;
    let advice = "no link of this axle is on the rack, so the car cannot steer";
    Invalid::unless(front.is_steered(), "front.suspension", advice)?;
    check_masses(&vehicle.file)?;
    check_shares(&vehicle.file)?;
    for (axle, name) in AXLES.into_iter().enumerate() {
        let in_table = |fault: Invalid| Invalid { key: format!("{name}.{}", fault.key), ..fault };
        check_wheel(vehicle, axle).map_err(in_table)?;
    }
    check_tests(&vehicle.file.tests)
}

fn check_masses(file: &VehicleFile) -> Result<(), Invalid> {
    let mass = &file.mass;
    let mut sprung = 0.0;
    for (axle, share) in [mass.front_share, 1.0 - mass.front_share].into_iter().enumerate() {
        let (name, on_axle) = (AXLES[axle], share * mass.total_kg);
        let unsprung = 2.0 * file.axles()[axle].unsprung_mass_kg;
        let advice = format!(
            "the masses do not add up: two corners have {unsprung:.1} kg, and the whole {name} axle \
             carries {on_axle:.1} kg; give the mass of one corner"
        );
        Invalid::unless(unsprung < 0.6 * on_axle, format!("{name}.unsprung_mass_kg"), &advice)?;
        sprung += on_axle - unsprung;
    }
    for (inertia, axis) in mass.body_inertia_kg_m2.into_iter().zip(["roll", "pitch", "yaw"]) {
        let radius_mm = 1e3 * (inertia / sprung).sqrt();
        let advice = format!(
            "in {axis}, this puts the body's mass {radius_mm:.0} mm from its center, on a wheelbase \
             of {:.0} mm; check its unit",
            file.wheelbase_mm
        );
        let is_plausible = (0.04..1.5).contains(&(radius_mm / file.wheelbase_mm));
        Invalid::unless(is_plausible, "mass.body_inertia_kg_m2", &advice)?;
    }
    Ok(())
}

fn check_shares(VehicleFile { front, rear, .. }: &VehicleFile) -> Result<(), Invalid> {
    for (key, shares) in [
        ("rear.brake_share", front.brake_share.zip(rear.brake_share)),
        ("rear.drive_share", front.drive_share.zip(rear.drive_share)),
    ] {
        let sum = shares.map_or(1.0, |(front, rear)| front + rear);
        let advice = format!("the two axles' shares add up to {sum}; give only one of them");
        Invalid::unless((sum - 1.0).abs() < 1e-6, key, &advice)?;
    }
    Ok(())
}

/// Checks an axle's tire against its load and its suspension, and its wheel's inertia.
fn check_wheel(vehicle: &Vehicle, axle: usize) -> Result<(), Invalid> {
    let (tire, table) = (&vehicle.tires[axle], vehicle.file.axles()[axle]);
    let (fit, nominal) = (&tire.coefficients, tire.nominal_load_n());
    let [right, left] = vehicle.design_weights(axle);
    let load = 0.5 * (right + left);
    let advice = format!(
        "this tire was fitted around {nominal:.0} N, and stands under {load:.0} N on this car; use \
         a tire of the car's size"
    );
    let suits_load = (0.15..=2.5).contains(&(load / nominal)) && load <= fit.fzmax;
    Invalid::unless(suits_load, "tire", &advice)?;
    let rate = vehicle.vertical_rate(axle);
    Invalid::unless(rate > 0.0, "tire", "this tire needs a VERTICAL_STIFFNESS above zero")?;

    let loaded_mm = vehicle.loaded_radius_mm(axle);
    let drawn_mm = vehicle.suspensions[axle].wheel_radius_mm();
    let advice = format!(
        "under this car the tire's radius is {loaded_mm:.0} mm, and the suspension is drawn for \
         {drawn_mm:.0} mm; change `wheel.radius_mm` there, or the tire"
    );
    Invalid::unless((loaded_mm / drawn_mm - 1.0).abs() < 0.35, "tire", &advice)?;

    let as_ring = table.unsprung_mass_kg * fit.unloaded_radius.powi(2);
    let [about_diameter, about_axle] = table.wheel_inertia_kg_m2.map(|inertia| inertia / as_ring);
    let advice = format!(
        "a corner with all its mass in the tread would have {as_ring:.3} kg m²; give two numbers \
         that are a share of that"
    );
    let is_plausible = (0.0..=2.0).contains(&about_diameter) && (0.005..=2.0).contains(&about_axle);
    Invalid::unless(is_plausible, "wheel_inertia_kg_m2", &advice)
}

impl Vehicle {
    /// The radius of an axle's tires under the car's weight.
    fn loaded_radius_mm(&self, axle: usize) -> f64 {
        let [right, left] = self.design_weights(axle);
        let deflection = 0.5 * (right + left) / self.vertical_rate(axle);
        1e3 * (self.tires[axle].coefficients.unloaded_radius - deflection)
    }

    /// Says so if an axle's tires hold it well above or below the height for which it is drawn.
    pub(crate) fn radius_warning(&self, axle: usize) -> Option<String> {
        let loaded_mm = self.loaded_radius_mm(axle);
        let drawn_mm = self.suspensions[axle].wheel_radius_mm();
        let (rise_mm, way) = match loaded_mm - drawn_mm {
            rise if rise > 0.0 => (rise, "higher"),
            rise => (-rise, "lower"),
        };
        (rise_mm > 0.04 * drawn_mm).then(|| {
            format!(
                "the {} tires hold the car {rise_mm:.0} mm {way} than it is drawn, and the center of \
                 gravity moves with it; if `cg_height_mm` was measured on these \
                 tires, set that suspension's `wheel.radius_mm` to {loaded_mm:.0}",
                AXLES[axle]
            )
        })
    }
}

fn check_tests(tests: &Tests) -> Result<(), Invalid> {
    for (key, value, range) in [
        ("speed_km_per_h", tests.speed_km_per_h, SPEEDS_KM_PER_H),
        ("lateral_acceleration_g", tests.lateral_acceleration_g, 0.01..=5.0),
        ("braking_g", tests.braking_g, 0.01..=5.0),
        ("bump_height_mm", tests.bump_height_mm, -300.0..=300.0),
        ("bump_length_m", tests.bump_length_m, 0.2..=100.0),
        ("road_duration_s", tests.road_duration_s, 5.0..=LONGEST_DRIVE_S),
    ] {
        let advice = format!("make this between {} and {}", range.start(), range.end());
        Invalid::unless(range.contains(&value), format!("tests.{key}"), &advice)?;
    }
    let advice = "use \"A\" to \"H\", or a border such as \"C-D\"";
    Invalid::unless(class_roughness(&tests.road_class).is_some(), "tests.road_class", advice)
}
