//! Typed values from a JSON file.

use serde::de::DeserializeOwned;
use serde_json::Value;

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
