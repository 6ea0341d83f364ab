//! Output that is lost is a failure.

use std::fs::File;

use crate::workshop::Workshop;

#[test]
fn nothing_succeeds_while_standard_output_is_full() {
    let workshop = Workshop::new();
    workshop.write("process.json", include_str!("released/process/process.json"));
    workshop.write("rows.csv", include_str!("released/history.csv"));
    for arguments in [
        "rank rows.csv --json",
        "rank rows.csv",
        "--help",
        "--version",
        "process advise process.json -",
    ] {
        let output = workshop
            .command(arguments)
            .stdin(File::open(workshop.0.path().join("rows.csv")).unwrap())
            .stdout(File::options().write(true).open("/dev/full").unwrap())
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && message.contains("No space left"),
            "{arguments}: {message}"
        );
    }
}
