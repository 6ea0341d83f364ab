//! The report of `jounce tune` for a damper that takes a command.

use input::Wording;
use ride::Signal;
use tuning::{JUDGED_ROADS, LawFigures, ValveTuning};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Page, Section, Tone};
use super::quarter_car::{histories, layers, limit_cell};
use super::table::{Cell, Row, Table, significant};

/// The HTML report of a trained agent, with any advice in an interface's own words.
pub fn valve(tuning: &ValveTuning, wording: Wording) -> String {
    let ValveTuning { ride, course, learning_curve, .. } = tuning;
    let summary = tuning.figures(wording);
    let responses: &Vec<_> = &tuning.responses.iter().collect();
    let best = summary.best.iter().map(|best| {
        Block::notice(
            Tone::Good,
            &format!("the best law within the limits is `{best}`, and best.toml has it"),
        )
    });
    let shortfall = summary.shortfall.iter().map(|shortfall| Block::notice(Tone::Bad, shortfall));
    let warnings = summary.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let row = |label: String, cells: &dyn Fn(&LawFigures) -> [Cell; 2]| Row {
        cells: vec![Cell::text(label)],
        layers: summary.laws.values().map(|law| cells(law).into()).collect(),
    };
    let signals = Signal::ALL.into_iter().filter(|&signal| signal != Signal::Force).map(|signal| {
        let (unit, factor) = signal.usual_unit();
        row(
            format!("σ of {} ({unit})", signal.label().to_lowercase().replace("wk", "Wk")),
            &|law| {
                [
                    Cell::fixed(factor * law.simulated[signal], 3),
                    limit_cell(law.limit_shares.get(signal.name())),
                ]
            },
        )
    });
    let gain = |gain: Option<f64>| {
        [Cell::number(gain.map_or("–".to_owned(), significant)), Cell::text("")]
    };
    let gains = [
        row("Command".to_owned(), &|law| gain(law.command)),
        row("Skyhook gain".to_owned(), &|law| gain(law.skyhook_gain)),
    ];
    let method = format!(
        "σ is a standard deviation, and comfort is that of the Wk acceleration. Each is the mean over {JUDGED_ROADS} roads of {} s that the agent has not seen. The other two laws were tuned on these very roads, \
         and on the damper that judges all three.",
        significant(ride.drive.duration)
    );
    let mut curve =
        Chart::new("Goal", Axis::new("Generation"), Axis::new("Over that of the middle command"));
    let generations: Vec<_> =
        (1..=learning_curve.len()).map(|generation| generation as f64).collect();
    curve.add(Series::line("Agent", &generations, learning_curve).in_layer(2));
    let table = Table::new(&[""], &["", "3σ of limit"], signals.chain(gains));
    let sections = [
        Section::new("Result", best.chain(shortfall).chain(warnings)),
        Section::new("Three ways to set the valve", [Block::Text(method), Block::Table(table)]),
        Section::new("Learning", [Block::Charts(vec![curve])]),
        histories(course, responses),
    ];
    Page::new("Valve agent", ride.source.path(), layers(responses), sections).render()
}
