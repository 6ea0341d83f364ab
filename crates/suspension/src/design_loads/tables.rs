//! The whole result, and its tables.

use foundation::frame::{Frame, Tables};

use super::result::{LoadedCorner, PointLoad};
use super::worst::{Peak, WorstLoads, WorstOfPart};
use crate::Suspension;

/// A suspension under each case of its `[loads]`.
#[derive(Clone, Debug)]
pub struct DesignLoads {
    /// The suspension that was loaded.
    pub suspension: Suspension,
    /// Each corner in each case, and the worst loads over all of them.
    pub figures: WorstLoads,
}

/// `worst` has a row for each part, and `cases` one for each corner in each case. For each of those,
/// `members` has a row for each member, and `points` one for each point of each body.
impl Tables for DesignLoads {
    fn tables(&self) -> Vec<(String, Frame)> {
        let figures = &self.figures;
        let tables = [
            ("worst", worst(figures)),
            ("cases", cases(&figures.corners)),
            ("members", members(&figures.corners)),
            ("points", points(&figures.corners)),
        ];
        tables.map(|(name, frame)| (name.to_owned(), frame)).into()
    }
}

fn worst(figures: &WorstLoads) -> Frame {
    let mut frame = Frame::default().texts("part", figures.parts.keys());
    for (column, (name, unit)) in WorstOfPart::COLUMNS.into_iter().enumerate() {
        let peaks = || figures.parts.values().map(|part| part.peaks()[column]);
        let case = |peak: Option<&Peak>| peak.map(|peak| peak.case.clone()).unwrap_or_default();
        frame = frame
            .numbers(format!("{name}_{unit}"), peaks().map(|it| it.map_or(f64::NAN, |it| it.value)))
            .texts(format!("{name}_case"), peaks().map(case));
    }
    frame
}

/// The columns that say which corner of which case each row belongs to.
fn labeled<'a>(corners: impl Iterator<Item = &'a LoadedCorner> + Clone) -> Frame {
    Frame::default()
        .texts("case", corners.clone().map(|corner| &corner.case))
        .texts("side", corners.map(|corner| <&str>::from(corner.side)))
}

fn cases(corners: &[LoadedCorner]) -> Frame {
    labeled(corners.iter())
        .numbers("travel_mm", corners.iter().map(|corner| corner.travel_mm))
        .numbers("vertical_force_N", corners.iter().map(|corner| corner.vertical_force_n))
        .numbers("toe_deg", corners.iter().map(|corner| corner.toe_deg))
        .numbers("camber_deg", corners.iter().map(|corner| corner.camber_deg))
}

fn members(corners: &[LoadedCorner]) -> Frame {
    let loads = || corners.iter().flat_map(|corner| &corner.members);
    let or_empty = |factor: Option<f64>| factor.filter(|it| it.is_finite()).unwrap_or(f64::NAN);
    labeled(corners.iter().flat_map(|corner| corner.members.iter().map(move |_| corner)))
        .texts("member", loads().map(|load| &load.name))
        .numbers("length_mm", loads().map(|load| load.length_mm))
        .numbers("tension_N", loads().map(|load| load.tension_n))
        .numbers("bending_Nm", loads().map(|load| load.bending_nm))
        .numbers("yield_factor", loads().map(|load| or_empty(load.yield_factor)))
        .numbers("buckling_factor", loads().map(|load| or_empty(load.buckling_factor)))
}

fn points(corners: &[LoadedCorner]) -> Frame {
    let loads = || corners.iter().flat_map(|corner| &corner.points);
    let with_vector = |mut frame: Frame, prefix, unit, of: fn(&PointLoad) -> [f64; 3]| {
        for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
            // Adding zero turns -0 into 0.
            let column = loads().map(|load| of(load)[axis] + 0.0);
            frame = frame.numbers(format!("{prefix}{letter}_{unit}"), column);
        }
        frame
    };
    let frame =
        labeled(corners.iter().flat_map(|corner| corner.points.iter().map(move |_| corner)))
            .texts("body", loads().map(|load| &load.body))
            .texts("point", loads().map(|load| &load.point));
    let frame = with_vector(frame, "", "mm", |load| load.position_mm);
    let frame = with_vector(frame, "f", "N", |load| load.force_n);
    with_vector(frame, "m", "Nm", |load| load.couple_nm)
}
