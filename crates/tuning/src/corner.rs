//! The corner that a suspension file describes, settled under a car's weight.

use std::ops::Range;
use std::sync::Arc;

use input::{Error, Remedy, Source};
use ride::{WheelCurve, WheelState};
use suspension::{LoadCase, Output, RigTest, Suspension};

/// The rows of the travel sweep to either side of the design position.
const ROWS_EACH_WAY: usize = 1000;
/// The sweep is used up to this many times the car's weight, and up to this many times the
/// damper's design motion ratio. Further on the linkage is about to lock.
const MOST_LOAD: f64 = 20.0;
const MOST_LEVERAGE: f64 = 3.0;

/// A suspension under a car. Travels are in m from where the car rests, positive in rebound.
#[derive(Clone, Debug)]
pub struct Corner {
    /// Its force and its damper's leverage along the travel.
    pub curve: Arc<WheelCurve>,
    /// The wheel rate at rest, in N/m.
    pub wheel_rate: f64,
    /// The damper's motion ratio at rest.
    pub motion_ratio: f64,
    /// The weight that the file's design position carries, in N.
    pub design_weight: f64,
    /// How far above its design height the car rests, in m.
    pub ride_height_change: f64,
    /// The ends of the file's own parallel travel, in bump and in rebound.
    pub travel: [f64; 2],
}

/// A sweep of parallel travel in the suspension's terms: mm, N, and positive in bump.
struct Sweep {
    step_mm: f64,
    /// The vertical force at the wheel.
    forces: Vec<f64>,
    /// The wheel rate.
    rates: Vec<f64>,
    /// The damper's motion ratio.
    ratios: Vec<f64>,
}

impl Corner {
    /// Solves a suspension file over its travel, and finds where it carries `weight`, in N. A ride
    /// file that `has_own_stops` replaces the suspension's.
    pub(crate) fn new(source: &Source, weight: f64, has_own_stops: bool) -> Result<Self, Error> {
        let path = source.path();
        let given = Suspension::from_source(source)?;
        let travels = given.load_cases().inputs(LoadCase::ParallelTravel);
        let (rebound_mm, bump_mm) = (travels[0], travels[travels.len() - 1]);
        // A road does not keep to the file's sweep, so the linkage is solved well beyond it.
        let parameters = given.parameters();
        let radius =
            parameters.slots("wheel.radius_mm").map_or(0.0, |at| parameters.values()[at.start]);
        let half_range_mm = (2.0 * bump_mm.max(-rebound_mm)).max(radius).min(1e4);
        let widened = [("load_cases.parallel_travel_mm", &[-half_range_mm, half_range_mm][..])];
        let wide = Suspension::from_source(&source.with_text(source.with_numbers(widened))?)?;
        let wide = wide.resampled(2 * ROWS_EACH_WAY + 1);
        let stopless = without_stops(&wide);
        let free = Sweep::new(&stopless, half_range_mm);
        let keeps_stops =
            !has_own_stops && stopless.parameters().values() != wide.parameters().values();
        let stopped = keeps_stops.then(|| Sweep::new(&wide, half_range_mm));
        let sweep = stopped.as_ref().unwrap_or(&free);

        let rows = sweep.usable_rows(weight);
        let design_weight = sweep.forces[ROWS_EACH_WAY];
        if rows.len() < 2 || sweep.rates[ROWS_EACH_WAY] <= 0.0 {
            let error = Error::in_file(path, "has no positive wheel rate and motion ratio");
            return Err(error.with(Remedy::command("look at its curves", "analyze")));
        }
        // A place is a row's index, with a fraction between rows.
        let bump_mm_at = |place: f64| (place - ROWS_EACH_WAY as f64) * sweep.step_mm;
        let is_within =
            |&place: &f64| (rebound_mm.min(0.0)..=bump_mm.max(0.0)).contains(&bump_mm_at(place));
        let rest = sweep.place_of(weight, &rows).filter(is_within).ok_or_else(|| {
            Error::in_file(path, format!(
                "carries {design_weight:.0} N at its design height, and cannot carry the ride file's body and wheel, {weight:.0} N, \
                 anywhere in its travel of {rebound_mm} to {bump_mm} mm; correct the masses, or give its spring `corner_weight_N = {weight:.0}`"
            ))
        })?;

        let at_rest = |column: &[f64]| {
            let row = (rest as usize).min(rows.end - 2);
            column[row] + (rest - row as f64) * (column[row + 1] - column[row])
        };
        let motion_ratio = at_rest(&sweep.ratios);
        let step = sweep.step_mm / 1000.0;
        let travel_at = |row: usize| (rest - row as f64) * step;
        // The damper's compression, by the trapezoidal rule.
        let mut compressions = vec![0.0; sweep.ratios.len()];
        for row in rows.start + 1..rows.end {
            let mean_ratio = sweep.ratios[row].midpoint(sweep.ratios[row - 1]);
            compressions[row] = compressions[row - 1] + step * mean_ratio;
        }
        let states = rows.clone().rev().map(|row| WheelState {
            force: weight - sweep.forces[row],
            leverage: sweep.ratios[row] / motion_ratio,
            stroke: (at_rest(&compressions) - compressions[row]) / motion_ratio,
        });
        // A stop is touched where the force departs from that of the suspension without stops.
        let stop_force = |row: usize| (sweep.forces[row] - free.forces[row]) / weight;
        let bump_stop = rows.clone().find(|&row| stop_force(row) > 1e-4);
        let rebound_stop = rows.clone().rfind(|&row| stop_force(row) < -1e-4);
        let free_travel = [
            bump_stop.map_or(f64::NEG_INFINITY, travel_at),
            rebound_stop.map_or(f64::INFINITY, travel_at),
        ];
        let curve = WheelCurve::new(travel_at(rows.end - 1), step, states.collect(), free_travel);
        Ok(Self {
            curve: curve.into(),
            wheel_rate: 1000.0 * at_rest(&sweep.rates),
            motion_ratio,
            design_weight,
            ride_height_change: -bump_mm_at(rest) / 1000.0,
            travel: [bump_mm, rebound_mm].map(|end| (bump_mm_at(rest) - end) / 1000.0),
        })
    }

    /// What to know about a drive of a car of this weight, whose travel had these extremes.
    pub fn warnings(&self, weight: f64, extremes: [f64; 2]) -> Vec<String> {
        let mut warnings = Vec::new();
        let change_mm = 1000.0 * self.ride_height_change;
        if change_mm.abs() >= 1.0 {
            warnings.push(format!(
                "body and wheel weigh {weight:.0} N and the suspension's corner weight is {:.0} N, so the car rests {:.1} mm {} its \
                 design height; travel is measured from there",
                self.design_weight,
                change_mm.abs(),
                if change_mm > 0.0 { "above" } else { "below" },
            ));
        }
        for (end, (name, sign)) in [("bump", -1000.0), ("rebound", 1000.0)].into_iter().enumerate()
        {
            let [reached, given, solved] =
                [extremes, self.travel, self.curve.span()].map(|ends| sign * ends[end]);
            if reached > solved {
                warnings.push(format!(
                    "the wheel travels {reached:.0} mm in {name}, and the linkage could be solved only to {solved:.0} mm, so the \
                     force is extrapolated; give the suspension a {name} stop"
                ));
            } else if reached > given {
                warnings.push(format!(
                    "the wheel travels {reached:.0} mm in {name}, where the suspension's `parallel_travel_mm` leaves {given:.0} mm"
                ));
            }
        }
        warnings
    }
}

/// The same suspension with its stops so far away that they are never touched.
fn without_stops(suspension: &Suspension) -> Suspension {
    let parameters = suspension.parameters();
    let mut values = parameters.values().to_vec();
    let gaps = ["bump_stop.gap_mm", "rebound_stop.gap_mm"].map(|key| parameters.slots(key));
    gaps.into_iter().flatten().for_each(|slots| values[slots].fill(1e6));
    suspension.variant(&values)
}

impl Sweep {
    fn new(suspension: &Suspension, half_range_mm: f64) -> Self {
        let case = LoadCase::ParallelTravel;
        // A damper with no mounts of its own is on the spring's.
        let ratio = match suspension.lacks(case, Output::DamperMotionRatio) {
            None => Output::DamperMotionRatio,
            Some(_) => Output::MotionRatio,
        };
        let curves = [Output::VerticalForce, Output::WheelRate, ratio].map(|output| (case, output));
        let values = RigTest::new(suspension, curves).run(suspension.parameters().values()).values;
        let column = |at: usize| values[at * values.len() / 3..][..values.len() / 3].to_vec();
        // A damper that lengthens in bump damps just the same.
        let sign = column(2)[ROWS_EACH_WAY].signum();
        let ratios = column(2).iter().map(|ratio| sign * ratio).collect();
        Self {
            step_mm: half_range_mm / ROWS_EACH_WAY as f64,
            forces: column(0),
            rates: column(1),
            ratios,
        }
    }

    /// The rows around the design position in which the linkage works.
    fn usable_rows(&self, weight: f64) -> Range<usize> {
        let most_force = MOST_LOAD * weight.max(self.forces[ROWS_EACH_WAY]);
        let most_ratio = MOST_LEVERAGE * self.ratios[ROWS_EACH_WAY];
        let is_usable = |&row: &usize| {
            let ratio = self.ratios[row];
            self.forces[row].abs() < most_force && ratio > 0.0 && ratio < most_ratio
        };
        let below = (0..=ROWS_EACH_WAY).rev().take_while(is_usable).count();
        let above = (ROWS_EACH_WAY..self.forces.len()).take_while(is_usable).count();
        ROWS_EACH_WAY + 1 - below..ROWS_EACH_WAY + above
    }

    /// The fractional row nearest the design position at which the force rises through `weight`.
    fn place_of(&self, weight: f64, rows: &Range<usize>) -> Option<f64> {
        let carries = |&row: &usize| (self.forces[row]..self.forces[row + 1]).contains(&weight);
        let crossings = (rows.start..rows.end - 1).filter(carries);
        let row = crossings.min_by_key(|row| row.abs_diff(ROWS_EACH_WAY))?;
        Some(row as f64 + (weight - self.forces[row]) / (self.forces[row + 1] - self.forces[row]))
    }
}
