//! Puts a damper under another key of a file, and keeps the comments that the old key had.

use toml_edit::{Item, Key, RawString};

/// Replaces a table's key `old` with `new`, in the same place. A table that lacks `old` gains `new`.
pub(crate) fn replace_key(table: &mut Item, old: &str, new: &str, mut item: Item) {
    let Some(full) = table.as_table_mut().filter(|table| table.contains_key(old)) else {
        if let Some(table) = table.as_table_like_mut() {
            table.remove(old);
            table.insert(new, item);
        }
        return;
    };
    let names: Vec<_> = full.iter().map(|(name, _)| name.to_owned()).collect();
    let place = names.iter().position(|name| name == old).unwrap_or(names.len());
    // A table keeps its keys in the order of insertion, so the later ones are taken out and put back.
    let mut moved =
        Vec::from_iter(names[place..].iter().filter_map(|name| full.remove_entry(name)));
    let (old_key, old_item) = moved.remove(0);
    let mut key = Key::new(new);
    let after = old_item.as_value().map(|value| value.decor().clone()).unwrap_or_default();
    match &mut item {
        Item::Value(value) => {
            key = key.with_leaf_decor(old_key.leaf_decor().clone());
            *value.decor_mut() = after;
        }
        Item::Table(section) => {
            let text =
                |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or("").to_owned();
            let above = text(old_key.leaf_decor().prefix());
            section.decor_mut().set_prefix(format!("\n{}", above.trim_start()));
            section.decor_mut().set_suffix(text(after.suffix()));
        }
        _ => {}
    }
    for (key, item) in [(key, item)].into_iter().chain(moved) {
        full.insert_formatted(&key, item);
    }
}
