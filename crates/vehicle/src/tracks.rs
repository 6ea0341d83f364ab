//! The road under a car's left and right wheels.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use ride::{Profile, RandomRoad, Road, Spectrum};

/// The distance between a road's heights, in m.
const SPACING: f64 = 0.01;
/// Waves that are longer than this, in m, are mostly the same under both tracks.
const SHARED_WAVELENGTH: f64 = 5.0;
/// A rough road fades in over this distance, in m, so that the car starts in balance.
const FADE_IN: f64 = 5.0;

/// The left and the right track, by the distance from where the front wheels start.
#[derive(Clone, Debug, PartialEq)]
pub struct Tracks(pub [Profile; 2]);

impl Tracks {
    /// A raised cosine that the front wheels meet after half a second at `speed`, in m/s.
    pub fn bump(height_m: f64, length_m: f64, speed: f64, is_under: [bool; 2]) -> Self {
        let count = ((0.5 * speed + length_m) / SPACING) as usize + 3;
        Self(is_under.map(|is_under| {
            let bump =
                Road::Bump { height: if is_under { height_m } else { 0.0 }, length: length_m };
            Profile { spacing: SPACING, heights: bump.heights(speed, SPACING, count, 0) }
        }))
    }

    /// Two tracks that each have an ISO 8608 roughness, in m³. Their cross spectrum is that times
    /// `1 / (1 + x²)`, where x is the wavenumber times 5 m.
    pub fn random(roughness: f64, length_m: f64, seed: u64) -> Self {
        let spacing = 5.0 * SPACING;
        let road = RandomRoad { roughness, spectrum: Spectrum::BandLimited };
        let count = (length_m / spacing) as usize + 2;
        let [first, second] =
            [0, 1].map(|which| road.generate(spacing, count, seed.wrapping_mul(2) ^ which).heights);
        // The tracks are a common part plus and minus a difference. With a first-order high pass H,
        // those are (1 - H + H / √2) of one road and H / √2 of another.
        let half_step = 0.5 * TAU * spacing / SHARED_WAVELENGTH;
        let high_passed = |heights: &[f64]| {
            let filter = |(input, output): &mut (f64, f64), &height: &f64| {
                *output = (height - *input + (1.0 - half_step) * *output) / (1.0 + half_step);
                *input = height;
                Some(*output)
            };
            Vec::from_iter(heights.iter().scan((0.0, 0.0), filter))
        };
        let (first_short, second_short) = (high_passed(&first), high_passed(&second));
        Self::faded_in([1.0, -1.0].map(|side| {
            let height = |at: usize| {
                first[at] - first_short[at]
                    + FRAC_1_SQRT_2 * (first_short[at] + side * second_short[at])
            };
            Profile { spacing, heights: (0..count).map(height).collect() }
        }))
    }

    /// Two measured profiles, without the hills that a car at `speed` in m/s does not feel.
    pub fn measured(profiles: [Profile; 2], speed: f64) -> Self {
        Self::faded_in(profiles.map(|profile| {
            let (spacing, count) = (profile.spacing, profile.heights.len());
            Profile { spacing, heights: Road::Measured(profile).heights(speed, spacing, count, 0) }
        }))
    }

    fn faded_in(mut profiles: [Profile; 2]) -> Self {
        for Profile { spacing, heights } in &mut profiles {
            for (index, height) in heights.iter_mut().enumerate() {
                *height *= (index as f64 * *spacing / FADE_IN).min(1.0);
            }
        }
        Self(profiles)
    }

    /// The length of the shorter track, in m.
    pub fn length_m(&self) -> f64 {
        self.0[0].length().min(self.0[1].length())
    }
}
