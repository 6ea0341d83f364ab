//! The road that a `[road]` table describes.

use input::Invalid;
use ride::{Course, RandomRoad, Road, Roughness, Spectrum, class_roughness};

use crate::MeasuredProfile;
use crate::checks::positive;
use crate::file::RoadTable;

/// An hour, which is 3.6 million samples.
pub(crate) const LONGEST_DRIVE_S: f64 = 3600.0;

/// A road, and how it is driven.
#[derive(Clone, Debug)]
pub struct RoadInput {
    /// What the simulation drives over.
    pub road: Road,
    /// The random road that stationary results are for. A bump, a sine and a profile with no class have none.
    pub random: Option<RandomRoad>,
    /// The car's speed, in m/s.
    pub speed: f64,
    /// The length of the drive, in s.
    pub duration: f64,
    /// The distances between which a profile with a class is rough, in m from its start.
    pub rough_stretch: Option<[f64; 2]>,
    /// What to know about a measured road.
    pub warnings: Vec<String>,
}

impl RoadInput {
    /// The heights that the tire meets. The seed matters only on a random road.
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
    /// The road, where `measured` is the profile that the table names.
    pub(crate) fn check(&self, measured: Option<&MeasuredProfile>) -> Result<RoadInput, Invalid> {
        let is_speed = (0.1..=1000.0).contains(&self.speed_km_per_h);
        Invalid::unless(is_speed, "road.speed_km_per_h", "make this between 0.1 and 1000")?;
        let speed = self.speed_km_per_h / 3.6;
        match (self.roughness_m3, &self.class, &self.bump, &self.sine, measured) {
            (Some(roughness), None, None, None, None) => {
                let advice = "give G(0.1 cycle/m) in m³, above zero: class C is 256e-6, and class H ends near 0.5";
                Invalid::unless(roughness > 0.0 && roughness <= 1.0, "road.roughness_m3", advice)?;
                self.random_road(roughness, speed)
            }
            (None, Some(class), None, None, None) => {
                let unknown = || {
                    Invalid::new("road.class", "use \"A\" to \"H\", or a border such as \"C-D\"")
                };
                self.random_road(class_roughness(class).ok_or_else(unknown)?, speed)
            }
            (None, None, Some(bump), None, None) => {
                let length = positive("road.bump.length_m", bump.length_m)?;
                check_resolved(length, speed)?;
                let road = Road::Bump { height: bump.height_mm / 1000.0, length };
                self.driven(road, speed, 4.0 + length / speed)
            }
            (None, None, None, Some(sine), None) => {
                let wavelength = positive("road.sine.wavelength_m", sine.wavelength_m)?;
                check_resolved(wavelength, speed)?;
                self.driven(
                    Road::Sine { amplitude: sine.amplitude_mm / 1000.0, wavelength },
                    speed,
                    20.0,
                )
            }
            (None, None, None, None, Some(measured)) => self.measured_road(measured, speed),
            _ => Err(Invalid::new(
                "road",
                "give one of `roughness_m3`, `class`, `profile`, `bump` and `sine`",
            )),
        }
    }

    /// A road with no statistics, driven for the table's duration or else for `default_duration`.
    fn driven(&self, road: Road, speed: f64, default_duration: f64) -> Result<RoadInput, Invalid> {
        let duration = self.duration_s.unwrap_or(default_duration.min(LONGEST_DRIVE_S));
        let advice = format!("make this between 0.01 and {LONGEST_DRIVE_S}");
        Invalid::unless((0.01..=LONGEST_DRIVE_S).contains(&duration), "road.duration_s", &advice)?;
        Ok(RoadInput {
            road,
            random: None,
            speed,
            duration,
            rough_stretch: None,
            warnings: Vec::new(),
        })
    }

    fn random_road(&self, roughness: f64, speed: f64) -> Result<RoadInput, Invalid> {
        let random = RandomRoad { roughness, spectrum: self.spectrum };
        Ok(RoadInput { random: Some(random), ..self.driven(Road::Random(random), speed, 100.0)? })
    }

    /// A profile, with the random road of the same roughness if that can be measured.
    fn measured_road(&self, measured: &MeasuredProfile, speed: f64) -> Result<RoadInput, Invalid> {
        let length = measured.profile.length();
        let whole_duration = length / speed;
        let mut input = self.driven(Road::Measured(measured.to_driven()), speed, whole_duration)?;
        let distance = speed * input.duration;
        input.warnings.clone_from(&measured.warnings);
        let (lead_in, stretch) = measured.profile.uneven_stretch();
        match Roughness::new(&stretch) {
            Ok(fit) => {
                let advice = format!(
                    "the drive ends on the profile's level lead-in of {lead_in:.0} m; lengthen it"
                );
                Invalid::unless(distance > lead_in, "road.duration_s", &advice)?;
                input.random =
                    Some(RandomRoad { roughness: fit.level, spectrum: Spectrum::FirstOrder });
                input.rough_stretch = Some([lead_in, lead_in + stretch.length()]);
                input.warnings.push(format!(
                    "the linear car's figures are for a class {} road of the profile's roughness, {:.1}e-6 m³; \
                     the simulated ones and the limits are for the profile itself",
                    fit.class(),
                    fit.level * 1e6
                ));
            }
            Err(cause) => {
                input
                    .warnings
                    .push(format!("there are only simulated figures, since the profile {cause}"));
            }
        }
        if (input.duration / whole_duration - 1.0).abs() > 0.01 {
            input
                .warnings
                .push(format!("the drive covers {distance:.0} m, and the profile {length:.0} m"));
        }
        Ok(input)
    }
}

/// Refuses a bump or a wave of this length, in m, if the car crosses it too fast.
fn check_resolved(length: f64, speed: f64) -> Result<(), Invalid> {
    let advice =
        "this is crossed in under a millisecond, too fast to simulate; lengthen it, or slow down";
    Invalid::unless(length / speed >= 0.001, "road", advice)
}
