//! UMTRI's ERD files, in which road profiles are exchanged.
//!
//! The second line gives the layout. Each later line has a keyword in its first eight columns, up to
//! `END`. Numbers in text follow that, and binary ones are in a `.bin` file of the same name.

use std::collections::HashMap;

use input::File;

use crate::limits::MOST_BYTES;
use crate::worksheet::{Channel, Worksheet, check_size};

const KEYWORD_WIDTH: usize = 8;
const LONGEST_HEADER: usize = 10_000;

pub(crate) fn recognizes(text: &str) -> bool {
    text.trim_start().starts_with("ERDFILE")
}

/// The channels of a `file` with this `text`, after one for the distance or the time.
pub(crate) fn read(file: &File, text: &str) -> Result<Worksheet, String> {
    let mut lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).skip(1);
    let layout = numbers(lines.next().unwrap_or_default()).unwrap_or_default();
    let &[width, length, _, _, storage, step, ..] = &layout[..] else {
        return Err("is an ERD file, whose second line should have six numbers or more".into());
    };
    if width < 1.0 || !step.is_normal() {
        return Err("is an ERD file with no channel, or with no step between its samples".into());
    }
    let width = width as usize;
    check_size(length as usize, width)?;
    let keywords = keywords(&mut lines)?;

    // The last digit is the type of the numbers. From 10 on, one whole channel follows another.
    let is_by_channel = storage >= 10.0;
    let beside = || file.linked(file.path().with_extension("bin").file_name().unwrap_or_default());
    let binary = || {
        Ok::<_, String>(
            beside().bytes(MOST_BYTES as u64 / 4).map_err(|it| it.to_string())?.into_owned(),
        )
    };
    let values: Vec<f64> = match storage as i64 {
        0 | 10 => binary()?.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it).into()).collect(),
        1 | 11 => binary()?.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it).into()).collect(),
        5 | 15 => lines.map(numbers).collect::<Result<Vec<_>, _>>()?.concat(),
        _ => return Err(format!("is an ERD file of the unknown type {storage}")),
    };
    let length = if length > 0.0 { length as usize } else { values.len().div_ceil(width) };
    if values.len() != length * width {
        let count = values.len();
        return Err(format!("has {count} numbers, and not {length} for each of {width} channels"));
    }
    check_size(length, width + 1)?;

    let value_of = |keyword| keywords.get(keyword).map_or("", String::as_str);
    let field = |keyword, index: usize, size| {
        String::from_iter(value_of(keyword).chars().skip(index * size).take(size)).trim().to_owned()
    };
    let (gains, offsets) = (numbers(value_of("GAIN"))?, numbers(value_of("OFFSET"))?);
    let start = numbers(value_of("XSTART"))?.first().copied().unwrap_or(0.0);
    let mut channels = vec![Channel {
        name: Some(value_of("XLABEL").trim())
            .filter(|it| !it.is_empty())
            .unwrap_or("Distance")
            .into(),
        unit: value_of("XUNITS").trim().into(),
        values: (0..length).map(|row| start + row as f64 * step).collect(),
    }];
    for index in 0..width {
        let (gain, offset) = (gains.get(index).unwrap_or(&1.0), offsets.get(index).unwrap_or(&0.0));
        let place = |row| if is_by_channel { index * length + row } else { row * width + index };
        let short_name = Some(field("SHORTNAM", index, 8)).filter(|name| !name.is_empty());
        channels.push(Channel {
            name: short_name.unwrap_or_else(|| field("LONGNAME", index, 32)),
            unit: field("UNITSNAM", index, 8),
            values: (0..length).map(|row| gain * values[place(row)] + offset).collect(),
        });
    }
    Worksheet::of_channels("ERD".into(), channels)
}

/// Takes the lines up to `END`, and returns each keyword's value. A line that starts with `&80`
/// goes on from column 80 of the line before.
fn keywords<'a>(
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<HashMap<String, String>, String> {
    let (mut keywords, mut last) = (HashMap::<_, String>::new(), String::new());
    for line in lines.take(LONGEST_HEADER) {
        let keyword = String::from_iter(line.chars().take(KEYWORD_WIDTH)).trim().to_uppercase();
        let value = String::from_iter(line.chars().skip(KEYWORD_WIDTH));
        if keyword.trim_end_matches([',', ';']) == "END" {
            return Ok(keywords);
        } else if let Some(Ok(column)) = keyword.strip_prefix('&').map(str::parse::<u16>) {
            let line_width = usize::from(column).saturating_sub(KEYWORD_WIDTH).clamp(1, 2000);
            let before = keywords.entry(last.clone()).or_default();
            let length = before.chars().count();
            *before += &(" ".repeat(length.next_multiple_of(line_width) - length) + &value);
        } else {
            keywords.insert(keyword.clone(), value);
            last = keyword;
        }
    }
    Err("is an ERD file with no line `END` under its header".into())
}

/// The numbers in a line. Fortran writes a negative number that fills its field right after the last one.
fn numbers(line: &str) -> Result<Vec<f64>, String> {
    let mut numbers = Vec::new();
    for mut word in line.split([' ', '\t', ',', ';']) {
        while !word.is_empty() {
            let is_sign =
                |&(at, _): &(usize, &str)| at > 0 && !word[..at].ends_with(['e', 'E', 'D']);
            let end = word.match_indices('-').find(is_sign).map_or(word.len(), |(at, _)| at);
            let shown = || String::from_iter(word.chars().take(40));
            let number = word[..end].replace('D', "E").parse();
            numbers
                .push(number.map_err(|_| format!("has `{}` where a number should be", shown()))?);
            word = &word[end..];
        }
    }
    Ok(numbers)
}
