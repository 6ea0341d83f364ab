//! Finding the separator of a text table.

use crate::cells::{Cells, Separator, first_line, rows};
use crate::limits::SAMPLED_ROWS;
use crate::number::Reading;

/// The separator that Excel's `sep=;` names, if the text starts with such a line.
pub(crate) fn declared(text: &str) -> Option<Separator> {
    let (key, rest) = first_line(text).trim_matches('"').as_bytes().split_at_checked(4)?;
    match *rest.first().filter(|_| key.eq_ignore_ascii_case(b"sep="))? {
        b' ' => Some(Separator::Spaces(1)),
        mark => mark.is_ascii().then_some(Separator::Mark(mark)),
    }
}

/// The separator that leaves the most digits in whole cells. That keeps decimal commas intact.
pub(crate) fn detect(text: &str) -> Separator {
    const SAMPLED_BYTES: usize = 1 << 20;
    let text = &text[..text.floor_char_boundary(SAMPLED_BYTES)];
    // The last of equals wins.
    let marks = [b'|', b'\t', b';', b','].map(|mark| Trial::new(text, Separator::Mark(mark)));
    let marked = marks.iter().max_by_key(|trial| (trial.digits, trial.split_rows));
    let marked = marked.expect("there are marks to try");
    if marked.is_regular {
        return marked.separator;
    }
    // Names in aligned columns may hold single spaces.
    let [wide, narrow] = [2, 1].map(|least| Trial::new(text, Separator::Spaces(least)));
    let spaced = if wide.is_regular { wide } else { narrow };
    if spaced.digits > marked.digits { spaced.separator } else { marked.separator }
}

/// How the start of a text looks when it is split at one separator.
struct Trial {
    separator: Separator,
    /// The rows with more than one cell.
    split_rows: usize,
    /// The length of the numbers in those rows.
    digits: usize,
    /// Whether the last row with numbers has as many cells as an earlier row without any.
    is_regular: bool,
}

impl Trial {
    fn new(text: &str, separator: Separator) -> Self {
        let mut trial = Self { separator, split_rows: 0, digits: 0, is_regular: false };
        let mut header_widths = Vec::new();
        for row in rows(text, separator).take(SAMPLED_ROWS) {
            let (mut width, mut digits) = (0, 0);
            for cell in Cells::new(&text[row.offset as usize..], separator) {
                width += 1;
                // Split at its spaces, `1, 5` would give the number `1,`.
                let is_number = !cell.raw.ends_with(',') && Reading::of(cell.raw).is_number();
                digits += if is_number { cell.raw.len() } else { 0 };
            }
            if width > 1 {
                trial.split_rows += 1;
                trial.digits += digits;
                match digits {
                    0 => header_widths.push(width),
                    _ => trial.is_regular = header_widths.contains(&width),
                }
            }
        }
        trial
    }
}
