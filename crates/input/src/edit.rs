//! Finds and changes values in a TOML document by their dotted keys, and keeps all else as typed.

use toml_edit::{InlineTable, Item, Table, TableLike, Value};

/// The entry of a table with which a dotted key starts, and the rest of the key. A name may itself
/// hold dots, as `"points.lca_outer"` does under `[variables]`, so the longest name wins.
fn split<'k>(table: &dyn TableLike, key: &'k str) -> Option<(&'k str, Option<&'k str>)> {
    let ends = key.match_indices('.').map(|(end, _)| end).chain([key.len()]);
    let end = ends.rev().find(|&end| table.contains_key(&key[..end]))?;
    Some((&key[..end], key.get(end + 1..)))
}

/// In a list of tables, the index of the one that a dotted key leads into, and the rest of the key.
/// The key starts with that index, from 0. In a list of one it need not.
fn split_at_index<'k>(list: &Item, key: &'k str) -> Option<(usize, &'k str)> {
    list.get(0).filter(|first| first.is_table_like())?;
    let numbered = key.split_once('.').and_then(|(index, rest)| Some((index.parse().ok()?, rest)));
    numbered.or(list.get(1).is_none().then_some((0, key)))
}

/// The item at a dotted key.
pub(crate) fn find<'a>(item: &'a Item, key: &str) -> Option<&'a Item> {
    if let Some((index, rest)) = split_at_index(item, key) {
        return find(item.get(index)?, rest);
    }
    let table = item.as_table_like()?;
    let (name, rest) = split(table, key)?;
    let child = table.get(name)?;
    rest.map_or(Some(child), |rest| find(child, rest))
}

/// The bytes of the deepest name along a dotted key that the document has.
pub(crate) fn locate(item: &Item, key: &str) -> Option<std::ops::Range<usize>> {
    let table = item.as_table_like()?;
    let (name, rest) = split(table, key)?;
    let (name, child) = table.get_key_value(name)?;
    rest.and_then(|rest| locate(child, rest)).or(name.span())
}

/// Sets a dotted key, and adds the tables that it lacks. It fails, with the result `None`, if the
/// key leads through a value that is no table.
pub(crate) fn set(item: &mut Item, key: &str, new: Value) -> Option<()> {
    if let Some((index, rest)) = split_at_index(item, key) {
        return set(item.get_mut(index)?, rest, new);
    }
    let is_inline = item.is_inline_table();
    let table = item.as_table_like_mut()?;
    let first_name = || key.split_once('.').map_or((key, None), |(name, rest)| (name, Some(rest)));
    let (name, rest) = split(table, key).unwrap_or_else(first_name);
    let Some(rest) = rest else {
        match table.get_mut(name) {
            Some(Item::Value(old)) => replace(old, new),
            Some(old) => *old = spread_out(new),
            None => _ = table.insert(name, Item::Value(new)),
        }
        return Some(());
    };
    if !table.contains_key(name) {
        let mut added = Table::new();
        added.set_implicit(true);
        table.insert(name, if is_inline { InlineTable::new().into() } else { Item::Table(added) });
    }
    set(table.get_mut(name)?, rest, new)
}

/// Removes a dotted key, and returns what it held.
pub(crate) fn remove(item: &mut Item, key: &str) -> Option<Item> {
    if let Some((index, rest)) = split_at_index(item, key) {
        return remove(item.get_mut(index)?, rest);
    }
    match (&mut *item, key.parse()) {
        (Item::ArrayOfTables(list), Ok(index)) if index < list.len() => {
            return Some(Item::Table(list.remove(index)));
        }
        (Item::Value(Value::Array(list)), Ok(index)) if index < list.len() => {
            return Some(list.remove(index).into());
        }
        _ => {}
    }
    let table = item.as_table_like_mut()?;
    match split(table, key)? {
        (name, None) => table.remove(name),
        (name, Some(rest)) => remove(table.get_mut(name)?, rest),
    }
}

/// A value to stand where a `[table]` stood.
fn spread_out(value: Value) -> Item {
    match value {
        Value::InlineTable(table) => Item::Table(table.into_table()),
        other => Item::Value(other),
    }
}

/// Replaces a value and keeps the comment beside it. An equal number keeps its spelling too.
fn replace(old: &mut Value, new: Value) {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| replace(old, new));
        }
        (old, new) if number(&new).is_some() && number(old) == number(&new) => {}
        (old, mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// Appends every value under its dotted key, in one spelling.
pub(crate) fn flatten(key: &str, item: &Item, values: &mut Vec<(String, String)>) {
    if let Some(table) = item.as_table_like() {
        for (name, item) in table.iter() {
            flatten(&joined(key, name), item, values);
        }
    } else if let Ok(value) = item.clone().into_value() {
        values.push((key.to_owned(), spelled(&value)));
    }
}

/// The dotted key of an entry in the table at `key`, which is empty for the document itself.
pub(crate) fn joined(key: &str, name: &str) -> String {
    if key.is_empty() || name.is_empty() { format!("{key}{name}") } else { format!("{key}.{name}") }
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Array(list) => {
            format!("[{}]", list.iter().map(spelled).collect::<Vec<_>>().join(", "))
        }
        Value::InlineTable(table) => {
            let entries: Vec<_> =
                table.iter().map(|(name, value)| format!("{name} = {}", spelled(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        Value::String(text) => format!("{:?}", text.value()),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Boolean(flag) => flag.value().to_string(),
        Value::Datetime(time) => time.value().to_string(),
    }
}
