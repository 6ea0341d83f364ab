//! The values that one entry of `[variables]` allows.

use indexmap::IndexMap;
use input::did_you_mean;

use crate::file::RangeEntry;

/// A variable in steps may have this many values at most.
const MOST_STEPS: f64 = 100_000.0;

/// One entry's keys, such as `within`, with their values.
type Entry = IndexMap<String, RangeEntry>;

/// The values that one number may take.
pub(crate) struct Extent {
    pub lower: f64,
    pub upper: f64,
    /// Each of them in rising order; none if it may take all between the bounds.
    pub allowed: Vec<f64>,
}

/// What an entry allows one of its so many `axes`, whose given value is `value`.
pub(crate) fn extent(
    entry: &Entry,
    value: f64,
    axis: usize,
    axes: usize,
) -> Result<Extent, String> {
    const KEYS: [&str; 8] = ["within", "min", "max", "minus", "plus", "start", "step", "values"];
    if let Some(name) = entry.keys().find(|name| !KEYS.contains(&name.as_str())) {
        return Err(format!("unknown key `{name}`; {}", did_you_mean(name, KEYS)));
    }
    if let Some(listed) = listed_values(entry, axes)? {
        return Ok(Extent::of(listed));
    }
    let number = |name| number(entry, name, axis, axes);
    // Steps count from `origin`.
    let (lower, upper, origin) = match [
        number("within")?,
        number("min")?,
        number("max")?,
        number("minus")?,
        number("plus")?,
    ] {
        [Some(within), None, None, None, None] if within >= 0.0 => {
            (value - within, value + within, value)
        }
        [None, Some(min), Some(max), None, None] => (min, max, min),
        [None, None, None, Some(minus), Some(plus)] if minus >= 0.0 && plus >= 0.0 => {
            (value - minus, value + plus, value)
        }
        _ => return Err(
            "give `within`, or `min` and `max`, or `minus` and `plus`; distances are zero or more"
                .into(),
        ),
    };
    if lower > upper {
        return Err(format!("`min` {lower} is above `max` {upper}; swap them"));
    }
    match number("step")? {
        None | Some(0.0) => Ok(Extent { lower, upper, allowed: Vec::new() }),
        Some(step) if step >= 1e-9 && (upper - lower) / step <= MOST_STEPS => {
            // The slack keeps an end that rounding has moved by a hair.
            let first = ((lower - origin) / step - 1e-9).ceil() as i64;
            let last = ((upper - origin) / step + 1e-9).floor() as i64;
            let stepped = |count: i64| {
                if count == 0 { origin } else { tidy(origin + count as f64 * step, step) }
            };
            Ok(Extent::of((first..=last).map(stepped).collect()))
        }
        Some(_) => {
            Err(format!("make `step` above zero, and at least a {MOST_STEPS}th of the range"))
        }
    }
}

/// Where a variable of a study with no suspension starts: at its `start`, or else midway.
pub(crate) fn own_start(entry: &Entry, axis: usize, axes: usize) -> Result<f64, String> {
    let number = |name| number(entry, name, axis, axes);
    let listed = listed_values(entry, axes)?.map(|values| values[values.len() / 2]);
    let midway = number("min")?.zip(number("max")?).map(|(min, max)| min.midpoint(max));
    number("start")?
        .or(listed)
        .or(midway)
        .ok_or("give `min` and `max`, or `start` and `within`".into())
}

impl Extent {
    fn of(allowed: Vec<f64>) -> Self {
        Self { lower: allowed[0], upper: allowed[allowed.len() - 1], allowed }
    }
}

/// An entry's `values` in rising order, if it has that key.
fn listed_values(entry: &Entry, axes: usize) -> Result<Option<Vec<f64>>, String> {
    let mut values = match entry.get("values") {
        None => return Ok(None),
        Some(_) if axes > 1 => {
            return Err("`values` is for one number; end the key in .x, .y or .z".into());
        }
        Some(_) if entry.keys().any(|name| name != "values" && name != "start") => {
            return Err("`values` takes the place of the bounds and the step; remove those".into());
        }
        Some(RangeEntry::List(values)) if !values.is_empty() => values.clone(),
        Some(_) => return Err("give `values` as a list of numbers".into()),
    };
    values.sort_by(f64::total_cmp);
    values.dedup();
    Ok(Some(values))
}

/// A key's number for one of the entry's axes.
fn number(entry: &Entry, name: &str, axis: usize, axes: usize) -> Result<Option<f64>, String> {
    match entry.get(name) {
        None => Ok(None),
        Some(RangeEntry::Number(number)) => Ok(Some(*number)),
        Some(RangeEntry::List(list)) if list.len() == axes => Ok(Some(list[axis])),
        Some(_) if axes == 1 => Err(format!("give one number for `{name}`")),
        Some(_) => Err(format!("give one number for `{name}`, or three as [x, y, z]")),
    }
}

/// A sum of steps without its rounding, so that three steps of 0.1 are written as 0.3.
fn tidy(value: f64, step: f64) -> f64 {
    let scale = 10.0_f64.powi(8 - step.log10().floor() as i32);
    (value * scale).round() / scale
}
