//! A history's designs. They are most of its bytes and few are read again, so those of a very long
//! run go to a temporary file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

/// The values that are held in memory: 128 MB.
const HELD: usize = 16 << 20;

/// Rows of one width.
#[derive(Debug)]
pub(crate) struct Designs {
    width: usize,
    /// The file with the first rows, and its reader's position in bytes.
    stored: Option<Mutex<(BufReader<File>, u64)>>,
    stored_rows: usize,
    /// The rows after those in the file, one after another.
    latest: Vec<f64>,
    /// How many values `latest` may hold. It is raised if the disk takes none.
    capacity: usize,
}

impl Designs {
    pub fn new(width: usize) -> Self {
        Self { width, stored: None, stored_rows: 0, latest: Vec::new(), capacity: HELD }
    }

    pub fn push(&mut self, design: &[f64]) {
        if self.latest.len() >= self.capacity && self.store().is_err() {
            self.capacity = usize::MAX;
        }
        self.latest.extend_from_slice(design);
    }

    /// Moves the `latest` rows to the end of the file. If that fails, they stay in memory.
    fn store(&mut self) -> io::Result<()> {
        let stored = match &mut self.stored {
            Some(stored) => stored,
            none => none.insert(Mutex::new((BufReader::new(tempfile::tempfile()?), 0))),
        };
        let (reader, position) = stored.get_mut().unwrap_or_else(PoisonError::into_inner);
        let written = reader
            .seek(SeekFrom::Start((8 * self.stored_rows * self.width) as u64))
            .and_then(|_| {
                let bytes = |values: &[f64]| {
                    values.iter().flat_map(|value| value.to_ne_bytes()).collect::<Vec<_>>()
                };
                self.latest
                    .chunks(1 << 16)
                    .try_for_each(|values| reader.get_mut().write_all(&bytes(values)))
            });
        *position = reader.stream_position()?;
        written?;
        self.stored_rows += self.latest.len() / self.width;
        self.latest.clear();
        Ok(())
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        let Some(stored) = self.stored.as_ref().filter(|_| row < self.stored_rows) else {
            return self.latest[(row - self.stored_rows) * self.width..][..self.width].into();
        };
        let (reader, position) = &mut *stored.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; 8 * self.width];
        let start = (row * bytes.len()) as u64;
        let read = reader
            .seek_relative(start as i64 - *position as i64)
            .and_then(|()| reader.read_exact(&mut bytes));
        read.expect("a temporary file that was written can be read");
        *position = start + bytes.len() as u64;
        bytes.as_chunks().0.iter().map(|&value| f64::from_ne_bytes(value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_from_the_file_in_any_order_between_writes() {
        let (mut designs, design) = (Designs { capacity: 30, ..Designs::new(3) }, |row: usize| {
            [0.1, 1.0, -7.0].map(|factor| factor * row as f64)
        });
        for row in 0..1000 {
            designs.push(&design(row));
            assert_eq!(designs.row(row * 37 % (row + 1)), design(row * 37 % (row + 1)));
        }
        assert!(
            designs.latest.len() <= 30
                && (0..1000).rev().all(|row| designs.row(row) == design(row))
        );
    }
}
