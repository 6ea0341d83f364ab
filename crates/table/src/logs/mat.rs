//! MATLAB files as tables. All the vectors of one length are the columns of one sheet.

use std::collections::{BTreeMap, HashMap};

use super::mat_elements::{Array, Contents, arrays};
use crate::names::find_name;
use crate::worksheet::{Channel, Worksheet, check_size};

/// Fields that hold their struct's own signal, as those of Simulink and of MoTeC's export do.
const VALUE_FIELDS: [&str; 4] = ["value", "values", "data", "signals"];

/// The sheet that is called `wanted`. Without a name, those that are not over ten times shorter
/// than the longest: a short vector beside a log is a list of settings.
pub(crate) fn read(file: &[u8], wanted: Option<&str>) -> Result<Vec<Worksheet>, String> {
    let arrays = arrays(file)?;
    let mut by_length = channels_by_length(&arrays)?;
    let Some(&longest) = by_length.keys().last() else {
        return Err(match arrays.iter().any(|it| matches!(it.contents, Contents::Object)) {
            true => "holds MATLAB objects, such as tables; save their columns as plain vectors",
            false => "holds no vector of real numbers",
        }
        .into());
    };
    let name_of = |length: usize| format!("{length} rows");
    match wanted {
        Some(wanted) => {
            let names: Vec<_> = by_length.keys().map(|&length| name_of(length)).collect();
            let index = find_name("sheet", wanted, names.iter().map(String::as_str))?;
            by_length.retain(|&length, _| name_of(length) == names[index]);
        }
        None => by_length.retain(|&length, _| 10 * length >= longest),
    }
    let sheet = |(length, own)| Worksheet::of_channels(name_of(length), briefly_named(own));
    by_length.into_iter().rev().map(sheet).collect()
}

/// A channel with its whole path as its name, and the last part of that path.
type Named = (Channel, String);

/// Each vector, and each column of a matrix along its longer side, by their lengths.
fn channels_by_length(arrays: &[Array]) -> Result<BTreeMap<usize, Vec<Named>>, String> {
    let mut units = HashMap::new();
    for Array { path, contents } in arrays {
        if let (Contents::Text(unit), [parent @ .., field]) = (contents, &path[..])
            && ["unit", "units"].contains(&field.to_lowercase().as_str())
        {
            units.insert(parent, unit.trim());
        }
    }
    let (mut by_length, mut count) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for Array { path, contents } in arrays {
        let Contents::Numbers { rows, values } = contents else { continue };
        let columns = values.len() / rows.max(&1);
        let (length, width) = (columns.max(*rows), columns.min(*rows));
        if length < 2 {
            continue;
        }
        count += width;
        check_size(0, count)?;
        let is_value = |field: &&String| VALUE_FIELDS.contains(&field.to_lowercase().as_str());
        let own_path = &path[..path.len() - path[1..].iter().rev().take_while(is_value).count()];
        let unit = units.get(&path[..path.len() - 1]).filter(|_| own_path.len() < path.len());
        for index in 0..width {
            let values = match length == *rows {
                true => values[index * length..][..length].to_vec(),
                false => values[index..].iter().step_by(width).copied().collect(),
            };
            let suffix = if width > 1 { format!("_{}", index + 1) } else { String::new() };
            let (name, unit) =
                (own_path.join(".") + &suffix, unit.copied().unwrap_or_default().into());
            let last = own_path[own_path.len() - 1].clone() + &suffix;
            by_length.entry(length).or_default().push((Channel { name, unit, values }, last));
        }
    }
    Ok(by_length)
}

/// Names each channel by the last part of its path, where that tells it from the others. Of
/// namesakes that are all equal, as each channel's copy of the time is, one is kept.
fn briefly_named(channels: Vec<Named>) -> Vec<Channel> {
    let mut namesakes = indexmap::IndexMap::<_, Vec<Channel>>::new();
    for (channel, last) in channels {
        namesakes.entry(last).or_default().push(channel);
    }
    let mut named = Vec::new();
    for (name, mut own) in namesakes {
        if own[1..].iter().all(|other| other.values == own[0].values) {
            own = vec![Channel { name, ..own.swap_remove(0) }];
        }
        named.extend(own);
    }
    named
}
