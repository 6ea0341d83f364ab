//! ASAM MDF 4 logs. Each group of channels has its own clock.

use std::path::Path;

use falcon_mdf::{ChannelGroup, Mf4File};

use crate::names::find_name;
use crate::worksheet::{Channel, Worksheet, check_size};

/// The group that is called `wanted`. Without a name, it is every channel on the clock of the group
/// that has the most samples.
pub(crate) fn read(path: &Path, wanted: Option<&str>) -> Result<Worksheet, String> {
    let file = Mf4File::open(path).map_err(damaged)?;
    let all = file.data_groups().iter().flat_map(|data| &data.channel_groups);
    let mut groups: Vec<_> = all.zip(1..).filter(|(group, _)| group.sample_count > 0).collect();
    let mut name = "all groups".to_owned();
    if let Some(wanted) = wanted {
        let names: Vec<_> = groups.iter().map(|&(group, number)| name_of(group, number)).collect();
        let index = find_name("sheet", wanted, names.iter().map(String::as_str))?;
        (groups, name) = (vec![groups[index]], names[index].clone());
    }
    groups.sort_by_key(|(group, _)| std::cmp::Reverse(group.sample_count));
    let rows = groups.first().ok_or("has no samples")?.0.sample_count;
    let columns = groups.iter().map(|(group, _)| group.channels.len()).sum();
    check_size(usize::try_from(rows).unwrap_or(usize::MAX), columns)?;
    if file.can_frame_groups().len() == groups.len() && wanted.is_none() {
        return Err("holds raw CAN frames; decode them with their DBC file first".into());
    }

    let (clock, mut channels) = channels_of(&file, groups[0].0)?;
    for (group, _) in &groups[1..] {
        // Without both clocks, nothing says which samples belong together.
        if let (Some(clock), (Some(own), others)) = (&clock, channels_of(&file, group)?) {
            channels.extend(others.into_iter().map(|it| resampled(it, &own.values, &clock.values)));
        }
    }
    Worksheet::of_channels(name, clock.into_iter().chain(channels).collect())
}

fn damaged(cause: falcon_mdf::error::Mf4Error) -> String {
    format!("cannot be read as an MDF 4 file: {cause}")
}

fn name_of(group: &ChannelGroup, number: usize) -> String {
    format!(
        "{} {number}",
        Some(group.acquisition_name.trim()).filter(|it| !it.is_empty()).unwrap_or("group")
    )
}

/// A group's clock, if it has one, and its other channels of plain numbers. An invalid sample is NaN.
fn channels_of(
    file: &Mf4File,
    group: &ChannelGroup,
) -> Result<(Option<Channel>, Vec<Channel>), String> {
    let (mut clock, mut channels) = (None, Vec::new());
    for channel in &group.channels {
        if !channel.is_numeric() || channel.unreadable().is_some() {
            continue;
        }
        let signal = file.signal(channel).map_err(damaged)?;
        let mut values = signal.values_f64().map_err(damaged)?;
        // An array has several values in each sample.
        if values.len() as u64 != group.sample_count {
            continue;
        }
        for (value, is_valid) in values.iter_mut().zip(signal.validity().unwrap_or_default()) {
            *value = if is_valid { *value } else { f64::NAN };
        }
        let own = Channel { name: channel.name.clone(), unit: channel.unit.clone(), values };
        match channel.is_master() {
            true => clock = Some(own),
            false => channels.push(own),
        }
    }
    Ok((clock, channels))
}

/// A channel that was sampled at its `own` times, at `others`: linear between its samples, and NaN beyond.
fn resampled(channel: Channel, own: &[f64], others: &[f64]) -> Channel {
    let at = |&time: &f64| {
        let next = own.partition_point(|&sample| sample < time);
        match own.get(next) {
            Some(&later) if later == time => channel.values[next],
            Some(&later) if next > 0 => {
                let (earlier, [from, to]) =
                    (own[next - 1], [next - 1, next].map(|it| channel.values[it]));
                from + (to - from) * (time - earlier) / (later - earlier)
            }
            _ => f64::NAN,
        }
    };
    Channel { values: others.iter().map(at).collect(), ..channel }
}
