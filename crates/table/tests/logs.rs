//! Loggers' and profilometers' files give their channels, and damaged ones give a message.

use std::io::Read;
use std::path::Path;

use foundation::random::{Random, stream};
use jounce_table::Table;
use rand::RngExt;

fn case(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)).unwrap()
}

/// Each column's name and numbers.
fn read(folder: &Path, name: &str, bytes: &[u8]) -> Result<Vec<(String, Vec<f64>)>, String> {
    std::fs::write(folder.join(name), bytes).unwrap();
    let table = Table::read(&folder.join(name), None).map_err(|error| error.to_string())?;
    let column = |index: usize| {
        let numbers = table.numbers(&[index]).map_err(|error| error.to_string())?;
        Ok((table.columns()[index].name.clone(), numbers))
    };
    (0..table.columns().len()).map(column).collect()
}

/// The MAT file with each of its variables unpacked, so that a change reaches the parser.
fn unpacked_mat() -> Vec<u8> {
    let file = case("log.mat");
    let (mut unpacked, mut rest) = (file[..128].to_vec(), &file[128..]);
    while let Some((tag, after)) = rest.split_first_chunk::<8>() {
        let (packed, after) = after.split_at(u32::from_le_bytes(tag[4..].try_into().unwrap()) as _);
        flate2::read::ZlibDecoder::new(packed).read_to_end(&mut unpacked).unwrap();
        rest = after;
    }
    unpacked
}

#[test]
fn three_loggers_give_one_log() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name, bytes: &[u8]| read(folder.path(), name, bytes).unwrap();
    let saved = read("log.mat", &case("log.mat"));
    assert_eq!(read("log.mat", &unpacked_mat()), saved);
    assert!(
        saved[0].1.iter().zip(0..1500).all(|(time, row)| (time - 0.01 * row as f64).abs() < 1e-9)
    );
    for name in ["specimen.dat", "aim2.csv"] {
        let text = String::from_utf8(case(name)).unwrap();
        let log = read(name, text.as_bytes());
        assert_eq!((log.len(), log[0].0.as_str()), (3, "Time"));
        for ((_, printed), (_, exact)) in log.iter().zip(&saved) {
            assert_eq!(printed.len(), 1500);
            assert!(printed.iter().zip(exact).all(|(a, b)| (a - b).abs() <= 0.051), "{name}");
        }
        let in_german = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
        assert_eq!(read(name, in_german.as_bytes()), log, "{name}");
        let in_utf_16 =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        assert_eq!(read(name, &in_utf_16), log, "{name}");
    }
}

#[test]
fn an_erd_file_gives_its_distance_and_its_tracks() {
    let folder = tempfile::tempdir().unwrap();
    let road = read(folder.path(), "road.erd", &case("road.erd")).unwrap();
    assert_eq!(Vec::from_iter(road.iter().map(|it| &it.0)), ["Distance", "LElev.", "RElev."]);
    assert_eq!((road[0].1[1200], road[1].1[0], road[2].1[1]), (300.0, -2.934, -2.961));

    // The same header over binary numbers, one whole channel after the other.
    let text = String::from_utf8(case("road.erd")).unwrap();
    let header = text[..text.find("END").unwrap()].replace("      5,", "     11,") + "END\n";
    let heights = road[1..].iter().flat_map(|it| &it.1).flat_map(|&it| (it as f32).to_le_bytes());
    std::fs::write(folder.path().join("binary.bin"), Vec::from_iter(heights)).unwrap();
    let binary = read(folder.path(), "binary.erd", header.as_bytes()).unwrap();
    assert!(binary[2].1.iter().zip(&road[2].1).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start, called) in [
        ("log.mat", &b"MATLAB 7.3 MAT-file"[..], "MATLAB 7.3"),
        ("log.csv", b"TDSm\x0e\0\0\0", "TDMS"),
        ("log.ld", b"\x40\0\0\0\0\0\0\0", "MoTeC"),
        ("log.dat", b"MDF     3.30    ", "MDF 3"),
    ] {
        let error = read(folder.path(), name, start).unwrap_err();
        assert!(error.contains(called), "{error}");
    }
}

/// Overwrites, removes or repeats a few runs of bytes, most often near the start of the file.
fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    const TELLING: &[u8] = b"\0\x01\x02\x0e\x0f\x7f\x80\xff0919-+.,;e& \t\n\"";
    for _ in 0..random.random_range(1..4) {
        let reach = if random.random_bool(0.8) { bytes.len().min(320) } else { bytes.len() };
        let from = random.random_range(0..reach);
        let to = bytes.len().min(from + random.random_range(1..12));
        match random.random_range(0..6) {
            0 => drop(bytes.drain(from..to)),
            1 => drop(bytes.splice(from..from, bytes[from..to].to_vec())),
            2 => bytes.truncate(to.max(40)),
            3 => bytes[from..to].fill(TELLING[random.random_range(0..TELLING.len())]),
            _ => bytes[from] = TELLING[random.random_range(0..TELLING.len())],
        }
    }
}

/// `JOUNCE_FUZZ_ROUNDS` makes it a longer search.
#[test]
fn damaged_files_are_read_or_refused_without_a_panic() {
    let rounds = std::env::var("JOUNCE_FUZZ_ROUNDS").map_or(400, |it| it.parse().unwrap());
    let (folder, mut random) = (tempfile::tempdir().unwrap(), stream(1, 0));
    let whole = ["specimen.dat", "aim2.csv", "road.erd", "log.mat"].map(|name| (name, case(name)));
    for (name, whole) in whole.into_iter().chain([("unpacked.mat", unpacked_mat())]) {
        let mut refused = 0;
        for _ in 0..rounds {
            let mut bytes = whole.clone();
            damage(&mut bytes, &mut random);
            if let Err(error) = read(folder.path(), name, &bytes) {
                assert!(error.contains(name), "{error}");
                refused += 1;
            }
        }
        assert!(0 < refused && refused < rounds, "{name}: {refused}");
    }
}
