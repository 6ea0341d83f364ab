//! Typed values from a JSON file.

use json_comments::StripComments;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::one_line;

/// The keys of a JSON object that may have comments.
pub(super) fn parse(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_reader(StripComments::new(text.as_bytes()))
        .map_err(|cause| format!("is not valid JSON: {cause}"))
}

/// The value that these keys lead to, if they lead to one. In a list, a key is an index.
pub(super) fn optional<T: DeserializeOwned>(
    root: &Value,
    keys: &[&str],
) -> Result<Option<T>, String> {
    let found = keys.iter().try_fold(root, |parent, key| match parent {
        Value::Array(list) => list.get(key.parse::<usize>().ok()?),
        _ => parent.get(key),
    });
    found.map(|value| value_as(&keys.join(" "), value)).transpose()
}

pub(super) fn required<T: DeserializeOwned>(root: &Value, keys: &[&str]) -> Result<T, String> {
    optional(root, keys)?.ok_or_else(|| missing(keys))
}

/// The fault of a file in which these keys lead nowhere.
pub(super) fn missing(keys: &[&str]) -> String {
    format!("has no `{}`; add it", one_line(&keys.join(" ")))
}

/// A value as `T`. An error names the `place` of the value in its file.
pub(super) fn value_as<T: DeserializeOwned>(place: &str, value: &Value) -> Result<T, String> {
    T::deserialize(value).map_err(|cause| format!("`{place}`: {cause}"))
}

/// A bushing's stiffness in N/mm, and then in N mm/deg about the axes that its joint holds and about
/// those that it leaves free. Chrono has them in N/m and N m/rad.
pub(super) fn bushing_rates(place: &str, data: &Value) -> Result<(f64, f64, f64), String> {
    let turning =
        |value: &Value| Ok::<_, String>(1e3 * value_as::<f64>(place, value)?.to_radians());
    let linear = value_as::<f64>(place, &data["Stiffness Linear"])? / 1e3;
    let free = data["DOF"].get("Stiffness Rotational").map_or(Ok(0.0), turning)?;
    Ok((linear, turning(&data["Stiffness Rotational"])?, free))
}
