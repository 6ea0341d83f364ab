//! The parts of a report that show a suspension. Where a function takes several suspensions, they
//! are variants of one, and each is a layer of the page, such as "before" and "after".

use study::Packaging;
use suspension::{Analysis, Gradient, LoadCase, Output, Suspension};

use super::chart::{Axis, Chart};
use super::linkage::Linkage;
use super::markup::capitalized;
use super::page::Block;
use super::table::{Cell, Row, Table};

/// No rig resolves a change this small, in any output's unit.
pub const FLAT: f64 = 0.005;

/// Whether an output is a bare coordinate. Those say least, so their charts come last.
pub fn is_coordinate(output: Output) -> bool {
    use Output::*;
    matches!(output, WheelCenterX | WheelCenterY | WheelCenterZ | PatchX | PatchY | PatchZ)
}

/// The quoted figures beside the view of the linkage, in the space that a study gives it.
pub fn gradients_and_linkage(suspensions: &[Suspension], packaging: &Packaging) -> [Block; 2] {
    let gradients: Vec<_> = suspensions.iter().map(Suspension::gradients).collect();
    let linkage = Linkage::new(suspensions).with_packaging(packaging);
    [gradient_table(&gradients), Block::Linkage(linkage)]
}

/// The quoted figures of each layer.
pub fn gradient_table(gradients: &[Vec<Gradient>]) -> Block {
    let rows = gradients[0].iter().enumerate().map(|(index, gradient)| Row {
        cells: vec![Cell::text(gradient.label), Cell::text(gradient.unit)],
        layers: gradients.iter().map(|layer| vec![Cell::fixed(layer[index].value, 3)]).collect(),
    });
    Block::Table(Table::new(&["Figure", "Unit"], &[""], rows))
}

/// Every hard point's coordinates, and how far it is from the first suspension's.
pub fn hard_points(suspensions: &[Suspension]) -> Block {
    let layers: Vec<Vec<_>> = suspensions.iter().map(|each| each.points().collect()).collect();
    let rows = layers[0].iter().enumerate().map(|(index, &(name, first))| {
        let cells = layers.iter().map(|points| point_cells(points[index].1, first));
        Row { cells: vec![Cell::text(name)], layers: cells.collect() }
    });
    Block::Table(Table::new(&["Point (mm)"], &["x", "y", "z", "Moved"], rows))
}

/// A point's x, y and z, and its distance from where it is in the `first` layer.
fn point_cells(point: [f64; 3], first: [f64; 3]) -> Vec<Cell> {
    let moved = point.iter().zip(first).fold(0.0, |length, (a, b)| (a - b).hypot(length));
    let mut cells = Vec::from(point.map(|value| Cell::fixed(value, 2)));
    cells.push(if moved > 0.0 { Cell::fixed(moved, 2) } else { Cell::number("–") });
    cells
}

/// An empty chart for an output in a load case.
pub fn chart(case: LoadCase, output: Output) -> Chart {
    let input = case.input();
    let x = Axis::new(format!("{} ({})", capitalized(input.label()), input.unit()));
    Chart::new(output.label(), x, Axis::new(output.unit()))
}

/// An empty chart for a study's target.
pub fn target_chart(target: &study::Target) -> Chart {
    let (mut chart, subtitle) = match target.on_rig {
        Some((case, output)) if target.is_slope || target.is_relative => {
            let what = if target.is_slope { "slope" } else { "change from rest" };
            let mut chart = chart(case, output);
            chart.rename(format!("{}, {what}", output.label()), target.unit());
            (chart, heading(case))
        }
        Some((case, output)) => (chart(case, output), heading(case)),
        None => {
            let x = Axis::new(target.along.clone().unwrap_or_default());
            (
                Chart::new(&target.name[target.group.len() + 1..], x, Axis::default()),
                target.group.clone(),
            )
        }
    };
    let subtitle = target.axle.map_or(subtitle.clone(), |axle| format!("{subtitle}, {axle}"));
    chart.subtitle = if target.is_left { format!("{subtitle}, left wheel") } else { subtitle };
    chart
}

/// A load case's name in a heading.
pub fn heading(case: LoadCase) -> String {
    capitalized(&case.name().replace('_', " "))
}

/// Why a curve has gaps, if it has any.
pub fn cause_of_gaps(analysis: &Analysis, case: LoadCase, output: Output) -> Option<String> {
    let gaps = analysis.gaps(case, output)?;
    let mut causes = Vec::new();
    if gaps.beyond_lock_up {
        causes.push("lock-up");
    }
    if gaps.undefined {
        let is_roll_center = matches!(output, Output::RollCenterHeight | Output::RollCenterLateral);
        causes.push(if is_roll_center { "parallel force lines" } else { "undefined there" });
    }
    (!causes.is_empty()).then(|| causes.join("; "))
}

/// The axes, the load cases, and the outputs that are `listed`.
pub fn definitions(listed: impl Fn(Output) -> bool) -> [Block; 3] {
    let rows = Output::ALL.iter().filter(|&&output| listed(output)).map(|output| {
        Row::from([output.label(), output.name(), output.definition()].map(Cell::text))
    });
    [
        Block::text(
            "Axes are fixed to the chassis: x rearward, y to the right, z up. Curves are the \
             right wheel's. Any of the left wheel are as a mirror shows them, so they have the same signs. The wheel is a rigid disc.",
        ),
        Block::text(
            "Each load case sweeps one input and holds the others at zero. Travel is the wheel's \
             rise, so positive is bump; in opposite travel the left wheel falls as far. \
             Forces act at the contact patch: positive is rearward (braking) or outward. Positive \
             rack travel is to the right. A gradient is the local slope at zero, with the signs of \
             its output and its input: positive bump steer is toe-in in bump.",
        ),
        Block::Table(Table::new(&["Output", "Column", "Definition and sign"], &[], rows)),
    ]
}
