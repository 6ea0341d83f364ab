use jounce_exchange::export::{Curves, HardPoints, write_workbook};
use jounce_exchange::{Axes, LengthUnit, Options};

use crate::*;

fn exports(source: &Source, axes: Axes, unit: LengthUnit) -> [(&'static str, Vec<u8>); 3] {
    let points = HardPoints::new(&Suspension::from_source(source).unwrap(), axes, unit);
    files(&points.with_values(source), &[])
}

fn files(points: &HardPoints, curves: &[Curves]) -> [(&'static str, Vec<u8>); 3] {
    let mut book = Vec::new();
    write_workbook(Some(points), curves, &mut book).unwrap();
    [("a.csv", points.csv().into()), ("a.sub", points.adams().into()), ("a.xlsx", book)]
}

fn values(text: &str) -> Vec<(String, String)> {
    Source::new("", text).unwrap().values()
}

fn text_of(name: &str, contents: &[u8]) -> String {
    let mut import = try_import(name, contents, &Options::default()).unwrap();
    assert_eq!(import.unused, [""; 0]);
    import.suspensions.remove(0).source.text().to_owned()
}

#[test]
fn an_export_comes_back_with_the_same_values() {
    for name in ["double-wishbone", "macpherson", "push-rod", "five-link", "trailing-arm"] {
        // A point with every digit, which no conversion keeps by itself.
        let original = example(name);
        let parameters = Suspension::from_source(&original).unwrap().parameters().clone();
        let center = &parameters.values()[parameters.slots("points.wheel_center").unwrap()];
        let center: Vec<_> = center.iter().map(|value| value + 1.0 / 3.0).collect();
        let source =
            Source::new("", original.with_numbers([("points.wheel_center", &center[..])])).unwrap();
        for (index, axes) in Axes::all().enumerate() {
            for (file, contents) in exports(&source, axes, LengthUnit::ALL[(index + index / 8) % 4])
            {
                assert_eq!(
                    values(&text_of(file, &contents)),
                    source.values(),
                    "{name} {file} {axes}"
                );
            }
        }
    }
}

#[test]
fn an_export_holds_the_points_alone_and_they_come_back() {
    let suspension = Car::of(&(table(&CAR) + "Spring rate,47.25\n")).suspension;
    let points = HardPoints::new(&suspension, "sae".parse().unwrap(), LengthUnit::Inch);
    let columns =
        ["x", "y", "z"].map(|axis| (format!("lca_front_{axis}_N"), vec![1.0, 2.0])).into();
    assert!(points.csv().starts_with("point,x_in,y_in,z_in\n"));
    assert!(points.csv().contains("\nwheel_center,0,24.4094488189,-9.055118110236\n"));
    assert!(!points.adams().contains("jounce"));
    for (name, contents) in files(&points, &[Curves { name: "parallel_travel", columns }]) {
        let car =
            Car::new(&try_import(name, contents, &Options::default()).unwrap().suspensions[0]);
        car.assert_points(&CAR);
        assert!(car.assumes("spring.rate"), "{name}");
    }
}

#[test]
fn the_first_releases_exports_come_back_whole() {
    for name in ["released.csv", "released.sub", "released.xlsx"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
        let text = text_of(name, &std::fs::read(path).unwrap());
        assert_eq!(values(&text), values(&case("released.toml")), "{name}");
    }
}

#[test]
fn a_point_moved_in_the_table_is_moved_in_the_file() {
    let source = example("double-wishbone");
    let [(_, csv), ..] = exports(&source, "iso".parse().unwrap(), LengthUnit::Millimeter);
    let csv = String::from_utf8(csv).unwrap();
    let moved = csv.replace("uca_outer,-307,-675,555", "uca_outer,-307,-670.5,555");
    assert_eq!(
        values(&text_of("a.csv", moved.as_bytes())),
        values(&source.text().replace("307, 675,", "307, 670.5,"))
    );
    assert!(refusal(&csv.replace("uca_outer,", "other,")).contains("no row for `uca_outer`"));
    assert!(refusal(&(csv.clone() + "uca_outer,1,2,3,\n")).contains("both claim `uca_outer`"));
    assert!(refusal(&csv.replace("jounce 1/1", "jounce 1/2")).contains("damaged"));
}

#[test]
fn odd_names_and_long_files_survive() {
    let (original, rows) =
        (example("trailing-arm"), Vec::from_iter((0..900).map(|mm| [f64::from(mm) / 7.0; 2])));
    let text = original.text().replace("\"spring_top\"", "\"=1+1 'a', b\"");
    let text = text.replace("\nspring_top", "\n\"=1+1 'a', b\"")
        + &format!("\n[bump_stop]\ngap_mm = 90\ntable_mm_N = {rows:?}\n");
    let source = Source::new("", text).unwrap();
    for (file, contents) in exports(&source, Axes::default(), LengthUnit::Millimeter) {
        assert!(values(&text_of(file, &contents)) == source.values(), "{file}");
        assert!(file != "a.csv" || String::from_utf8(contents).unwrap().contains("\n\"'=1+1"));
    }
}

#[test]
fn comments_stay_behind_and_assumptions_stay_marked() {
    let text = example("push-rod").text().replace('\n', " # secret\n# secret\n");
    let text = text.replace("[0, 770, 300]", "[ # secret\n0, # secret\n770, 300, # secret\n]");
    let text = text.replace(
        "stiffness_N_per_mm = 40000 }",
        "# secret\nstiffness_N_per_mm = 40000 # secret\n}",
    );
    let source = Source::new("", text.replace("0.65 # secret", "0.65 # assumed: secret")).unwrap();
    for (file, contents) in exports(&source, Axes::default(), LengthUnit::Millimeter) {
        let back = text_of(file, &contents);
        assert!(!back.contains("secret") && back.contains("0.65 # assumed\n"), "{back}");
        assert_eq!(values(&back), source.values());
    }
}
