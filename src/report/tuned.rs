//! The report of `jounce tune`. Its layers are the passive, the starting and the tuned car.

use input::Wording;
use ride::{Signal, Signals};
use tuning::{
    FoundWeights, OnStandardRoad, RegulatorTuning, Response, SIGMAS, TradeOff, Tuner,
    WeightedSquares,
};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Page, Section, Tone};
use super::quarter_car;
use super::table::{Cell, Row, Table, significant};

/// The HTML report of a tuned regulator, with any advice in an interface's own words.
pub fn tuned(tuning: &RegulatorTuning, wording: Wording) -> String {
    let RegulatorTuning { ride, tuner, found, course, trade_offs, .. } = tuning;
    let responses = &tuning.responses();
    let sections = [
        verdict(tuning, wording),
        quarter_car::deviations(responses),
        trade_off(tuner, trade_offs, responses),
        road_classes(tuning),
        quarter_car::frequency_response(responses),
        indices(responses),
        quarter_car::histories(course, responses),
        quarter_car::robustness(responses),
        search(tuner, found),
        quarter_car::definitions(ride),
    ];
    Page::new("Tuning", ride.source.path(), quarter_car::layers(responses), sections).render()
}

fn titled(signal: Signal) -> String {
    format!("{} ({})", signal.label(), signal.usual_unit().0)
}

fn verdict(tuning: &RegulatorTuning, wording: Wording) -> Section {
    let mut blocks = Vec::new();
    if tuning.found.is_feasible {
        blocks =
            quarter_car::key_figures(&tuning.responses(), Some(tuning.tuner.requirements.goal));
    }
    blocks.extend(
        tuning
            .shortfall
            .iter()
            .map(|shortfall| Block::notice(Tone::Bad, &shortfall.worded(wording))),
    );
    blocks.extend(tuning.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning)));
    Section::new("Result", blocks)
}

/// Each front of a signal against the tire load, with the cars marked on it.
fn trade_off(tuner: &Tuner, trade_offs: &[TradeOff], responses: &[&Response]) -> Section {
    let share = |deviation: f64| SIGMAS * deviation / responses[0].closed.car().static_load();
    let limit =
        tuner.requirements.limits.iter().find(|(signal, _)| *signal == Signal::DynamicTireLoad);
    let limit = limit.map(|(_, limit)| share(limit / SIGMAS));
    let charts = trade_offs.iter().map(|&TradeOff { signal, ref front }| {
        let (unit, factor) = signal.usual_unit();
        let placed = |(tire, signal): (f64, f64)| (share(tire), factor * signal);
        let judged = responses.iter().map(|response| response.figures.deviations());
        let marks: Vec<_> = judged
            .map(|judged| placed((judged[Signal::DynamicTireLoad], judged[signal])))
            .collect();
        // The front runs on to tire loads that nobody would accept.
        let widest = 1.3 * marks.iter().map(|mark| mark.0).chain(limit).fold(0.0, f64::max);
        let front: Vec<_> =
            front.iter().copied().map(placed).filter(|point| point.0 <= widest).collect();
        let mut chart = Chart::new(
            match signal {
                Signal::WkAcceleration => "Comfort: Wk acceleration",
                _ => "The goal: body displacement",
            },
            Axis::new("3σ of tire load, as a share of static"),
            Axis::new(format!("Standard deviation ({unit})")),
        );
        if let Some(limit) = limit {
            let top = 1.05 * marks.iter().chain(&front).map(|point| point.1).fold(0.0, f64::max);
            let left = 0.95 * marks.iter().chain(&front).map(|point| point.0).fold(limit, f64::min);
            chart.add(
                Series::band(&[left, limit], &[0.0; 2], &[top; 2]).named("Within the tire's limit"),
            );
        }
        chart.add(Series::points("Best found", front));
        for (layer, (response, mark)) in responses.iter().zip(marks).enumerate() {
            chart.add(Series::points(response.name, [mark]).in_layer(layer));
        }
        chart
    });
    let text = Block::text(
        "Gray points are the lowest values that a short search found at each tire load, within any limits on force and \
         travel. A limit on the tire's load is the right edge of the green area.",
    );
    Section::new("Comfort against road holding", [text, Block::Charts(charts.collect())])
}

/// The linear cars' deviations on three standard roads.
fn road_classes(tuning: &RegulatorTuning) -> Section {
    let signals = [
        Signal::BodyDisplacement,
        Signal::WkAcceleration,
        Signal::Travel,
        Signal::DynamicTireLoad,
        Signal::Force,
    ];
    // Each line's label and signal, and the factor to the label's unit.
    let mut lines = signals.map(|signal| (titled(signal), signal, signal.usual_unit().1)).to_vec();
    let tire_rate = tuning.responses()[0].closed.car().tire_rate;
    lines.push(("Tire deflection (mm)".to_owned(), Signal::DynamicTireLoad, 1000.0 / tire_rate));
    let mut rows = Vec::new();
    for OnStandardRoad { class, road, deviations } in tuning.on_standard_roads() {
        // Only a road's first row names it.
        let mut name = Some(format!("{class}, σ {} mm", significant(1000.0 * road.deviation())));
        for (label, signal, factor) in &lines {
            let cell = |own: &Signals| vec![Cell::number(significant(factor * own[*signal]))];
            rows.push(Row {
                cells: vec![Cell::text(name.take().unwrap_or_default()), Cell::text(label)],
                layers: deviations.iter().map(cell).collect(),
            });
        }
    }
    Section::new(
        "On other roads",
        [
            Block::text("Standard deviations (σ) of the linear car, and of each road's height."),
            Block::Table(Table::new(&["Road", "Signal"], &["σ"], rows)),
        ],
    )
}

fn indices(responses: &[&Response]) -> Section {
    let indices = [
        ("Body displacement index", "Body displacement (m/m)", Signal::BodyDisplacement, 1.0),
        (
            "Road-holding index",
            "Tire deflection (m/m)",
            Signal::DynamicTireLoad,
            1.0 / responses[0].closed.car().tire_rate,
        ),
    ];
    let charts = indices.map(|(title, axis, signal, factor)| {
        let mut chart = Chart::new(title, Axis::new("Design"), Axis::new(axis));
        "mean from 0.5 to 25 Hz; lower is better".clone_into(&mut chart.subtitle);
        for (layer, response) in responses.iter().enumerate() {
            let index = factor * response.figures.frequency_indices[signal.name()];
            chart.add(Series::bars(response.name, [(layer as f64 + 1.0, index)]).in_layer(layer));
        }
        chart
    });
    Section::new("Frequency indices", [Block::Charts(charts.into())])
}

/// The weights before and after, and how the goal fell during the search.
fn search(tuner: &Tuner, found: &FoundWeights) -> Section {
    let Some(&(_, lowest)) = found.improvements.last() else { return Section::new("Search", []) };
    let goal = tuner.requirements.goal;
    let [least, most] = tuner.weight_ratio;
    let steps = found.improvements.iter().copied().chain([(found.evaluations as f64, lowest)]);
    let (evaluations, goals): (Vec<_>, Vec<_>) =
        steps.map(|(count, value)| (count, goal.usual_unit().1 * value)).unzip();
    let counted = Axis { logarithmic: true, ..Axis::new("Evaluations") };
    let mut chart =
        Chart::new("Lowest within the limits", counted, Axis::new(format!("σ: {}", titled(goal))));
    "standard deviation of the linear car".clone_into(&mut chart.subtitle);
    chart.add(Series::steps("Lowest so far", &evaluations, &goals));
    let names = match tuner.form {
        WeightedSquares::States => {
            ["Body height", "Wheel height", "Body velocity", "Wheel velocity"]
        }
        WeightedSquares::Outputs => {
            ["Body displacement", "Body acceleration", "Travel", "Wheel displacement"]
        }
    };
    let rows = (0..4).map(|index| {
        let (start, weight) = (tuner.start[index], found.weights[index]);
        let place = match weight / tuner.r {
            ratio if ratio > 0.99 * most => "at the greatest ratio",
            ratio if ratio < 1.01 * least => "at the least ratio",
            _ => "",
        };
        let [start, weight] = [start, weight].map(|weight| Cell::number(format!("{weight:.3e}")));
        Row::from([Cell::text(names[index]), start, weight, Cell::text(place)])
    });
    let weights =
        Table::new(&[&format!("Weight, with r = {:e}", tuner.r), "From", "To", ""], &[], rows);
    Section::new("Search", [Block::Table(weights), Block::Charts(vec![chart])])
}
