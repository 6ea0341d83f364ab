//! A long log, read a piece at a time so that its text is never held whole.
//!
//! Each piece is parsed below the file's first lines, which give it the same header, separator and
//! first date as the others.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use input::Error;

use crate::limits::MOST_ROWS;
use crate::{Sheet, Table, is_text};

/// The size of the file's first lines, and that of each later piece.
const HEAD_BYTES: u64 = 1 << 20;
const PIECE_BYTES: u64 = 48 << 20;

/// A table of any length up to the limit on rows.
#[derive(Debug)]
pub struct Pieces {
    head: Table,
    /// The bytes of `head`, unless it is the whole table.
    start: Option<Vec<u8>>,
    piece_bytes: u64,
}

/// Adds about `size` bytes, up to a row's end.
fn read_lines(
    from: &mut BufReader<File>,
    size: u64,
    bytes: &mut Vec<u8>,
) -> std::io::Result<usize> {
    let start = bytes.len();
    let quotes = |bytes: &[u8]| memchr::memchr_iter(b'"', bytes).count();
    from.take(size).read_to_end(bytes)?;
    let mut rest = from.take(HEAD_BYTES);
    let mut seen = quotes(&bytes[start..]);
    // A quoted cell may hold line ends. A stray quote never closes, and is given up on.
    for _ in 0..1000 {
        let line = rest.read_until(b'\n', bytes)?;
        seen += quotes(&bytes[bytes.len() - line..]);
        if seen.is_multiple_of(2) || line == 0 {
            break;
        }
    }
    Ok(bytes.len() - start)
}

fn line_ends(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

impl Pieces {
    /// As [`Table::read`].
    pub fn read(path: &Path, sheet: Option<&str>) -> Result<Self, Error> {
        Self::with_sizes(path, sheet, HEAD_BYTES, PIECE_BYTES)
    }

    /// As [`Table::open`]. A file in memory is one piece.
    pub fn open(file: &input::File, sheet: Option<&str>) -> Result<Self, Error> {
        match file.is_in_memory() {
            true => {
                Ok(Self { head: Table::open(file, sheet)?, start: None, piece_bytes: PIECE_BYTES })
            }
            false => Self::read(file.path(), sheet.or(file.sheet())),
        }
    }

    fn with_sizes(
        path: &Path,
        sheet: Option<&str>,
        head_bytes: u64,
        piece_bytes: u64,
    ) -> Result<Self, Error> {
        let is_long = path.metadata().is_ok_and(|file| file.len() > piece_bytes)
            && sheet.is_none()
            && is_text(path);
        let read_start = || {
            let mut start = Vec::new();
            read_lines(&mut BufReader::new(File::open(path).ok()?), head_bytes, &mut start).ok()?;
            // UTF-16, and lines that end in CR alone, cannot be cut at a line feed.
            (start.ends_with(b"\n") && !start.contains(&0) && !start.starts_with(b"ERDFILE"))
                .then_some(start)
        };
        let start = is_long.then(read_start).flatten();
        let head = match &start {
            Some(start) => Table::new(Sheet::from_text(path, input::decode(start.clone()))?)?,
            None => Table::read(path, sheet)?,
        };
        Ok(Self { head, start, piece_bytes })
    }

    /// Its first rows, or all of them. Every piece has the same named columns.
    pub fn head(&self) -> &Table {
        &self.head
    }

    /// Visits each piece in turn, with the range of its rows that no earlier piece had.
    pub fn for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Table, Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (path, known) = (self.head.path(), self.head.rows());
        visit(&self.head, 0..known)?;
        let Some(start) = &self.start else { return Ok(()) };
        let unreadable = |cause| Error::in_file(path, format!("cannot be read: {cause}"));
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        file.seek(SeekFrom::Start(start.len() as u64)).map_err(unreadable)?;
        let head_lines = line_ends(start);
        let mut lines_between = 0_u32;
        let mut rows = known;
        loop {
            let mut bytes = start.clone();
            if read_lines(&mut file, self.piece_bytes, &mut bytes).map_err(unreadable)? == 0 {
                return Ok(());
            }
            let lines = line_ends(&bytes) - head_lines;
            let mut sheet = Sheet::from_text(path, input::decode(bytes))?;
            // Errors name the file's lines, so those between the head and this piece are counted.
            for row in sheet.rows.iter_mut().filter(|row| row.line > head_lines) {
                row.line = row.line.saturating_add(lines_between);
            }
            let piece = Table::new(sheet)?;
            lines_between = lines_between.saturating_add(lines);
            rows += piece.rows().saturating_sub(known);
            if rows > MOST_ROWS {
                return Err(
                    Error::in_file(path, format!("is over the limit of {MOST_ROWS} rows")).into()
                );
            }
            if piece.columns().len() != self.head.columns().len() {
                return Err(
                    Error::in_file(path, "has values in a column with no name; name it").into()
                );
            }
            visit(&piece, known.min(piece.rows())..piece.rows())?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_give_the_whole_tables_rows_and_lines() {
        let row = |row: u32| {
            format!(
                "1.2.2024 10:{:02}:{:02};{row},5\r\n{}",
                row / 60,
                row % 60,
                if row % 50 == 7 { "\r\n" } else { "" }
            )
        };
        let text =
            "Rig 2\r\n\r\nWhen;Load\r\n".to_owned() + &(0..3000).map(row).collect::<String>();
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |text: &str| {
            std::fs::write(file.path(), text).unwrap();
            let mut values = Vec::new();
            Pieces::with_sizes(file.path(), None, 500, 7000)?.for_each(|piece, rows| {
                assert!(piece.rows() < 400);
                let (times, loads) = (piece.times(0)?, piece.numbers(&[1])?);
                values.extend(rows.map(|row| [times[row], loads[row]]));
                Ok::<_, Error>(())
            })?;
            Ok::<_, Error>(values)
        };
        assert!(
            read(&text)
                .unwrap()
                .into_iter()
                .eq((0..3000).map(|row| [36_000.0, 0.5].map(|first| first + f64::from(row))))
        );
        let noted = text.replace(",5\r", ",5;\"two\nlines\"\r").replace("Load", "Load;Note");
        std::fs::write(file.path(), noted).unwrap();
        let is_whole = |piece: &Table, mut rows: Range<usize>| {
            assert!(rows.all(|row| piece.text(row, 2) == "two\nlines"));
            Ok::<_, Error>(())
        };
        Pieces::with_sizes(file.path(), None, 500, 7000).unwrap().for_each(is_whole).unwrap();
        let faulty = text.replace("2222,5", "high");
        assert_eq!(
            read(&faulty).unwrap_err().to_string(),
            Table::read(file.path(), None).unwrap().numbers(&[1]).unwrap_err().to_string()
        );
    }
}
