//! A user's table with added columns, as a frame in memory.

use foundation::frame::Frame;

use crate::Csv;
use crate::cells::{Cells, Separator};

/// The frame of the rows that `write_row` would add to a CSV file, so that the two cannot differ.
/// Of the columns called `names`, the `text_columns` hold text and the others numbers.
pub fn frame_of_rows(
    names: &[String],
    text_columns: &[String],
    rows: usize,
    write_row: impl Fn(usize, &mut Csv),
) -> Frame {
    let is_text: Vec<_> = names.iter().map(|name| text_columns.contains(name)).collect();
    let mut texts = vec![Vec::new(); names.len()];
    let mut numbers = vec![Vec::new(); names.len()];
    for row in 0..rows {
        let mut csv = Csv::default();
        write_row(row, &mut csv);
        for (column, cell) in Cells::new(csv.as_str(), Separator::COMMA).enumerate() {
            if is_text[column] {
                texts[column].push(cell.text().into_owned());
            } else {
                numbers[column].push(cell.raw.parse().unwrap_or(f64::NAN));
            }
        }
    }
    let mut frame = Frame::default();
    for (column, (texts, numbers)) in texts.into_iter().zip(numbers).enumerate() {
        let name = &names[column];
        frame =
            if is_text[column] { frame.texts(name, texts) } else { frame.numbers(name, numbers) };
    }
    frame
}
