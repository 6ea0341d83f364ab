//! Each command that reads a table gives one result, however the table was saved.

use crate::workshop::Workshop;

/// A clean table as other programs and people save it.
fn variants(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (header, rows) = clean.split_once('\n').unwrap();
    let german = clean.replace(',', ";").replace('.', ",");
    let utf_16 = format!("\u{feff}{}", clean.replace(',', "\t").replace('\n', "\r\n"));
    let quoted = clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")));
    vec![
        ("semicolons and decimal commas", german.into()),
        ("UTF-16 with tabs", utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a title in a Windows code page", [b"Pr\xfcfstand 3\r\n\r\n", clean.as_bytes()].concat()),
        ("empty rows and a last empty cell", clean.replace('\n', ",\n\n").into()),
        ("capitals", format!("{}\n{rows}", header.to_uppercase()).into()),
        (
            "quotes and a byte order mark",
            ("\u{feff}".to_owned() + &quoted.collect::<String>()).into(),
        ),
    ]
}

/// `result` reads what a run on `in.csv` wrote at the path that it is given.
fn assert_alike<T: PartialEq>(
    workshop: &Workshop,
    clean: &str,
    command: &str,
    result: impl Fn(&str) -> T,
) {
    let run = |number: usize, contents: &[u8]| {
        workshop.write("in.csv", contents);
        let out = format!("{}-{number}", command.replace(' ', "-"));
        workshop.summary(&format!("{command} --out {out}"));
        result(&out)
    };
    let expected = run(0, clean.as_bytes());
    for (number, (name, contents)) in (1..).zip(variants(clean)) {
        assert!(run(number, &contents) == expected, "{command}: {name}");
    }
}

#[test]
fn designs_roads_and_hard_points() {
    let workshop = Workshop::new();
    workshop.summary("road --class C --length 400 --spacing 0.25 --out road.csv");
    let road = workshop.read("road.csv");
    assert_alike(&workshop, &road, "rank in.csv", |out| workshop.column(out, "k"));
    assert_alike(&workshop, &road, "road in.csv", |out| workshop.read(&format!("{out}/iri.csv")));

    workshop.summary("new spreadsheet sheet");
    let points = workshop.read("sheet/hard-points.csv");
    let values = |out: &str| {
        let path = workshop.0.path().join(out);
        jounce::input::Source::read(&path).unwrap().values()
    };
    assert_alike(&workshop, points.split_once('\n').unwrap().1, "import in.csv", values);
}

#[test]
fn damper_logs() {
    let workshop = Workshop::new();
    workshop.summary("twin simulate road --duration 4 --out log.csv");
    let (log, fit) = (
        workshop.read("log.csv"),
        "twin fit in.csv --inputs velocity_m_per_s,current_A --output force_N --kind linear",
    );
    assert_alike(&workshop, &log, fit, |out| {
        workshop.summary(&format!("twin predict {out} in.csv --out {out}.csv"));
        workshop.column(&format!("{out}.csv"), "predicted")
    });
}

#[test]
fn production_histories() {
    let workshop = Workshop::new();
    let history = workshop.train_small_process();
    let heats = |out: &str| {
        workshop
            .read(out)
            .lines()
            .skip(1)
            .map(|row| row.split(',').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_alike(&workshop, &history, "process advise model in.csv", heats);
}
