//! Roads: random ones after ISO 8608, a bump, a sine, and measured profiles.

use std::f64::consts::TAU;
use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use serde::Deserialize;

use crate::TIME_STEP;

/// The roughness of an ISO 8608 class, `"A"` to `"H"`, or of the border between two, as `"C-D"`.
pub fn class_roughness(class: &str) -> Option<f64> {
    let index = |letter: u8| (b'A'..=b'H').position(|class| class == letter.to_ascii_uppercase());
    let steps = match *class.trim().as_bytes() {
        [letter] => 2 * index(letter)?,
        [lower, b'-' | b'/', upper] if index(lower)? + 1 == index(upper)? => 2 * index(lower)? + 1,
        _ => return None,
    };
    Some(16e-6 * f64::from(1 << steps))
}

/// How a random road's spectrum ends at long waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spectrum {
    /// `G₀ n₀² / (n² + n_c²)`, with `n_c` at the lower end of the standard's band.
    #[default]
    FirstOrder,
    /// `G₀ n₀² / n²` within the standard's band, and nothing outside it.
    BandLimited,
}

/// A Gaussian road. Wavenumbers `n` are in cycles per meter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomRoad {
    /// `G₀`: the one-sided density at [`Self::REFERENCE`], in m³.
    pub roughness: f64,
    /// Its shape.
    pub spectrum: Spectrum,
}

impl RandomRoad {
    /// `n₀`.
    pub const REFERENCE: f64 = 0.1;
    /// The standard's band.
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

    /// `a` and `b` of the first-order road `dz = -a z dt + b dW` at a speed.
    pub(crate) fn shaping(&self, speed: f64) -> (f64, f64) {
        (TAU * Self::BAND[0] * speed, TAU * Self::REFERENCE * (0.5 * self.roughness * speed).sqrt())
    }

    /// `count` heights, `spacing` apart.
    pub fn generate(&self, spacing: f64, count: usize, seed: u64) -> Profile {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let heights = match self.spectrum {
            Spectrum::FirstOrder => {
                // The exact transition from one sample to the next, from the mean level.
                let kept = (-TAU * Self::BAND[0] * spacing).exp();
                let mut draw = || self.deviation() * rng.sample::<f64, _>(StandardNormal);
                let (first, fresh) = (0.0, (1.0 - kept * kept).sqrt());
                std::iter::successors(Some(first), |height| Some(kept * height + fresh * draw()))
                    .take(count)
                    .collect()
            }
            Spectrum::BandLimited => {
                // Sines of random phase, over a period of at least ten of the longest waves.
                let length = count
                    .max((10.0 / Self::BAND[0] / spacing).min(1e7) as usize)
                    .next_power_of_two();
                let (transform, step) = (
                    RealFftPlanner::new().plan_fft_inverse(length),
                    1.0 / (length as f64 * spacing),
                );
                let (mut lines, mut heights) =
                    (transform.make_input_vec(), transform.make_output_vec());
                for (index, line) in lines.iter_mut().enumerate().take(length / 2).skip(1) {
                    let [from, to] = [-0.5, 0.5].map(|side| {
                        ((index as f64 + side) * step).clamp(Self::BAND[0], Self::BAND[1])
                    });
                    let variance = self.density(1.0) * (1.0 / from - 1.0 / to);
                    *line = Complex::from_polar((0.5 * variance).sqrt(), TAU * rng.random::<f64>());
                }
                transform
                    .process(&mut lines, &mut heights)
                    .expect("the buffers are the plan's own, and real at both ends");
                // The road is periodic, so it may start where it crosses its mean.
                let start =
                    heights.windows(2).position(|pair| pair[0] * pair[1] <= 0.0).unwrap_or(0);
                heights.rotate_left(start);
                heights.truncate(count);
                heights
            }
        };
        Profile { spacing, heights }
    }
}

/// Heights at equal distances along a road, in m.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The distance between two.
    pub spacing: f64,
    /// At least two.
    pub heights: Vec<f64>,
}

impl Profile {
    /// From the first height to the last.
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
        /// At its top.
        height: f64,
        /// Along the road.
        length: f64,
    },
    /// A sine.
    Sine {
        /// Half its height.
        amplitude: f64,
        /// Along the road.
        wavelength: f64,
    },
    /// A measured road.
    Measured(Profile),
}

/// The height under the tire, at equal times.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// In s.
    pub step: f64,
    /// In m.
    pub heights: Vec<f64>,
    /// The samples that means and deviations are taken over, if not all. Level road before or
    /// after a rough stretch would thin them out.
    pub rated: Option<Range<usize>>,
}

impl Road {
    /// What the tire meets in a drive.
    pub fn course(&self, speed: f64, duration: f64, seed: u64) -> Course {
        const MOST_SAMPLES: f64 = 4e6;
        // A wave gets 500 samples, so that neither its shape nor a peak is cut by 0.01%.
        let wanted = match self {
            Self::Bump { length, .. } | Self::Sine { wavelength: length, .. } => {
                (500.0 * TIME_STEP * speed / length).ceil()
            }
            _ => 1.0,
        };
        let step = TIME_STEP / wanted.min((MOST_SAMPLES * TIME_STEP / duration).floor()).max(1.0);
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
