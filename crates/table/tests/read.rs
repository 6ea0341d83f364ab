//! Files as people save them give the clean file's table, or a message that names the cause.

use std::path::Path;

use input::Error;
use jounce_table::{Content, Csv, Sheet, Table};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

const CLEAN: &str = "name,x,y\nfirst one,1234.5,-2\nb,0.25,1500\n";

fn table(text: &str) -> Result<Table, Error> {
    Table::new(Sheet::from_text(Path::new("t.csv"), text.to_owned())?)
}

/// The table as CSV, once every column that seems numeric has been read as such.
fn copy(table: Result<Table, Error>) -> Result<String, String> {
    let table = table.map_err(|error| error.to_string())?;
    let is_numeric = |&column: &usize| table.columns()[column].content != Content::Text;
    let numeric: Vec<_> = (0..table.columns().len()).filter(is_numeric).collect();
    table.numbers(&numeric).map_err(|error| error.to_string())?;
    let mut csv = Csv::with_header(table.columns().iter().map(|column| &column.name));
    for row in 0..table.rows() {
        table.copy_row(row, |_| true, &mut csv);
        csv.end_row();
    }
    Ok(csv.into_string())
}

#[test]
fn every_spelling_of_a_file_gives_the_clean_table() {
    let mut files = vec![
        "name;x;y\nfirst one;1.234,5;-2\nb;0,25;1.500".to_owned(),
        "name,x,y\nfirst one,\"1,234.5\",(2)\nb,0.25,\"1,500\"".to_owned(),
        "\"name\", \"x\" , y \n \"first one\", 1234.5, −2\nb, 0.25, 1500".to_owned(),
        "name       x       y\nfirst one  1234,5  -2\nb          0,25    1500\n".to_owned(),
        "# name x y\n\"first one\" 1234.5 -2\n# run 2\nb 0.25 1500\n".to_owned(),
        "| name | x | y |\n|---|--:|--:|\n| first one | 1234.5 | -2 |\n| b | 0.25 | 1500 |".into(),
        format!("sep=:\n{}", CLEAN.replace(',', ":")),
        format!("```csv\n{CLEAN}```\n"),
        format!("{CLEAN},,\n\nMeasured cold\n"),
        CLEAN.replace("y\n", "y\n,[mm],N/mm\n"),
        CLEAN.replace("\nb", "\n\n  \n,,\n# a remark, of sorts\nname,x,y\nb"),
        CLEAN.replace("y\n", "y\n,-,-\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
    ];
    for above in [
        "Rig 2 results\n",
        "Results,,\n,,\n",
        "Operator,Kim,\nRate,1000,Hz\n\n",
        "# made by a, b, c\n",
        "# ",
        ",Position,\n",
        "Part,Position,Position\n",
    ] {
        files.push(format!("{above}{CLEAN}"));
    }
    files.extend([";", "\t", "|"].map(|separator| CLEAN.replace(',', separator)));
    for file in files {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(copy(table(&file.replace('\n', line_end))).as_deref(), Ok(CLEAN), "{file}");
        }
    }
}

#[test]
fn windows_and_unicode_files_give_the_same_text() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("log.txt"), "Öltemperatur,Länge\n1,2\n");
    let marked = format!("\u{feff}{text}");
    let utf_16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), text.chars().map(|c| c as u8).collect(), utf_16, marked.into_bytes()]
    {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(copy(Table::read(&path, None)).unwrap(), text);
    }
}

#[test]
fn unusual_tables_keep_every_row() {
    for (file, expected) in [
        ("1,5;2,5\n3,5;4\n", "column 1,column 2\n1.5,2.5\n3.5,4\n"),
        ("Road\n1.5  2\n3 4\n", "column 1,column 2\n1.5,2\n3,4\n"),
        ("x;y\n1.002.594;0,5\n", "x,y\n1002594,0.5\n"),
        ("0,1\n0.5,2\n", "0,1\n0.5,2\n"),
        (",x,x\n0,1,2\n", "column 1,x (1),x (2)\n0,1,2\n"),
        ("Force (N)\n1\n2\n", "Force (N)\n1\n2\n"),
        ("s,m\n1,2\n", "s,m\n1,2\n"),
        ("#,x\n#1,2\n#2,3\n", "\"#\",x\n\"#1\",2\n\"#2\",3\n"),
        ("x,y\n#N/A,1\nn/a,NaN\n3,-\n4,5\n", "x,y\n,1\n,\n3,\n4,5\n"),
        ("id,x,note\n007,1\n008,2,5\" tube\n", "id,x,note\n007,1,\n008,2,\"5\"\" tube\"\n"),
        ("a,b\n", "a,b\n"),
        ("my name,x\nDesign 1,5\nDesign 2,7\n", "my name,x\nDesign 1,5\nDesign 2,7\n"),
    ] {
        assert_eq!(copy(table(file)).as_deref(), Ok(expected), "{file}");
    }
}

#[test]
fn a_doubtful_file_is_refused_with_its_line_and_cause() {
    for (file, expected) in [
        ("x,y\n1,2\n3,oops\n5,6\n", "t.csv:3: `oops` in column `y` is not a number"),
        ("name,x\na,about 5\nb,1\nc,2\n", "t.csv:2: `about 5` in column `x`"),
        ("n,x\n\"a\nb\",1\nc,?!\n", "t.csv:4: `?!`"),
        ("x,y\n1,2 kg\n3,4 kg\n", "t.csv:2: `2 kg` in column `y` is not a plain number"),
        ("x;y\n1.200;2\n950;3\n", "t.csv:2: `1.200` in column `x` may have a decimal mark"),
        ("x\ty\n1,200\t2\n", "t.csv:2: `1,200` in column `x` may have a decimal mark"),
        ("x;y\n0.5;1.002.594\n", "t.csv:2: `1.002.594` in column `y` has the table's decimal mark"),
        ("x,y\n1,5,2,5\n", "t.csv:2: this row has 4 cells, and the table 2"),
        ("x,y\n1,2\n3,4\n5", "t.csv:4: this row has 1 cells"),
        ("x\n1,5\n2,25\n", "t.csv:2: `1,5` may be one number or 2 columns"),
        ("n,x\na,1\nb,2\nTotal,3\n", "t.csv:4: the row `Total`"),
        ("x\0,\0y\0\n\0", "t.csv: is not text"),
        (&"1,".repeat(20_000), "t.csv: is over the limit of 16384 columns"),
    ] {
        let message = copy(table(file)).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn columns_are_found_by_loose_names_and_know_their_content() {
    let table = table("Mass (kg),F,f,note,gap\n[kg],N,Hz,,\n1,2,3,a,\n4,5,x,b,\n6,7,8,c,").unwrap();
    assert_eq!([" MASS_kg ", "F", "f"].map(|name| table.find(name).unwrap()), [0, 1, 2]);
    assert!(table.find("notes").unwrap_err().to_string().ends_with("did you mean `note`?"));
    let contents: Vec<_> = table.columns().iter().map(|column| column.content).collect();
    assert_eq!(contents[1..], [Content::Numbers, Content::Mixed, Content::Text, Content::Empty]);
    assert_eq!(table.columns()[0].unit.as_deref(), Some("kg"));
    assert_eq!(table.numbers(&[1, 0]).unwrap(), [2.0, 1.0, 5.0, 4.0, 7.0, 6.0]);
}

#[test]
fn a_workbook_gives_its_only_table_or_asks_for_the_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.XLSX");
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Notes").unwrap().write_column(0, 0, ["See", "data"]).unwrap();
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    sheet.write(0, 1, "Title").unwrap().write_row(2, 1, ["day", "x", "note"]).unwrap();
    let (day, date) = (ExcelDateTime::from_ymd(2024, 1, 31).unwrap(), Format::new());
    sheet.write_with_format(3, 1, day, &date.set_num_format("dd/mm/yyyy")).unwrap();
    sheet.write(3, 2, 1.234).unwrap().write(3, 3, "=1+1").unwrap().write(4, 2, "-2,5").unwrap();
    book.save(&path).unwrap();
    let expected = "day,x,note\n2024-01-31,1.234,'=1+1\n,-2.5,\n";
    assert_eq!(copy(Table::read(&path, None)).unwrap(), expected);
    let sheets = Sheet::read(&path, None).unwrap();
    assert_eq!(sheets[1].grid().nth(3).unwrap(), (5, ["", "", "-2,5"].map(Into::into).to_vec()));

    book.add_worksheet().set_name("More").unwrap().write_column(0, 0, [1, 2]).unwrap();
    book.save(&path).unwrap();
    assert!(Table::read(&path, None).unwrap_err().to_string().ends_with("as `#Data`: Data, More"));
    assert_eq!(copy(Table::read(&path, Some("data"))).unwrap(), expected);

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    assert!(
        Table::read(&path, None).unwrap_err().to_string().contains("cannot be read as a workbook")
    );
}

fn scrap(rng: &mut ChaCha8Rng, most: usize) -> String {
    const PIECES: [&str; 26] = [
        ",", ",", ";", "\t", "|", " ", "  ", "\n", "\n", "\r", "\"", "'", "=", "-", "@", "#", "1",
        "234", ".", "x", "é", "mm", "(", ")", "sep=", "---",
    ];
    (0..rng.random_range(0..=most)).map(|_| *PIECES.choose(rng).unwrap()).collect()
}

#[test]
fn what_is_written_reads_back_and_runs_nothing() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let rows: Vec<_> = (0..10_000)
        .map(|_| (scrap(&mut rng, 5).trim().to_owned(), f64::from_bits(rng.random())))
        .collect();
    let mut csv = Csv::with_header(["=name", "value", "one"]);
    for (text, number) in &rows {
        csv.text(text).numbers(&[*number, 1.0]).end_row();
    }
    let table = table(csv.as_str()).unwrap();
    assert_eq!((table.rows(), table.find("=name").unwrap()), (rows.len(), 0));
    let numbers = table.numbers(&[1]).unwrap();
    let records = csv::Reader::from_reader(csv.as_str().as_bytes()).into_records();
    for (row, ((text, number), record)) in rows.iter().zip(records).enumerate() {
        assert_eq!(table.text(row, 0), *text);
        assert!(numbers[row] == *number || numbers[row].is_nan() && number.is_nan());
        let cell = &record.unwrap()[0];
        assert!(cell == text || cell.strip_prefix('\'') == Some(text));
        assert!(!cell.starts_with(['=', '-', '@']) || cell == "-" || cell.parse::<f64>().is_ok());
    }
}

#[test]
fn no_text_causes_a_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let read = (0..50_000).filter(|_| copy(table(&scrap(&mut rng, 30))).is_ok()).count();
    assert!((5000..49_000).contains(&read), "{read} were read, so the texts test too little");
}

#[test]
fn no_spelling_of_a_time_causes_a_panic() {
    const PIECES: [&str; 20] = [
        "2024",
        "31",
        "1",
        "0",
        "12",
        "99999999999999999999",
        "-",
        "/",
        ".",
        ",",
        ":",
        ":",
        " ",
        "T",
        "Z",
        "+",
        "PM",
        "jan",
        "é",
        "5",
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut is_read = || {
        let cell: String =
            (0..rng.random_range(3..12)).map(|_| *PIECES.choose(&mut rng).unwrap()).collect();
        table(&format!("time,x\n\"{cell}\",1\n")).and_then(|table| table.times(0)).is_ok()
    };
    assert!((0..50_000).filter(|_| is_read()).count() > 200);
}

#[test]
fn a_small_workbook_that_repeats_its_cells_without_end_is_refused() {
    use std::io::Write;
    let read = |rows: u32, columns: u32| {
        let file = tempfile::Builder::new().suffix(".ods").tempfile().unwrap();
        let content = format!(
            "<office:document-content><office:body><office:spreadsheet><table:table table:name='s'>\
             <table:table-row table:number-rows-repeated='{rows}'><table:table-cell table:number-columns-repeated='{columns}' \
             office:value-type='float' office:value='1'/></table:table-row><table:table-row table:number-rows-repeated='1000000'>\
             <table:table-cell table:number-columns-repeated='1024'/></table:table-row></table:table></office:spreadsheet>\
             </office:body></office:document-content>"
        );
        let mut archive = zip::ZipWriter::new(file.as_file());
        let kind = "application/vnd.oasis.opendocument.spreadsheet";
        for (name, text) in
            [("mimetype", kind), ("META-INF/manifest.xml", "<a/>"), ("content.xml", &content)]
        {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
        Table::read(file.path(), None).map(|table| table.rows())
    };
    assert_eq!(read(6, 16).unwrap(), 6);
    assert!(read(6000, 16_000).unwrap_err().to_string().contains("10 million cells"));
}
