//! The report of `jounce ride`, and the sections that any report on control laws shares. The
//! responses are the page's layers.

use ride::{Course, Feedback, RandomRoad, Signal};
use tuning::{Basis, Response, ResponseFigures, Ride, RideAnalysis};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Figure, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, significant};

/// How much of a drive the time histories show, in s.
const SHOWN_S: f64 = 10.0;

/// The HTML report of a drive.
pub fn ride(analysis: &RideAnalysis) -> String {
    let RideAnalysis { ride, course, figures, .. } = analysis;
    let responses = &analysis.responses();
    let warnings = figures.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let verdict = Section::new("Result", key_figures(responses, None).into_iter().chain(warnings));
    let sections = [
        verdict,
        deviations(responses),
        frequency_response(responses),
        histories(course, responses),
        robustness(responses),
        definitions(ride),
    ];
    Page::new("Ride", ride.source.path(), layers(responses), sections).render()
}

/// The last response's comfort, road holding, travel and body motion, against the passive car's.
/// Comfort is always the Wk acceleration, whatever the `goal`.
pub(super) fn key_figures(responses: &[&Response], goal: Option<Signal>) -> Vec<Block> {
    let (deviations, are_exact) =
        ResponseFigures::compared(responses.iter().map(|response| &response.figures));
    let (Some(response), Some(own)) = (responses.last(), deviations.last()) else {
        return Vec::new();
    };
    if own[Signal::Travel].is_nan() {
        return Vec::new();
    }
    let passive =
        (responses.len() > 1 && responses[0].name == Response::PASSIVE).then(|| deviations[0]);
    let figure = |(label, signal): (&'static str, Signal)| {
        let (unit, factor) = signal.usual_unit();
        let change = passive.map(|passive| own[signal] / passive[signal] - 1.0);
        let change = change.filter(|change| change.is_finite());
        let against = change.map(|change| match signal {
            _ if change.abs() < 0.005 => "the same as passive".to_owned(),
            Signal::WkAcceleration if change > 0.0 => {
                format!("{:.0}% worse than passive", 100.0 * change)
            }
            Signal::WkAcceleration => format!("{:.0}% better than passive", -100.0 * change),
            _ => format!("{:+.0}% against passive", 100.0 * change),
        });
        let peak = (response.figures.judged_on == Basis::Peak).then(|| {
            format!("peak {} {unit}", significant(factor * response.figures.peak(signal)))
        });
        let goal = (Some(signal) == goal).then(|| "the goal".to_owned());
        Figure {
            label,
            value: format!("σ {} {unit}", significant(factor * own[signal])),
            remark: goal.into_iter().chain(against).chain(peak).collect::<Vec<_>>().join("; "),
            tone: change.map(|change| if change <= 0.0 { Tone::Good } else { Tone::Warning }),
        }
    };
    let figures = [
        ("Comfort: Wk acceleration", Signal::WkAcceleration),
        ("Road holding: dynamic tire load", Signal::DynamicTireLoad),
        ("Travel", Signal::Travel),
        ("Body displacement", Signal::BodyDisplacement),
    ];
    let origin = if are_exact { "exact for this linear car" } else { "from the simulated drive" };
    let text = format!("Each figure is a standard deviation (σ), {origin}. Lower is better.");
    vec![Block::Figures(figures.map(figure).into()), Block::Text(text)]
}

/// A layer for each response. The passive car is the baseline of the others.
pub(super) fn layers(responses: &[&Response]) -> Vec<Layer> {
    let layer = |response: &&Response| Layer {
        name: response.name.to_owned(),
        shown: true,
        baseline: response.name == Response::PASSIVE && responses.len() > 1,
    };
    responses.iter().map(layer).collect()
}

/// Whether a response has this signal. A car with no actuator has no actuator force to show.
fn has_signal(response: &Response, signal: Signal) -> bool {
    signal != Signal::Force || response.figures.peak(signal) != 0.0 || has_feedback(response)
}

fn has_feedback(response: &Response) -> bool {
    response.closed.feedback() != Feedback::default()
}

/// The signals that any of the responses has.
fn signals(responses: &[&Response]) -> Vec<Signal> {
    let is_had = |&signal: &Signal| responses.iter().any(|it| has_signal(it, signal));
    Signal::ALL.into_iter().filter(is_had).collect()
}

/// A row with a label, and some cells for each response.
fn row(
    label: String,
    responses: &[&Response],
    cells: impl Fn(&ResponseFigures) -> Vec<Cell>,
) -> Row {
    Row {
        cells: vec![Cell::text(label)],
        layers: responses.iter().map(|response| cells(&response.figures)).collect(),
    }
}

/// A number's cell, with the text `otherwise` if there is none.
fn number(value: Option<f64>, otherwise: &str) -> Cell {
    Cell::number(value.map_or(otherwise.to_owned(), significant))
}

/// How much of a limit is used, if there is one.
pub(super) fn limit_cell(share: Option<&f64>) -> Cell {
    share.map_or(Cell::text(""), |&share| {
        let tone = if share <= 1.0 { Tone::Good } else { Tone::Bad };
        Cell::number(format!("{:.1}%", 100.0 * share)).with_tone(tone)
    })
}

/// Each signal's standard deviations, peak and use of its limit.
pub(super) fn deviations(responses: &[&Response]) -> Section {
    let rows = signals(responses).into_iter().map(|signal| {
        let (unit, factor) = signal.usual_unit();
        row(format!("{} ({unit})", signal.label()), responses, |figures| {
            let values = [
                figures.stationary.map(|exact| exact[signal]),
                Some(figures.simulated[signal]),
                Some(figures.peak(signal)),
            ];
            let limit = limit_cell(figures.limit_shares.get(signal.name()));
            values
                .into_iter()
                .map(|value| number(value.map(|value| factor * value), "–"))
                .chain([limit])
                .collect()
        })
    });
    let (_, are_exact) =
        ResponseFigures::compared(responses.iter().map(|response| &response.figures));
    let is_transient = responses[0].figures.judged_on == Basis::Peak;
    let linear = if are_exact { "σ exact" } else { "σ linearized" };
    let limit = if is_transient { "Peak of limit" } else { "3σ of limit" };
    let table = Table::new(&["Signal"], &[linear, "σ simulated", "Peak", limit], rows);
    let mut text = "σ is a standard deviation, and the peak is the largest value of the simulated drive, to either side.".to_owned();
    for (basis, figure) in [
        (Basis::Stationary, "3σ of the linear car"),
        (Basis::Simulated, "3σ of the simulation, plus the mean for travel"),
        (Basis::Peak, "the peak"),
    ] {
        let judged = responses.iter().filter(|response| {
            response.figures.judged_on == basis && !response.figures.limit_shares.is_empty()
        });
        match judged.map(|response| response.name).collect::<Vec<_>>() {
            names if names.is_empty() => {}
            names if names.len() == responses.len() => {
                text += &format!(" Limits are judged on {figure}.")
            }
            names => text += &format!(" {}: limits are judged on {figure}.", names.join(", ")),
        }
    }
    Section::new("Ride and road holding", [Block::Text(text), Block::Table(table)])
}

/// The linear car's transmissibilities, and their means.
pub(super) fn frequency_response(responses: &[&Response]) -> Section {
    // From 0.2 to 30 Hz, evenly on a logarithmic axis.
    let frequencies: Vec<_> =
        (0..=400).map(|step| 0.2 * 150_f64.powf(f64::from(step) / 400.0)).collect();
    let tire_rate = responses[0].closed.car().tire_rate;
    // Each signal with the factor that makes it a ratio to the road's height, where it can be.
    let curves = [
        (Signal::BodyDisplacement, "Body displacement", "m/m", 1.0),
        (Signal::DynamicTireLoad, "Tire deflection", "m/m", 1.0 / tire_rate),
        (Signal::Force, "Actuator force", "N/mm", 1e-3),
        (Signal::BodyAcceleration, "Body acceleration", "m/s² per mm", 1e-3),
        (Signal::Travel, "Travel", "m/m", 1.0),
    ];
    let logarithmic = |title: &str| Axis { logarithmic: true, ..Axis::new(title) };
    let has_actuator = responses.iter().any(|response| has_feedback(response));
    let is_drawn = |signal| has_actuator || signal != Signal::Force;
    let drawn = curves.into_iter().filter(|curve| is_drawn(curve.0));
    let charts = drawn.map(|(signal, title, unit, factor)| {
        let mut chart = Chart::new(title, logarithmic("Frequency (Hz)"), logarithmic(unit));
        for (layer, response) in responses.iter().enumerate() {
            let gains: Vec<_> = frequencies
                .iter()
                .map(|&frequency| factor * response.closed.transmissibility(signal, frequency))
                .collect();
            chart.add(Series::line(response.name, &frequencies, &gains).in_layer(layer));
        }
        chart
    });
    // Only the first three signals have an index.
    let indices = curves[..3].iter().filter(|curve| is_drawn(curve.0)).map(
        |&(signal, title, unit, factor)| {
            row(format!("{title} ({unit})"), responses, |figures| {
                vec![number(
                    figures.frequency_indices.get(signal.name()).map(|index| factor * index),
                    "–",
                )]
            })
        },
    );
    let indices = Table::new(&["Index: the mean from 0.5 to 25 Hz"], &[""], indices);
    // Only a semi-active damper has no margins.
    let clipped = responses.iter().any(|response| response.figures.margins.is_none());
    let notice = clipped.then(|| {
        Block::notice(
            Tone::Warning,
            "these are for the demanded force, before the semi-active damper clips it",
        )
    });
    Section::new(
        "Transmissibility",
        notice.into_iter().chain([Block::Charts(charts.collect()), Block::Table(indices)]),
    )
}

/// The road and each signal, over the start of the drive.
pub(super) fn histories(course: &Course, responses: &[&Response]) -> Section {
    let samples = course.heights.len().min((SHOWN_S / course.step) as usize + 1);
    let times: Vec<_> = (0..samples).map(|sample| sample as f64 * course.step).collect();
    let line = |name: &str, record: &[f64], factor: f64| {
        Series::line(
            name,
            &times,
            &record[..samples].iter().map(|value| factor * value).collect::<Vec<_>>(),
        )
    };
    let mut road = Chart::new("Road", Axis::new("Time (s)"), Axis::new("mm"));
    road.add(line("Road", &course.heights, 1000.0));
    let charts = signals(responses)
        .into_iter()
        .filter(|&signal| signal != Signal::WkAcceleration)
        .map(|signal| {
            let (unit, factor) = signal.usual_unit();
            let mut chart = Chart::new(signal.label(), Axis::new("Time (s)"), Axis::new(unit));
            for (layer, response) in responses.iter().enumerate() {
                if let Ok(trace) = &response.trace
                    && has_signal(response, signal)
                {
                    chart.add(line(response.name, &trace.signals[signal], factor).in_layer(layer));
                }
            }
            chart
        });
    Section::new("Time histories", [Block::Charts([road].into_iter().chain(charts).collect())])
}

/// The linear car's margins, modes and gains.
pub(super) fn robustness(responses: &[&Response]) -> Section {
    type Margin = fn(&ride::Margins) -> Option<f64>;
    let margins: [(&str, Margin); 6] = [
        ("Longest actuator delay (ms)", |margins| margins.delay_ms),
        ("Phase margin (deg)", |margins| margins.phase_deg),
        ("Least factor on the force", |margins| margins.gain_factor[0]),
        ("Greatest factor on the force", |margins| margins.gain_factor[1]),
        ("Least factor on the body's mass", |margins| margins.body_mass_factor[0]),
        ("Greatest factor on the body's mass", |margins| margins.body_mass_factor[1]),
    ];
    // The first four margins and the gains are an actuator's.
    let has_actuator = responses.iter().any(|response| has_feedback(response));
    let margins =
        margins.into_iter().skip(if has_actuator { 0 } else { 4 }).map(|(label, figure)| {
            row(label.to_owned(), responses, |figures| {
                vec![
                    figures.margins.map_or(Cell::number("–"), |margins| {
                        number(figure(&margins), "no limit")
                    }),
                ]
            })
        });
    let count = responses.iter().map(|response| response.figures.modes.len()).max().unwrap_or(0);
    let modes = (0..count).map(|index| {
        row((index + 1).to_string(), responses, |figures| {
            let mode = figures.modes.get(index);
            vec![
                number(mode.map(|mode| mode.frequency_hz), ""),
                number(mode.map(|mode| mode.damping_ratio), ""),
            ]
        })
    });
    let states = [
        "Body height (N/m)",
        "Wheel height (N/m)",
        "Body velocity (N s/m)",
        "Wheel velocity (N s/m)",
    ];
    let gains = states.iter().enumerate().map(|(state, label)| {
        row((*label).to_owned(), responses, |figures| vec![Cell::fixed(figures.gain[state], 0)])
    });
    let tables = [
        Table::new(&["Stable up to"], &[""], margins),
        Table::new(&["Mode"], &["Hz", "Damping ratio"], modes),
        Table::new(&["Gain K, of f = −K x"], &[""], gains),
    ];
    Section::new(
        "Stability",
        tables.into_iter().take(if has_actuator { 3 } else { 2 }).map(Block::Table),
    )
}

/// The car, the road and the conventions, in words.
pub(super) fn definitions(ride: &Ride) -> Section {
    let Ride { car, drive, .. } = ride;
    let mut texts = vec![format!(
        "The quarter car has a body of {} kg and a wheel of {} kg, with {} N/mm and {:.0} N s/m between them and a tire of \
         {} N/mm. Its static load is {:.0} N. It drives at {} km/h for {} s. Heights are upward from rest; travel is positive \
         in rebound; a positive force pulls body and wheel together.",
        car.body_mass,
        car.wheel_mass,
        significant(car.spring_rate / 1e3),
        car.damping,
        significant(car.tire_rate / 1e3),
        car.static_load(),
        significant(drive.speed * 3.6),
        significant(drive.duration),
    )];
    texts.extend(ride.corner.as_ref().map(|corner| {
        let [bump, rebound] = corner.curve.free_travel;
        let stop = |name: &str, gap: f64| match gap {
            f64::INFINITY => format!("no {name} stop"),
            ..0.0 => format!("a {name} stop on which the car rests"),
            _ => format!("a {name} stop after {:.0} mm", 1e3 * gap),
        };
        let stops = match ride.stops {
            Some(_) => "the ride file's stops in place of its own".to_owned(),
            None => format!("{} and {}", stop("bump", -bump), stop("rebound", rebound)),
        };
        format!(
            "The simulation follows the suspension file's wheel force and damper motion ratio along the travel, with {stops}. \
             The car rests {:+.1} mm from its design height.",
            1e3 * corner.ride_height_change
        )
    }));
    texts.extend(drive.random.map(|road| {
        format!(
            "Exact and linearized deviations are those of the linear car on an endless ISO 8608 road of roughness {}e-6 m³, cut off at {} \
             cycles/m, whose height has a deviation of {} mm. Displacements depend strongly on that cutoff. A drive of 100 s \
             scatters them by about 7%.",
            significant(road.roughness * 1e6), RandomRoad::BAND[0], significant(road.deviation() * 1e3),
        )
    }));
    texts.push("The simulation includes tire lift-off, stops, the actuator's limit and the real damper; the linear car, with its margins and transmissibilities, has the rates above. \
        Wk is the comfort weighting of ISO 2631-1. Factors are searched from 0.01 to 100.".to_owned());
    Section::new("Definitions", texts.into_iter().map(Block::Text))
}
