//! An OpenCRG file together with the files that it refers to.

use std::env;
use std::path::PathBuf;

use input::File;

use super::header::Header;
use super::values::Values;

const LARGEST_FILE: u64 = 1 << 30;
/// The most files that one surface is made of. It also ends a circle of references.
const MOST_FILES: usize = 16;

/// What a file and those that it refers to hold together.
#[derive(Default)]
pub(super) struct Surface {
    /// The header of the file with the rows, and the rows' bytes.
    pub data: Option<(Header, Vec<u8>)>,
    pub modifiers: Option<Values>,
    pub options: Option<Values>,
}

impl Surface {
    pub fn open(file: &File) -> Result<Self, String> {
        Self::open_counted(file, &mut 0)
    }

    /// A file's own rows, modifiers and options take the place of those that it refers to. Among
    /// the files that it refers to, the later definition holds.
    fn open_counted(file: &File, opened: &mut usize) -> Result<Self, String> {
        *opened += 1;
        // A reference to a pipe or a device could block forever.
        let is_special = !file.is_in_memory() && file.exists() && !file.path().is_file();
        if *opened > 1 && is_special {
            return Err("is no plain file".to_owned());
        }
        // The message becomes a clause about the file that refers to this one.
        let mut bytes =
            file.bytes(LARGEST_FILE).map_err(|error| error.message().to_string())?.into_owned();
        let (mut header, rows_start) = Header::read(&bytes);
        let mut surface = Self::default();
        for reference in &header.references {
            if *opened >= MOST_FILES {
                return Err(format!("refers to itself, or to over {MOST_FILES} files"));
            }
            let target = file.linked(expanded(reference)?);
            let other = Self::open_counted(&target, opened).map_err(|cause| match *opened {
                MOST_FILES.. => cause,
                _ => format!("refers to `{}`, which {cause}", reference.escape_debug()),
            })?;
            surface.data = other.data.or(surface.data);
            if let Some(later) = other.modifiers {
                surface.modifiers.get_or_insert_default().extend(later);
            }
            if let Some(later) = other.options {
                surface.options.get_or_insert_default().extend(later);
            }
        }
        surface.modifiers = header.modifiers.take().or(surface.modifiers);
        surface.options = header.options.take().or(surface.options);
        if let Some(start) = rows_start.filter(|_| !header.channels.is_empty()) {
            bytes.drain(..start);
            surface.data = Some((header, bytes));
        }
        Ok(surface)
    }
}

/// A path in which each part such as `$roads` is replaced by that environment variable.
fn expanded(reference: &str) -> Result<PathBuf, String> {
    let part = |part: &str| match part.strip_prefix('$') {
        Some(name) => env::var(name).map_err(|_| {
            format!(
                "refers to the environment variable `{}`, which is not set",
                name.escape_debug()
            )
        }),
        None => Ok(part.to_owned()),
    };
    Ok(reference.split('/').map(part).collect::<Result<Vec<_>, _>>()?.join("/").into())
}
