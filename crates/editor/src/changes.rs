//! Changes to the documents' texts. Nothing here checks the models that they describe.

use indexmap::IndexMap;
use input::{Error, Invalid, Source};
use serde_json::Value;
use study::file::RangeEntry;

use crate::design::Design;
use crate::files::{Files, Role, Texts};
use crate::request::Change;
use crate::typed;

/// A hard point is freed by this share of the wheel's radius, and any other value by this share of itself.
const USUAL_FREEDOM: [f64; 2] = [1.0 / 12.0, 0.25];

/// The texts, with one document changed.
pub(crate) fn edited(
    files: &Files,
    role: Role,
    change: impl FnOnce(&mut Source) -> Result<(), Error>,
) -> Result<Texts, Error> {
    let mut source = files.source(role)?;
    change(&mut source).map_err(|error| error.with_file(&files.paths[&role]))?;
    let mut texts = files.texts.clone();
    texts.insert(role, source.text().to_owned());
    Ok(texts)
}

/// The texts with typed values in place.
pub(crate) fn with_typed(files: &Files, changes: &[Change]) -> Result<Texts, Error> {
    changes.iter().try_fold(files.texts.clone(), |texts, Change { file, key, text }| {
        edited(&files.with_texts(texts), *file, |source| {
            let (key, old) = (key.trim(), source.get::<Value>(key.trim())?);
            match text.trim() {
                "" if old.is_none() => Ok(()),
                "" => source.remove(key),
                text => {
                    let value = typed::value(text, old.as_ref());
                    source.set(key, value.map_err(|cause| Invalid::new(key, cause))?)
                }
            }
        })
    })
}

/// The texts with a value free to move by as much as was typed, or fixed if nothing is given.
pub(crate) fn with_freedom(
    design: &Design,
    key: &str,
    within: Option<&str>,
) -> Result<Texts, Error> {
    let at_key = |cause: String| Invalid::new(key, cause);
    let numbers = design.model.parameters().get(key);
    let numbers = numbers.ok_or_else(|| at_key("there is no such value".into()))?;
    let usual = || match design.model.on_axle(key).filter(|(_, own)| own.contains("points.")) {
        Some((axle, _)) => {
            vec![(USUAL_FREEDOM[0] * design.model.axles()[axle].wheel_radius_mm()).ceil()]
        }
        None => numbers.iter().map(|it| with_digits(USUAL_FREEDOM[1] * it.abs(), 2)).collect(),
    };
    let bounds = |text: &str| {
        let text = text.trim().trim_start_matches('±');
        let distances = match typed::number(text, false) {
            _ if text.is_empty() => usual(),
            Ok(distance) => vec![distance],
            Err(_) => typed::numbers(text).map_err(at_key)?,
        };
        let advice = "give it room to move: a distance above zero";
        Invalid::unless(distances.iter().any(|&distance| distance > 0.0), key, advice)?;
        Ok::<_, Invalid>(match distances[..] {
            [distance] => RangeEntry::within(distance),
            _ => RangeEntry::Table([("within".into(), RangeEntry::List(distances))].into()),
        })
    };
    let bounds = within.map(bounds).transpose()?;
    edited(&design.files, Role::Study, |source| {
        *source = study::with_variable(source, key, bounds)?;
        Ok(())
    })
}

/// A number to so many significant digits.
pub(crate) fn with_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// `theirs`, with each value that `mine` has changed, added or removed since `base`. Where both have
/// changed one value, mine holds.
pub fn merged(base: &str, mine: &str, theirs: &str) -> Result<String, Error> {
    let (mine, mut merged) = (Source::new("", mine)?, Source::new("", theirs)?);
    let before: IndexMap<_, _> = Source::new("", base)?.values().into_iter().collect();
    let after: IndexMap<_, _> = mine.values().into_iter().collect();
    for key in before.keys().filter(|&key| !after.contains_key(key)) {
        // The largest table that is gone from mine goes whole, since an empty one is no value.
        let mut ends = key.match_indices('.').map(|(end, _)| end).chain([key.len()]);
        let is_gone = |&end: &usize| {
            let is_named =
                |source: &Source| matches!(source.get::<Value>(&key[..end]), Ok(Some(_)));
            !is_named(&mine) && is_named(&merged)
        };
        if let Some(end) = ends.find(is_gone) {
            merged.remove(&key[..end])?;
        }
    }
    for (key, _) in after.iter().filter(|&(key, value)| before.get(key) != Some(value)) {
        merged.set(key, mine.get::<Value>(key)?)?;
    }
    Ok(merged.text().to_owned())
}
