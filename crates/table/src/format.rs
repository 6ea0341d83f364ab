//! Tells what kind of file a table is in. The first bytes decide, since programs save text as `.xls` too.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Workbook,
    Mat,
    Mdf,
    /// A format that is not read, with what it is and what to do.
    Unread(&'static str, &'static str),
}

const AS_CSV: &str = "export it as CSV";
const AS_TABLE: &str = "give a table, as CSV or as a workbook";

/// The bytes with which each format starts. The first that fits counts.
const SIGNATURES: [(&[u8], Format); 19] = [
    (b"PK\x03\x04", Format::Workbook),
    (b"\xd0\xcf\x11\xe0", Format::Workbook),
    (b"MATLAB 7.3", Format::Unread("a MATLAB 7.3 file", "save it again with the option -v7")),
    (b"MATLAB 5", Format::Mat),
    (b"MDF     4", Format::Mdf),
    (b"UnFinMF ", Format::Mdf),
    (b"MDF     ", Format::Unread("an MDF 3 file", "convert it to MDF 4, or export it as CSV")),
    (b"\x89HDF", Format::Unread("an HDF5 file", AS_CSV)),
    (b"TDSm", Format::Unread("a LabVIEW TDMS file", AS_CSV)),
    (b"PAR1\x15", Format::Unread("a Parquet file", AS_CSV)),
    (b"FORMAT\0", Format::Unread("an MTS RPC III file", AS_CSV)),
    (b"SQLite format 3", Format::Unread("an SQLite database", AS_CSV)),
    (b"\x93NUMPY", Format::Unread("a NumPy array", AS_CSV)),
    (b"<hCNF", Format::Unread("an AiM log", "export it as CSV from Race Studio")),
    (b"\x1f\x8b", Format::Unread("a gzip archive", "unpack it")),
    (b"%PDF-", Format::Unread("a PDF document", AS_TABLE)),
    (b"\x89PNG", Format::Unread("a picture", AS_TABLE)),
    (b"\xff\xd8\xff", Format::Unread("a picture", AS_TABLE)),
    (b"ISO-10303-21", Format::Unread("a STEP model", "export its points as CSV from your CAD")),
];

/// Binary formats that have no signature to go by.
const EXTENSIONS: [(&str, Format); 7] = [
    ("mat", Format::Unread("a MATLAB 4 file", "save it again with the option -v7")),
    ("ld", Format::Unread("a MoTeC log", "export it as CSV or as a MAT file from i2")),
    ("xrk", Format::Unread("an AiM log", "export it as CSV from Race Studio")),
    ("xrz", Format::Unread("an AiM log", "export it as CSV from Race Studio")),
    ("drk", Format::Unread("an AiM log", "export it as CSV from Race Studio")),
    ("dxd", Format::Unread("a Dewesoft log", AS_CSV)),
    ("bin", Format::Unread("raw data", "give its .erd file if it has one, or export it as CSV")),
];

impl Format {
    /// What cannot be opened counts as text, whose reader says why. So does a pipe, which cannot be read twice.
    pub fn of(path: &Path) -> Self {
        let mut start = Vec::new();
        if path.is_file() {
            _ = File::open(path).and_then(|file| file.take(128).read_to_end(&mut start));
        }
        let by_signature = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
        // The first 116 bytes of a MAT file are free text.
        let by_mat_version = matches!(start.get(124..), Some(b"\0\x01IM" | b"\x01\0MI"));
        let has = |wanted: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let is_utf_16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
        let is_binary = start.iter().any(|&byte| byte < b'\t') && !is_utf_16;
        let by_extension = EXTENSIONS.iter().find(|(extension, _)| is_binary && has(extension));
        (by_signature.map(|it| it.1))
            .or(by_mat_version.then_some(Self::Mat))
            .or(by_extension.map(|it| it.1))
            .unwrap_or(Self::Text)
    }
}

/// Whether a file is an Excel or OpenDocument workbook.
pub fn is_workbook(path: &Path) -> bool {
    Format::of(path) == Format::Workbook
}

/// Whether a file is of none of the known binary formats.
pub fn is_text(path: &Path) -> bool {
    Format::of(path) == Format::Text
}
