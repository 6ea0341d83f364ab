//! Roads: random ones after ISO 8608, a bump, a sine, and measured profiles.

use std::f64::consts::TAU;
use std::ops::Range;

use foundation::random::{Random, stream};
use rand::RngExt;
use rand_distr::StandardNormal;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use serde::{Deserialize, Serialize};

use crate::TIME_STEP;

/// The roughness of an ISO 8608 class, `"A"` to `"H"`, or of the border between two, as `"C-D"`.
pub fn class_roughness(class: &str) -> Option<f64> {
    let index = |letter: u8| (b'A'..=b'H').position(|class| class == letter.to_ascii_uppercase());
    // Class A is 16e-6 m³. The roughness doubles from a class to its border, and again to the next class.
    let doublings = match *class.trim().as_bytes() {
        [letter] => 2 * index(letter)?,
        [lower, b'-' | b'/', upper] if index(lower)? + 1 == index(upper)? => 2 * index(lower)? + 1,
        _ => return None,
    };
    Some(16e-6 * f64::from(1 << doublings))
}

/// How a random road's spectrum ends at long waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Spectrum {
    /// `G₀ n₀² / (n² + n_c²)`, with `n_c` at the lower end of the standard's band.
    #[default]
    #[serde(alias = "first-order")]
    FirstOrder,
    /// `G₀ n₀² / n²` within the standard's band, and nothing outside it.
    #[serde(alias = "band-limited")]
    BandLimited,
}

/// A Gaussian road. Wavenumbers `n` are in cycles per meter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomRoad {
    /// `G₀`: the one-sided density at [`Self::REFERENCE`], in m³.
    pub roughness: f64,
    /// The spectrum's shape at long waves.
    pub spectrum: Spectrum,
}

impl RandomRoad {
    /// The reference wavenumber `n₀`, in cycles/m.
    pub const REFERENCE: f64 = 0.1;
    /// The least and the greatest wavenumber that ISO 8608 covers, in cycles/m.
    pub const BAND: [f64; 2] = [0.011, 2.83];

    /// The one-sided density at a wavenumber; for a band-limited road, one within the band.
    pub fn density(&self, wavenumber: f64) -> f64 {
        let corner = if self.spectrum == Spectrum::FirstOrder { Self::BAND[0] } else { 0.0 };
        self.roughness * Self::REFERENCE.powi(2) / (wavenumber * wavenumber + corner * corner)
    }

    /// The height's standard deviation.
    pub fn deviation(&self) -> f64 {
        let [from, to] = Self::BAND;
        let band = if self.spectrum == Spectrum::FirstOrder {
            0.25 * TAU / from
        } else {
            1.0 / from - 1.0 / to
        };
        (self.roughness * band).sqrt() * Self::REFERENCE
    }

    /// The corner frequency `a` and the noise intensity `b` of the first-order road
    /// `dz = -a z dt + b dW`, at a speed in m/s.
    pub(crate) fn shaping(&self, speed: f64) -> (f64, f64) {
        (TAU * Self::BAND[0] * speed, TAU * Self::REFERENCE * (0.5 * self.roughness * speed).sqrt())
    }

    /// `count` heights, `spacing` apart.
    pub fn generate(&self, spacing: f64, count: usize, seed: u64) -> Profile {
        let random = &mut stream(seed, 0);
        let heights = match self.spectrum {
            Spectrum::FirstOrder => self.first_order_heights(spacing, count, random),
            Spectrum::BandLimited => self.band_limited_heights(spacing, count, random),
        };
        Profile { spacing, heights }
    }

    /// The Ornstein-Uhlenbeck process from its mean, by its exact transition between samples.
    fn first_order_heights(&self, spacing: f64, count: usize, random: &mut Random) -> Vec<f64> {
        let correlation = (-TAU * Self::BAND[0] * spacing).exp();
        let noise_share = (1.0 - correlation * correlation).sqrt();
        let mut draw = || self.deviation() * random.sample::<f64, _>(StandardNormal);
        let next = |height: &f64| Some(correlation * height + noise_share * draw());
        std::iter::successors(Some(0.0), next).take(count).collect()
    }

    /// A sum of sines of random phase, over a period of at least ten of the longest waves.
    fn band_limited_heights(&self, spacing: f64, count: usize, random: &mut Random) -> Vec<f64> {
        let [lowest, highest] = Self::BAND;
        let period = count.max((10.0 / lowest / spacing).min(1e7) as usize).next_power_of_two();
        let resolution = 1.0 / (period as f64 * spacing);
        let transform = RealFftPlanner::new().plan_fft_inverse(period);
        let mut lines = transform.make_input_vec();
        for (index, line) in lines.iter_mut().enumerate().take(period / 2).skip(1) {
            // Each line carries the integral of the density over the wavenumbers nearest to it.
            let [from, to] =
                [-0.5, 0.5].map(|side| ((index as f64 + side) * resolution).clamp(lowest, highest));
            let variance = self.density(1.0) * (1.0 / from - 1.0 / to);
            *line = Complex::from_polar((0.5 * variance).sqrt(), TAU * random.random::<f64>());
        }
        let mut heights = transform.make_output_vec();
        transform
            .process(&mut lines, &mut heights)
            .expect("the buffers are the plan's own, and real at both ends");
        // The road is periodic, so it may start where it crosses its mean.
        let start = heights.windows(2).position(|pair| pair[0] * pair[1] <= 0.0).unwrap_or(0);
        heights.rotate_left(start);
        heights.truncate(count);
        heights
    }
}

/// Heights at equal distances along a road, in m.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The distance between two heights.
    pub spacing: f64,
    /// The heights, of which there are at least two.
    pub heights: Vec<f64>,
}

impl Profile {
    /// The distance from the first height to the last.
    pub fn length(&self) -> f64 {
        self.spacing * (self.heights.len() - 1) as f64
    }

    /// The height at a distance: linear between samples, and level beyond the ends.
    pub fn at(&self, distance: f64) -> f64 {
        let place = distance.clamp(0.0, self.length()) / self.spacing;
        let before = (place as usize).min(self.heights.len() - 2);
        self.heights[before]
            + (place - before as f64) * (self.heights[before + 1] - self.heights[before])
    }
}

/// What the tire rolls over.
#[derive(Clone, Debug, PartialEq)]
pub enum Road {
    /// A road of a class.
    Random(RandomRoad),
    /// One period of a raised cosine, met after half a second.
    Bump {
        /// The height of its top, in m.
        height: f64,
        /// Its length along the road, in m.
        length: f64,
    },
    /// A sine.
    Sine {
        /// Half the height from trough to crest, in m.
        amplitude: f64,
        /// The length of one wave, in m.
        wavelength: f64,
    },
    /// A measured road.
    Measured(Profile),
}

/// The height under the tire, at equal times.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// The time between two heights, in s.
    pub step: f64,
    /// The heights, in m.
    pub heights: Vec<f64>,
    /// The samples that means and deviations are taken over, if not all. Level road before or
    /// after a rough stretch would thin them out.
    pub rated: Option<Range<usize>>,
}

impl Course {
    /// The height at a time in s: linear between samples, and level after the last.
    #[inline]
    pub(crate) fn height_at(&self, time: f64) -> f64 {
        let last = self.heights.len() - 1;
        let place = (time / self.step).min(last as f64);
        let before = place as usize;
        let (from, to) = (self.heights[before], self.heights[last.min(before + 1)]);
        from + (place - before as f64) * (to - from)
    }
}

impl Road {
    /// The heights that the tire meets in `duration` seconds at `speed`, in m/s.
    pub fn course(&self, speed: f64, duration: f64, seed: u64) -> Course {
        const MOST_SAMPLES: f64 = 4e6;
        // A wave gets 500 samples, so that neither its shape nor a peak is cut by 0.01%.
        let samples_per_time_step = match self {
            Self::Bump { length, .. } | Self::Sine { wavelength: length, .. } => {
                (500.0 * TIME_STEP * speed / length).ceil()
            }
            _ => 1.0,
        };
        let affordable = (MOST_SAMPLES * TIME_STEP / duration).floor();
        let step = TIME_STEP / samples_per_time_step.min(affordable).max(1.0);
        let count = (duration / step).round() as usize + 1;
        Course { step, heights: self.heights(speed, speed * step, count, seed), rated: None }
    }

    /// `count` heights, `spacing` apart. The speed places a bump, and tells a hill from a wave.
    pub fn heights(&self, speed: f64, spacing: f64, count: usize, seed: u64) -> Vec<f64> {
        let distances = (0..count).map(|sample| sample as f64 * spacing);
        match self {
            Self::Random(road) => road.generate(spacing, count, seed).heights,
            Self::Bump { height, length } => {
                let share = |distance: f64| ((distance - 0.5 * speed) / length).clamp(0.0, 1.0);
                distances
                    .map(|distance| 0.5 * height * (1.0 - (TAU * share(distance)).cos()))
                    .collect()
            }
            Self::Sine { amplitude, wavelength } => {
                distances.map(|distance| amplitude * (TAU * distance / wavelength).sin()).collect()
            }
            Self::Measured(profile) => {
                let leveled = profile.leveled(speed);
                distances.map(|distance| leveled.at(distance)).collect()
            }
        }
    }
}
