//! Tuned passive dampers: the design that is chosen, the front, and the file to keep.

use std::path::PathBuf;

use foundation::frame::{Frame, Tables};
use foundation::progress::Observer;
use indexmap::IndexMap;
use ride::DamperCurve;
use serde::Serialize;
use shock::FourRates;

use super::front::{front_of, outline};
use super::rig::{BestFile, DamperGoal, RideQuality, Rig};
use super::search::{Search, Tried, by_goal, dampers_of};
use super::space::{Space, rounded};
use crate::TuneError;

/// The most designs that outline the front.
const FRONT_DESIGNS: usize = 15;
/// How many of the designs that are best by the goal are driven again with rounded rates.
const FINALISTS: usize = 3;

/// The result of tuning passive dampers.
#[derive(Clone, Debug)]
pub struct DamperTuning {
    /// The file that describes the car.
    pub path: PathBuf,
    /// What is said of it.
    pub figures: DamperFigures,
    /// The designs that no other beats in both comfort and road holding, from the best comfort on.
    pub front: Vec<DamperDesign>,
    /// The file's own curve of each tuned damper, at the damper.
    pub starting_curves: Vec<DamperCurve>,
    /// The car's file with the tuned dampers, if any met the limits.
    pub best: Option<BestFile>,
}

/// The summary of tuned passive dampers.
#[derive(Clone, Debug, Serialize)]
pub struct DamperFigures {
    /// What picked the tuned design.
    pub goal: DamperGoal,
    /// How many designs the search drove.
    pub evaluations: usize,
    /// The file's own dampers. The rates of a table are those that meet it at the knee and at five times that speed.
    pub starting: DamperDesign,
    /// The chosen dampers, if any met the limits.
    pub tuned: Option<DamperDesign>,
    /// Otherwise, those that came nearest.
    pub nearest: Option<DamperDesign>,
    /// The path of the tuned car's file in a folder of results, if there is one.
    pub file: Option<&'static str>,
    /// Why there are no tuned dampers, if there are none.
    pub shortfall: Option<String>,
    /// What to know before trusting the result.
    pub warnings: Vec<String>,
}

/// A set of dampers, and how the car rides with it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DamperDesign {
    /// Each tuned damper, under `car` for a quarter car, or else under `front` or `rear`.
    pub dampers: IndexMap<&'static str, TunedDamper>,
    /// How the car rides.
    #[serde(flatten)]
    pub quality: RideQuality,
}

/// One damper of a design.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TunedDamper {
    /// Its rates, at the damper.
    #[serde(flatten)]
    pub rates: FourRates,
    /// The mean of its low-speed rates, as a share of critical damping for the corner's body on its spring.
    pub damping_ratio: f64,
}

impl DamperDesign {
    fn new(spaces: &[Space], set: &[FourRates], quality: RideQuality) -> Self {
        let named = spaces.iter().zip(set).map(|(space, &rates)| {
            (space.name, TunedDamper { rates, damping_ratio: space.damping_ratio_of(&rates) })
        });
        Self { dampers: named.collect(), quality }
    }

    fn set(&self) -> Vec<FourRates> {
        self.dampers.values().map(|damper| damper.rates).collect()
    }
}

impl DamperFigures {
    /// The tuned design, or else the nearest, with the word for it.
    pub fn found(&self) -> Option<(&'static str, &DamperDesign)> {
        let tuned = self.tuned.as_ref().map(|design| ("tuned", design));
        tuned.or(self.nearest.as_ref().map(|design| ("nearest", design)))
    }
}

impl DamperTuning {
    /// The budget for tuning so many dampers, unless another is given.
    pub(crate) fn default_evaluations(dampers: usize) -> usize {
        60 + 40 * dampers
    }

    /// The name of the front's table.
    pub(crate) const FRONT: &str = "front";

    /// Searches a rig's dampers, and chooses among them.
    pub(crate) fn search(
        rig: &dyn Rig,
        budget: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<Self, TuneError> {
        let spaces = rig.spaces();
        let own: Vec<_> = spaces.iter().map(Space::starting_rates).collect();
        let starting =
            DamperDesign::new(spaces, &own, rig.drive_start().map_err(TuneError::NoDrive)?);
        let search = Search::run(rig, &starting.quality, budget, seed, observer)?;
        let finalists = finalists(rig, &search.tried);

        let mut warnings = rig.warnings();
        let is_eligible = |design: &&DamperDesign| {
            !starting.quality.meets_limits()
                || design.quality.meets_limits()
                    && !design.quality.is_worse_in_both(&starting.quality)
        };
        let eligible = finalists.iter().filter(is_eligible);
        let chosen = eligible.min_by(|a, b| by_goal(rig, &a.quality, &b.quality));
        let found = chosen.unwrap_or(&starting).clone();
        let is_feasible = found.quality.meets_limits();
        match chosen {
            None if is_feasible => warnings.push(
                "no damper within the search's bounds improves on the file's own, which is kept"
                    .to_owned(),
            ),
            Some(_) if is_feasible => warnings.extend(cautions(spaces, &starting, &found)),
            _ => {}
        }
        let set = chosen.map(DamperDesign::set);
        let best = is_feasible.then(|| rig.file_with(set.as_deref())).transpose()?;
        let front = front_of(&Vec::from_iter(finalists.iter().map(|it| &it.quality)));
        Ok(Self {
            path: rig.path().to_owned(),
            front: front.into_iter().map(|index| finalists[index].clone()).collect(),
            starting_curves: spaces.iter().map(|space| space.start.clone()).collect(),
            figures: DamperFigures {
                file: best.as_ref().map(BestFile::path),
                goal: rig.goal(),
                evaluations: search.evaluations,
                shortfall: (!is_feasible).then(|| shortfall(&found.quality)),
                tuned: is_feasible.then(|| found.clone()),
                nearest: (!is_feasible).then_some(found),
                starting,
                warnings,
            },
            best,
        })
    }
}

/// The designs that may be offered, each driven again with its rates as a file will hold them:
/// the best by the goal, an outline of the front, and the first, which is the nearest to the file's own.
fn finalists(rig: &dyn Rig, tried: &[Tried]) -> Vec<DamperDesign> {
    let qualities: Vec<_> = tried.iter().map(|it| &it.quality).collect();
    let mut ranked: Vec<_> = (0..tried.len()).collect();
    ranked.sort_by(|&a, &b| by_goal(rig, qualities[a], qualities[b]));
    // The fit ends in a crowd of near copies at a limit, so one design that keeps well inside is added.
    let inside = ranked.iter().copied().find(|&index| qualities[index].greatest_share() < 0.999);
    let others =
        outline(&qualities, FRONT_DESIGNS).into_iter().chain(inside).chain(0..tried.len().min(1));
    let mut sets: Vec<Vec<_>> = Vec::new();
    for index in ranked.into_iter().take(FINALISTS).chain(others) {
        let set = dampers_of(rig, &tried[index].design).iter().map(rounded).collect();
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    let drives = sets.iter().zip(rig.drive_all(&sets));
    drives
        .filter_map(|(set, drive)| Some(DamperDesign::new(rig.spaces(), set, drive.ok()?)))
        .collect()
}

/// What to know of a tuned design.
fn cautions(spaces: &[Space], starting: &DamperDesign, tuned: &DamperDesign) -> Vec<String> {
    let mut warnings = Vec::new();
    if tuned.quality.is_worse_in_both(&starting.quality) {
        warnings.push(
            "the file's own damper breaks a limit, and meeting it costs both comfort and road holding".to_owned(),
        );
    }
    for (space, damper) in spaces.iter().zip(tuned.dampers.values()) {
        let range = space.damping_ratio;
        let whose = if space.name == "car" { String::new() } else { format!("{} ", space.name) };
        for (end, bound) in [("least", range.min), ("greatest", range.max)] {
            if (damper.damping_ratio / bound - 1.0).abs() < 0.01 {
                warnings.push(format!(
                    "the {whose}damping ratio lies on its {end} value, {bound}; `damping_ratio` in `[tuning]` sets that"
                ));
            }
        }
    }
    warnings
}

fn shortfall(nearest: &RideQuality) -> String {
    let broken = nearest.limit_shares.iter().filter(|(_, share)| **share > 1.0);
    let broken = broken.map(|(key, share)| format!("`{key}` by {:.1}%", 100.0 * (share - 1.0)));
    format!(
        "no passive damper that was tried meets the limits: the nearest exceeds {}; ease them, or change the spring",
        Vec::from_iter(broken).join(" and ")
    )
}

/// The front, with a row for each design.
impl Tables for DamperTuning {
    fn tables(&self) -> Vec<(String, Frame)> {
        let of =
            |figure: fn(&RideQuality) -> f64| self.front.iter().map(move |it| figure(&it.quality));
        let mut frame = Frame::default()
            .numbers("wk_acceleration_m_per_s2", of(|it| it.wk_acceleration_m_per_s2))
            .numbers("tire_load_variation_pct", of(|it| it.tire_load_variation_pct))
            .numbers("travel_rms_mm", of(|it| it.travel_rms_mm))
            .integers("meets_limits", self.front.iter().map(|it| it.quality.meets_limits().into()));
        for &name in self.figures.starting.dampers.keys() {
            let prefix = if name == "car" { String::new() } else { format!("{name}_") };
            let dampers = || self.front.iter().map(|design| design.dampers[name]);
            for (index, key) in FourRates::KEYS.into_iter().enumerate() {
                frame = frame
                    .numbers(format!("{prefix}{key}"), dampers().map(|it| it.rates.rates()[index]));
            }
            frame = frame
                .numbers(format!("{prefix}damping_ratio"), dampers().map(|it| it.damping_ratio));
        }
        vec![(Self::FRONT.to_owned(), frame)]
    }
}
