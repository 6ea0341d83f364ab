//! The values of a JSON, a TOML or a YAML file, as leaves.

use glam::DVec3;
use json_comments::StripComments;
use serde_json::Value as Tree;

use super::leaf::{Leaf, MOST_LEAVES, Value, too_many};
use crate::text::one_line;

/// A list's entry that has one of these keys is called by that key's text.
const NAME_KEYS: [&str; 5] = ["name", "label", "point", "key", "id"];

pub(super) fn of_json(text: &str) -> Result<Vec<Leaf>, String> {
    let tree = serde_json::from_reader(StripComments::new(text.as_bytes()));
    leaves(&tree.map_err(|cause| format!("is no valid JSON: {cause}"))?)
}

pub(super) fn of_toml(text: &str) -> Result<Vec<Leaf>, String> {
    let tree = toml_edit::de::from_str(text);
    leaves(&tree.map_err(|cause| format!("is no valid TOML: {cause}"))?)
}

pub(super) fn of_yaml(text: &str) -> Result<Vec<Leaf>, String> {
    // YAML 1.1 would read the key `y` as "yes".
    let options = serde_saphyr::options! { strict_booleans: true };
    let tree = serde_saphyr::from_str_with_options(text, options);
    leaves(&tree.map_err(|cause| format!("is no valid YAML: {cause}"))?)
}

fn leaves(tree: &Tree) -> Result<Vec<Leaf>, String> {
    let mut leaves = Vec::new();
    add(tree, &mut Vec::new(), &mut leaves)?;
    Ok(leaves)
}

/// A number, also if it is written as a text.
fn number(tree: &Tree) -> Option<f64> {
    tree.as_f64().or_else(|| tree.as_str()?.trim().parse().ok()).filter(|it| it.is_finite())
}

fn point(entries: &[Tree]) -> Option<DVec3> {
    let [x, y, z] = entries else { return None };
    Some(DVec3::new(number(x)?, number(y)?, number(z)?))
}

fn add(tree: &Tree, path: &mut Vec<String>, leaves: &mut Vec<Leaf>) -> Result<(), String> {
    let mut add_under = |key: &str, child: &Tree| {
        path.push(one_line(key));
        add(child, path, leaves).map(|()| _ = path.pop())
    };
    let value = match tree {
        Tree::Object(table) => return table.iter().try_for_each(|(key, it)| add_under(key, it)),
        Tree::Array(list) => match (point(list), &list[..]) {
            (Some(point), _) => Value::Point(point),
            // A row of a table: a name and its coordinates.
            (_, [Tree::String(name), rest @ ..]) if point(rest).is_some() => {
                return add_under(name, &rest.into());
            }
            // A curve, or another list of plain values, holds no point.
            _ if list.iter().all(|entry| !entry.is_array() && !entry.is_object()) => return Ok(()),
            _ => {
                return list.iter().zip(1..).try_for_each(|(entry, number)| {
                    let name = NAME_KEYS.iter().find_map(|key| entry.get(key)?.as_str());
                    add_under(name.unwrap_or(&format!("#{number}")), entry)
                });
            }
        },
        _ => match (number(tree), tree.as_str()) {
            (Some(number), _) => Value::Number(number),
            (_, Some(text)) => Value::Text(one_line(text)),
            _ => return Ok(()),
        },
    };
    leaves.push(Leaf { path: path.clone(), line: None, comment: String::new(), value });
    if leaves.len() > MOST_LEAVES { Err(too_many()) } else { Ok(()) }
}
