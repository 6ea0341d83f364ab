//! A vehicle file's car, driven on its rough road with other dampers.

use std::path::Path;

use input::{Document, Error, Invalid, Source};
use shock::FourRates;
use toml_edit::DocumentMut;
use vehicle::file::{DamperEntry, TuningTable};
use vehicle::{AXLES, AxleOnRoad, OnRoad, RoadRig, Vehicle};

use super::rewrite::replace_key;
use super::rig::{BestFile, DamperGoal, RideQuality, Rig};
use super::space::Space;
use crate::checks::positive;
use crate::requirements::{SIGMAS, check_tire_load_share};

/// The search takes the two axles' load variations by this norm, which is at most 2.2% above the
/// greater of them.
const NORM: i32 = 32;

pub(crate) struct WholeCar<'a> {
    vehicle: &'a Vehicle,
    rig: RoadRig,
    /// One for each axle whose damper is passive.
    spaces: Vec<Space>,
}

impl<'a> WholeCar<'a> {
    /// The car on the road that its road test drives with this seed.
    pub fn new(vehicle: &'a Vehicle, seed: u64) -> Result<Self, Error> {
        let placed = |invalid| vehicle.typed_source().error(invalid);
        let tuning = vehicle.file().tuning;
        check_limits(&tuning).map_err(placed)?;
        let rig = vehicle.road_rig(seed)?;
        let mut spaces = Vec::new();
        for (axle, start) in vehicle.passive_dampers().into_iter().enumerate() {
            let Some(start) = start else { continue };
            let own_knee = match vehicle.file().axles()[axle].damper {
                Some(DamperEntry::Rates(rates)) => Some(rates.knee_m_per_s),
                _ => None,
            };
            let (critical, knee) = (rig.critical_rates[axle], tuning.knee_m_per_s.or(own_knee));
            let space = Space::new(AXLES[axle], start, critical, tuning.damping_ratio, knee);
            spaces.push(space.map_err(placed)?);
        }
        let advice = "both axles have a damper model, and a car is tuned by its passive dampers; train an \
                      agent on a ride file, or vary `command` and `skyhook_gain` in a study";
        Invalid::unless(!spaces.is_empty(), "front.damper.model", advice).map_err(placed)?;
        Ok(Self { vehicle, rig, spaces })
    }

    /// Each axle's damper in a set, if it has one there.
    fn on_axles(&self, set: &[FourRates]) -> [Option<FourRates>; 2] {
        AXLES.map(|name| {
            self.spaces.iter().zip(set).find(|(space, _)| space.name == name).map(|(_, own)| *own)
        })
    }

    fn quality(&self, OnRoad { wk_acceleration, axles }: OnRoad) -> RideQuality {
        let worse = |of: fn(&AxleOnRoad) -> f64| of(&axles[0]).max(of(&axles[1]));
        let load_variation = worse(|axle| axle.load_variation);
        let travel_mm = 1e3 * worse(|axle| axle.travel_shift + SIGMAS * axle.travel);
        let tuning = &self.vehicle.file().tuning;
        let shares = [
            (RideQuality::TIRE_LIMIT, SIGMAS * load_variation, tuning.max_tire_load_share),
            (RideQuality::TRAVEL_LIMIT, travel_mm, tuning.max_travel_mm),
        ];
        let shares = shares.into_iter().filter_map(|(key, used, limit)| Some((key, used / limit?)));
        let powers: f64 =
            axles.iter().map(|it| (it.load_variation / load_variation).powi(NORM)).sum();
        RideQuality {
            wk_acceleration_m_per_s2: wk_acceleration,
            tire_load_variation_pct: 100.0 * load_variation,
            travel_rms_mm: 1e3 * worse(|axle| axle.travel),
            body_displacement_mm: None,
            limit_shares: shares.collect(),
            smooth_load_variation: 100.0 * load_variation * powers.powf(f64::from(NORM).recip()),
        }
    }
}

fn check_limits(tuning: &TuningTable) -> Result<(), Invalid> {
    for (key, limit) in [
        (RideQuality::TIRE_LIMIT, tuning.max_tire_load_share),
        (RideQuality::TRAVEL_LIMIT, tuning.max_travel_mm),
    ] {
        limit.map(|limit| positive(&format!("tuning.{key}"), limit)).transpose()?;
    }
    check_tire_load_share(tuning.max_tire_load_share)
}

impl Rig for WholeCar<'_> {
    fn path(&self) -> &Path {
        self.vehicle.path()
    }

    fn spaces(&self) -> &[Space] {
        &self.spaces
    }

    fn goal(&self) -> DamperGoal {
        DamperGoal::Balance
    }

    fn drive_start(&self) -> Result<RideQuality, String> {
        self.drive_all(&[Vec::new()]).remove(0)
    }

    fn drive_all(&self, sets: &[Vec<FourRates>]) -> Vec<Result<RideQuality, String>> {
        let dampers: Vec<_> = sets.iter().map(|set| self.on_axles(set)).collect();
        let drives = self.rig.drive_all(&dampers).into_iter();
        drives.map(|drive| drive.map(|on_road| self.quality(on_road))).collect()
    }

    fn file_with(&self, set: Option<&[FourRates]>) -> Result<BestFile, Error> {
        let mut tuned = self.vehicle.clone();
        for (space, damper) in self.spaces.iter().zip(set.unwrap_or_default()) {
            tuned.edit(|source| put_damper(source, space.name, damper))?;
        }
        let mut files = tuned.files().into_iter();
        let (name, text) = files.next().expect("a car's own file comes first");
        let link = |source: Source, (name, text): (String, String)| source.with_linked(name, text);
        Ok(BestFile::Vehicle(files.fold(Source::new(name, text)?, link)))
    }

    fn warnings(&self) -> Vec<String> {
        let kept = AXLES.into_iter().filter(|&name| self.spaces.iter().all(|it| it.name != name));
        kept.map(|name| format!("the {name} damper is a model, and stays as it is")).collect()
    }
}

/// Gives an axle four rates, in place of whichever passive damper it has.
fn put_damper(source: &mut Source, axle: &str, damper: &FourRates) -> Result<(), Error> {
    let mut document: DocumentMut = source.text().parse().expect("a source has been parsed before");
    let others = ["damping_Ns_per_m", "damper_table"];
    if let Some(old) = others.into_iter().find(|key| document[axle].get(key).is_some()) {
        replace_key(&mut document[axle], old, "damper", toml_edit::table());
        *source = source.with_text(document.to_string())?;
    }
    let numbers = FourRates::KEYS.into_iter().zip(damper.rates());
    for (key, number) in numbers.chain([("knee_m_per_s", damper.knee_m_per_s)]) {
        let key = format!("{axle}.damper.{key}");
        match number.fract() == 0.0 {
            true => source.set(&key, number as i64)?,
            false => source.set(&key, number)?,
        }
    }
    Ok(())
}
