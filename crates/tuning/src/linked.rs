//! The files that a ride file names. Each is read once, and kept through changes to the ride.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use input::{Error, File, Invalid, Model, Source, Wording};
use shock::{DamperFile, dyno_rows};

use crate::file::{DynoTable, RideFile, RoadTable};
use crate::profile::is_crg;
use crate::road::LONGEST_DRIVE_S;
use crate::{Agent, MeasuredProfile, ProfileChoices};

/// What was read from the files that a ride file names. A copy is cheap.
#[derive(Clone, Debug, Default)]
pub struct LinkedFiles {
    pub(crate) suspension: Option<Linked<Source>>,
    /// The damper table's rows of m/s and N.
    pub(crate) dyno_rows: Option<Linked<Vec<[f64; 2]>>>,
    pub(crate) profile: Option<Linked<MeasuredProfile>>,
    pub(crate) model: Option<Linked<DamperFile>>,
    pub(crate) judge: Option<Linked<DamperFile>>,
    pub(crate) agent: Option<Linked<Agent>>,
    /// How `profile` was read. If this changes, the file is read again.
    profile_reading: ProfileReading,
}

/// What was read from one file.
#[derive(Clone, Debug)]
pub(crate) struct Linked<T> {
    path: PathBuf,
    pub contents: Arc<T>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct ProfileReading {
    choices: ProfileChoices,
    /// The distance over which an OpenCRG surface is repeated. It is zero for a table.
    distance_m: f64,
}

impl LinkedFiles {
    /// The files that a ride file names. Those that `earlier` has from the same paths are kept.
    pub(crate) fn read(file: &RideFile, source: &Source, earlier: &Self) -> Result<Self, Error> {
        let dyno_table = match &file.car.damper_table {
            Some(DynoTable::File(path)) => Some(path.as_path()),
            _ => None,
        };
        let damper = file.damper.as_ref();
        let model = damper.map(|table| table.model.as_path());
        let judge = damper.and_then(|table| table.judge.as_deref());
        let agent = damper.and_then(|table| table.agent.as_deref());
        let reading = ProfileReading::of(&file.road).map_err(|invalid| source.error(invalid))?;
        let earlier_profile =
            earlier.profile.as_ref().filter(|_| earlier.profile_reading == reading);
        Ok(Self {
            suspension: link(
                source,
                file.car.suspension.as_deref(),
                earlier.suspension.as_ref(),
                Source::open,
            )?,
            dyno_rows: link(source, dyno_table, earlier.dyno_rows.as_ref(), dyno_rows)?,
            profile: link(source, file.road.profile.as_deref(), earlier_profile, |file| {
                reading.open(file)
            })?,
            model: link(source, model, earlier.model.as_ref(), DamperFile::open)?,
            judge: link(source, judge, earlier.judge.as_ref(), DamperFile::open)?,
            agent: link(source, agent, earlier.agent.as_ref(), Agent::open)?,
            profile_reading: reading,
        })
    }
}

/// The contents of the file that `name` stands for, if there is a name. A file in memory is always
/// read again, since its name may have been given other contents.
fn link<T: Clone>(
    source: &Source,
    name: Option<&Path>,
    earlier: Option<&Linked<T>>,
    open: impl FnOnce(&File) -> Result<T, Error>,
) -> Result<Option<Linked<T>>, Error> {
    let Some(name) = name else { return Ok(None) };
    let file = source.linked(name);
    match earlier {
        Some(earlier) if earlier.path == file.path() && !file.is_in_memory() => {
            Ok(Some(earlier.clone()))
        }
        _ => Ok(Some(Linked { path: file.path().to_owned(), contents: open(&file)?.into() })),
    }
}

impl ProfileReading {
    fn of(road: &RoadTable) -> Result<Self, Invalid> {
        let choices = ProfileChoices {
            column: road.column.clone(),
            distance_column: road.distance_column.clone(),
            height_unit: road.height_unit.clone(),
            distance_unit: road.distance_unit.clone(),
            sheet: road.sheet.clone(),
            track: road.track_m,
        };
        Invalid::unless(
            road.profile.is_some() || choices == ProfileChoices::default(),
            "road",
            "a column, a unit, a sheet or a track needs a `profile`; name the file",
        )?;
        let repeats = road.profile.as_deref().is_some_and(is_crg);
        let duration_s = road.duration_s.filter(|_| repeats).unwrap_or(0.0).min(LONGEST_DRIVE_S);
        Ok(Self { choices, distance_m: duration_s * road.speed_km_per_h / 3.6 })
    }

    /// Reads a profile. A choice that an error advises is worded as the ride file's key for it.
    fn open(&self, file: &File) -> Result<MeasuredProfile, Error> {
        MeasuredProfile::open_for_drive(file, &self.choices, self.distance_m).map_err(|error| {
            if error.message().remedies.is_empty() {
                return error;
            }
            let as_key = Wording {
                option: |key, _| format!("`{key}` in the ride file's `[road]`"),
                ..Wording::default()
            };
            Error::in_file(file.path(), error.message().worded(as_key))
        })
    }
}
