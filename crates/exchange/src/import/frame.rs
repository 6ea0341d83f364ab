//! Works out a file's axes, side and unit from where its points lie.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::Options;
use super::corners::Assembly;
use super::wheel::{HALF_TRACKS, TRACKS, WHEELBASES};
use crate::axes::tidy;
use crate::names::{
    BAR_AXIS, DAMPER, DROP_LINK, HUB, LCA, LINKS, PUSH_ROD, Pair, SPRING, STRUT, TIE_ROD, UCA,
};
use crate::read::{Quantity, plain};
use crate::units::Length;
use crate::{Axes, Unit};

const LOWER_BALLS: [&str; 3] = ["lca_outer", "lower_a_outer", "lower_b_outer"];
const UPPER_BALLS: [&str; 3] = ["uca_outer", "upper_a_outer", "upper_b_outer"];
const LOWER_PIVOTS: [&str; 4] = ["lca_front", "lca_rear", "lower_a_inner", "lower_b_inner"];
const UPPER_PIVOTS: [&str; 4] = ["uca_front", "uca_rear", "upper_a_inner", "upper_b_inner"];
const WHEEL: [&str; 3] = ["wheel_center", "contact_patch", "spindle"];

/// Puts every corner's points in Jounce's axes and unit, as a right-hand corner.
pub(super) fn settle(assemblies: &mut [Assembly], options: &Options) -> Result<(), String> {
    let declared: Vec<_> = assemblies
        .iter_mut()
        .map(|one| stated_unit(one, options.units.is_some()))
        .collect::<Result<_, _>>()?;
    let frames: Vec<_> = assemblies
        .iter()
        .map(|one| axes_of(one, assemblies, options.axes))
        .collect::<Result<_, _>>()?;
    for ((assembly, axes), declared) in assemblies.iter_mut().zip(frames).zip(declared) {
        // `axes` has y outward. The file's own y is known from the side, or else from handedness.
        let is_left = match (options.axes, assembly.corner.side) {
            (Some(given), _) => given != axes,
            (None, Some(side)) => side == "left",
            (None, None) => !axes.is_right_handed(),
        };
        let theirs = if is_left { axes.flipped(1) } else { axes };
        let side = if is_left { "left-hand corner, mirrored here" } else { "right-hand corner" };
        assembly.conclusions.push(format!("the file has {theirs}, and this is a {side}"));
        assembly.x_forward = axes.read(DVec3::X).x < 0.0;
        assembly.points.values_mut().for_each(|point| point.at = axes.read(point.at));

        let unit = options.units.map_or_else(|| unit_of(assembly, declared), |it| Ok(it.into()))?;
        let mut conclusion = format!("lengths are in {}", unit.plural);
        if let Some(wrong) = declared.filter(|&declared| declared != unit) {
            conclusion += &format!(", though the file says {}", wrong.plural);
            if options.units.is_none() {
                let track = 2e-3 * half_track(assembly) * wrong.millimeters;
                let warning = format!("{conclusion}: in those, the track would be {track:.3} m");
                assembly.warnings.push(warning);
            }
        }
        if (declared, options.units, unit) == (None, None, Unit::Centimeter.into()) {
            let warning = "the file states no unit, and fits a car in centimeters; if it is a 1:10 \
                           model in millimeters, state that unit";
            assembly.warnings.push(warning.to_owned());
        }
        assembly.conclusions.push(conclusion);
        assembly.unit = unit;
        assembly.points.values_mut().for_each(|point| point.at = point.at.map(|v| unit.read(v)));
        sort_pairs(assembly);
    }
    label_axles(assemblies);
    center(assemblies);
    Ok(())
}

/// Corners that are a wheelbase apart are on the front and the rear axle, labeled or not.
fn label_axles(assemblies: &mut [Assembly]) {
    let places: Vec<_> = assemblies.iter().map(|corner| corner.lower_ball().x).collect();
    for corner in assemblies.iter_mut().filter(|corner| corner.corner.axle.is_none()) {
        let mut ahead = places.iter().map(|other| other - corner.lower_ball().x);
        let other = ahead.find(|ahead| corner.sizes(WHEELBASES).contains(&ahead.abs()));
        corner.corner.axle = other.map(|ahead| if ahead > 0.0 { "front" } else { "rear" });
    }
}

impl Assembly<'_> {
    /// The mean of those of these points that there are.
    fn middle(&self, points: &[&str]) -> Option<DVec3> {
        let found: Vec<_> = points.iter().filter_map(|point| self.at(point)).collect();
        (!found.is_empty()).then(|| found.iter().sum::<DVec3>() / found.len() as f64)
    }

    fn span(&self, from: &[&str], to: &[&str]) -> Option<DVec3> {
        Some(self.middle(to)? - self.middle(from)?)
    }

    /// The middle of the lower ball joints. Every corner that has axes has one.
    pub fn lower_ball(&self) -> DVec3 {
        self.middle(&LOWER_BALLS).unwrap_or_default()
    }

    pub fn upper_ball(&self) -> Option<DVec3> {
        self.middle(&UPPER_BALLS)
    }

    /// From the lower arm's pivots to its ball joint, across the car.
    pub fn arm_length(&self) -> f64 {
        self.span(&LOWER_PIVOTS, &LOWER_BALLS).map_or(0.0, |span| span.y)
    }

    /// The wheel, or else about where it is.
    pub fn hub(&self) -> DVec3 {
        let given = WHEEL.iter().find_map(|point| self.at(point));
        given.unwrap_or(self.lower_ball() + 0.12 * self.arm_length() * DVec3::Y)
    }

    /// Whether y can be measured from the car's center line: few pivots reach past that.
    fn is_centered(&self) -> bool {
        self.survey.axes.is_some() || self.lower_ball().y > 0.8 * self.arm_length()
    }
}

/// The file's axis that a vector runs along most, other than those `taken`, and its sign.
fn leading(vector: DVec3, taken: &[usize]) -> (usize, f64) {
    let free = (0..3).filter(|axis| !taken.contains(axis));
    let axis = free.max_by(|&a, &b| vector[a].abs().total_cmp(&vector[b].abs())).unwrap_or(0);
    (axis, vector[axis].signum())
}

/// The axes in which a corner is a right-hand one.
fn axes_of(corner: &Assembly, all: &[Assembly], given: Option<Axes>) -> Result<Axes, String> {
    corner.middle(&LOWER_BALLS).ok_or_else(|| corner.lacks("lca_outer"))?;
    let lower_arm =
        corner.span(&LOWER_PIVOTS, &LOWER_BALLS).ok_or_else(|| corner.lacks("lca_front"))?;
    if let Some(fixed) = corner.survey.axes.filter(|_| given.is_none()) {
        let is_left = fixed.read(corner.lower_ball()).y < 0.0;
        return Ok(if is_left { fixed.flipped(1) } else { fixed });
    }
    let outward = lower_arm + corner.span(&UPPER_PIVOTS, &UPPER_BALLS).unwrap_or_default();
    // A tie rod runs across the car even where the arms trail.
    let tie_rod = corner.span(&TIE_ROD[..1], &TIE_ROD[1..]).unwrap_or_default();
    let outward = outward + tie_rod * tie_rod.dot(outward).signum();
    let top = corner.upper_ball().or_else(|| corner.middle(&[STRUT, DAMPER, SPRING].concat()));
    let upward = top.ok_or_else(|| corner.lacks("uca_outer"))? - corner.lower_ball();
    let up = leading(upward, &[]);
    let out = leading(outward, &[up.0]);
    let along = 3 - up.0 - out.0;
    let mut directions = [(0, 1.0); 3];
    (directions[out.0], directions[up.0]) = ((1, out.1), (2, up.1));
    let choices = [Axes(directions), Axes(directions).flipped(0)];

    // Pivots that are named front and rear tell which way the car faces, and so do two axles.
    let pivots = [LCA, UCA].into_iter().filter(|pair| !corner.unsorted.contains(pair));
    let mut rearward: Vec<_> =
        pivots.filter_map(|[front, rear]| corner.span(&[front], &[rear])).collect();
    if rearward.is_empty() {
        let axle = |name| {
            all.iter().find(|other| other.corner.axle == Some(name)).map(Assembly::lower_ball)
        };
        let apart = axle("front").zip(axle("rear")).map(|(front, rear)| rear - front);
        rearward.extend(apart.filter(|apart| apart[along].abs() > 2.0 * lower_arm.length()));
    }
    rearward.retain(|span| span[along] != 0.0);
    let agrees = |axes: &Axes| rearward.iter().filter(|&&span| axes.read(span).x > 0.0).count();
    let spelled = |axes: Axes| {
        let is_left = corner.corner.side.map_or(!axes.is_right_handed(), |side| side == "left");
        if is_left { axes.flipped(1) } else { axes }.spelled()
    };
    let named =
        choices.into_iter().find(|axes| !rearward.is_empty() && agrees(axes) == rearward.len());
    let Some(given) = given else {
        let cause = match rearward.is_empty() {
            true => "no name says which way the car faces",
            false => "one arm's front pivot lies behind its rear one",
        };
        let [first, second] = choices.map(spelled);
        return named.ok_or(format!("{cause}; give --axes {first} or --axes {second}"));
    };
    let fitting = choices.into_iter().find(|&axes| axes == given || axes == given.flipped(1));
    fitting.filter(|&axes| named.is_none_or(|named| named == axes)).ok_or_else(|| {
        let found = spelled(named.unwrap_or(choices[0]));
        format!(
            "the points and their names contradict --axes {}; they fit {found}",
            given.spelled()
        )
    })
}

/// The unit that the file states for a corner. Rows that state another one are converted to it.
fn stated_unit(corner: &mut Assembly, is_overruled: bool) -> Result<Option<Length>, String> {
    let (survey, mut first) = (corner.survey, None);
    for point in corner.points.values_mut() {
        let Some(text) = survey.unit_of(&survey.rows[point.row]) else { continue };
        match Length::named(text) {
            Some(unit) => point.at *= unit.millimeters / first.get_or_insert(unit).millimeters,
            None if is_overruled => {}
            None => {
                let text = plain(text);
                return Err(format!(
                    "`{text}` is no known unit of length; correct it, or give --units"
                ));
            }
        }
    }
    Ok(first)
}

/// In the file's unit.
fn half_track(corner: &Assembly) -> f64 {
    let (arm, wheel) = (corner.arm_length(), corner.hub().y);
    if corner.is_centered() && wheel < 5.0 * arm { wheel } else { 1.8 * arm }
}

/// The stated unit, or else the one in which the corner is a car's.
fn unit_of(corner: &Assembly, declared: Option<Length>) -> Result<Length, String> {
    // No vehicle and no model of one has a half track outside this, in mm.
    const POSSIBLE: RangeInclusive<f64> = 5.0..=5000.0;
    let half_track = half_track(corner);
    if let Some(unit) = declared.filter(|unit| POSSIBLE.contains(&(half_track * unit.millimeters)))
    {
        return Ok(unit);
    }
    let fits =
        |unit: Unit, range: RangeInclusive<f64>| range.contains(&(half_track * unit.millimeters()));
    // Only inches and centimeters can be mistaken for each other.
    let likely = Unit::ALL.into_iter().filter(|&unit| match unit {
        Unit::Millimeter | Unit::Meter => fits(unit, 130.0..=3000.0),
        Unit::Centimeter | Unit::Inch => fits(unit, 400.0..=1250.0),
    });
    let likely: Vec<_> = likely.collect();
    let track = |unit: &Unit| {
        format!("--units {unit} for a track of {:.0} mm", 2.0 * half_track * unit.millimeters())
    };
    match likely.as_slice() {
        [unit] => Ok((*unit).into()),
        [] => {
            Err("the points fit no car in mm, cm, m or inches; check them, or give --units".into())
        }
        _ => Err(format!(
            "the unit is in doubt; give {}",
            likely.iter().map(track).collect::<Vec<_>>().join(", or ")
        )),
    }
}

/// Tells apart the two points of each pair whose names do not.
fn sort_pairs(corner: &mut Assembly) {
    let bar_pivot = corner.at("arb_pivot").unwrap_or_default();
    // An arm's pivots are sorted whatever they are called, since the bushings' frames follow them.
    for pair in [LCA, UCA].into_iter().chain(corner.unsorted.clone()) {
        let [Some(first), Some(second)] = pair.map(|point| corner.at(point)) else { continue };
        // A bar's arm is about square to its drop link.
        let slant =
            |end: DVec3| (end - bar_pivot).with_y(0.0).normalize().dot(second - first).abs();
        let is_reversed = match pair {
            SPRING | DAMPER | STRUT => first.z > second.z,
            DROP_LINK => slant(first) > slant(second),
            HUB | BAR_AXIS => first.y < second.y,
            _ if pair == TIE_ROD || pair == PUSH_ROD || LINKS.contains(&pair) => first.y > second.y,
            _ => first.x > second.x,
        };
        if is_reversed {
            swap(corner, pair);
        }
    }
}

fn swap(corner: &mut Assembly, [first, second]: Pair) {
    if let [Some(first), Some(second)] = corner.points.get_disjoint_mut([first, second]) {
        std::mem::swap(first, second);
    }
}

/// Moves the origin to the center line, where a table has it at the wheel or beside the car.
fn center(assemblies: &mut [Assembly]) {
    let half_track = |corner: &Assembly| {
        let is_opposite = |other: &&Assembly| {
            other.corner.axle == corner.corner.axle
                && other.corner.side.zip(corner.corner.side).is_some_and(|(a, b)| a != b)
        };
        let opposite = assemblies.iter().find(is_opposite);
        if corner.is_centered() && opposite.is_none_or(Assembly::is_centered) {
            return None;
        }
        // Each side's y runs outward, so the origin's place cancels in the sum.
        let between = opposite.map(|other| (corner.hub().y + other.hub().y) / 2.0);
        let stated =
            || corner.number(Quantity::HalfTrack, corner.sizes(HALF_TRACKS)).map(|(half, _)| half);
        let whole =
            || corner.number(Quantity::Track, corner.sizes(TRACKS)).map(|(track, _)| track / 2.0);
        Some(between.filter(|&half| half > corner.arm_length()).or_else(stated).or_else(whole))
    };
    let half_tracks: Vec<_> = assemblies.iter().map(half_track).collect();
    for (corner, half_track) in assemblies.iter_mut().zip(half_tracks) {
        let Some(known) = half_track else { continue };
        let shift = known.unwrap_or((1.8 * corner.arm_length()).round()) - corner.hub().y;
        corner.points.values_mut().for_each(|point| point.at.y = tidy(point.at.y + shift));
        corner.is_track_assumed = known.is_none();
        corner.conclusions.push(format!(
            "the file's origin is off the center line, so y is moved by {shift:.1} mm"
        ));
    }
}
