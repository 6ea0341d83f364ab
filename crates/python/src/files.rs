//! Files in memory, as Python gives and takes them.

use std::collections::HashMap;
use std::path::PathBuf;

use jounce::input::MemoryFiles;
use pyo3::pybacked::PyBackedBytes;

/// Each file's contents by its name, from Python.
pub type Given = HashMap<PathBuf, PyBackedBytes>;

/// Each file's name and contents, for Python.
pub type Listed = Vec<(String, Vec<u8>)>;

/// Python's files, for the library.
pub fn in_memory(files: Given) -> MemoryFiles {
    let mut memory = MemoryFiles::default();
    for (name, contents) in files {
        memory.insert(name, &*contents);
    }
    memory
}

/// The library's files, for Python.
pub fn listed(memory: &MemoryFiles) -> Listed {
    memory.iter().map(|(name, contents)| (name.display().to_string(), contents.into())).collect()
}
