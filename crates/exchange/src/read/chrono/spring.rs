//! The static force of Chrono's springs and shocks.
//!
//! Chrono pushes an element's ends apart with `preload - tension(length - free length) + stops`,
//! where the tension is a coefficient or a curve. Jounce's tables are push against compression.

use serde_json::Value;

use super::json::value_as;
use crate::curve::{Curve, force_at};
use crate::read::facts::{Quantity, Statement};
use crate::rounding::without_noise;

/// The push of both of Chrono's stops against their deflection, in mm and N. No file changes it.
const STOP: [[f64; 2]; 7] = [
    [0.0, 0.0],
    [10.0, 1000.0],
    [20.0, 2500.0],
    [30.0, 4500.0],
    [40.0, 7500.0],
    [50.0, 12_500.0],
    [60.0, 125_000.0],
];

/// The keys that [`Element::read`] accounts for.
pub(super) const KEYS: [&str; 9] = [
    "Spring Coefficient",
    "Spring Curve Data",
    "Curve Data",
    "Free Length",
    "Preload",
    "Minimum Length",
    "Maximum Length",
    "Map Data",
    "Deformation",
];

/// An element that pushes at rest, in mm and N.
pub(super) struct Element {
    /// The push against the compression from `free_length`, with the preload.
    curve: Curve,
    free_length: Option<f64>,
    stops: Option<Stops>,
}

/// An element's lengths, in mm, at which it touches its stops.
struct Stops {
    /// Its length at the bump stop.
    shortest: f64,
    /// Its length at the rebound stop.
    longest: f64,
}

impl Element {
    /// Reads the part called `part`. One that only damps gives `None`.
    pub fn read(part: &str, data: &Value) -> Result<Option<Self>, String> {
        let number = |key: &str| {
            data.get(key).map(|value| value_as::<f64>(&format!("{part} {key}"), value)).transpose()
        };
        let length = |key| Ok::<_, String>(number(key)?.map(|meters| without_noise(1e3 * meters)));
        // Older files call a spring's curve, but also a shock's damping, `Curve Data`.
        let old_curve = data.get("Curve Data").filter(|_| part == "Spring");
        let mut free_length = length("Free Length")?;
        let preload = number("Preload")?.unwrap_or(0.0);
        let mut stops = length("Minimum Length")?
            .zip(length("Maximum Length")?)
            .map(|(shortest, longest)| Stops { shortest, longest });
        let tension: Curve = if data.get("Map Data").is_some() {
            // A map is against the whole length, and Chrono gives it no stops.
            (free_length, stops) = (Some(0.0), None);
            map_at_rest(part, data)?
        } else if let Some(curve) = data.get("Spring Curve Data").or(old_curve) {
            value_as(&format!("{part} Curve Data"), curve)?
        } else if let Some(rate) = number("Spring Coefficient")? {
            vec![[0.0, 0.0], [-0.1, -0.1 * rate]]
        } else {
            return Ok(None);
        };
        // From m to mm, and from tension to push. Adding zero turns −0 into 0.
        let push = |&[extension, tension]: &[f64; 2]| {
            [without_noise(-1e3 * extension) + 0.0, without_noise(preload - tension) + 0.0]
        };
        let mut curve: Curve = tension.iter().map(push).collect();
        curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
        if curve.len() < 2 || curve.windows(2).any(|pair| pair[0][0] == pair[1][0]) {
            return Err(format!(
                "`{part}`: give its curve at least two rows, and one for each length"
            ));
        }
        if free_length.is_none() && (preload != 0.0 || stops.is_some()) {
            return Err(format!("`{part}` has no `Free Length`; add it"));
        }
        let acts = stops.is_some() || curve.iter().any(|row| row[1] != 0.0);
        Ok(acts.then_some(Self { curve, free_length, stops }))
    }

    /// Adds a second element between the same two points.
    pub fn add(&mut self, mut other: Self) {
        other.include_stops();
        let shift = self.free_length.zip(other.free_length).map_or(0.0, |(own, its)| own - its);
        let shifted: Curve = other.curve.iter().map(|&[x, push]| [x + shift, push]).collect();
        self.curve = sum(&self.curve, &shifted);
    }

    /// Swaps the two stops' lengths if both would be pressed at the `design_length`, as in some of
    /// Chrono's own files. Says whether they were.
    pub fn unswap_stops(&mut self, design_length: f64) -> bool {
        let swapped =
            self.stops.as_mut().filter(|it| (it.longest..it.shortest).contains(&design_length));
        swapped.map(|stops| std::mem::swap(&mut stops.shortest, &mut stops.longest)).is_some()
    }

    /// Makes the stops part of the curve, and says whether there were any.
    pub fn include_stops(&mut self) -> bool {
        let Some((Stops { shortest, longest }, free)) = self.stops.take().zip(self.free_length)
        else {
            return false;
        };
        for (touched_at, sense) in [(free - shortest, 1.0), (free - longest, -1.0)] {
            // The extra row keeps the force at zero before the stop is touched.
            let rows = [[-1.0, 0.0]].into_iter().chain(STOP);
            let mut stop: Curve =
                rows.map(|[x, push]| [touched_at + sense * x, sense * push]).collect();
            stop.sort_by(|a, b| a[0].total_cmp(&b[0]));
            self.curve = sum(&self.curve, &stop);
        }
        true
    }

    /// The element in Jounce's terms, if it is `design_length` long in the design position.
    pub fn statements(self, design_length: f64) -> Vec<Statement> {
        let Self { mut curve, free_length, stops } = self;
        let [from, first_push] = curve[0];
        let [to, last_push] = curve[curve.len() - 1];
        let rate = (last_push - first_push) / (to - from);
        let on_line = |&[x, push]: &[f64; 2]| {
            (first_push + rate * (x - from) - push).abs() <= 1e-9 * (last_push - first_push)
        };
        let is_linear = rate > 0.0 && curve.iter().all(on_line);
        // A linear spring's preload is the same as a longer free length. A map has no free length
        // of its own, so the design length serves as one.
        let added_length = match free_length {
            _ if is_linear => first_push / rate - from,
            Some(0.0) => design_length,
            _ => 0.0,
        };
        curve.iter_mut().for_each(|row| row[0] = without_noise(row[0] + added_length));
        let number = |quantity, value| Statement::converted(quantity, without_noise(value));
        let mut all = vec![if is_linear {
            number(Quantity::SpringRate, rate)
        } else {
            Statement::SpringCurve(curve)
        }];
        all.extend(free_length.map(|free| number(Quantity::FreeLength, free + added_length)));
        if let Some(Stops { shortest, longest }) = stops {
            all.push(Statement::Stop {
                name: "bump_stop",
                gap_mm: design_length - shortest,
                curve: STOP.into(),
            });
            all.push(Statement::Stop {
                name: "rebound_stop",
                gap_mm: longest - design_length,
                curve: STOP.into(),
            });
        }
        all
    }
}

/// A map's tension against length at zero speed. Each of its rows starts with a speed.
fn map_at_rest(part: &str, data: &Value) -> Result<Curve, String> {
    let place = format!("{part} Map Data");
    let lengths: Vec<f64> = value_as(&format!("{part} Deformation"), &data["Deformation"])?;
    let rows: Vec<Vec<f64>> = value_as(&place, &data["Map Data"])?;
    if rows.len() < 2 || rows.iter().any(|row| row.len() != lengths.len() + 1) {
        return Err(format!("`{place}`: give rows of a speed and a force for each deformation"));
    }
    let at_rest = |(length, column): (f64, usize)| {
        let by_speed: Curve = rows.iter().map(|row| [row[0], row[column]]).collect();
        [length, force_at(&by_speed, 0.0)]
    };
    Ok(lengths.into_iter().zip(1..).map(at_rest).collect())
}

/// Two curves' forces together, with a row wherever either has one.
fn sum(first: &Curve, second: &Curve) -> Curve {
    let mut places: Vec<_> = first.iter().chain(second).map(|row| row[0]).collect();
    places.sort_by(f64::total_cmp);
    places.dedup_by(|a, b| (*a - *b).abs() < 1e-6);
    places
        .into_iter()
        .map(|x| [without_noise(x), without_noise(force_at(first, x) + force_at(second, x))])
        .collect()
}
