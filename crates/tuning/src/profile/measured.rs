//! A measured road profile, put on an even grid.

use std::path::{Path, PathBuf};

use foundation::lookup::interpolate;
use foundation::statistics::median;
use input::Error;
use ride::{Iri, Profile};
use table::Csv;

/// The most heights in a profile.
pub const MOST_HEIGHTS: usize = 20_000_000;
/// An uneven survey is driven over on a grid this many times finer than its usual step.
const DETAIL: usize = 8;
/// A gap is bridged if it is within this many meters, or within five of the usual steps.
const WIDEST_GAP: f64 = 1.0;
/// A profile as it was read.
#[derive(Clone, Debug)]
pub struct MeasuredProfile {
    /// The file that it came from, or its name in memory.
    pub path: PathBuf,
    /// Its heights, evenly spaced, toward greater distances.
    pub profile: Profile,
    /// The file's distance at the first height, in m.
    pub start: f64,
    /// The survey's own distances and heights, if they lie on no even grid. Resampling cuts their
    /// corners, so the IRI and the drive use these.
    pub uneven_points: Option<Vec<[f64; 2]>>,
    /// What was assumed or filled in.
    pub warnings: Vec<String>,
}

impl MeasuredProfile {
    /// The IRI of a stretch of the profile, which starts `lead_in` after the profile does.
    pub fn iri(&self, lead_in: f64, stretch: &Profile) -> Iri {
        let Some(points) = &self.uneven_points else { return Iri::new(stretch) };
        let (from, to) = (self.start + lead_in, self.start + lead_in + stretch.length());
        let slack = 1e-6 * stretch.spacing;
        let inside = points.iter().filter(|point| from + slack < point[0] && point[0] < to - slack);
        let (first, last) = ([from, stretch.at(0.0)], [to, stretch.at(stretch.length())]);
        Iri::from_points(
            &[&first].into_iter().chain(inside).chain([&last]).copied().collect::<Vec<_>>(),
        )
    }

    /// The profile to drive over, which follows an uneven survey's own points closely.
    pub fn to_driven(&self) -> Profile {
        let steps = self.profile.heights.len() - 1;
        match &self.uneven_points {
            Some(points) => resampled(points, (DETAIL * steps).min(MOST_HEIGHTS)),
            None => self.profile.clone(),
        }
    }

    /// A table in meters that reads back as the same road.
    pub(crate) fn to_csv(&self) -> String {
        let mut csv = Csv::with_header(["distance_m", "height_m"]);
        let mut add = |point: &[f64; 2]| csv.numbers(point).end_row();
        match &self.uneven_points {
            Some(points) => points.iter().for_each(add),
            None => (self.profile.heights.iter().enumerate()).for_each(|(at, &height)| {
                add(&[self.start + at as f64 * self.profile.spacing, height])
            }),
        }
        csv.into_string()
    }

    /// From a file's points of distance and height, by rising distance, with NaN for a missing height.
    pub(super) fn from_points(path: &Path, mut points: Vec<[f64; 2]>) -> Result<Self, Error> {
        let given = points.len();
        points.retain(|[_, height]| height.is_finite());
        let [[start, _], .., [end, _]] = points[..] else {
            return Err(Error::in_file(
                path,
                "has fewer than two heights; a profile needs a row for each",
            ));
        };
        let steps: Vec<_> = points.windows(2).map(|pair| pair[1][0] - pair[0][0]).collect();
        // Negated, the median is the lower of two middle steps. The upper could be a gap.
        let usual = -median(steps.iter().map(|step| -step));
        let widest = WIDEST_GAP.max(5.0 * usual) * (1.0 + 1e-6);
        if let Some(gap) = points.windows(2).find(|pair| pair[1][0] - pair[0][0] > widest) {
            return Err(Error::in_file(
                path,
                format!(
                    "has no height between {:.2} and {:.2} m, and only {widest:.2} m can be bridged; \
                 fill the gap, or keep one side of it",
                    gap[0][0], gap[1][0]
                ),
            ));
        }
        // A gap counts as the steps that it lacks.
        let count: f64 = steps.iter().map(|step| (step / usual).round().max(1.0)).sum();
        if !(usual > 0.0 && count < MOST_HEIGHTS as f64) {
            return Err(Error::in_file(
                path,
                format!("is over the limit of {MOST_HEIGHTS} evenly spaced heights"),
            ));
        }
        // Distances are often rounded, so a grid is told by the places and not by the steps.
        let is_near = |distance: f64, place: f64, count: f64| {
            ((distance - start) / (end - start) * count - place).abs() <= 0.05
        };
        // An even survey has a point at every place of its grid. One that is only on a grid has gaps.
        let is_even = (points.iter().enumerate())
            .all(|(at, point)| is_near(point[0], at as f64, steps.len() as f64));
        let is_on_grid = is_even
            || points.iter().all(|&[distance, _]| {
                is_near(distance, ((distance - start) / (end - start) * count).round(), count)
            });
        let profile = match is_even {
            true => Profile {
                spacing: (end - start) / steps.len() as f64,
                heights: points.iter().map(|[_, height]| *height).collect(),
            },
            false if is_on_grid => resampled(&points, count as usize),
            false => resampled(&points, ((end - start) / usual).round().min(count) as usize),
        };
        let mut warnings = Vec::new();
        if points.len() < given {
            let missing = given - points.len();
            warnings.push(format!("{missing} of {given} heights are missing; gaps are bridged"));
        } else if is_on_grid && !is_even {
            let missing = profile.heights.len().saturating_sub(given);
            warnings.push(format!("{missing} rows are missing; gaps are bridged"));
        }
        if !is_on_grid {
            warnings.push(format!(
                "the distances are uneven, so the spectrum is of heights interpolated every {:.4} m",
                profile.spacing
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            profile,
            start,
            uneven_points: (!is_on_grid).then_some(points),
            warnings,
        })
    }
}

/// Heights at so many equal steps from the first point to the last, linear between the points.
fn resampled(points: &[[f64; 2]], steps: usize) -> Profile {
    let start = points[0][0];
    // The distances rise, so the segment is found by moving on, with no search.
    let mut before = 0;
    let spacing = (points[points.len() - 1][0] - start) / steps as f64;
    let interpolated = |at: usize| {
        let distance = start + at as f64 * spacing;
        while before + 2 < points.len() && points[before + 1][0] <= distance {
            before += 1;
        }
        interpolate(&points[before..before + 2], distance, |point| *point)
    };
    Profile { spacing, heights: (0..=steps).map(interpolated).collect() }
}
