//! The report of `jounce handling`. The terminal shows the same budgets.

use vehicle::{Figure as CarFigure, Group, Handling, HandlingSummary, MomentPoint, WHEELS};

use super::car::{self, WHEEL_NAMES};
use super::chart::{Axis, Chart, Series, Stroke};
use super::markup::capitalized;
use super::page::{Block, Figure, Page, Section, Tone};
use super::table::{Cell, Row, Table, fixed, significant};

const DEFINITIONS: [&str; 4] = [
    "Understeer is the steer that the rack demands, less the Ackermann angle, for each g. The demand \
     is the rack's travel times the steer that it gives at rest, so roll steer and compliance steer \
     count. Gradients are taken between straight running and 0.1 g.",
    "A limit is the greatest steady acceleration that the tires give, with open differentials, fixed \
     brake shares and any power. Steady cornering is a left turn.",
    "A ride frequency is that of a corner's sprung mass on its wheel rate and its tire in series. Its \
     damping ratio takes the damper's mean rate of bump and rebound up to 50 mm/s, on the wheel rate alone.",
    "The yaw moment diagram holds the car at a side slip and a steer, each from −6 to 6 deg in steps of \
     1 deg. Where its lines cross zero moment, the car is trimmed.",
];

/// The HTML page of a car's handling.
pub fn handling(result: &Handling) -> String {
    let summary = &result.summary;
    let key_figure = |figure: CarFigure| Figure {
        label: figure.label(),
        value: format!("{} {}", significant(summary.figures.get(figure)), figure.unit()),
        remark: String::new(),
        tone: None,
    };
    let key_figures = [
        CarFigure::Understeer,
        CarFigure::RollGradient,
        CarFigure::LateralLimit,
        CarFigure::FrontRideFrequency,
        CarFigure::RearRideFrequency,
    ];
    let warnings = summary.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let tables = [
        car::figure_table(&summary.figures, |group| group == Group::Rest),
        car::figure_table(&summary.figures, |it| {
            matches!(it, Group::Gradients | Group::Limit | Group::Grip)
        }),
    ];
    let modes = summary.modes.iter().map(|mode| {
        Row::from([
            Cell::text(capitalized(mode.name)),
            Cell::fixed(mode.frequency_hz, 2),
            Cell::fixed(mode.damping_ratio, 2),
        ])
    });
    let cornering = match summary.radius_m {
        Some(radius) => format!("Steady cornering on a radius of {radius} m"),
        None => "Steady cornering".to_owned(),
    };
    let sections = [
        Section::new(
            format!("At {} km/h", summary.speed_km_per_h),
            [Block::Figures(key_figures.map(key_figure).into())]
                .into_iter()
                .chain(warnings)
                .chain(tables),
        ),
        Section::new(
            "Budgets",
            budget_rows(summary).map(|rows| Block::Table(Table::of_rows(&rows))),
        ),
        Section::new(cornering, [Block::Charts(steady_charts(result))]),
        Section::new(
            "Limits",
            [Block::Charts(vec![envelope(result), yaw_moment_diagram(&result.yaw_moments)])],
        ),
        Section::new(
            "Modes and response",
            [
                Block::Table(Table::new(&["Mode", "Frequency (Hz)", "Damping ratio"], &[], modes)),
                car::figure_table(&summary.figures, |it| {
                    matches!(it, Group::Lag | Group::Response)
                }),
                car::response_charts(&result.response),
            ],
        ),
        Section::new("Definitions", [car::SIGNS].into_iter().chain(DEFINITIONS).map(Block::text)),
    ];
    Page::new("Handling", &result.path, car::layers(), sections).render()
}

/// The understeer budget and the load transfer, each with a header, a row for each part, and the sums.
pub(crate) fn budget_rows(summary: &HandlingSummary) -> [Vec<Vec<String>>; 2] {
    let table = |heading: &str, decimals: usize, front: &[(&str, f64)], rear: &[(&str, f64)]| {
        let row = |name: &str, front: f64, rear: f64| {
            [name.to_owned()]
                .into_iter()
                .chain([front, rear, front + rear].map(|it| fixed(it, decimals)))
                .collect()
        };
        let sum = |parts: &[(&str, f64)]| parts.iter().map(|part| part.1).sum();
        let mut rows = vec![[heading, "front", "rear", "both"].map(String::from).to_vec()];
        rows.extend(front.iter().zip(rear).map(|(front, rear)| row(front.0, front.1, rear.1)));
        rows.push(row("Sum", sum(front), sum(rear)));
        rows
    };
    let (budget, transfer) = (&summary.understeer_budget_deg_per_g, &summary.load_transfer_n_per_g);
    [
        table("Understeer, deg/g", 2, &budget[0].parts(), &budget[1].parts()),
        table("Load transfer, N/g", 0, &transfer[0].parts(), &transfer[1].parts()),
    ]
}

fn steady_charts(Handling { steady, .. }: &Handling) -> Vec<Chart> {
    let lateral = steady.channel("lateral_acceleration_g");
    let chart = |title: &str, unit: &str| {
        Chart::new(title, Axis::new("Lateral acceleration (g)"), Axis::new(unit))
    };
    let of_body = [
        ("Steer less Ackermann angle", "deg", "understeer_angle_deg"),
        ("Roll", "deg", "roll_deg"),
        ("Side slip", "deg", "side_slip_deg"),
        ("Rack travel", "mm", "rack_mm"),
    ];
    let of_body = of_body.map(|(title, unit, name)| {
        let mut chart = chart(title, unit);
        chart.add(Series::line("Car", lateral, steady.channel(name)).in_layer(0));
        chart
    });
    let of_wheels = [
        ("Tire loads", "N", "fz_N"),
        ("Slip angles", "deg", "slip_angle_deg"),
        ("Inclination to the road", "deg", "inclination_deg"),
        ("Wheel travel", "mm", "travel_mm"),
    ];
    let of_wheels = of_wheels.map(|(title, unit, name)| {
        let mut chart = chart(title, unit);
        for (index, wheel) in WHEELS.iter().enumerate() {
            let values = steady.channel(&format!("{wheel}_{name}"));
            chart.add(Series::line(WHEEL_NAMES[index], lateral, values).in_layer(1 + index));
        }
        chart
    });
    of_body.into_iter().chain(of_wheels).collect()
}

fn envelope(Handling { envelope, .. }: &Handling) -> Chart {
    let mut chart =
        Chart::new("g-g envelope", Axis::new("Lateral (g)"), Axis::new("Longitudinal (g)"));
    let around = envelope.iter().chain(envelope.first());
    let (x, y): (Vec<_>, Vec<_>) =
        around.map(|limit| (limit.lateral_g, limit.longitudinal_g)).unzip();
    chart.add(Series::line("Limit", &x, &y).in_layer(0));
    chart
}

fn yaw_moment_diagram(points: &[MomentPoint]) -> Chart {
    let (x, y) = (Axis::new("Lateral acceleration (g)"), Axis::new("Yaw moment (N m)"));
    let mut chart = Chart::new("Yaw moment diagram", x, y);
    chart.subtitle = "Solid at one side slip, dotted at one steer".to_owned();
    let side = points.len().isqrt();
    for index in 0..side {
        let (at_side_slip, at_steer) = (&points[index * side..][..side], &points[index..]);
        for (held, degrees, stroke, line) in [
            (
                "Side slip",
                at_side_slip[0].side_slip_deg,
                Stroke::Thin,
                at_side_slip.iter().step_by(1),
            ),
            ("Steer", at_steer[0].steer_deg, Stroke::Dotted, at_steer.iter().step_by(side)),
        ] {
            let (x, y): (Vec<_>, Vec<_>) =
                line.map(|point| (point.lateral_g, point.yaw_moment_nm)).unzip();
            let name = format!("{held} {} deg", fixed(degrees, 0));
            let series = Series::line(name, &x, &y).in_layer(0).with_stroke(stroke);
            chart.add(if index == 0 || index == side - 1 { series.labeled() } else { series });
        }
    }
    let missing = points.iter().filter(|point| point.lateral_g.is_nan()).count();
    if missing > 0 {
        chart.remark =
            format!("Gap: no equilibrium was found at {missing} of the {} points", points.len());
    }
    chart
}
