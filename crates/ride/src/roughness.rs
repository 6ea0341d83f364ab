//! A measured profile's spectrum, and its roughness, waviness and class after ISO 8608.

use std::f64::consts::PI;

use realfft::RealFftPlanner;

use crate::{Profile, RandomRoad};

/// The longest waves that count toward the roughness, in cycles/m. Longer ones barely move a
/// suspension, are few in a profile, and have often been filtered out of it.
const FIT_FROM: f64 = 0.05;
/// Waves with fewer samples than this are aliased or smoothed.
const SAMPLES_PER_WAVE: f64 = 5.0;
const BANDS_PER_OCTAVE: f64 = 3.0;

/// Why a profile has no class.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unclassified {
    /// It has only this length, in m.
    #[error(
        "is too short for an IRI or a class: it has {0:.1} m of uneven road, and needs {least} m",
        least = Roughness::SHORTEST
    )]
    TooShort(f64),
    /// Its heights are this far apart, in m.
    #[error(
        "is too coarse for an IRI or a class: it has a height every {0:.2} m, and needs one \
         every {most} m or less",
        most = Roughness::COARSEST
    )]
    TooCoarse(f64),
}

/// How rough a profile is.
#[derive(Clone, Debug)]
pub struct Roughness {
    /// Each third of an octave's center in cycles/m, and its one-sided density in m³.
    pub bands: Vec<[f64; 2]>,
    /// The wavenumbers that the fit covers.
    pub fitted: [f64; 2],
    /// `G₀`, in m³: the mean of `G(n) (n / n₀)²`, with equal weight on each octave.
    pub level: f64,
    /// `w` of the straight line `G ∝ n⁻ʷ` through the same octaves. The classes have 2.
    pub waviness: f64,
}

impl Roughness {
    /// The shortest profile that holds the standard's longest wave, rounded up, in m.
    pub const SHORTEST: f64 = 100.0;
    /// The widest spacing that leaves two octaves to fit, in m.
    pub const COARSEST: f64 = 1.0;

    /// Measures a profile.
    pub fn new(profile: &Profile) -> Result<Self, Unclassified> {
        if profile.length() + profile.spacing.min(Self::COARSEST) < Self::SHORTEST * (1.0 - 1e-9) {
            return Err(Unclassified::TooShort(profile.length()));
        }
        if profile.spacing > Self::COARSEST * (1.0 + 1e-9) {
            return Err(Unclassified::TooCoarse(profile.spacing));
        }
        let (resolution, lines) = welch(profile);
        // The mean of G(n) (n / n₀)² over log n. Each line stands for the wavenumbers nearest to it.
        let level = |from: f64, to: f64| {
            let [first, last] = [from, to].map(|edge| (edge / resolution).round() as usize);
            let parts = (first..=last.min(lines.len() - 1)).map(|line| {
                let [low, center, high] =
                    [-0.5, 0.0, 0.5].map(|by| (line as f64 + by) * resolution);
                let flattened = lines[line] * (center / RandomRoad::REFERENCE).powi(2);
                flattened * (high.min(to) / low.max(from)).ln()
            });
            parts.sum::<f64>() / (to / from).ln()
        };
        let [lowest, highest] = RandomRoad::BAND;
        let edge = |band: f64| lowest * (band / BANDS_PER_OCTAVE).exp2();
        let bands: Vec<_> = (0..)
            .map(|band| [0.0, 0.5, 1.0].map(|place| edge(f64::from(band) + place)))
            .take_while(|[_, _, to]| *to <= highest.min(0.5 / profile.spacing))
            // The first line is partly lost with the trend.
            .filter(|[from, ..]| *from >= 1.5 * resolution)
            .map(|[from, at, to]| [at, level(from, to) * (RandomRoad::REFERENCE / at).powi(2)])
            .collect();
        let fitted = [FIT_FROM, highest.min(1.0 / (SAMPLES_PER_WAVE * profile.spacing))];
        let logs: Vec<_> = bands
            .iter()
            .filter(|[at, _]| (fitted[0]..=fitted[1]).contains(at))
            .map(|band| band.map(|value| value.max(f64::MIN_POSITIVE).ln()))
            .collect();
        // The waviness is minus the least-squares slope of log density against log wavenumber.
        let middle = logs.iter().map(|[x, _]| x).sum::<f64>() / logs.len() as f64;
        let moment =
            |axis: usize| logs.iter().map(|log| (log[0] - middle) * log[axis]).sum::<f64>();
        let waviness = -moment(1) / moment(0);
        Ok(Self { bands, fitted, level: level(fitted[0], fitted[1]), waviness })
    }

    /// The ISO 8608 class, `'A'` to `'H'`. Class A ends at 32e-6 m³, and each next one at four times as much.
    pub fn class(&self) -> char {
        ('A'..'H')
            .zip(0..)
            .find(|(_, at)| self.level < 32e-6 * 4_f64.powi(*at))
            .map_or('H', |(class, _)| class)
    }
}

/// Welch's estimate of the one-sided density: the step in wavenumber, and the lines from zero up.
///
/// It is taken of the rises from sample to sample, less their trend. Their spectrum is nearly flat,
/// so long waves do not leak into short ones, and a grade or a crest has none.
fn welch(profile: &Profile) -> (f64, Vec<f64>) {
    let rises: Vec<_> = profile.heights.windows(2).map(|pair| pair[1] - pair[0]).collect();
    // Short segments, since the window discounts the profile's ends by a part of one.
    let length = (profile.length() / 10.0).clamp(0.6 * Roughness::SHORTEST, 400.0);
    let size = ((length / profile.spacing) as usize).min(rises.len());
    let places: Vec<_> = (0..size).map(|at| (at as f64 + 0.5) / size as f64 - 0.5).collect();
    let window: Vec<_> = places.iter().map(|place| (PI * place).cos().powi(2)).collect();
    let transform = RealFftPlanner::new().plan_fft_forward(size);
    let (mut input, mut output) = (transform.make_input_vec(), transform.make_output_vec());
    let mut lines = vec![0.0; output.len()];
    // Segments overlap by three quarters or more, and reach both ends.
    let spare = rises.len() - size;
    let hops = (4 * spare).div_ceil(size);
    for hop in 0..=hops {
        let segment = &rises[hop * spare / hops.max(1)..][..size];
        let mean = segment.iter().sum::<f64>() / size as f64;
        // The least-squares slope, since the mean square of `places` is 1/12.
        let trend = segment.iter().zip(&places).map(|(rise, at)| rise * at).sum::<f64>() * 12.0
            / size as f64;
        for (at, value) in input.iter_mut().enumerate() {
            *value = (segment[at] - mean - trend * places[at]) * window[at];
        }
        transform.process(&mut input, &mut output).expect("the buffers are the plan's own");
        lines.iter_mut().zip(&output).for_each(|(line, value)| *line += value.norm_sqr());
    }
    let energy = window.iter().map(|weight| weight * weight).sum::<f64>() * (hops + 1) as f64;
    for (at, line) in lines.iter_mut().enumerate().skip(1) {
        // Dividing by the first difference's gain gives the spectrum of the heights.
        let differencing = 2.0 * (PI * at as f64 / size as f64).sin();
        *line *= 2.0 * profile.spacing / (energy * differencing * differencing);
    }
    (1.0 / (size as f64 * profile.spacing), lines)
}
