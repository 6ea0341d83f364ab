//! Excel and OpenDocument workbooks.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use input::Error;
use quick_xml::events::{BytesStart, Event};

use crate::Csv;
use crate::cells::Row;
use crate::limits::{MOST_BYTES, MOST_COLUMNS};
use crate::names::find_name;
use crate::worksheet::Worksheet;

const MOST_OPEN_DOCUMENT_CELLS: u64 = 10_000_000;

/// Reads the sheet called `wanted`, or else all that are visible.
pub(crate) fn read(path: &Path, wanted: Option<&str>) -> Result<Vec<Worksheet>, Error> {
    let in_file = |message: String| Error::in_file(path, message);
    if unpacked_size(path) > MOST_BYTES as u128 {
        return Err(in_file(too_large()));
    }
    if open_document_cells(path).is_some_and(|cells| cells > MOST_OPEN_DOCUMENT_CELLS) {
        return Err(in_file("spans over 10 million cells; save the sheet as .xlsx or CSV".into()));
    }
    // The contents tell which kind of workbook it is, whatever its extension says.
    let file = input::File::from(path);
    let bytes = file.bytes(MOST_BYTES as u64)?;
    let workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&*bytes));
    let unknown = |_| in_file(damaged("it is damaged, has a password, or is another archive"));
    let mut workbook = workbook.map_err(unknown)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    match wanted {
        Some(wanted) => {
            let names = sheets.iter().map(|sheet| sheet.name.as_str());
            sheets = vec![sheets[find_name("sheet", wanted, names).map_err(in_file)?].clone()];
        }
        None => sheets.retain(|sheet| sheet.visible == SheetVisible::Visible),
    }
    let mut bytes_left = MOST_BYTES;
    let mut worksheets = Vec::new();
    for sheet in sheets {
        let mut transcript = Transcript { most_bytes: bytes_left, ..Transcript::default() };
        transcript.add_sheet(&mut workbook, &sheet.name).map_err(in_file)?;
        let csv = transcript.csv.into_string();
        bytes_left -= csv.len();
        worksheets.push(Worksheet { name: sheet.name, csv, rows: transcript.rows, header: None });
    }
    Ok(worksheets)
}

/// A count of rows and of columns.
#[derive(Clone, Copy, Default)]
struct Extent {
    rows: u64,
    columns: u64,
}

/// The bytes that a workbook unpacks to. Zero if the file cannot be opened, which the workbook reader then reports.
fn unpacked_size(path: &Path) -> u128 {
    let Ok(file) = File::open(path) else { return 0 };
    let stored = file.metadata().map_or(0, |metadata| metadata.len());
    let archive = zip::ZipArchive::new(BufReader::new(file)).ok();
    archive.and_then(|archive| archive.decompressed_size()).unwrap_or(stored.into())
}

/// The cells up to the last value of each sheet. OpenDocument repeats rows and cells by a count, and
/// its reader makes every one of them.
fn open_document_cells(path: &Path) -> Option<u64> {
    let mut archive = zip::ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
    let mut xml =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").ok()?));
    xml.config_mut().check_end_names = false;
    let attribute =
        |tag: &BytesStart, name: &str| Some(tag.try_get_attribute(name).ok()??.value.to_string());
    let repeats = |tag: &BytesStart, name| {
        attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1u64).min(1 << 20)
    };
    let mut buffer = Vec::new();
    let mut in_earlier_sheets = 0u64;
    // How far the current sheet has been read, and how far its values reach.
    let (mut read, mut used) = (Extent::default(), Extent::default());
    loop {
        buffer.clear();
        let cells = in_earlier_sheets.saturating_add(used.rows.saturating_mul(used.columns));
        let tag = match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => return Some(cells),
            Ok(_) => continue,
        };
        match tag.name().as_ref() {
            "table:table" => {
                in_earlier_sheets = cells;
                (read, used) = Default::default();
            }
            "table:table-row" => {
                read.rows += repeats(&tag, "table:number-rows-repeated");
                read.columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                read.columns += repeats(&tag, "table:number-columns-repeated");
                if ["office:value-type", "office:value", "table:formula"]
                    .iter()
                    .any(|name| attribute(&tag, name).is_some())
                {
                    used = Extent { rows: read.rows, columns: used.columns.max(read.columns) };
                }
            }
            _ => {}
        }
    }
}

fn too_large() -> String {
    "is over the limit of 1 GiB unpacked; save the sheet as CSV".to_owned()
}

fn damaged(cause: impl Display) -> String {
    format!("cannot be read as a workbook ({cause}); save it again as .xlsx or CSV")
}

/// A sheet on its way into CSV text.
#[derive(Default)]
struct Transcript {
    csv: Csv,
    rows: Vec<Row>,
    /// The cells so far in the last row.
    width: usize,
    most_bytes: usize,
}

impl Transcript {
    fn add_sheet(&mut self, book: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<(), String> {
        if let Sheets::Xlsx(book) = book {
            // Cell by cell, so that one stray cell far away does not cost a full grid.
            let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                let (row, column) = cell.get_position();
                self.add(row, column as usize, &cell.get_value().clone().into())?;
            }
            return Ok(());
        }
        let range = book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            self.add(top + row as u32, left as usize + column, value)
        })
    }

    fn add(&mut self, row: u32, column: usize, value: &Data) -> Result<(), String> {
        if *value == Data::Empty || matches!(value, Data::String(text) if text.trim().is_empty()) {
            return Ok(());
        }
        let (line, last_line) = (row.saturating_add(1), self.rows.last().map_or(0, |row| row.line));
        if (line, column) < (last_line, self.width) || column >= MOST_COLUMNS {
            return Err(damaged("a cell is out of place"));
        }
        if line > last_line {
            self.csv.end_row();
            self.rows.push(Row { offset: self.csv.as_str().len() as u32, line });
            self.width = 0;
        }
        for _ in self.width..column {
            self.csv.verbatim("");
        }
        self.width = column + 1;
        match value {
            Data::Float(number) => self.csv.number(*number),
            Data::Int(number) => self.csv.number(*number as f64),
            Data::DateTime(moment) => self.csv.quoted(&iso_8601(moment)),
            other => self.csv.quoted(&other.to_string()),
        };
        if self.csv.as_str().len() > self.most_bytes { Err(too_large()) } else { Ok(()) }
    }
}

/// A date, a time or both as text, so that none is mistaken for a number.
fn iso_8601(moment: &ExcelDateTime) -> String {
    let clock = |hour: u64, minute: u64, second: u64, milli: u64| match milli {
        0 => format!("{hour:02}:{minute:02}:{second:02}"),
        _ => format!("{hour:02}:{minute:02}:{second:02}.{milli:03}"),
    };
    let days = moment.as_f64();
    // Excel's calendar ends with the year 9999.
    if moment.is_duration() || !(1.0..2_958_466.0).contains(&days) {
        let (sign, ms) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 864e5).round() as u64);
        return sign.to_owned()
            + &clock(ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if days.fract() == 0.0 {
        return date;
    }
    format!("{date} {}", clock(hour.into(), minute.into(), second.into(), milli.into()))
}
