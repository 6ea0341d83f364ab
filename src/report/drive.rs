//! The report of `jounce drive`. The terminal shows the same tables.

use vehicle::{Drive, DriveSummary, WHEELS};

use super::car::{self, WHEEL_NAMES};
use super::chart::{Axis, Chart, Series};
use super::page::{Block, Layer, Page, Section, Tone};
use super::replay::Replay;
use super::table::{Table, fixed, significant};

/// The layer of a logged run, after the body's and the wheels'.
const LOGGED: usize = 5;

/// Each of the body's channels that is drawn: its column, its title and its unit.
const OF_BODY: [(&str, &str, &str); 10] = [
    ("rack_mm", "Rack travel", "mm"),
    ("speed_km_per_h", "Speed", "km/h"),
    ("yaw_rate_deg_per_s", "Yaw rate", "deg/s"),
    ("lateral_acceleration_g", "Lateral acceleration", "g"),
    ("longitudinal_acceleration_g", "Longitudinal acceleration", "g"),
    ("seat_acceleration_g", "Vertical acceleration at the seat", "g"),
    ("roll_deg", "Roll", "deg"),
    ("pitch_deg", "Pitch", "deg"),
    ("side_slip_deg", "Side slip", "deg"),
    ("height_mm", "Height of the body's center", "mm"),
];
const OF_WHEELS: [(&str, &str, &str); 4] = [
    ("fz_N", "Tire loads", "N"),
    ("travel_mm", "Wheel travel", "mm"),
    ("slip_angle_deg", "Slip angles", "deg"),
    ("slip_ratio", "Slip ratios", ""),
];

/// The HTML page of a drive.
pub fn drive(result: &Drive) -> String {
    let (summary, times) = (&result.summary, result.history.channel("time_s"));
    let chart = |title: &str, unit: &str, channels: &[(String, &str, usize)]| {
        let mut chart = Chart::new(title, Axis::new("Time (s)"), Axis::new(unit));
        for (column, name, layer) in channels {
            chart.add(Series::line(*name, times, result.history.channel(column)).in_layer(*layer));
            let Some(log) = &result.log else { continue };
            for logged in log.channels.iter().filter(|channel| channel.name == *column) {
                chart.add(Series::line("Logged", &log.times_s, &logged.values).in_layer(LOGGED));
            }
        }
        chart.keep_flat_below(1e-3);
        chart
    };
    let of_body =
        OF_BODY.map(|(column, title, unit)| chart(title, unit, &[(column.to_owned(), "Car", 0)]));
    let of_wheels = OF_WHEELS.map(|(column, title, unit)| {
        chart(
            title,
            unit,
            &[0, 1, 2, 3].map(|it| (format!("{}_{column}", WHEELS[it]), WHEEL_NAMES[it], 1 + it)),
        )
    });

    let ending = summary.ended_early.iter().map(|cause| Block::notice(Tone::Bad, cause));
    let warnings = summary.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let figures =
        [Block::Text(drive_in_words(summary)), car::figure_table(&summary.figures, |_| true)];
    let tables = drive_rows(summary).into_iter().map(|mut rows| {
        for row in &mut rows[1..] {
            row[0] = channel_title(&row[0]);
        }
        Block::Table(Table::of_rows(&rows))
    });
    let sections = [
        Section::new("Figures", ending.chain(warnings).chain(figures).chain(tables)),
        Section::new("Replay", (times.len() > 1).then(|| Block::Replay(Replay::new(result)))),
        Section::new("Response", result.response.iter().map(car::response_charts)),
        Section::new("Body", [Block::Charts(of_body.into())]),
        Section::new("Wheels", [Block::Charts(of_wheels.into())]),
        Section::new("Definitions", [Block::text(car::SIGNS)]),
    ];
    let mut layers = car::layers();
    layers.extend(result.log.iter().map(|_| Layer {
        name: "Logged".to_owned(),
        shown: true,
        baseline: true,
    }));
    Page::new("Drive", &result.path, layers, sections).render()
}

/// A channel's title and unit, if it is one of the body's, or else its column's name.
fn channel_title(column: &str) -> String {
    let known = OF_BODY.iter().find(|channel| channel.0 == column);
    known.map_or(column.to_owned(), |(_, title, unit)| format!("{title} ({unit})"))
}

/// What was driven and what befell the car, in a sentence or more.
pub(crate) fn drive_in_words(summary: &DriveSummary) -> String {
    let what = summary
        .test
        .map_or("The inputs".to_owned(), |test| format!("The test {}", <&str>::from(test)));
    let mut words =
        format!("{what}, for {} s from {} km/h.", summary.duration_s, summary.speed_km_per_h);
    if !summary.lifted_wheels.is_empty() {
        words += &format!(" Wheels that leave the road: {}.", summary.lifted_wheels.join(", "));
    }
    if summary.spun {
        words += " The car spins.";
    }
    words
}

/// The main channels' extremes and any logged channels' misfits, each with a header.
pub(crate) fn drive_rows(summary: &DriveSummary) -> Vec<Vec<Vec<String>>> {
    let mut extremes = vec![["channel", "least", "greatest"].map(String::from).to_vec()];
    let row = |(name, [least, most]): (&&str, &[f64; 2])| {
        vec![(*name).to_owned(), fixed(*least, 2), fixed(*most, 2)]
    };
    extremes.extend(summary.extremes.iter().map(row));
    let mut misfits = vec![["logged channel", "RMS difference"].map(String::from).to_vec()];
    misfits.extend(
        summary.log_misfits.iter().map(|(name, misfit)| vec![name.clone(), significant(*misfit)]),
    );
    [extremes, misfits].into_iter().filter(|rows| rows.len() > 1).collect()
}
