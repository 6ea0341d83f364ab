//! One value of a nested file, with the keys that lead to it.

use glam::DVec3;
use indexmap::IndexMap;

use crate::names::runs;
use crate::text::one_line;
use crate::units;

/// A file of hard points has far fewer values.
pub(super) const MOST_LEAVES: usize = 50_000;

pub(super) fn too_many() -> String {
    format!("is over the limit of {MOST_LEAVES} values for hard points")
}

#[derive(Clone, Debug)]
pub(super) struct Leaf {
    /// The keys, from the outermost on. An entry of a list that has no name is `#1`, `#2` and so on.
    pub path: Vec<String>,
    /// Its line, if the reader knows that.
    pub line: Option<usize>,
    /// The comment on that line, which may say what a short name means.
    pub comment: String,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(f64),
    Point(DVec3),
    Text(String),
}

impl Leaf {
    /// Where it stands, for a message.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("line {line}"),
            None => format!("key `{}`", one_line(&self.path.join("."))),
        }
    }
}

/// The axis that a key names, and the rest of the key: of `x`, `lca_x_mm`, `x_lca` or `LCAx`.
fn axis_and_stem(key: &str) -> Option<(usize, String)> {
    let axis_of = |word: &str| ["x", "y", "z"].iter().position(|it| it.eq_ignore_ascii_case(word));
    let mut words = runs(key);
    if let Some(at) = words.iter().rposition(|word| axis_of(word).is_some()) {
        return Some((axis_of(&words.remove(at))?, words.join("_")));
    }
    let at = words.iter().rposition(|word| units::length(word).is_none())?;
    let last_letter = words[at].pop()?.to_string();
    Some((axis_of(&last_letter)?, words.join("_")))
}

/// Makes one point of each three numbers whose keys differ only in naming x, y and z. It stands
/// where the first of them did.
pub(super) fn with_coordinates_joined(leaves: Vec<Leaf>) -> Vec<Leaf> {
    let mut triples = IndexMap::<Vec<String>, [Option<(usize, f64)>; 3]>::new();
    for (index, leaf) in leaves.iter().enumerate() {
        if let (Value::Number(value), [parent @ .., key]) = (&leaf.value, &leaf.path[..])
            && let Some((axis, stem)) = axis_and_stem(key)
        {
            let path = parent.iter().cloned().chain(Some(stem).filter(|it| !it.is_empty()));
            triples.entry(path.collect()).or_default()[axis].get_or_insert((index, *value));
        }
    }
    let mut leaves: Vec<_> = leaves.into_iter().map(Some).collect();
    for (path, triple) in triples {
        let [Some(x), Some(y), Some(z)] = triple else { continue };
        let value = Value::Point(DVec3::new(x.1, y.1, z.1));
        leaves[x.0] = leaves[x.0].take().map(|first| Leaf { path, value, ..first });
        (leaves[y.0], leaves[z.0]) = (None, None);
    }
    leaves.into_iter().flatten().collect()
}
