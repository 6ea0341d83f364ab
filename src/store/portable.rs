//! A study's text without the names of its author's folders, so that a run can be sent to others.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Value};

/// The text with each file that it names cut down to the file's own name. A word of the simulator's
/// command is cut if it is a script, or lies in one of the `private` folders; an installed
/// program such as `/opt/solver/bin/solve` stays.
pub(super) fn without_folders(study: &str, private: &[PathBuf]) -> String {
    edited(study, |document| {
        for key in [&["suspension"][..], &["surrogate", "table"], &["simulator", "files"]] {
            cut_paths(find(document, key), |_| true);
        }
        cut_paths(find(document, &["simulator", "command"]), |word| {
            let is_script = word.extension().is_some_and(|ending| {
                study::SCRIPTS.iter().any(|script| ending.eq_ignore_ascii_case(script))
            });
            is_script || private.iter().any(|folder| word.starts_with(folder))
        });
    })
}

/// The text with no files listed for its simulator, for a reader that simulates nothing.
pub(super) fn without_model_files(study: &str) -> String {
    edited(study, |document| {
        if let Some(simulator) = find(document, &["simulator"]).and_then(Item::as_table_like_mut) {
            simulator.remove("files");
        }
    })
}

/// The last part of a path, as text.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// Text that is no TOML stays as it is, for its reader to refuse.
fn edited(text: &str, edit: impl FnOnce(&mut DocumentMut)) -> String {
    let Ok(mut document) = text.parse::<DocumentMut>() else { return text.to_owned() };
    edit(&mut document);
    document.to_string()
}

fn find<'a>(document: &'a mut DocumentMut, key: &[&str]) -> Option<&'a mut Item> {
    key.iter()
        .try_fold(document.as_item_mut(), |item, name| item.as_table_like_mut()?.get_mut(name))
}

/// Cuts a path, or each in a list, down to its last part if it `is_private`.
fn cut_paths(item: Option<&mut Item>, is_private: impl Fn(&Path) -> bool) {
    let cut = |value: &mut Value| {
        let Some(word) = value.as_str() else { return };
        // An option may be written as `--model=/some/path`.
        let (option, path) = match word.split_once('=').filter(|_| word.starts_with('-')) {
            Some((option, path)) => (format!("{option}="), Path::new(path)),
            None => (String::new(), Path::new(word)),
        };
        if is_private(path) && path.parent().is_some_and(|folder| folder != Path::new("")) {
            *value = (option + &file_name(path)).into();
        }
    };
    match item.and_then(Item::as_value_mut) {
        Some(Value::Array(list)) => list.iter_mut().for_each(cut),
        Some(value) => cut(value),
        None => {}
    }
}
