//! Text exports whose rows of data stand among rows that describe them: MTS, MoTeC and AiM.

use indexmap::IndexMap;

use crate::cells::{Cells, Row, Separator};
use crate::number::Reading;
use crate::worksheet::Header;

/// One of these starts a row near the top of an MTS file.
const MTS_TITLES: [&str; 4] = ["MTS793|", "Data Header", "Data Acquisition", "Cyclic Acquisition"];

/// The header and the rows of data, if the text is such an export.
///
/// In each of them a row of names and a row of units stand over the numbers. An MTS file has many
/// such blocks. Those with the same columns are joined, and the columns that have the most rows are kept.
pub(crate) fn find(text: &str, separator: Separator, rows: &[Row]) -> Option<(Header, Vec<Row>)> {
    let cells = |row: Row| Cells::new(&text[row.offset as usize..], separator);
    let starts =
        |row: &Row, title: &str| cells(*row).next().is_some_and(|it| it.raw.starts_with(title));
    let first_line =
        crate::cells::first_line(&text[rows.first()?.offset as usize..]).to_lowercase();
    let is_mts = first_line.contains("|mpt|")
        || rows.iter().take(10).any(|row| MTS_TITLES.iter().any(|title| starts(row, title)));
    if !is_mts && !["motec csv file", "aim csv file"].iter().any(|it| first_line.contains(it)) {
        return None;
    }

    let texts = |row: Row| Vec::from_iter(cells(row).map(|cell| cell.text().trim().to_owned()));
    let is_word = |raw: &str| Reading::of(raw) == Reading::Word;
    let (mut blocks, mut current) = (IndexMap::<Header, Vec<Row>>::new(), None);
    // The rows since the last one of data that could be names or units.
    let mut above = Vec::new();
    for &row in rows {
        if !cells(row).next().is_some_and(|first| Reading::of(first.raw).is_number()) {
            // Race Studio 2 numbers its channels in a row of their own.
            if cells(row).any(|cell| is_word(cell.raw)) {
                above.push(row);
            }
            continue;
        }
        if let [.., names, units] = above[..] {
            let mut header = Header { names: texts(names), units: texts(units) };
            header.names.truncate(header.names.iter().rposition(|it| !it.is_empty())? + 1);
            header.units.resize(header.names.len(), String::new());
            let block = blocks.entry(header);
            current = Some(block.index());
            block.or_default();
        }
        above.clear();
        if let Some(block) = current {
            blocks[block].push(row);
        }
    }
    blocks.into_iter().rev().max_by_key(|(_, rows)| rows.len())
}
