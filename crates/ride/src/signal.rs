//! The quantities by which a ride is judged.

use std::ops::{Index, IndexMut};

use serde::ser::{Serialize, SerializeMap, Serializer};

/// A quantity by which a ride is judged, in SI units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The body's height, `z_b`.
    BodyDisplacement,
    /// The body's acceleration, `z̈_b`.
    BodyAcceleration,
    /// The body's acceleration, weighted for comfort by ISO 2631-1's Wk.
    WkAcceleration,
    /// The suspension's travel `z_b - z_w`, which is positive in rebound.
    Travel,
    /// The tire's load beyond its static load, `k_t (z_r - z_w)`.
    DynamicTireLoad,
    /// The actuator's force.
    Force,
}

impl Signal {
    /// Every signal, in the order of declaration.
    pub const ALL: [Self; 6] = [
        Self::BodyDisplacement,
        Self::BodyAcceleration,
        Self::WkAcceleration,
        Self::Travel,
        Self::DynamicTireLoad,
        Self::Force,
    ];

    /// Its key in summaries and its column in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::BodyDisplacement => "body_displacement_m",
            Self::BodyAcceleration => "body_acceleration_m_per_s2",
            Self::WkAcceleration => "wk_acceleration_m_per_s2",
            Self::Travel => "travel_m",
            Self::DynamicTireLoad => "dynamic_tire_load_N",
            Self::Force => "force_N",
        }
    }

    /// Its name in a heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::BodyDisplacement => "Body displacement",
            Self::BodyAcceleration => "Body acceleration",
            Self::WkAcceleration => "Wk acceleration",
            Self::Travel => "Travel",
            Self::DynamicTireLoad => "Dynamic tire load",
            Self::Force => "Actuator force",
        }
    }

    /// The unit in which people read it, and how many of those make its SI unit.
    pub fn usual_unit(self) -> (&'static str, f64) {
        match self {
            Self::BodyDisplacement | Self::Travel => ("mm", 1000.0),
            Self::BodyAcceleration | Self::WkAcceleration => ("m/s²", 1.0),
            Self::DynamicTireLoad | Self::Force => ("N", 1.0),
        }
    }
}

/// A value for each signal. It serializes as a map by their names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals<T = f64>(pub [T; Signal::ALL.len()]);

impl<T> Signals<T> {
    /// Each signal's value by a function.
    pub fn from_fn(value: impl FnMut(Signal) -> T) -> Self {
        Self(Signal::ALL.map(value))
    }
}

impl<T> Index<Signal> for Signals<T> {
    type Output = T;

    fn index(&self, signal: Signal) -> &T {
        &self.0[signal as usize]
    }
}

impl<T> IndexMut<Signal> for Signals<T> {
    fn index_mut(&mut self, signal: Signal) -> &mut T {
        &mut self.0[signal as usize]
    }
}

impl<T: Serialize> Serialize for Signals<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        Signal::ALL
            .iter()
            .try_for_each(|&signal| map.serialize_entry(signal.name(), &self[signal]))?;
        map.end()
    }
}
