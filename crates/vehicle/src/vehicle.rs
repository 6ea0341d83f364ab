//! A car with the files that it names, and its numbers in one list.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use input::{Document, Source};
use suspension::{Parameters, Suspension};
use tire::Tire;

use crate::axle_damper::AxleDamper;
use crate::file::{TireEntry, VehicleFile};
use crate::recent_maps::RecentMaps;

/// The axles' names, which start their keys.
pub const AXLES: [&str; 2] = ["front", "rear"];

/// A whole car, checked and ready to drive. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Vehicle {
    pub(crate) file: VehicleFile,
    pub(crate) suspensions: [Suspension; 2],
    pub(crate) tires: [Arc<Tire>; 2],
    pub(crate) dampers: [AxleDamper; 2],
    pub(crate) parameters: Parameters,
    pub(crate) origin: Arc<Origin>,
}

/// The documents that a car was made from.
#[derive(Debug)]
pub(crate) struct Origin {
    pub(crate) source: Source,
    /// The numbers that they give.
    pub(crate) values: Vec<f64>,
    /// Where each suspension's numbers are among them. The car's own come first.
    pub(crate) axle_slots: [Range<usize>; 2],
    /// The suspensions as their files give them.
    pub(crate) suspensions: [Suspension; 2],
    /// The text of each axle's tire file, if it has one.
    pub(crate) tire_texts: [Option<String>; 2],
    pub(crate) maps: [RecentMaps; 2],
}

impl Vehicle {
    /// Its file's values.
    pub fn file(&self) -> &VehicleFile {
        &self.file
    }

    /// The file that it was read from.
    pub fn path(&self) -> &Path {
        self.origin.source.path()
    }

    /// The document as it was read, at whose lines an error can point.
    pub fn typed_source(&self) -> &Source {
        &self.origin.source
    }

    /// The front and the rear suspension, with this car's wheelbase, height and shares, and with
    /// any spring that is given by its corner weight set to carry this car.
    pub fn suspensions(&self) -> &[Suspension; 2] {
        &self.suspensions
    }

    /// What is added to each suspension's coordinates to put it in the car's frame, which is the front
    /// suspension's. The rear wheels then stand a wheelbase behind the front ones, on the same road.
    pub fn axle_offsets_mm(&self) -> [[f64; 3]; 2] {
        let [[front_x, front_z], [rear_x, rear_z]] = self.suspensions().each_ref().map(|axle| {
            let [x, _, z] = axle.point("wheel_center").unwrap_or_default();
            [x, z - axle.wheel_radius_mm()]
        });
        [[0.0; 3], [front_x + self.file.wheelbase_mm - rear_x, 0.0, front_z - rear_z]]
    }

    /// The front and the rear tire.
    pub fn tires(&self) -> [&Tire; 2] {
        [&self.tires[0], &self.tires[1]]
    }

    /// Its numbers by key: its own, such as `mass.front_share`, and its suspensions', such as
    /// `front.points.tierod_inner`.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The same car with other numbers, **unchecked**, as [`Suspension::variant`] gives a suspension.
    ///
    /// # Panics
    /// If `values` has another length than [`Parameters::values`].
    pub fn variant(&self, values: &[f64]) -> Self {
        let mut variant = self.clone();
        variant.parameters.values_mut().copy_from_slice(values);
        let own = variant.file.numbers().into_iter().flat_map(|(_, numbers, _)| numbers);
        own.zip(values).for_each(|(number, &value)| *number = value);
        for (axle, table) in variant.file.axles().into_iter().enumerate() {
            if let TireEntry::Simple(simple) = table.tire {
                variant.tires[axle] = Arc::new(simple.into());
            }
            variant.dampers[axle].follow(table);
        }
        variant.suspensions = [0, 1].map(|axle| variant.installed(axle));
        variant
    }

    /// The share of the brake torque that the front and the rear axle have.
    pub(crate) fn brake_shares(&self) -> [f64; 2] {
        let stated = self.origin.suspensions[0].parameters().get("vehicle.front_brake_share");
        self.file.brake_shares(stated.map_or(0.65, |share| share[0]))
    }

    /// An axle's inflation pressure, in Pa.
    pub(crate) fn pressure(&self, axle: usize) -> f64 {
        let given = self.file.axles()[axle].pressure_kpa;
        given.map_or(self.tires[axle].coefficients.inflpres, |pressure| 1e3 * pressure)
    }

    /// An axle's tire's vertical rate at that pressure, in N/m.
    pub(crate) fn vertical_rate(&self, axle: usize) -> f64 {
        self.tires[axle].vertical_rate(self.pressure(axle))
    }

    /// The weight in N on an axle's right and left wheel, in the design position.
    pub(crate) fn design_weights(&self, axle: usize) -> [f64; 2] {
        let mass = &self.file.mass;
        let shares = [mass.front_share, 1.0 - mass.front_share];
        // Both axles lean the same share of their weight to the right.
        let half_track = |axle: usize| {
            let key = format!("{}.points.wheel_center", AXLES[axle]);
            self.parameters.get(&key).map_or(f64::NAN, |center| center[1])
        };
        let lean = mass.cg_right_mm / (shares[0] * half_track(0) + shares[1] * half_track(1));
        [1.0 + lean, 1.0 - lean]
            .map(|side| 0.5 * side * shares[axle] * mass.total_kg * ride::GRAVITY)
    }

    /// An axle's suspension with this car's numbers in it.
    fn installed(&self, axle: usize) -> Suspension {
        let given = &self.origin.suspensions[axle];
        let mut values = self.parameters.values()[self.origin.axle_slots[axle].clone()].to_vec();
        let unsprung_weight = self.file.axles()[axle].unsprung_mass_kg * ride::GRAVITY;
        let [right, left] = self.design_weights(axle).map(|weight| weight - unsprung_weight);
        let has_own_left = given.parameters().slots("left.spring.corner_weight_N").is_some();
        for (key, value) in [
            ("vehicle.wheelbase_mm", self.file.wheelbase_mm),
            ("vehicle.cg_height_mm", self.file.mass.cg_height_mm),
            ("vehicle.front_brake_share", self.brake_shares()[0]),
            ("vehicle.drive_share", self.file.drive_shares()[axle]),
            ("spring.corner_weight_N", if has_own_left { right } else { 0.5 * (right + left) }),
            ("left.spring.corner_weight_N", left),
        ] {
            if let Some(slots) = given.parameters().slots(key) {
                values[slots.start] = value;
            }
        }
        given.variant(&values)
    }

    /// The name and the text of each file of this car, the vehicle file first. They name each other
    /// alone, so they work in any one folder.
    pub fn files(&self) -> Vec<(String, String)> {
        const FITS: &str = "a checked vehicle's keys lead through tables";
        let (mut source, mut linked) = (self.own_source(), Vec::new());
        for (axle, name) in AXLES.into_iter().enumerate() {
            let suspension = self.suspensions[axle].to_source().text().to_owned();
            let tire = self.origin.tire_texts[axle].clone();
            for (key, extension, text) in
                [("suspension", "toml", Some(suspension)), ("tire", "tir", tire)]
            {
                let Some(text) = text else { continue };
                let file = format!("{name}.{extension}");
                source.set(&format!("{name}.{key}"), &file).expect(FITS);
                linked.push((file, text));
            }
            for (key, file, text) in self.dampers[axle].copies(name, self.file.axles()[axle]) {
                source.set(&format!("{name}.{key}"), &file).expect(FITS);
                linked.push((file, text));
            }
        }
        [vec![("vehicle.toml".to_owned(), source.text().to_owned())], linked].concat()
    }

    /// The vehicle file, with any of its own numbers that a variant has changed.
    pub(crate) fn own_source(&self) -> Source {
        let Origin { source, values, axle_slots, .. } = &*self.origin;
        let is_changed = |(key, numbers): &(&str, &[f64])| {
            let slots = self.parameters.slots(key).unwrap_or_default();
            slots.end <= axle_slots[0].start && values[slots] != **numbers
        };
        let text = source.with_numbers(self.parameters.iter().filter(is_changed));
        source.with_text(text).unwrap_or_else(|_| source.clone())
    }
}
