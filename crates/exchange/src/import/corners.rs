//! Sorts a file's rows into corners, and gives each row its point.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use glam::DVec3;
use indexmap::IndexMap;

use super::{Rename, blocks};
use crate::Unit;
use crate::axes::tidy;
use crate::names::{
    BAR_AXIS, Claim, Corner, DROP_LINK, LCA, Name, Pair, ROCKER, STRUT, TIE_ROD, UCA,
};
use crate::read::{Fact, Quantity, Row, Says, Survey, plain};
use crate::resemblance::{Fit, Resemblance};
use crate::units::Length;
use crate::words::{squashed, words};

/// Fewer points than this are no linkage.
pub(super) const FEWEST_POINTS: usize = 6;
const MOST_CORNERS: usize = 16;

/// A point, and the rows that give it.
#[derive(Clone)]
pub(super) struct Located {
    pub at: DVec3,
    /// The name that the file gives it.
    pub name: String,
    /// The body that the name mentions.
    pub body: Option<&'static str>,
    /// Its index among the survey's rows.
    pub row: usize,
    fit: Fit,
}

/// One corner's points: in the file's frame at first, and then in Jounce's.
pub(super) struct Assembly<'a> {
    pub survey: &'a Survey,
    pub corner: Corner,
    pub points: IndexMap<&'static str, Located>,
    /// The pairs whose names do not say which point is which.
    pub unsorted: Vec<Pair>,
    pub unit: Length,
    /// Whether the file's x points forward.
    pub x_forward: bool,
    /// Whether the distance from the center line is a guess.
    pub is_track_assumed: bool,
    /// Whether its anti-roll bar has more points than a U-bar with a drop link.
    pub has_other_bar: bool,
    pub conclusions: Vec<String>,
    pub warnings: Vec<String>,
    /// The names of the rows that mean no point.
    unknown: Vec<String>,
    sheet: usize,
    set: usize,
    used_rows: RefCell<HashSet<usize>>,
    used_facts: RefCell<HashSet<usize>>,
    /// The facts that were wanted, but whose numbers fit no such car.
    unfit_facts: RefCell<Vec<usize>>,
}

/// A row that means a point.
#[derive(Clone, Copy)]
pub(super) struct Claimant {
    pub row: usize,
    pub claim: Claim,
    pub fit: Fit,
    body: Option<&'static str>,
}

/// A sheet, a set of columns on it, and a corner.
pub(super) type Key = (usize, usize, Corner);
type Groups = IndexMap<Key, Vec<Claimant>>;

/// The corners, and warnings about blocks of coordinates that are none.
pub(super) fn assemble<'a>(
    survey: &'a Survey,
    renames: &[Rename],
) -> Result<(Vec<Assembly<'a>>, Vec<String>), String> {
    let (mut groups, unknown) = claimants(survey, renames)?;
    let largest = groups.values().map(Vec::len).max().ok_or_else(|| match unknown.is_empty() {
        true => "has no hard points: give each a row with its name and its x, y and z".to_owned(),
        false if survey.rows.iter().all(|row| row.names.is_empty()) => {
            "has coordinates, but no names; start each row with its point's name, such as `lca_front`".to_owned()
        }
        false => {
            format!("has no point with a known name; {}", naming_advice("lca_front", &unknown))
        }
    })?;
    // Its names help to tell the axles apart, so its absence would show as some other fault.
    let is_tie_rod = |row: &Claimant| match row.claim {
        Claim::Point(point) => TIE_ROD.contains(&point),
        Claim::Either(pair) => pair == TIE_ROD,
    };
    if largest >= FEWEST_POINTS && !groups.values().flatten().any(is_tie_rod) {
        return Err(format!(
            "has no tie rod or toe link, so no row for `tierod_inner` or `tierod_outer`; {}",
            naming_advice(TIE_ROD[0], &unknown)
        ));
    }
    // A few rows on their own, such as one rack end for both sides, belong to the corners around them.
    let is_stray = |_: &Key, rows: &mut Vec<_>| rows.len() < FEWEST_POINTS.min(largest);
    let strays: Vec<_> = groups.extract_if(.., is_stray).collect();

    for ((sheet, set, corner), rows) in &mut groups {
        for ((from, beside, stray), extra) in &strays {
            // Other columns beside a point's own coordinates only say more about that point.
            let is_new =
                |row: &&Claimant| beside == set || rows.iter().all(|own| own.claim != row.claim);
            if from == sheet && stray.or(*corner) == *corner {
                let new: Vec<_> = extra.iter().filter(is_new).collect();
                rows.extend(new);
            }
        }
    }
    let has_rival = |(sheet, _, corner): &Key| {
        let may_be_it = |other: &Corner| other.or(*corner) == corner.or(*other);
        groups.keys().any(|(from, _, other)| from != sheet && may_be_it(other))
    };
    let rivals = groups.keys().filter(|key| has_rival(key));
    let mut rivals: Vec<_> = rivals.map(|(sheet, ..)| survey.sheets[*sheet].as_str()).collect();
    rivals.dedup();
    if !rivals.is_empty() {
        return Err(format!(
            "has one corner on several sheets; name the --sheet: {}",
            rivals.join(", ")
        ));
    }
    let assembly = |((sheet, set, corner), mut claimants): (Key, Vec<Claimant>)| {
        let mut assembly = Assembly {
            survey,
            corner,
            points: IndexMap::new(),
            unsorted: Vec::new(),
            unit: Unit::default().into(),
            x_forward: false,
            is_track_assumed: false,
            has_other_bar: false,
            conclusions: survey.conclusions.clone(),
            warnings: Vec::new(),
            unknown: unknown.clone(),
            sheet,
            set,
            used_rows: RefCell::default(),
            used_facts: RefCell::default(),
            unfit_facts: RefCell::default(),
        };
        claimants.sort_by_key(|it| {
            (it.fit == Fit::Padded, matches!(it.claim, Claim::Either(_)), it.fit)
        });
        claimants.into_iter().try_for_each(|claimant| assembly.seat(claimant))?;
        Ok(assembly)
    };
    let blocks = groups
        .iter()
        .flat_map(|(&key, rows)| blocks::split(rows).into_iter().map(move |rows| (key, rows)));
    let blocks: Vec<_> = blocks.collect();
    if blocks.len() > MOST_CORNERS {
        return Err(format!("has over {MOST_CORNERS} corners; name one --sheet, or split it"));
    }
    let (corners, warnings) = blocks::corners(survey, blocks);
    Ok((corners.into_iter().map(assembly).collect::<Result<_, String>>()?, warnings))
}

/// The rows that mean a point, by corner, and the names of the others.
fn claimants(survey: &Survey, renames: &[Rename]) -> Result<(Groups, Vec<String>), String> {
    let (mut groups, mut unknown) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
    let (mut index, mut renamed) = (0, HashSet::new());
    for rows in survey.rows.chunk_by(|a, b| a.sheet == b.sheet) {
        let mut names: Vec<_> = rows.iter().map(|row| words(&row.name())).collect();
        let resemblance = Resemblance::among(&names);
        let corners = Corner::take_from(&mut names);
        // With a set of columns for each point, the sets are not corners.
        let sets_are_points = rows.iter().any(|row| row.set >= FEWEST_POINTS);
        for ((row, own), corner) in rows.iter().zip(names).zip(corners) {
            let mut name = Name::new(&own);
            if Name::needs_part(&own) {
                name = Name::new(&[words(&row.heading), own.clone()].concat());
            }
            let rename = renames.iter().position(|rename| rename.is_for(row, &own));
            renamed.extend(rename);
            let claim = match rename {
                Some(at) => renames[at].ours.map(|point| (Claim::Point(point), Fit::Exact)),
                None => name.claim().and_then(|it| Some((it, resemblance.fit(row, &name, it)?))),
            };
            let key = (row.sheet, if sets_are_points { 0 } else { row.set }, corner.or(row.corner));
            match claim {
                Some((claim, fit)) => groups.entry(key).or_default().push(Claimant {
                    row: index,
                    claim,
                    fit,
                    body: name.body(),
                }),
                None if row.names.is_empty() && unknown.len() < 20 => {
                    unknown.push(format!("{}, which has no name", row.place))
                }
                None if unknown.len() < 20 => unknown.push(plain(&row.name())),
                None => {}
            }
            index += 1;
        }
    }
    match (0..renames.len()).find(|at| !renamed.contains(at)) {
        Some(at) => {
            let theirs = &renames[at].theirs;
            let advice =
                input::did_you_mean(theirs, survey.rows.iter().map(|row| plain(&row.name())));
            Err(format!("has no row `{theirs}` for --name; {advice}"))
        }
        None => Ok((groups, unknown)),
    }
}

impl Rename {
    /// Theirs may be the whole name, one cell of it, or its `words` without the corner.
    fn is_for(&self, row: &Row, own: &[String]) -> bool {
        let theirs = squashed(&self.theirs);
        own == words(&self.theirs)
            || row.names.iter().chain([&row.name()]).any(|name| squashed(name) == theirs)
    }
}

fn naming_advice(point: &str, unknown: &[String]) -> String {
    let mut unknown = unknown.to_vec();
    unknown.dedup();
    match unknown.is_empty() {
        true => "add it".to_owned(),
        false => format!(
            "say which row it is with --name 'THEIRS={point}'. Not understood: {}",
            unknown.join(", ")
        ),
    }
}

impl Assembly<'_> {
    fn seat(&mut self, Claimant { row, claim, fit, body }: Claimant) -> Result<(), String> {
        let rows = &self.survey.rows;
        let places = match &claim {
            Claim::Point(point) => std::slice::from_ref(point),
            Claim::Either(pair) => pair,
        };
        let holders = || places.iter().filter_map(|place| self.points.get(place));
        // Tables that go part by part list a joint once for each of its parts.
        if holders().any(|holder| holder.at == rows[row].at) {
            return Ok(());
        }
        // A closer name keeps its point, and the row is listed as not used.
        let closer = holders().filter(|holder| holder.fit < fit).count();
        if closer == places.len() || closer > 0 && fit == Fit::Padded {
            return Ok(());
        }
        let Some(free) = places.iter().find(|place| !self.points.contains_key(*place)) else {
            // Two points fix an axis, so a third on it adds nothing. A bar with more is not one
            // that the model has.
            let line: Vec<_> = holders().map(|holder| holder.at - rows[row].at).collect();
            let spread = || line[0].normalize().cross(line[1].normalize()).length();
            match claim {
                Claim::Either(DROP_LINK | BAR_AXIS) => {
                    self.has_other_bar = true;
                    return Ok(());
                }
                Claim::Either(ROCKER | STRUT | LCA | UCA) if spread() < 0.01 => return Ok(()),
                // Beside an arm's named pivots, a point well off their line is its ball joint.
                Claim::Either(pair @ (LCA | UCA)) if spread() > 0.2 => {
                    let ball = if pair == LCA { "lca_outer" } else { "uca_outer" };
                    let is_named = |holder: &Located| {
                        matches!(Name::of(&holder.name).claim(), Some(Claim::Point(_)))
                    };
                    if holders().all(is_named) && !self.points.contains_key(ball) {
                        return self.seat(Claimant { row, claim: Claim::Point(ball), fit, body });
                    }
                }
                _ => {}
            }
            let rivals: Vec<_> = holders().map(|holder| rows[holder.row].described()).collect();
            return Err(format!(
                "({}) and ({}) both claim `{}`; delete one, label their corners, or say what one is with \
                 --name 'THEIRS=ours' or --name 'THEIRS=none'",
                rivals.join("), ("),
                rows[row].described(),
                places.join("` or `")
            ));
        };
        if let Claim::Either(pair) = claim
            && holders().next().is_none()
        {
            self.unsorted.push(pair);
        }
        self.points
            .insert(free, Located { at: rows[row].at, name: rows[row].name(), body, row, fit });
        Ok(())
    }

    /// Where a point is. Looking does not count as using it.
    pub fn at(&self, point: &str) -> Option<DVec3> {
        self.points.get(point).map(|located| located.at)
    }

    /// The first of these points that there is, which then counts as used.
    pub fn take(&self, points: &[&str]) -> Option<&Located> {
        let located = points.iter().find_map(|point| self.points.get(*point))?;
        self.used_rows.borrow_mut().insert(located.row);
        Some(located)
    }

    /// The error for a point that the linkage cannot do without.
    pub fn lacks(&self, point: &str) -> String {
        format!(
            "{} has no row for `{point}`; {}",
            self.described(),
            naming_advice(point, &self.unknown)
        )
    }

    /// The statements about this corner, each with its index.
    fn facts(&self) -> impl Iterator<Item = (usize, &Fact)> {
        let agrees = |said: Option<_>, own| said.is_none() || said == own;
        self.survey.facts.iter().enumerate().filter(move |(_, fact)| {
            let has_points = || self.survey.rows.iter().any(|row| row.sheet == fact.sheet);
            let axle = self.corner.axle.or(fact.corner.axle.filter(|&axle| axle == "front"));
            matches!(fact.says, Says::Number(quantity, ..) if quantity.is_of_vehicle())
                || (fact.sheet == self.sheet || !has_points())
                    && fact.set.is_none_or(|set| set == self.set)
                    && agrees(fact.corner.axle, axle)
                    && agrees(fact.corner.side, self.corner.side.or(fact.corner.side))
        })
    }

    /// The first statement about this corner that `accept` makes something of, with its place.
    pub fn fact<T>(&self, accept: impl Fn(&Says) -> Option<T>) -> Option<(T, String)> {
        self.facts().find_map(|(index, fact)| {
            let value = accept(&fact.says)?;
            self.used_facts.borrow_mut().insert(index);
            Some((value, fact.described.clone()))
        })
    }

    /// A stated number in mm, N or degrees. A size with its own unit is taken as it stands, and any
    /// other number only `within` what the car can have.
    pub fn number(&self, wanted: Quantity, within: RangeInclusive<f64>) -> Option<(f64, String)> {
        let mut unfit = Vec::new();
        for (index, fact) in self.facts() {
            let Says::Number(quantity, value, factor) = fact.says else { continue };
            let value = tidy(value * factor.unwrap_or(quantity.factor_among(self.unit)));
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

    /// A number that the file states must not give way to an assumed one.
    pub fn check_stated_numbers(&self) -> Result<(), String> {
        let unfit = self.unfit_facts.borrow();
        let Some(&index) = unfit.iter().find(|&&index| !self.has_used_fact(index)) else {
            return Ok(());
        };
        let fact = &self.survey.facts[index];
        let cause = match fact.says {
            Says::Number(quantity, value, Some(factor)) if quantity.is_angle() => format!(
                "is {:.1} deg in the file's unit of angles; correct the number or that unit",
                value * factor
            ),
            _ => "does not fit a car of this size; correct it, or give its unit".to_owned(),
        };
        Err(format!("{} {cause}", fact.described))
    }

    /// A range of sizes for cars, reaching further down for a corner that is a scale model's.
    pub fn sizes(&self, of_cars: RangeInclusive<f64>) -> RangeInclusive<f64> {
        of_cars.start() * (self.arm_length() / 300.0).clamp(0.05, 1.0)..=*of_cars.end()
    }

    pub fn has_used_row(&self, row: usize) -> bool {
        self.used_rows.borrow().contains(&row)
    }

    pub fn has_used_fact(&self, fact: usize) -> bool {
        self.used_facts.borrow().contains(&fact)
    }

    /// As `the front-left corner`.
    pub fn described(&self) -> String {
        match self.corner.label().as_str() {
            "" => {
                let first = self.points.values().map(|point| point.row).min().unwrap_or_default();
                format!("the corner that starts at {}", self.survey.rows[first].place)
            }
            label => format!("the {label} corner"),
        }
    }
}
