//! One corner of an imported file: its hard points, and the facts that apply to it.
//!
//! A corner remembers which rows and facts were used, so that the rest can be listed to the user.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use foundation::units::Unit;
use glam::DVec3;
use indexmap::IndexMap;
use input::Message;

use super::matching::{Group, with_naming_advice};
use super::resemblance::Fit;
use crate::LengthUnit;
use crate::names::{CornerLabel, Pair};
use crate::read::{Fact, ParsedFile, Quantity, Statement};
use crate::rounding::without_noise;

// What cars can have, in mm.
pub(super) const WHEELBASES: RangeInclusive<f64> = 800.0..=10_000.0;
pub(super) const HALF_TRACKS: RangeInclusive<f64> = 130.0..=3000.0;
pub(super) const TRACKS: RangeInclusive<f64> = 260.0..=6000.0;

// The points that play one role, in an A-arm or in the two links that replace it.
pub(super) const LOWER_BALLS: [&str; 3] = ["lca_outer", "lower_a_outer", "lower_b_outer"];
pub(super) const UPPER_BALLS: [&str; 3] = ["uca_outer", "upper_a_outer", "upper_b_outer"];
pub(super) const LOWER_PIVOTS: [&str; 4] =
    ["lca_front", "lca_rear", "lower_a_inner", "lower_b_inner"];
pub(super) const UPPER_PIVOTS: [&str; 4] =
    ["uca_front", "uca_rear", "upper_a_inner", "upper_b_inner"];
const WHEEL: [&str; 3] = ["wheel_center", "contact_patch", "spindle"];

/// A hard point, and the row that gives it.
#[derive(Clone)]
pub(super) struct HardPoint {
    pub at: DVec3,
    /// The name that the file gives it.
    pub name: String,
    /// The body that the name mentions.
    pub body: Option<&'static str>,
    /// The index of its row in the file.
    pub row: usize,
    /// How closely that name fits the point.
    pub fit: Fit,
}

/// One corner's points: in the file's frame at first, and then in Jounce's.
pub(super) struct CornerPoints<'a> {
    pub parsed: &'a ParsedFile,
    pub label: CornerLabel,
    /// The hard points, by Jounce's names for them.
    pub points: IndexMap<&'static str, HardPoint>,
    /// The pairs whose names do not say which point is which.
    pub unsorted: Vec<Pair>,
    /// The unit that the file's lengths were taken to be in.
    pub unit: Unit,
    /// Whether the file's x points forward.
    pub x_forward: bool,
    /// Whether the distance from the center line is a guess.
    pub is_track_assumed: bool,
    /// Whether its anti-roll bar has more points than a U-bar with a drop link.
    pub has_other_bar: bool,
    /// What has been worked out about it, for the user.
    pub conclusions: Vec<String>,
    pub warnings: Vec<Message>,
    /// The names of the rows that mean no point.
    unknown: Vec<String>,
    /// The sheet that its rows are on.
    sheet: usize,
    /// Which of that sheet's sets of x, y and z columns they are in.
    set: usize,
    used_rows: RefCell<HashSet<usize>>,
    used_facts: RefCell<HashSet<usize>>,
    /// The facts that were wanted, but whose numbers fit no such car.
    unfit_facts: RefCell<Vec<usize>>,
}

impl<'a> CornerPoints<'a> {
    /// A corner with no points yet. `unknown` names the file's rows that mean no point.
    pub fn new(parsed: &'a ParsedFile, group: Group, unknown: &[String]) -> Self {
        Self {
            parsed,
            label: group.label,
            points: IndexMap::new(),
            unsorted: Vec::new(),
            unit: LengthUnit::Millimeter.unit(),
            x_forward: false,
            is_track_assumed: false,
            has_other_bar: false,
            conclusions: parsed.conclusions.clone(),
            warnings: Vec::new(),
            unknown: unknown.to_vec(),
            sheet: group.sheet,
            set: group.set,
            used_rows: RefCell::default(),
            used_facts: RefCell::default(),
            unfit_facts: RefCell::default(),
        }
    }

    /// Where a point is. Looking does not count as using it.
    pub fn at(&self, point: &str) -> Option<DVec3> {
        self.points.get(point).map(|hard_point| hard_point.at)
    }

    /// The first of these points that there is, which then counts as used.
    pub fn use_first(&self, points: &[&str]) -> Option<&HardPoint> {
        let hard_point = points.iter().find_map(|point| self.points.get(*point))?;
        self.used_rows.borrow_mut().insert(hard_point.row);
        Some(hard_point)
    }

    /// The error for a point that the linkage cannot do without.
    pub fn missing(&self, point: &str) -> Message {
        with_naming_advice(
            &format!("{} has no row for `{point}`", self.described()),
            point,
            &self.unknown,
        )
    }

    /// The statements about this corner, each with its index.
    fn facts(&self) -> impl Iterator<Item = (usize, &Fact)> {
        self.parsed.facts.iter().enumerate().filter(|(_, fact)| self.is_subject_of(fact))
    }

    /// Whether a fact applies to this corner.
    fn is_subject_of(&self, fact: &Fact) -> bool {
        if matches!(fact.statement, Statement::Number { quantity, .. } if quantity.is_of_vehicle())
        {
            return true;
        }
        // A sheet without points, such as a setup sheet, speaks of the other sheets.
        let on_sheet =
            fact.sheet == self.sheet || self.parsed.rows.iter().all(|row| row.sheet != fact.sheet);
        // A corner that names no axle counts as a front one, and one that names no side as either.
        on_sheet
            && fact.set.is_none_or(|set| set == self.set)
            && fact.corner.axle.is_none_or(|axle| axle == self.label.axle.unwrap_or("front"))
            && fact.corner.side.is_none_or(|side| self.label.side.is_none_or(|own| own == side))
    }

    /// The first statement about this corner that `accept` makes something of, with its place.
    pub fn fact<T>(&self, accept: impl Fn(&Statement) -> Option<T>) -> Option<(T, String)> {
        self.facts().find_map(|(index, fact)| {
            let value = accept(&fact.statement)?;
            self.used_facts.borrow_mut().insert(index);
            Some((value, fact.described.clone()))
        })
    }

    /// A stated number in mm, N or degrees, with its place. A size that has its own unit is taken
    /// as it stands, and any other number only `within` what the car can have.
    pub fn number(&self, wanted: Quantity, within: RangeInclusive<f64>) -> Option<(f64, String)> {
        let mut unfit = Vec::new();
        for (index, fact) in self.facts() {
            let Statement::Number { quantity, value, factor } = fact.statement else { continue };
            let value = without_noise(value * factor.unwrap_or(quantity.factor_among(self.unit)));
            let is_certain = factor.is_some() && !quantity.is_angle() && value > 0.0;
            if quantity == wanted && (is_certain || within.contains(&value)) {
                self.used_facts.borrow_mut().insert(index);
                return Some((value, fact.described.clone()));
            } else if quantity == wanted && value != 0.0 {
                // A zero is a field that was never filled in.
                unfit.push(index);
            }
        }
        self.unfit_facts.borrow_mut().extend(unfit);
        None
    }

    /// Refuses a stated number that fits no such car, so that no assumed one replaces it in
    /// silence.
    pub fn check_stated_numbers(&self) -> Result<(), Message> {
        let unfit = self.unfit_facts.borrow();
        let Some(&index) = unfit.iter().find(|&&index| !self.has_used_fact(index)) else {
            return Ok(());
        };
        let fact = &self.parsed.facts[index];
        let cause = match fact.statement {
            Statement::Number { quantity, value, factor: Some(factor) } if quantity.is_angle() => {
                format!(
                    "is {:.1} deg in the file's unit of angles; correct the number or that unit",
                    value * factor
                )
            }
            _ => "does not fit a car of this size; correct it, or give its unit".to_owned(),
        };
        Err(format!("{} {cause}", fact.described).into())
    }

    /// A range of sizes for cars, whose lower end shrinks with an arm under 300 mm, as a scale
    /// model has.
    pub fn scaled_range(&self, of_cars: RangeInclusive<f64>) -> RangeInclusive<f64> {
        of_cars.start() * (self.arm_length() / 300.0).clamp(0.05, 1.0)..=*of_cars.end()
    }

    pub fn has_used_row(&self, row: usize) -> bool {
        self.used_rows.borrow().contains(&row)
    }

    pub fn has_used_fact(&self, fact: usize) -> bool {
        self.used_facts.borrow().contains(&fact)
    }

    /// The corner as a message names it, such as `the front-left corner`.
    pub fn described(&self) -> String {
        match self.label.name().as_str() {
            "" => {
                let first = self.points.values().map(|point| point.row).min().unwrap_or_default();
                format!("the corner that starts at {}", self.parsed.rows[first].place)
            }
            label => format!("the {label} corner"),
        }
    }
}

/// Rough measures of the corner, which hold for every layout.
impl CornerPoints<'_> {
    /// The mean of those of these points that there are.
    pub fn middle(&self, points: &[&str]) -> Option<DVec3> {
        let found: Vec<_> = points.iter().filter_map(|point| self.at(point)).collect();
        (!found.is_empty()).then(|| found.iter().sum::<DVec3>() / found.len() as f64)
    }

    /// From the middle of some points to the middle of others.
    pub fn span(&self, from: &[&str], to: &[&str]) -> Option<DVec3> {
        Some(self.middle(to)? - self.middle(from)?)
    }

    /// The middle of the lower ball joints. Only an own layout can do without one, and there it is
    /// the wheel center.
    pub fn lower_ball(&self) -> DVec3 {
        self.middle(&LOWER_BALLS).or(self.at("wheel_center")).unwrap_or_default()
    }

    /// The middle of the upper ball joints, which a strut lacks.
    pub fn upper_ball(&self) -> Option<DVec3> {
        self.middle(&UPPER_BALLS)
    }

    /// From the lower arm's pivots to its ball joint, across the car; or the usual share of the half track.
    pub fn arm_length(&self) -> f64 {
        self.span(&LOWER_PIVOTS, &LOWER_BALLS).map_or(0.5 * self.lower_ball().y, |span| span.y)
    }

    /// Where the wheel is: at a point that the file gives, or else just outboard of the lower ball
    /// joint.
    pub fn wheel_position(&self) -> DVec3 {
        let given = WHEEL.iter().find_map(|point| self.at(point));
        given.unwrap_or(self.lower_ball() + 0.12 * self.arm_length() * DVec3::Y)
    }

    /// Whether y seems to be measured from the car's center line, since few arms reach past that.
    pub fn is_centered(&self) -> bool {
        self.parsed.axes.is_some() || self.lower_ball().y > 0.8 * self.arm_length()
    }
}
