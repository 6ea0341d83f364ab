//! Default load cases that suit a model car.

use input::Source;

use crate::{LoadCase, LoadCases, SuspensionFile};

/// The half track, in mm, of the passenger car that the defaults are made for.
pub(crate) const USUAL_HALF_TRACK: f64 = 750.0;
/// A car with a smaller half track than this, in mm, is a model.
const MODEL_HALF_TRACK: f64 = 300.0;

/// A model's load cases, in which each extent that its file leaves out is scaled down: motions with
/// its size, and forces with the cube of that, as its weight is. Other cars have none.
pub(crate) fn load_cases(
    source: &Source,
    file: &SuspensionFile,
) -> Result<Option<LoadCases>, input::Error> {
    let half_track = file.points.get("wheel_center").map_or(f64::NAN, |center| center.0[1]);
    if !(1.0..MODEL_HALF_TRACK).contains(&half_track) {
        return Ok(None);
    }
    let (size, usual, given) =
        (half_track / USUAL_HALF_TRACK, LoadCases::default(), source.values());
    let scaled = |case: LoadCase| {
        let key = format!("load_cases.{}", case.key());
        let limit = *usual.inputs(case).last()?;
        let limit = limit * size.powi(if case.input().motion().is_some() { 1 } else { 3 });
        // Two digits, so that the rows fall on round numbers.
        let limit = format!("{limit:.1e}").parse().ok()?;
        (usual.has(case) && given.iter().all(|(other, _)| *other != key)).then_some((key, [limit]))
    };
    let limits: Vec<_> = LoadCase::ALL.into_iter().filter_map(scaled).collect();
    let text = source.with_numbers(limits.iter().map(|(key, limit)| (key.as_str(), &limit[..])));
    Ok(Some(Source::new(source.path(), text)?.parse::<SuspensionFile>()?.load_cases))
}
