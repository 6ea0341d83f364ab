//! What the search needs of a car: its dampers, how it rides with others, and its file with them.

use std::path::Path;

use indexmap::IndexMap;
use input::{Error, Source};
use serde::Serialize;
use shock::FourRates;

use super::space::Space;

/// A car on its road, whose passive dampers can be exchanged. A set of dampers has one for each
/// of its [`Rig::spaces`].
pub(crate) trait Rig: Sync {
    /// The file that describes the car.
    fn path(&self) -> &Path;

    /// The dampers that are tuned.
    fn spaces(&self) -> &[Space];

    fn goal(&self) -> DamperGoal;

    /// How the car rides with the file's own dampers.
    fn drive_start(&self) -> Result<RideQuality, String>;

    /// How it rides with each set of dampers, or why that drive failed.
    fn drive_all(&self, sets: &[Vec<FourRates>]) -> Vec<Result<RideQuality, String>>;

    /// The car's file with a set of dampers, or else with its own.
    fn file_with(&self, set: Option<&[FourRates]>) -> Result<BestFile, Error>;

    /// What to know of the car or its road, whichever dampers it has.
    fn warnings(&self) -> Vec<String>;
}

/// What picks one design from the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DamperGoal {
    /// The least product of the Wk acceleration and the tire load's variation. There, a percent
    /// less of one costs a percent more of the other.
    Balance,
    /// The least Wk acceleration.
    WkAcceleration,
    /// The least motion of the body.
    BodyDisplacement,
}

/// How a car rides with one set of dampers. Each figure is a standard deviation of the drive.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RideQuality {
    /// The body's vertical acceleration weighted by Wk, which measures comfort. In a whole car it is the seat's.
    pub wk_acceleration_m_per_s2: f64,
    /// The tire's load over its static load, which measures road holding. In a whole car it is the worse axle's.
    pub tire_load_variation_pct: f64,
    /// The travel. In a whole car it is the worse axle's.
    pub travel_rms_mm: f64,
    /// A quarter car's body displacement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body_displacement_mm: Option<f64>,
    /// The share of each limit that is used, by the limit's key in `[tuning]`. Above 1, it is exceeded.
    pub limit_shares: IndexMap<&'static str, f64>,
    /// The tire load's variation as the search descends on it. Unlike the greater of two axles', it has no kink.
    #[serde(skip)]
    pub(crate) smooth_load_variation: f64,
}

/// A car's file with tuned dampers.
#[derive(Clone, Debug)]
pub enum BestFile {
    /// A ride file. Every file that it names is in memory with it.
    Ride(Source),
    /// A vehicle file. Every file that it names is in memory with it.
    Vehicle(Source),
}

impl RideQuality {
    /// The key of the limit on the tire's load.
    pub const TIRE_LIMIT: &str = "max_tire_load_share";
    /// The key of the limit on the travel.
    pub const TRAVEL_LIMIT: &str = "max_travel_mm";

    /// The share that is used of the tightest limit. It is zero if there is none.
    pub fn greatest_share(&self) -> f64 {
        self.limit_shares.values().copied().fold(0.0, f64::max)
    }

    /// Whether every limit holds.
    pub fn meets_limits(&self) -> bool {
        self.greatest_share() <= 1.0
    }

    /// Whether it has both less comfort and less road holding than another.
    pub fn is_worse_in_both(&self, other: &Self) -> bool {
        self.wk_acceleration_m_per_s2 > other.wk_acceleration_m_per_s2
            && self.tire_load_variation_pct > other.tire_load_variation_pct
    }
}

impl DamperGoal {
    /// What is minimized, given the tire load's variation.
    pub(crate) fn cost(self, quality: &RideQuality, load_variation: f64) -> f64 {
        match self {
            Self::Balance => quality.wk_acceleration_m_per_s2 * load_variation,
            Self::WkAcceleration => quality.wk_acceleration_m_per_s2,
            Self::BodyDisplacement => quality.body_displacement_mm.unwrap_or(f64::NAN),
        }
    }
}

impl BestFile {
    /// A ride file's path in a folder of results.
    pub const RIDE: &str = "best.toml";
    /// A vehicle file's path there.
    pub const VEHICLE: &str = "best/vehicle.toml";

    /// Its path in a folder of results.
    pub fn path(&self) -> &'static str {
        match self {
            Self::Ride(_) => Self::RIDE,
            Self::Vehicle(_) => Self::VEHICLE,
        }
    }

    /// The document.
    pub fn source(&self) -> &Source {
        let (Self::Ride(source) | Self::Vehicle(source)) = self;
        source
    }

    /// The path and the contents of each file in a folder of results, the car's own first.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let folder = &self.path()[..self.path().rfind('/').map_or(0, |slash| slash + 1)];
        let linked = self
            .source()
            .file()
            .memory()
            .iter()
            .map(|(name, contents)| (format!("{folder}{}", name.display()), contents.into()));
        [(self.path().to_owned(), self.source().text().into())].into_iter().chain(linked).collect()
    }
}
