//! Gives the left corner numbers of its own.

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};

use crate::Parameters;
use crate::file::LeftEntry;
use crate::mechanism::LeftValue;

/// The tables whose numbers belong to the whole axle.
const OF_THE_AXLE: [&str; 8] =
    ["vehicle", "anti_roll_bar", "t_bar", "heave_spring", "beam", "rack", "steering", "left"];

/// Whether each corner has the number at a key. The left one has none of the parts and points that
/// are `single`.
fn is_of_a_corner(key: &str, single: &[String]) -> bool {
    let mut names = key.split('.');
    !OF_THE_AXLE.contains(&names.next().unwrap_or_default())
        && names.next().is_none_or(|name| single.iter().all(|it| it != name))
}

/// Adds the numbers under `[left]` to the parameters.
pub(super) fn add_given(
    entries: &IndexMap<String, LeftEntry>,
    single: &[String],
    parameters: &mut Parameters,
) -> Result<Vec<LeftValue>, Invalid> {
    let mut given = Vec::new();
    flatten("", entries, &mut given);
    let mut values = Vec::new();
    for (key, numbers) in given {
        let refuse = |message: &str| Err(Invalid::new(format!("left.{key}"), message));
        let Some(on_right) = parameters.get(&key) else {
            let advice =
                did_you_mean(&key, parameters.keys().filter(|key| is_of_a_corner(key, single)));
            return refuse(&format!("the right corner has no such number; {advice}"));
        };
        if !is_of_a_corner(&key, single) {
            return refuse("the axle has only one of this; remove it here");
        } else if parameters.get(&format!("left.{key}")).is_some() {
            return refuse("this is given twice; remove one");
        } else if on_right.len() != numbers.len() {
            return refuse(
                ["give one number", "give three numbers"][usize::from(on_right.len() == 3)],
            );
        } else if key.starts_with("points.") && on_right[1] * numbers[1] < 0.0 {
            return refuse("the left corner's y points outward too; change the sign of this y");
        }
        values.extend(add(parameters, &key, numbers)?);
    }
    Ok(values)
}

/// Gives the left corner a copy of each of its numbers that it has shared with the right one so far.
pub(crate) fn add_all_others(
    single: &[String],
    parameters: &mut Parameters,
) -> Result<Vec<LeftValue>, Invalid> {
    let before = parameters.clone();
    let is_shared =
        |key: &str| is_of_a_corner(key, single) && before.get(&format!("left.{key}")).is_none();
    let shared = before.iter().filter(|(key, _)| is_shared(key));
    let mut values = Vec::new();
    for (key, numbers) in shared {
        values.extend(add(parameters, key, numbers)?);
    }
    Ok(values)
}

/// Adds the left corner's own numbers for one of the right corner's keys.
fn add(parameters: &mut Parameters, key: &str, numbers: &[f64]) -> Result<Vec<LeftValue>, Invalid> {
    let on_right = parameters.slots(key).unwrap_or_default();
    let first = parameters.add(&format!("left.{key}"), numbers, parameters.domain(key))?;
    Ok(on_right.zip(first..).map(|(right, left)| LeftValue { right, left }).collect())
}

/// Appends each entry's dotted key and its numbers.
fn flatten<'a>(
    prefix: &str,
    entries: &'a IndexMap<String, LeftEntry>,
    flat: &mut Vec<(String, &'a [f64])>,
) {
    for (name, entry) in entries {
        let key = format!("{prefix}{name}");
        match entry {
            LeftEntry::Number(number) => flat.push((key, std::slice::from_ref(number))),
            LeftEntry::List(numbers) => flat.push((key, numbers)),
            LeftEntry::Table(entries) => flatten(&format!("{key}."), entries, flat),
        }
    }
}
