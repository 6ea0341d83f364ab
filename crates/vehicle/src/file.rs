//! The tables and keys of the vehicle file. Nothing here is checked until a
//! [`Vehicle`](crate::Vehicle) is made of it.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};
pub use shock::{DamperTable, DynoTable, FourRates, RatioRange};
use suspension::Domain;
use tire::SimpleTire;

pub use crate::damper_entry::DamperEntry;

/// A whole car.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleFile {
    /// The distance between the front and the rear wheel centers.
    pub wheelbase_mm: f64,
    /// The whole car's mass, in the design position.
    pub mass: Mass,
    /// The front axle.
    pub front: AxleTable,
    /// The rear axle.
    pub rear: AxleTable,
    /// The air's forces.
    #[serde(default)]
    pub aero: Aero,
    /// How the car is tested, unless a command says otherwise.
    #[serde(default)]
    pub tests: Tests,
    /// The limits within which its passive dampers are tuned.
    #[serde(default)]
    pub tuning: TuningTable,
}

/// The `[mass]` table.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Mass {
    /// The whole car, with its driver and its unsprung masses.
    pub total_kg: f64,
    /// The share of that on the front axle.
    pub front_share: f64,
    /// The height of its center of gravity above the road.
    pub cg_height_mm: f64,
    /// How far that lies to the right of the center plane.
    #[serde(default)]
    pub cg_right_mm: f64,
    /// The sprung mass's moments of inertia in roll, pitch and yaw, about its own center.
    pub body_inertia_kg_m2: [f64; 3],
}

/// The `[front]` or the `[rear]` table.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AxleTable {
    /// The suspension file, from this file's folder.
    pub suspension: PathBuf,
    /// The tire.
    pub tire: TireEntry,
    /// The inflation pressure, in place of the tire file's.
    #[serde(rename = "pressure_kPa")]
    pub pressure_kpa: Option<f64>,
    /// The relaxation length, in place of the tire's own.
    pub relaxation_length_mm: Option<f64>,
    /// The unsprung mass of one corner, which sits at the wheel center.
    pub unsprung_mass_kg: f64,
    /// A wheel's moments of inertia about a diameter, and about its axle.
    pub wheel_inertia_kg_m2: [f64; 2],
    /// A linear damper's rate, at the damper. Give this, `damper` or `damper_table`.
    #[serde(rename = "damping_Ns_per_m")]
    pub damping_ns_per_m: Option<f64>,
    /// A damper with four rates, or a model or a twin with what commands it.
    pub damper: Option<DamperEntry>,
    /// A damper's force against its velocity.
    pub damper_table: Option<DynoTable>,
    /// A semi-active control of the damper.
    pub skyhook: Option<Skyhook>,
    /// This axle's share of the brake torque. The other axle has the rest.
    pub brake_share: Option<f64>,
    /// This axle's share of the drive torque. The other axle has the rest.
    pub drive_share: Option<f64>,
    /// Whether the upright takes the drive's reaction, as with hub motors. By default only a solid
    /// axle that has no drive shafts does.
    pub drive_on_upright: Option<bool>,
}

/// A tire: the name of a `.tir` file, or a table of a few numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TireEntry {
    /// A `.tir` file, from the vehicle file's folder.
    File(PathBuf),
    /// A simple tire.
    Simple(SimpleTire),
}

/// A valve that firms a damper wherever that slows the body's corner.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Skyhook {
    /// The force that is wanted on the body's corner, for each m/s of its vertical velocity.
    #[serde(rename = "gain_Ns_per_m")]
    pub gain: f64,
    /// The most that the valve adds to the damper's rate.
    #[serde(rename = "range_Ns_per_m")]
    pub range: f64,
}

/// The `[aero]` table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Aero {
    /// The drag coefficient times the frontal area.
    pub drag_area_m2: f64,
    /// The downforce coefficient times the frontal area. It is negative for lift.
    pub downforce_area_m2: f64,
    /// The front axle's share of the downforce, as the tires feel it.
    pub front_share: f64,
}

/// The `[tests]` table.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tests {
    /// The speed of every test.
    pub speed_km_per_h: f64,
    /// The steady lateral acceleration of the steering tests.
    pub lateral_acceleration_g: f64,
    /// The deceleration of braking in a turn.
    pub braking_g: f64,
    /// The bump's height.
    pub bump_height_mm: f64,
    /// The bump's length.
    pub bump_length_m: f64,
    /// The ISO 8608 class of the random road.
    pub road_class: String,
    /// How long the random road is driven.
    pub road_duration_s: f64,
    /// The seat: how far behind the front axle, to the right of the center plane and above the road.
    /// By default it is at the sprung mass's center.
    pub seat_mm: Option<[f64; 3]>,
}

/// The `[tuning]` table, which is checked when the dampers are tuned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TuningTable {
    /// The limit on three standard deviations of a tire's load, as a share of its mean.
    pub max_tire_load_share: Option<f64>,
    /// The limit on three standard deviations of the travel, plus any shift of its mean.
    pub max_travel_mm: Option<f64>,
    /// The range of each axle's damping ratio at low speed.
    pub damping_ratio: Option<RatioRange>,
    /// The damper's speed at which the tuned rates change.
    pub knee_m_per_s: Option<f64>,
}

impl Default for Aero {
    fn default() -> Self {
        Self { drag_area_m2: 0.0, downforce_area_m2: 0.0, front_share: 0.5 }
    }
}

impl Default for Tests {
    fn default() -> Self {
        Self {
            speed_km_per_h: 80.0,
            lateral_acceleration_g: 0.4,
            braking_g: 0.4,
            bump_height_mm: 20.0,
            bump_length_m: 2.0,
            road_class: "B".to_owned(),
            road_duration_s: 30.0,
            seat_mm: None,
        }
    }
}

/// An untagged enum would do, but would lose the message about a mistake inside the table.
impl<'de> Deserialize<'de> for TireEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrTable;
        impl<'de> de::Visitor<'de> for NameOrTable {
            type Value = TireEntry;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("the name of a .tir file, or a table of the tire's numbers")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<TireEntry, E> {
                Ok(TireEntry::File(name.into()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<TireEntry, A::Error> {
                SimpleTire::deserialize(de::value::MapAccessDeserializer::new(table))
                    .map(TireEntry::Simple)
            }
        }
        deserializer.deserialize_any(NameOrTable)
    }
}

/// A key's numbers in a file, and the values that they may take.
pub(crate) type Entry<'a> = (String, &'a mut [f64], Domain);

const RATE: Domain = Domain::Between(0.0, 1e6);
const SHARE: Domain = Domain::Between(0.0, 1.0);

fn one<'a>(key: impl Into<String>, number: &'a mut f64, domain: Domain) -> Entry<'a> {
    (key.into(), std::slice::from_mut(number), domain)
}

impl VehicleFile {
    /// The front and the rear axle.
    pub fn axles(&self) -> [&AxleTable; 2] {
        [&self.front, &self.rear]
    }

    /// Every number of the car itself, which a study may vary.
    pub(crate) fn numbers(&mut self) -> Vec<Entry<'_>> {
        let Self { wheelbase_mm, mass, front, rear, aero, .. } = self;
        let mut numbers = vec![
            one("wheelbase_mm", wheelbase_mm, Domain::Between(50.0, 20_000.0)),
            one("mass.total_kg", &mut mass.total_kg, Domain::Between(0.1, 1e6)),
            one("mass.front_share", &mut mass.front_share, Domain::Between(0.05, 0.95)),
            one("mass.cg_height_mm", &mut mass.cg_height_mm, Domain::Between(5.0, 5000.0)),
            one("mass.cg_right_mm", &mut mass.cg_right_mm, Domain::Any),
            ("mass.body_inertia_kg_m2".into(), &mut mass.body_inertia_kg_m2[..], Domain::Positive),
            one("aero.drag_area_m2", &mut aero.drag_area_m2, Domain::Between(0.0, 20.0)),
            one(
                "aero.downforce_area_m2",
                &mut aero.downforce_area_m2,
                Domain::Between(-20.0, 20.0),
            ),
            one("aero.front_share", &mut aero.front_share, Domain::Between(-1.0, 2.0)),
        ];
        for (name, axle) in [("front", front), ("rear", rear)] {
            let own = axle.numbers().into_iter();
            numbers.extend(own.map(|(key, own, domain)| (format!("{name}.{key}"), own, domain)));
        }
        numbers
    }

    /// The front and the rear axle's share of a torque. With neither given, the front has `usual`.
    fn shares(&self, of: fn(&AxleTable) -> Option<f64>, usual: f64) -> [f64; 2] {
        let front = of(&self.front).or(of(&self.rear).map(|rear| 1.0 - rear)).unwrap_or(usual);
        [front, 1.0 - front]
    }

    /// The front and the rear axle's share of the drive torque. By default the rear has it all.
    pub fn drive_shares(&self) -> [f64; 2] {
        self.shares(|axle| axle.drive_share, 0.0)
    }

    /// The front and the rear axle's share of the brake torque, where the front's is `usual` by default.
    pub fn brake_shares(&self, usual: f64) -> [f64; 2] {
        self.shares(|axle| axle.brake_share, usual)
    }
}

impl AxleTable {
    fn numbers(&mut self) -> Vec<Entry<'_>> {
        let mut numbers =
            vec![one("unsprung_mass_kg", &mut self.unsprung_mass_kg, Domain::Positive)];
        for (key, number, domain) in [
            ("pressure_kPa", &mut self.pressure_kpa, Domain::Between(20.0, 2000.0)),
            ("relaxation_length_mm", &mut self.relaxation_length_mm, Domain::Between(0.0, 5000.0)),
            ("damping_Ns_per_m", &mut self.damping_ns_per_m, RATE),
            ("brake_share", &mut self.brake_share, SHARE),
            ("drive_share", &mut self.drive_share, SHARE),
        ] {
            numbers.extend(number.as_mut().map(|number| one(key, number, domain)));
        }
        numbers.extend(self.damper.iter_mut().flat_map(damper_numbers));
        if let Some(Skyhook { gain, range }) = &mut self.skyhook {
            numbers.push(one("skyhook.gain_Ns_per_m", gain, RATE));
            numbers.push(one("skyhook.range_Ns_per_m", range, RATE));
        }
        if let TireEntry::Simple(tire) = &mut self.tire {
            numbers.extend(tire.numbers().map(|(key, number, [least, most])| {
                one(format!("tire.{key}"), number, Domain::Between(least, most))
            }));
        }
        numbers
    }
}

fn damper_numbers(entry: &mut DamperEntry) -> Vec<Entry<'_>> {
    match entry {
        DamperEntry::Rates(damper) => vec![
            one("damper.low_speed_bump_Ns_per_m", &mut damper.low_speed_bump, RATE),
            one("damper.high_speed_bump_Ns_per_m", &mut damper.high_speed_bump, RATE),
            one("damper.low_speed_rebound_Ns_per_m", &mut damper.low_speed_rebound, RATE),
            one("damper.high_speed_rebound_Ns_per_m", &mut damper.high_speed_rebound, RATE),
            one("damper.knee_m_per_s", &mut damper.knee_m_per_s, Domain::Between(0.001, 2.0)),
        ],
        DamperEntry::Model(DamperTable { command, skyhook_gain, .. }) => {
            let numbers = [("damper.command", command), ("damper.skyhook_gain", skyhook_gain)];
            let given = numbers.into_iter().filter_map(|(key, it)| Some((key, it.as_mut()?)));
            given.map(|(key, number)| one(key, number, Domain::Any)).collect()
        }
    }
}
