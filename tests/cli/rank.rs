//! `jounce rank`, run as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const DESIGNS: &str = "name,a,b,c,d\np,1,1,1,5\nq,1,1,1,5\nr,2,2,2,4\ns,1,1,2,5\nt,3,3,0,6\n";

/// The table and the summary that a ranking gives, or its message for bad input.
fn rank(table: &str, options: &[&str]) -> Result<(String, Value), String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.csv"), table).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_jounce"));
    command.current_dir(&folder).args(["rank", "in.csv", "--json", "--out", "out.csv"]);
    let output = command.args(options).output().unwrap();
    if output.status.success() {
        let written = fs::read_to_string(folder.path().join("out.csv")).unwrap();
        return Ok((written, serde_json::from_slice(&output.stdout).unwrap()));
    }
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a refusal leaves no file");
    Err(String::from_utf8(output.stderr).unwrap())
}

/// The last column, without its name.
fn levels(table: &str, options: &[&str]) -> String {
    let written = rank(table, options).unwrap().0;
    let rows = written.lines().skip(1);
    rows.map(|row| row.rsplit(',').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn rows_keep_their_order_and_text_and_gain_k() {
    let (written, summary) = rank(DESIGNS, &[]).unwrap();
    let rows = "p,1,1,1,5,2\nq,1,1,1,5,2\nr,2,2,2,4,0\ns,1,1,2,5,-1\nt,3,3,0,6,0\n";
    assert_eq!(written, format!("name,a,b,c,d,k\n{rows}"));
    assert_eq!(summary["levels"], json!({"-1": 1, "0": 2, "2": 2}));
    assert_eq!(summary["pareto_optimal"], 4);
}

#[test]
fn columns_are_chosen_and_maximized_by_name() {
    assert_eq!(levels(DESIGNS, &["--columns", "A, c"]), "0 0 -1 -1 0");
    assert_eq!(levels(DESIGNS, &["--columns", "c,a", "--maximize", "a"]), "-1 -1 -1 -1 1");
}

#[test]
fn a_spreadsheets_spelling_comes_out_as_plain_csv() {
    let saved = "Results;;\r\n\r\nname;x;y\r\n;mm;kg\r\n=1+1;1,5;1.200,5\r\nb, c;2,5;7\r\n";
    assert_eq!(rank(saved, &[]).unwrap().0, "name,x,y,k\n'=1+1,1.5,1200.5,0\n\"b, c\",2.5,7,0\n");
}

#[test]
fn a_row_with_a_missing_value_has_no_k_and_is_no_rival() {
    let (written, summary) = rank("x,y,status\n0,,failed\n1,2,ok\n2,3,ok\n", &[]).unwrap();
    assert_eq!(written, "x,y,status,k\n0,,failed,\n1,2,ok,1\n2,3,ok,-1\n");
    assert_eq!(summary["unranked"], 1);
}

#[test]
fn earlier_levels_dates_and_row_numbers_are_kept_but_not_ranked() {
    let once = rank(DESIGNS, &[]).unwrap().0;
    let twice = rank(&once, &[]).unwrap().0;
    let thrice = rank(&twice, &[]).unwrap().0;
    assert!(thrice.starts_with("name,a,b,c,d,k_previous,k_previous_2,k\np,1,1,1,5,2,2,2\n"));
    assert_eq!(levels(&twice, &[]), "2 2 0 -1 0");
    assert_eq!(levels(",x,y\n0,2,2\n1,1,1\n", &[]), "-1 1");
    assert_eq!(levels("Date,x\n45366,2\n45398,1\n", &[]), "-1 0");
    assert_eq!(levels("k,c\n2000,1\n1000,2\n", &["--columns", "k,c"]), "0 0");
}

#[test]
fn a_header_of_numbers_is_not_ranked() {
    let rows = "A,1,5\nB,2,3\nC,3,2\nD,4,4\n";
    for header in [
        "name,2023,2024",
        "Land,2024,2023",
        "Details,Values,\nname,2023,2024",
        "design,10,20",
        "fruit,mass,2023",
        "\"x\",\"0.5\",\"1\"",
        ",10,20",
    ] {
        assert_eq!(levels(&format!("{header}\n{rows}"), &[]), "0 0 0 -1", "{header}");
    }
    assert_eq!(levels(&format!("name,2023,2024\n{rows}"), &["--columns", "2024"]), "-1 -1 0 -1");
    assert_eq!(levels("name, 2023, 2024\nA, 1, 5\nB, 2, 6", &["--columns", "2023"]), "0 -1");
    // A table without a header loses no row, even if its first has numbers like years.
    assert_eq!(levels(rows, &[]), "0 0 0 -1");
    assert_eq!(levels("A,1950,2000\nB,1800,2200\nC,2300,2300\n", &[]), "0 0 -1");
    let message = rank(&format!("fruit,100,200\n{rows}"), &[]).unwrap_err();
    assert!(message.contains("in.csv:1: this row may be a header or data"), "{message}");
}

#[test]
fn a_row_that_is_labeled_like_a_comment_stays() {
    for row in ["#2,n/a,n/a", "#2,,", "#B,,", "# 2,-,-", "%2,NaN,"] {
        let table = format!("design,mass,cost\n#1,1,4\n{row}\n# a remark,,\n#3,3,2\n");
        assert_eq!(levels(&table, &[]), "0  0", "{row}");
    }
}

#[test]
fn what_is_not_ranked_is_copied_as_it_was_typed() {
    for [first, second] in [
        ["(4)", "(5)"],
        ["007", "NA"],
        ["1e5", "2e3"],
        ["1.1", "1.10"],
        ["5-", "1 234"],
        ["\"1,2\"", "3"],
    ] {
        let table = format!("tag,mass,cost\n{first},1,4\n{second},2,(3)\n");
        let (written, summary) = rank(&table, &["--columns", "mass,cost"]).unwrap();
        assert_eq!(written, format!("tag,mass,cost,k\n{first},1,4,0\n{second},2,-3,0\n"));
        assert_eq!(summary["text_columns"], json!(["tag"]), "{first}");
    }
    let (written, summary) =
        rank("price;mass\n1,10;1,5\n1.200,5;2\n", &["--columns", "mass"]).unwrap();
    assert_eq!(written, "price,mass,k\n1.10,1.5,0\n1200.5,2,-1\n");
    assert_eq!(summary["text_columns"], json!([]));
}

#[test]
fn labels_are_not_ranked_by_default() {
    for table in [
        "part,x\n(4),1\n(5),2",
        "ID,x\n2,1\n1,2",
        "Run no.,x\n2,1\n1,2",
        "tag,x\n010,1\n007,2",
        "version,x\n1.2,1\n1.10,2",
    ] {
        assert_eq!(levels(table, &[]), "0 -1", "{table}");
    }
    assert_eq!(levels("ID,OD\n22,25\n20,26", &[]), "0 0");
    assert_eq!(levels("id,x\n1,1\n2,2", &["--maximize", "id"]), "0 0");
    assert_eq!(levels("y,x\n2,1\n1,2", &["--ignore", "y"]), "0 -1");
}

#[test]
fn bad_input_is_named() {
    let cases: [(&str, &[&str], &str); 9] = [
        ("x,y\n1,2\n3,oops\n4,5\n", &[], "in.csv:3: `oops` in column `y`"),
        ("mass,cost\n1,2\n", &["--columns", "mas"], "did you mean `mass`?"),
        (DESIGNS, &["--columns", "a", "--maximize", "b"], "`b` is not ranked"),
        ("k,c\n2000,1\n", &[], "`k` is not an earlier ranking"),
        (",x\n7,1\n3,2\n", &[], "may be row numbers"),
        ("x,y\n1,\n,2\n", &[], "no row has a value in every ranked column"),
        ("x,y\na,b\n", &[], "no column of numbers"),
        ("x,y\n", &[], "has no rows"),
        ("", &[], "is empty"),
    ];
    for (table, options, expected) in cases {
        let message = rank(table, options).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_long_table_ranks_alike_on_one_thread_and_two() {
    // The rows lie on a line, except that every third is pushed behind its neighbor.
    let row = |i: usize| format!("{i},{}\n", 20_000 - i + if i % 3 == 1 { 1 } else { 0 });
    let table = format!("x,y\n{}", (0..20_000).map(row).collect::<String>());
    let expected: Vec<_> = (0..20_000).map(|i| if i % 3 == 1 { "-1" } else { "0" }).collect();
    for threads in ["1", "2"] {
        assert!(levels(&table, &["--threads", threads]) == expected.join(" "));
    }
}

#[test]
fn a_table_in_memory_is_ranked_into_a_frame() {
    use jounce::foundation::frame::{Frame, Tables};
    use jounce::ranking::{self, Criteria};

    let file = jounce::input::File::in_memory("designs", "part;mass\n007;1,5\n=a, b;2\n");
    let table = jounce::table::Table::open(&file, None).unwrap();
    let ranking = ranking::rank(table, &Criteria::default()).unwrap();
    let expected = Frame::default()
        .texts("part", ["007", "=a, b"])
        .numbers("mass", [1.5, 2.0])
        .numbers("k", [0.0, -1.0]);
    assert_eq!(ranking.tables(), [("rank".to_owned(), expected)]);
}
