//! The report of `jounce tune` for passive dampers. Its layers are the starting and the tuned car.

use tuning::{DamperDesign, DamperFigures, DamperGoal, DamperTuning, RideQuality};

use super::chart::{Axis, Chart, Series};
use super::markup::capitalized;
use super::page::{Block, Figure, Layer, Page, Section, Tone};
use super::table::{Table, fixed, significant};

const RATES: [&str; 4] =
    ["Low-speed bump", "High-speed bump", "Low-speed rebound", "High-speed rebound"];
const COMFORT: &str = "Wk acceleration (m/s²)";
const ROAD_HOLDING: &str = "Tire load variation (%)";
/// A damper's curve is drawn to this many times the speed of its knee.
const KNEES_DRAWN: f64 = 6.0;

/// The HTML report of tuned passive dampers.
pub fn passive_dampers(tuning: &DamperTuning) -> String {
    let figures = &tuning.figures;
    let designs = compared(figures);
    let layers = designs.iter().enumerate().map(|(layer, (name, _))| Layer {
        name: capitalized(name),
        shown: true,
        baseline: layer == 0,
    });
    let tables = compared_rows(figures).into_iter().map(|mut rows| {
        rows[0].iter_mut().for_each(|title| *title = capitalized(title));
        Block::Table(Table::of_rows(&rows))
    });
    let sections = [
        verdict(figures),
        Section::new("Trade-off and damper curves", [method(figures), charts(tuning)]),
        Section::new("Before and after", tables),
        front_table(tuning),
    ];
    Page::new("Damper tuning", &tuning.path, layers.collect(), sections).render()
}

/// The starting design and the one that was found, each with the word for it.
fn compared(figures: &DamperFigures) -> Vec<(&'static str, &DamperDesign)> {
    [("starting", &figures.starting)].into_iter().chain(figures.found()).collect()
}

/// What a damper is called, from its name in a design.
fn damper_title(name: &str) -> String {
    if name == "car" { "damper".to_owned() } else { format!("{name} damper") }
}

/// Tables that compare the starting with the tuned design: how the car rides, and then each damper.
/// The first row of each is its header.
pub(crate) fn compared_rows(figures: &DamperFigures) -> Vec<Vec<Vec<String>>> {
    let designs = compared(figures);
    let header = |title: String| {
        [title].into_iter().chain(designs.iter().map(|(name, _)| (*name).to_owned())).collect()
    };
    let row = |label: &str, cell: &dyn Fn(&DamperDesign) -> String| -> Vec<String> {
        [label.to_owned()].into_iter().chain(designs.iter().map(|(_, it)| cell(it))).collect()
    };
    let mut ride = vec![
        header("standard deviation".to_owned()),
        row(COMFORT, &|it| fixed(it.quality.wk_acceleration_m_per_s2, 3)),
        row(ROAD_HOLDING, &|it| fixed(it.quality.tire_load_variation_pct, 2)),
        row("Travel (mm)", &|it| fixed(it.quality.travel_rms_mm, 2)),
    ];
    if figures.starting.quality.body_displacement_mm.is_some() {
        let of = |it: &DamperDesign| it.quality.body_displacement_mm.unwrap_or(f64::NAN);
        ride.push(row("Body displacement (mm)", &|it| fixed(of(it), 2)));
    }
    for &key in figures.starting.quality.limit_shares.keys() {
        let label = format!("Use of {key} (%)");
        ride.push(row(&label, &|it| fixed(100.0 * it.quality.limit_shares[key], 1)));
    }
    let of_damper = |&name: &&str| {
        let mut rows = vec![header(damper_title(name))];
        for (index, label) in RATES.into_iter().enumerate() {
            let label = format!("{label} (N s/m)");
            rows.push(row(&label, &|it| significant(it.dampers[name].rates.rates()[index])));
        }
        rows.push(row("Knee (m/s)", &|it| fixed(it.dampers[name].rates.knee_m_per_s, 3)));
        rows.push(row("Damping ratio", &|it| fixed(it.dampers[name].damping_ratio, 3)));
        rows
    };
    [ride].into_iter().chain(figures.starting.dampers.keys().map(of_damper)).collect()
}

fn verdict(figures: &DamperFigures) -> Section {
    let mut blocks = Vec::new();
    if let Some(tuned) = &figures.tuned {
        let figure = |label, unit: &str, of: fn(&RideQuality) -> f64| {
            let (before, after) = (of(&figures.starting.quality), of(&tuned.quality));
            let change = 100.0 * (after / before - 1.0);
            Figure {
                label,
                value: format!("{}{unit}", significant(after)),
                remark: format!("{change:+.1}% from {}{unit}", significant(before))
                    .replace('-', "−"),
                tone: (change < -0.05).then_some(Tone::Good),
            }
        };
        blocks.push(Block::Figures(vec![
            figure("Comfort: σ of Wk acceleration", " m/s²", |it| it.wk_acceleration_m_per_s2),
            figure("Road holding: σ of tire load", "%", |it| it.tire_load_variation_pct),
            figure("σ of travel", " mm", |it| it.travel_rms_mm),
        ]));
    }
    blocks.extend(figures.shortfall.iter().map(|it| Block::notice(Tone::Bad, it)));
    blocks.extend(figures.warnings.iter().map(|it| Block::notice(Tone::Warning, it)));
    Section::new("Result", blocks)
}

fn method(figures: &DamperFigures) -> Block {
    let goal = match figures.goal {
        DamperGoal::Balance => "product of the two",
        DamperGoal::WkAcceleration => "Wk acceleration",
        DamperGoal::BodyDisplacement => "body displacement",
    };
    Block::Text(format!(
        "Every design was driven over the same road. The front holds those that no other beat in both Wk \
         acceleration and tire load variation, of {} that were tried. Within the limits, the search chose the least {goal}.",
        figures.evaluations
    ))
}

/// The front with both designs marked on it, and each damper's curve before and after.
fn charts(tuning: &DamperTuning) -> Block {
    let designs = compared(&tuning.figures);
    let place = |it: &DamperDesign| {
        (it.quality.tire_load_variation_pct, it.quality.wk_acceleration_m_per_s2)
    };
    let mut front =
        Chart::new("Comfort against road holding", Axis::new(ROAD_HOLDING), Axis::new(COMFORT));
    "lower is better in both".clone_into(&mut front.subtitle);
    let (within, beyond): (Vec<_>, Vec<_>) =
        tuning.front.iter().partition(|design| design.quality.meets_limits());
    if !beyond.is_empty() {
        front.add(Series::cloud("Front, beyond a limit", beyond.into_iter().map(place)));
        "Small points break a limit.".clone_into(&mut front.remark);
    }
    front.add(Series::points("Front", within.into_iter().map(place)));
    for (layer, (name, design)) in designs.iter().enumerate() {
        front.add(Series::points(capitalized(name), [place(design)]).in_layer(layer));
    }

    let dampers = tuning.figures.starting.dampers.iter().zip(&tuning.starting_curves);
    let curves = dampers.map(|((&name, damper), start)| {
        let mut chart = Chart::new(
            capitalized(&damper_title(name)),
            Axis::new("Velocity (m/s)"),
            Axis::new("Force (N)"),
        );
        "at the damper; rebound is positive".clone_into(&mut chart.subtitle);
        let steps = (-60..=60).map(|step| f64::from(step) / 60.0);
        let velocities =
            Vec::from_iter(steps.map(|it| it * KNEES_DRAWN * damper.rates.knee_m_per_s));
        let forces = |of: &dyn Fn(f64) -> f64| Vec::from_iter(velocities.iter().map(|&at| of(at)));
        chart
            .add(Series::line("Starting", &velocities, &forces(&|at| start.force(at))).in_layer(0));
        if let Some((word, found)) = tuning.figures.found() {
            let forces = forces(&|at| found.dampers[name].rates.force(at));
            chart.add(Series::line(capitalized(word), &velocities, &forces).in_layer(1));
        }
        chart
    });
    Block::Charts([front].into_iter().chain(curves).collect())
}

fn front_table(tuning: &DamperTuning) -> Section {
    let mut header = ["Design", COMFORT, ROAD_HOLDING, "Travel (mm)"].map(String::from).to_vec();
    for name in tuning.figures.starting.dampers.keys() {
        let title = capitalized(&damper_title(name));
        header.extend(["bump", "rebound"].map(|direction| format!("{title}, {direction}")));
    }
    let row = |(index, design): (usize, &DamperDesign)| {
        let quality = &design.quality;
        let remark = match quality.meets_limits() {
            _ if tuning.figures.tuned.as_ref() == Some(design) => ", tuned",
            true => "",
            false => ", beyond a limit",
        };
        let mut cells = vec![
            format!("{}{remark}", index + 1),
            fixed(quality.wk_acceleration_m_per_s2, 3),
            fixed(quality.tire_load_variation_pct, 2),
            fixed(quality.travel_rms_mm, 2),
        ];
        for damper in design.dampers.values() {
            let rates = damper.rates.rates().map(significant);
            cells.extend(rates.chunks(2).map(|pair| pair.join(" / ")));
        }
        cells
    };
    let rows = Vec::from_iter([header].into_iter().chain(tuning.front.iter().enumerate().map(row)));
    let text = "From the best comfort to the best road holding. Each pair is the low-speed and the \
                high-speed rate, in N s/m at the damper. front.csv has the same rows.";
    Section::new("Designs on the front", [Block::text(text), Block::Table(Table::of_rows(&rows))])
}
