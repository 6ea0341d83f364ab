//! Drafts a suspension whose format fixes its layout, so that no name has to be matched.

use input::Message;

use super::builder::Builder;
use super::corner_points::{CornerPoints, HardPoint};
use super::draft::Provenance;
use super::matching::Group;
use super::resemblance::Fit;
use super::{parts, vehicle, wheel};
use crate::names::{CornerLabel, DAMPER, SPRING};
use crate::read::{OwnLayout, ParsedFile, Statement};
use crate::rounding::significant;

/// Steel links with no rubber, in N/mm.
const ASSUMED_LINK_STIFFNESS: f64 = 20_000.0;

/// The file's one corner, which has each row as a point.
pub(super) fn corner<'a>(parsed: &'a ParsedFile, layout: &OwnLayout) -> CornerPoints<'a> {
    let label = parsed.facts.first().map_or(CornerLabel::default(), |fact| fact.corner);
    let group = Group { sheet: 0, set: 0, label: CornerLabel { side: None, ..label } };
    let mut corner = CornerPoints::new(parsed, group, &[]);
    for (row, (&point, given)) in layout.points.iter().zip(&parsed.rows).enumerate() {
        let hard_point =
            HardPoint { at: given.at, name: given.name(), body: None, row, fit: Fit::Exact };
        corner.points.insert(point, hard_point);
    }
    corner
}

/// Drafts everything but the spring's force and the load cases. `named` is the axle in the file's name.
pub(super) fn draft<'a>(
    corner: &'a CornerPoints<'a>,
    layout: &OwnLayout,
    named: Option<&'static str>,
) -> Result<Builder<'a>, Message> {
    let mut builder = Builder::with_parts(corner, layout.text);
    builder.set_axle(named, Some("it does not steer"));
    let is_coil_over = SPRING.map(|end| corner.at(end)) == DAMPER.map(|end| corner.at(end));
    for &name in &layout.points {
        match corner.use_first(&[name]) {
            Some(point) if !(is_coil_over && DAMPER.contains(&name)) => builder.place(name, point),
            _ => {}
        }
        parts::add_stated_bushing(&mut builder, name, name);
    }
    wheel::add(&mut builder)?;
    let bar = corner.fact(|statement| match *statement {
        Statement::AntiRollBar { rate_nm_per_deg } => Some(significant(rate_nm_per_deg, 10)),
        _ => None,
    });
    if let Some((rate, place)) = bar {
        builder.draft.set("anti_roll_bar.rate_Nm_per_deg", rate, &Provenance::Given(place));
    }
    if ["upper", "panhard"].iter().all(|link| builder.draft.has(&format!("parts.links.{link}"))) {
        let provenance = Provenance::assumed("on five rigid links the axle could not roll");
        for link in ["lower", "upper", "panhard"] {
            let key = format!("links.{link}.stiffness_N_per_mm");
            builder.draft.set(&key, ASSUMED_LINK_STIFFNESS, &provenance);
        }
    }
    vehicle::add(&mut builder, &[]);
    Ok(builder)
}
