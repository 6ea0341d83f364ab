//! The `[road]` table.

use std::path::PathBuf;

use input::{Error, Invalid, Source};
use ride::{Course, Profile, RandomRoad, Road, Roughness, Spectrum, class_roughness};
use serde::Deserialize;

use crate::{Measured, ProfileChoices, positive};

/// An hour, which is 3.6 million samples.
const LONGEST_DRIVE: f64 = 3600.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RoadTable {
    speed_km_per_h: f64,
    duration_s: Option<f64>,
    roughness_m3: Option<f64>,
    class: Option<String>,
    #[serde(default)]
    spectrum: Spectrum,
    bump: Option<Bump>,
    sine: Option<Sine>,
    profile: Option<PathBuf>,
    column: Option<String>,
    distance_column: Option<String>,
    height_unit: Option<String>,
    distance_unit: Option<String>,
    sheet: Option<String>,
    track_m: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Bump {
    height_mm: f64,
    length_m: f64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sine {
    amplitude_mm: f64,
    wavelength_m: f64,
}

/// A road, and how it is driven.
#[derive(Clone, Debug)]
pub struct Drive {
    /// What the simulation drives over.
    pub road: Road,
    /// What stationary results are for. A bump, a sine and a profile with no class have none.
    pub random: Option<RandomRoad>,
    /// In m/s.
    pub speed: f64,
    /// In s.
    pub duration: f64,
    /// The distances between which a profile with a class is rough, in m from its start.
    pub rough_stretch: Option<[f64; 2]>,
    /// What to know about a measured road.
    pub warnings: Vec<String>,
}

impl Drive {
    /// What the tire meets.
    pub fn course(&self, seed: u64) -> Course {
        let course = self.road.course(self.speed, self.duration, seed);
        let sample_at = |distance: f64| (distance / self.speed / course.step).round() as usize;
        let rated = self
            .rough_stretch
            .map(|[from, to]| sample_at(from)..(sample_at(to) + 1).min(course.heights.len()));
        Course { rated, ..course }
    }
}

impl RoadTable {
    /// The keys that say how to read a `profile`.
    pub const READING_KEYS: [&str; 6] =
        ["column", "distance_column", "height_unit", "distance_unit", "sheet", "track_m"];

    pub fn read(&self, source: &Source) -> Result<Drive, Error> {
        self.check(self.measured(source)?).map_err(|invalid| source.error(invalid))
    }

    /// The profile that the table names, if any.
    pub fn measured(&self, source: &Source) -> Result<Option<Measured>, Error> {
        let choices = ProfileChoices {
            column: self.column.as_deref(),
            distance_column: self.distance_column.as_deref(),
            height_unit: self.height_unit.as_deref(),
            distance_unit: self.distance_unit.as_deref(),
            sheet: self.sheet.as_deref(),
            track: self.track_m,
        };
        if self.profile.is_none() && choices != ProfileChoices::default() {
            let advice = "a column, a unit, a sheet or a track needs a `profile`; name the file";
            return Err(source.error(Invalid::new("road", advice)));
        }
        let distance =
            self.duration_s.unwrap_or(0.0).min(LONGEST_DRIVE) * self.speed_km_per_h / 3.6;
        let read = |path| Measured::read_for_drive(&source.resolve(path), &choices, distance);
        self.profile.as_ref().map(read).transpose()
    }

    fn check(&self, measured: Option<Measured>) -> Result<Drive, Invalid> {
        Invalid::unless(
            (0.1..=1000.0).contains(&self.speed_km_per_h),
            "road.speed_km_per_h",
            "make this between 0.1 and 1000",
        )?;
        let speed = self.speed_km_per_h / 3.6;
        let random =
            |roughness| (Road::Random(RandomRoad { roughness, spectrum: self.spectrum }), 100.0);
        let (mut warnings, mut as_rough, mut rough_stretch) = (Vec::new(), None, None);
        let kinds = (self.roughness_m3, &self.class, &self.bump, &self.sine, measured);
        let (road, usual_duration) = match kinds {
            (Some(roughness), None, None, None, None) => {
                let advice = "give G(0.1 cycle/m) in m³, above zero: class C is 256e-6, and class H ends near 0.5";
                Invalid::unless(roughness > 0.0 && roughness <= 1.0, "road.roughness_m3", advice)?;
                random(roughness)
            }
            (None, Some(class), None, None, None) => {
                random(class_roughness(class).ok_or_else(|| {
                    Invalid::new("road.class", "use \"A\" to \"H\", or a border such as \"C-D\"")
                })?)
            }
            (None, None, Some(bump), None, None) => {
                let (height, length) =
                    (bump.height_mm / 1000.0, positive("road.bump.length_m", bump.length_m)?);
                (Road::Bump { height, length }, 4.0 + length / speed)
            }
            (None, None, None, Some(sine), None) => {
                let wavelength = positive("road.sine.wavelength_m", sine.wavelength_m)?;
                (Road::Sine { amplitude: sine.amplitude_mm / 1000.0, wavelength }, 20.0)
            }
            (None, None, None, None, Some(measured)) => {
                warnings.clone_from(&measured.warnings);
                let (lead_in, stretch) = measured.profile.uneven_stretch();
                as_rough = stand_in(&stretch, &mut warnings);
                rough_stretch = as_rough.map(|_| [lead_in, lead_in + stretch.length()]);
                let duration = measured.profile.length() / speed;
                (Road::Measured(measured.into_driven()), duration)
            }
            _ => {
                return Err(Invalid::new(
                    "road",
                    "give one of `roughness_m3`, `class`, `profile`, `bump` and `sine`",
                ));
            }
        };
        if let Road::Bump { length, .. } | Road::Sine { wavelength: length, .. } = road {
            let is_resolved = length / speed >= 0.001;
            Invalid::unless(
                is_resolved,
                "road",
                "this is crossed in under a millisecond, too fast to simulate; lengthen it, or slow down",
            )?;
        }
        let duration = self.duration_s.unwrap_or(f64::min(usual_duration, LONGEST_DRIVE));
        Invalid::unless(
            (0.01..=LONGEST_DRIVE).contains(&duration),
            "road.duration_s",
            &format!("make this between 0.01 and {LONGEST_DRIVE}"),
        )?;
        if let Some([lead_in, _]) = rough_stretch.filter(|&[from, _]| speed * duration <= from) {
            let advice = format!(
                "the drive ends on the profile's level lead-in of {lead_in:.0} m; lengthen it"
            );
            return Err(Invalid::new("road.duration_s", advice));
        }
        let random = match &road {
            Road::Random(random) => Some(*random),
            Road::Measured(profile) => {
                if (duration / usual_duration - 1.0).abs() > 0.01 {
                    let (driven, length) = (speed * duration, profile.length());
                    warnings.push(format!(
                        "the drive covers {driven:.0} m, and the profile {length:.0} m"
                    ));
                }
                as_rough
            }
            _ => None,
        };
        Ok(Drive { road, random, speed, duration, rough_stretch, warnings })
    }
}

/// The random road that is as rough as a profile, if that can be measured.
fn stand_in(profile: &Profile, warnings: &mut Vec<String>) -> Option<RandomRoad> {
    let fit = Roughness::new(profile);
    warnings.push(match &fit {
        Ok(fit) => format!(
            "the linear car's figures are for a class {} road of the profile's roughness, {:.1}e-6 m³; \
             the simulated ones and the limits are for the profile itself",
            fit.class(),
            fit.level * 1e6
        ),
        Err(cause) => format!("there are only simulated figures, since the profile {cause}"),
    });
    fit.ok().map(|fit| RandomRoad { roughness: fit.level, spectrum: Spectrum::FirstOrder })
}
