//! Numbers as a terminal shows them.

/// A number for a terminal: three decimals, or a word for NaN.
pub(crate) fn shown(value: f64) -> String {
    if value.is_nan() {
        "undefined".to_owned()
    } else {
        format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0)
    }
}

/// Rows of cells as aligned lines. The first `text_columns` are flush left, and the rest flush right.
pub(crate) fn columns(rows: &[Vec<String>], text_columns: usize) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < text_columns {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
