//! The syntax of a MATLAB level 5 file, which versions 5 to 7 write. MathWorks describes it in
//! "MAT-File Format".
//!
//! After a header of 128 bytes come elements. Each has a type, a length and its bytes. An array is an
//! element that holds further ones: its flags, its dimensions, its name and its contents.

use std::io::Read;

use crate::limits::{MOST_BYTES, MOST_COLUMNS};

const HEADER_BYTES: usize = 128;
const DEEPEST: usize = 16;
const MOST_ARRAYS: usize = 16 * MOST_COLUMNS;

// The types of element.
const ARRAY: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF_8: u32 = 16;
// The classes of array.
const STRUCT: u32 = 2;
const CHARACTERS: u32 = 4;
const NUMERIC: std::ops::RangeInclusive<u32> = 6..=15;
const COMPLEX_FLAG: u32 = 0x800;

/// A variable, or a field of a struct.
pub(super) struct Array {
    /// The variable's name, and those of the fields that lead to it.
    pub path: Vec<String>,
    pub contents: Contents,
}

pub(super) enum Contents {
    /// A real matrix, column after column.
    Numbers {
        rows: usize,
        values: Vec<f64>,
    },
    Text(String),
    /// An object, such as a table or a timeseries, which only MATLAB can read.
    Object,
}

/// Every array in a file, but for cells and for sparse, complex and three-dimensional ones.
pub(super) fn arrays(file: &[u8]) -> Result<Vec<Array>, String> {
    let is_big_endian = file.get(HEADER_BYTES - 2..HEADER_BYTES) == Some(b"MI");
    let mut reader = Reader { is_big_endian, arrays: Vec::new(), seen: 0, bytes_left: MOST_BYTES };
    let mut rest = file.get(HEADER_BYTES..).ok_or_else(damaged)?;
    while !rest.is_empty() {
        match reader.element(&mut rest)? {
            (COMPRESSED, packed) => {
                let mut bytes = Vec::new();
                let unpacker = flate2::read::ZlibDecoder::new(packed);
                let most = reader.bytes_left as u64 + 1;
                unpacker.take(most).read_to_end(&mut bytes).map_err(|_| damaged())?;
                reader.check_size(bytes.len())?;
                let (kind, array) = reader.element(&mut &bytes[..])?;
                reader.array(kind, array, &[])?;
            }
            (kind, array) => reader.array(kind, array, &[])?,
        }
    }
    Ok(reader.arrays)
}

fn damaged() -> String {
    "is a MAT file that is damaged or cut short".into()
}

struct Reader {
    is_big_endian: bool,
    arrays: Vec<Array>,
    /// How many arrays were met, kept or not.
    seen: usize,
    /// How many more bytes the numbers may take in memory.
    bytes_left: usize,
}

impl Reader {
    fn check_size(&self, bytes: usize) -> Result<(), String> {
        match bytes <= self.bytes_left {
            true => Ok(()),
            false => Err("is over the limit of 1 GiB unpacked; save fewer variables".into()),
        }
    }

    /// The same bytes with the least significant one first.
    fn ordered<const N: usize>(&self, mut bytes: [u8; N]) -> [u8; N] {
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    /// Takes the next element's type and bytes off `rest`.
    fn element<'a>(&self, rest: &mut &'a [u8]) -> Result<(u32, &'a [u8]), String> {
        let (&first, after) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (second, after) = after.split_first_chunk::<4>().ok_or_else(damaged)?;
        let tag = u32::from_le_bytes(self.ordered(first));
        // Up to four bytes fit in the tag's second half, and their count in its first.
        if tag >> 16 != 0 {
            *rest = after;
            return Ok((tag & 0xffff, second.get(..(tag >> 16) as usize).ok_or_else(damaged)?));
        }
        let length = u32::from_le_bytes(self.ordered(*second)) as usize;
        let bytes = after.get(..length).ok_or_else(damaged)?;
        let padded = if tag == COMPRESSED { length } else { length.next_multiple_of(8) };
        *rest = after.get(padded..).unwrap_or_default();
        Ok((tag, bytes))
    }

    /// Takes the next element off `rest` as numbers. Any class of array may be stored in any type.
    fn numbers(&mut self, rest: &mut &[u8]) -> Result<Vec<f64>, String> {
        let (kind, bytes) = self.element(rest)?;
        macro_rules! read {
            ($type:ty) => {{
                let chunks = bytes.as_chunks().0;
                self.check_size(8 * chunks.len())?;
                self.bytes_left -= 8 * chunks.len();
                chunks.iter().map(|&it| <$type>::from_le_bytes(self.ordered(it)) as f64).collect()
            }};
        }
        Ok(match kind {
            1 => read!(i8),
            2 => read!(u8),
            3 => read!(i16),
            4 | 17 => read!(u16),
            5 => read!(i32),
            6 | 18 => read!(u32),
            7 => read!(f32),
            9 => read!(f64),
            12 => read!(i64),
            13 => read!(u64),
            _ => return Err(damaged()),
        })
    }

    /// Reads an element that should be an array. A struct's field has no name of its own but its `path`.
    fn array(&mut self, kind: u32, mut rest: &[u8], path: &[String]) -> Result<(), String> {
        self.seen += 1;
        if self.seen > MOST_ARRAYS || path.len() > DEEPEST {
            return Err(format!(
                "is over the limit of {MOST_ARRAYS} arrays, nested {DEEPEST} deep"
            ));
        } else if kind != ARRAY {
            return Err(damaged());
        } else if rest.is_empty() {
            return Ok(());
        }
        let flags = *self.numbers(&mut rest)?.first().ok_or_else(damaged)? as u32;
        let class = flags & 0xff;
        if class > *NUMERIC.end() {
            self.arrays.push(Array { path: path.into(), contents: Contents::Object });
            return Ok(());
        }
        let dimensions = self.numbers(&mut rest)?;
        let name = text(self.element(&mut rest)?.1);
        let path = if path.is_empty() { vec![name] } else { path.into() };
        let (count, is_flat) = (dimensions.iter().product::<f64>(), dimensions.len() == 2);
        let contents = match class {
            STRUCT => return self.fields(rest, &path, count as usize),
            CHARACTERS => Contents::Text(self.characters(rest)?),
            // The array with no name holds the objects' insides.
            _ if NUMERIC.contains(&class)
                && is_flat
                && flags & COMPLEX_FLAG == 0
                && !path[0].is_empty() =>
            {
                let values = self.numbers(&mut rest)?;
                if values.len() as f64 != count || dimensions[0] < 0.0 {
                    return Err(damaged());
                }
                Contents::Numbers { rows: dimensions[0] as usize, values }
            }
            _ => return Ok(()),
        };
        self.arrays.push(Array { path, contents });
        Ok(())
    }

    fn characters(&mut self, mut rest: &[u8]) -> Result<String, String> {
        if let (UTF_8, bytes) = self.element(&mut { rest })? {
            return Ok(text(bytes));
        }
        let codes = self.numbers(&mut rest)?.into_iter();
        Ok(codes.filter_map(|code| char::from_u32(code as u32)).collect())
    }

    /// Reads the fields of each of `count` structs. Of several, the second `run` is `run(2)`.
    fn fields(&mut self, mut rest: &[u8], path: &[String], count: usize) -> Result<(), String> {
        let width = *self.numbers(&mut rest)?.first().ok_or_else(damaged)? as usize;
        let names = self.element(&mut rest)?.1;
        for index in (1..=count).take_while(|_| !names.is_empty()) {
            let mut path = path.to_vec();
            if let Some(last) = path.last_mut().filter(|_| count > 1) {
                *last += &format!("({index})");
            }
            for name in names.chunks(width.max(1)) {
                let (kind, field) = self.element(&mut rest)?;
                self.array(kind, field, &[&path[..], &[text(name)]].concat())?;
            }
        }
        Ok(())
    }
}

/// A name or a unit, which zeros may pad. Neither is ever long.
fn text(bytes: &[u8]) -> String {
    let own = bytes[..bytes.len().min(256)].split(|&byte| byte == 0).next();
    String::from_utf8_lossy(own.unwrap_or_default()).into_owned()
}
