//! Changes what a study may vary, one value at a time.

use indexmap::IndexMap;
use input::{Error, Source};

use crate::file::RangeEntry;
use crate::variables::listed_in;

/// A study's document in which the value at `key`, such as `points.lca_outer`, has these `bounds`,
/// or is fixed if it has none. Entries for its single coordinates go, and an entry that lists it
/// among others keeps only those.
pub fn with_variable(
    study: &Source,
    key: &str,
    bounds: Option<RangeEntry>,
) -> Result<Source, Error> {
    const TABLE: &str = "variables";
    let entries = study.get::<IndexMap<String, RangeEntry>>(TABLE)?.unwrap_or_default();
    let is_own = |listed: &String| {
        listed == key || listed.rsplit_once('.').is_some_and(|(whole, _axis)| whole == key)
    };
    let mut changed = study.clone();
    for (list, entry) in RangeEntry::by_key(&entries) {
        let (own, others): (Vec<_>, Vec<_>) = listed_in(&list).into_iter().partition(is_own);
        if own.is_empty() {
            continue;
        }
        if let Some(bounds) = bounds.as_ref().filter(|_| list == key) {
            // Changing it in its place keeps its comment.
            changed.set(&format!("{TABLE}.{key}"), bounds)?;
            return Ok(changed);
        }
        changed.remove(&format!("{TABLE}.{list}"))?;
        // A dotted key that was typed without its quotes leaves empty tables behind.
        for (dot, _) in list.rmatch_indices('.') {
            let table = format!("{TABLE}.{}", &list[..dot]);
            if changed.get::<IndexMap<String, RangeEntry>>(&table)?.is_some_and(|it| it.is_empty())
            {
                changed.remove(&table)?;
            }
        }
        if !others.is_empty() {
            changed.set_entry(TABLE, &others.join(", "), entry)?;
        }
    }
    if let Some(bounds) = bounds {
        changed.set_entry(TABLE, key, bounds)?;
    }
    Ok(changed)
}
