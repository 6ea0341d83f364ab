//! Chrono's `WheeledVehicle`: a file that names those of a chassis, two axles, their wheels, bars
//! and brakes, and a driveline. Everything here is in the chassis's ISO axes, and in SI units.

use glam::DVec3;
use input::{Error, File};

use super::bodies::{self, Body};
use super::damper::{self, Damping};
use super::linked::JsonFile;

/// What a vehicle's files say.
pub(crate) struct ParsedVehicle {
    /// Every body but the wheels and the tires.
    pub bodies: Vec<Body>,
    /// The front and the rear axle.
    pub axles: [ParsedAxle; 2],
    /// The front axle's share of the drive, if there is a driveline.
    pub front_drive_share: Option<f64>,
    /// The `Template` of the front axle's steering.
    pub steering: Option<String>,
    /// The `Wheelbase`, which Chrono only reports.
    pub stated_wheelbase: Option<f64>,
    /// A description of each thing that is not used.
    pub unread: Vec<String>,
}

/// One entry of `Axles`.
pub(crate) struct ParsedAxle {
    pub suspension: File,
    pub tire: Option<File>,
    /// Where the suspension file's origin is.
    pub origin: DVec3,
    /// The left wheel's center.
    pub wheel_center: DVec3,
    /// The unsprung mass of one corner, without its wheel and tire.
    pub unsprung_mass: f64,
    /// The mean of the two wheels' masses, without tires.
    pub wheel_mass: f64,
    /// Of a wheel, its spindle and its shaft: about a diameter, and about the axle.
    pub wheel_inertia: [f64; 2],
    /// With the key that gives it.
    pub damping: Option<(Damping, &'static str)>,
    pub bar: Option<Bar>,
    /// The sum of its brakes' greatest torques.
    pub brake_torque: Option<f64>,
    pub is_steered: bool,
}

/// An `AntirollBarRSD`: two arms that a torsion spring joins, each with an upright drop link.
pub(crate) struct Bar {
    /// On the left: a point on its axis, its arm's end, and the drop link's other end.
    pub points: [DVec3; 3],
    /// The body that Chrono puts that other end on, by Jounce's name for it.
    pub carrier: &'static str,
    /// In N m/rad.
    pub rate: f64,
}

/// Reads a vehicle, or a file that only pairs a `Vehicle` with a `Tire`.
pub(crate) fn read(file: &File) -> Result<ParsedVehicle, Error> {
    let given = JsonFile::open(file)?;
    let tire = given.named(&["Tire", "Input File"])?;
    let vehicle = given.optional_part(&["Vehicle", "Input File"])?.unwrap_or(given);
    let count = vehicle.required::<Vec<serde_json::Value>>(&["Axles"])?.len();
    let advice = "import each suspension's file by itself";
    if count != 2 {
        return Err(vehicle.fault(format!("has {count} axles, and a car has two; {advice}")));
    }
    let has = |key: &&str| vehicle.root.get(key).is_some();
    if let Some(key) = ["Rear Chassis", "Subchassis"].into_iter().find(has) {
        return Err(vehicle.fault(format!("has a `{key}`, and a car has one body; {advice}")));
    }

    let chassis = vehicle.part(&["Chassis", "Input File"])?;
    let mut bodies = bodies::of_chassis(&chassis.root).map_err(|fault| chassis.fault(fault))?;
    let mut unread = Vec::new();
    let mut axle = |index| read_axle(&vehicle, index, &mut bodies, &mut unread);
    let mut axles = [axle("0")?, axle("1")?];
    for axle in &mut axles {
        axle.tire = axle.tire.take().or(tire.clone());
    }
    if axles[0].wheel_center.x <= axles[1].wheel_center.x {
        return Err(vehicle.fault("has its first axle behind its second; list the front one first"));
    }
    if has(&"Powertrain") {
        unread.push("Powertrain".to_owned());
    }
    Ok(ParsedVehicle {
        steering: read_steering(&vehicle, &mut bodies)?,
        front_drive_share: front_drive_share(&vehicle)?,
        stated_wheelbase: vehicle.optional(&["Wheelbase"])?,
        bodies,
        axles,
        unread,
    })
}

fn read_axle(
    vehicle: &JsonFile,
    index: &str,
    bodies: &mut Vec<Body>,
    unread: &mut Vec<String>,
) -> Result<ParsedAxle, Error> {
    let key = |key| ["Axles", index, key];
    if vehicle.optional::<f64>(&key("Wheel Separation"))?.is_some() {
        let advice = "import each suspension's file by itself";
        return Err(vehicle.fault(format!("has twin wheels, and a car has four; {advice}")));
    }
    let suspension = vehicle.part(&key("Suspension Input File"))?;
    let origin = DVec3::from(vehicle.required::<[f64; 3]>(&key("Suspension Location"))?);
    let in_suspension = |fault| suspension.fault(fault);
    let (own, unsprung_mass) =
        bodies::of_suspension(&suspension.root, origin).map_err(in_suspension)?;
    bodies.extend(own);

    let spindle = suspension.optional::<[f64; 3]>(&["Spindle", "Inertia"])?.unwrap_or_default();
    let shaft = suspension.optional::<f64>(&["Axle", "Inertia"])?.unwrap_or(0.0);
    let (mut wheel_mass, mut wheel_inertia) = (0.0, [spindle[0], spindle[1] + shaft]);
    for side in ["Left Wheel Input File", "Right Wheel Input File"] {
        let wheel = vehicle.part(&key(side))?;
        let inertia: [f64; 3] = wheel.required(&["Inertia"])?;
        wheel_mass += 0.5 * wheel.required::<f64>(&["Mass"])?;
        wheel_inertia = [0, 1].map(|axis| wheel_inertia[axis] + 0.5 * inertia[axis]);
    }
    let mut brake_torque = None;
    for side in ["Left Brake Input File", "Right Brake Input File"] {
        if let Some(brake) = vehicle.optional_part(&key(side))? {
            *brake_torque.get_or_insert(0.0) += brake.required::<f64>(&["Maximum Torque"])?;
        }
    }
    let mut bar = None;
    if let Some(file) = vehicle.optional_part(&key("Antirollbar Input File"))? {
        let at = vehicle.required::<[f64; 3]>(&key("Antirollbar Location"))?.into();
        bar = Some(read_bar(&file, at, &suspension, bodies)?);
        if file.optional::<f64>(&["RSD", "Damping Coefficient"])?.is_some_and(|it| it != 0.0) {
            let axle = if index == "0" { "front" } else { "rear" };
            unread.push(format!("{axle}: the anti-roll bar's Damping Coefficient"));
        }
    }
    Ok(ParsedAxle {
        tire: vehicle.named(&key("Tire Input File"))?,
        origin,
        wheel_center: origin + DVec3::from(suspension.required::<[f64; 3]>(&["Spindle", "COM"])?),
        unsprung_mass,
        wheel_mass,
        wheel_inertia,
        damping: damper::read(&suspension.root).map_err(in_suspension)?,
        bar,
        brake_torque,
        is_steered: vehicle.optional::<i64>(&key("Steering Index"))?.is_some_and(|it| it >= 0),
        suspension: suspension.file,
    })
}

/// Reads a bar whose middle is `at`, and adds its arms to the `bodies`.
fn read_bar(
    file: &JsonFile,
    at: DVec3,
    suspension: &JsonFile,
    bodies: &mut Vec<Body>,
) -> Result<Bar, Error> {
    // Chrono's `Length` runs along the bar, and its `Width` is the lever.
    let (length, lever) = (file.required(&["Arm", "Length"])?, file.required(&["Arm", "Width"])?);
    let height: f64 = file.required(&["Droplink", "Height"])?;
    let arm = Body {
        mass: file.required(&["Arm", "Mass"])?,
        center: at + DVec3::new(0.0, 0.5 * length, 0.0),
        inertia: file.optional::<[f64; 3]>(&["Arm", "Inertia"])?.unwrap_or_default().into(),
    };
    bodies.extend(arm.with_mirror_image());
    let end = at + DVec3::new(lever, length, 0.0);
    Ok(Bar {
        points: [at + length * DVec3::Y, end, end + height * DVec3::Z],
        carrier: match suspension.root["Template"].as_str() {
            Some("DoubleWishbone" | "MacPhersonStrut") => "lca",
            Some("MultiLink") => "lower_b",
            _ => "upright",
        },
        rate: file.required(&["RSD", "Spring Coefficient"])?,
    })
}

/// Adds the masses of the first steering subsystem at its location, and gives its template.
fn read_steering(vehicle: &JsonFile, bodies: &mut Vec<Body>) -> Result<Option<String>, Error> {
    let key = |key| ["Steering Subsystems", "0", key];
    let Some(steering) = vehicle.optional_part(&key("Input File"))? else { return Ok(None) };
    let at = DVec3::from(vehicle.required::<[f64; 3]>(&key("Location"))?);
    for part in ["Steering Link", "Pitman Arm"] {
        bodies.extend(steering.optional(&[part, "Mass"])?.map(|mass| Body::point(mass, at)));
    }
    steering.optional(&["Template"])
}

fn front_drive_share(vehicle: &JsonFile) -> Result<Option<f64>, Error> {
    let driven: Option<Vec<usize>> = vehicle.optional(&["Driveline", "Suspension Indexes"])?;
    Ok(match driven.as_deref() {
        None | Some([]) => None,
        Some([0]) => Some(1.0),
        Some([_]) => Some(0.0),
        Some(_) => {
            let driveline = vehicle.part(&["Driveline", "Input File"])?;
            // Of the drivelines for two axles, only the simple one has an unequal split.
            Some(driveline.optional(&["Front Torque Fraction"])?.unwrap_or(0.5))
        }
    })
}
