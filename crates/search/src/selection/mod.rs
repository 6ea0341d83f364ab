//! The designs that a finished search offers: given margin for being built, verified, and ranked.
//!
//! A search may run on a quick approximation of its problem, and knows nothing of tolerances. So
//! [`select`] first goes on from its result to a design that can be built. It then solves every
//! design that it offers on the [exact problem](crate::Problem::exact), and judges them by that
//! alone.

mod finishing;
mod verification;

use self::finishing::Finished;
pub use self::finishing::hold_back_for_finishing;
pub use self::verification::{Verified, verify};
use crate::choice::choose_with;
use crate::fit::Conflict;
use crate::{Definition, Failure, Outcome, Run, Score};

/// What singles a design out. "Equals" are the designs that are as feasible as the best one, and
/// meet as many bands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The design to build: feasible, with the most bands met; then with margin on each band and
    /// constraint in proportion to its scatter; and moved no more than that needs.
    Best,
    /// Of its equals, the one with the highest k, and then the lowest mean objective.
    HighestK,
    /// Of its equals, the one whose [least margin](OfferedDesign::least_margin) is largest.
    BestCentered,
    /// Of its equals, the one nearest the starting design.
    LeastMoved,
    /// The lowest mean objective, whatever bands it meets.
    LowestMean,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 5] =
        [Self::Best, Self::HighestK, Self::BestCentered, Self::LeastMoved, Self::LowestMean];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::HighestK => "highest k",
            Self::BestCentered => "best centered",
            Self::LeastMoved => "least moved",
            Self::LowestMean => "lowest mean",
        }
    }
}

/// One offered design.
#[derive(Clone, Debug, PartialEq)]
pub struct OfferedDesign {
    /// Its variables, in their own units.
    pub design: Vec<f64>,
    /// Its verified score.
    pub score: Score,
    /// Its k among all the designs that were considered.
    pub k: i32,
    /// The least margin of any band that it meets and of any constraint: 0 on a limit, and 1 in the
    /// middle of every band. A constraint's half-width is a tenth of its change across the bounds.
    pub least_margin: f64,
    /// What singles it out, if anything.
    pub roles: Vec<Role>,
}

/// What a search offers.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The best design, and then the others by standing, k and mean objective. It is empty if
    /// every design failed.
    pub designs: Vec<OfferedDesign>,
    /// Why each band that the search gave up cannot be met.
    pub conflicts: Vec<Conflict>,
    /// For each constraint, the margin under which it is active: it then shapes the best design.
    pub active_margins: Vec<f64>,
    /// Why the first design that failed only in its verification did so.
    pub first_refuted: Option<Failure>,
    /// The evaluations that came on top of the run's budget. A slow problem has none.
    pub extra_evaluations: usize,
}

impl Selection {
    /// The design that has a role, if one does.
    pub fn with_role(&self, role: Role) -> Option<&OfferedDesign> {
        self.designs.iter().find(|offer| offer.roles.contains(&role))
    }
}

/// The top `count` designs of a run that has ended. If the observer stops this, or the problem
/// breaks, `outcome.stop` says so and the designs found until then are offered.
pub fn select(run: &mut Run, outcome: &mut Outcome, seed: u64, count: usize) -> Selection {
    let finished = finishing::finish(run, outcome, seed);
    let definition = run.definition();
    let history = run.history();
    let shortlist = outcome.findings.as_ref().map(|findings| findings.shortlist.as_slice());
    let chosen = choose_with(definition, history, shortlist, count, &finished.rows);
    let designs: Vec<_> = chosen.iter().map(|own| history.design(own.row)).collect();
    let verified = verify(run.problem(), &designs);

    let half_widths = constraint_half_widths(definition, &finished, &verified);
    let first_refuted = verified.iter().find_map(|own| own.as_ref().err().cloned());
    let mut offers = Vec::with_capacity(designs.len());
    let mut buildable = None;
    for ((chosen, design), verified) in chosen.iter().zip(designs).zip(verified) {
        let Ok(verified) = verified else { continue };
        if Some(chosen.row) == finished.buildable {
            buildable = Some(design.clone());
        }
        let least_margin = verified.least_margin(&half_widths);
        offers.push(OfferedDesign {
            design,
            score: verified.score,
            k: chosen.k,
            least_margin,
            roles: Vec::new(),
        });
    }
    if offers.iter().any(|offer| offer.score.merit.is_feasible()) {
        offers.retain(|offer| offer.score.merit.is_feasible());
    }
    offers.sort_by(|a, b| {
        let first = &a.score.merit;
        let second = &b.score.merit;
        first.by_standing(second).then(b.k.cmp(&a.k)).then(first.by_standing_and_mean(second))
    });
    assign_roles(definition, &mut offers, buildable.as_deref());

    let Finished { conflicts, ample_margins, extra_evaluations, .. } = finished;
    /// With no tolerances, a constraint is active within this share of its half-width.
    const NEAR: f64 = 0.1;
    let active_margins = match ample_margins.is_empty() {
        true => half_widths.iter().map(|half_width| NEAR * half_width).collect(),
        false => ample_margins,
    };
    let verifications = if run.problem().exact().is_some() { chosen.len() } else { 0 };
    let extra_evaluations = extra_evaluations + verifications;
    Selection { designs: offers, conflicts, active_margins, first_refuted, extra_evaluations }
}

/// The margin of each constraint that is worth a band's half-width. If no slopes were measured, the
/// constraint's spread over the top designs stands for it.
fn constraint_half_widths(
    definition: &Definition,
    finished: &Finished,
    verified: &[Result<Verified, Failure>],
) -> Vec<f64> {
    if !finished.constraint_half_widths.is_empty() {
        return finished.constraint_half_widths.clone();
    }
    let spread = |constraint: usize| {
        let excesses = || verified.iter().flatten().map(|own| own.excesses[constraint]);
        let spread = excesses().fold(f64::MIN, f64::max) - excesses().fold(f64::MAX, f64::min);
        spread.max(f64::MIN_POSITIVE)
    };
    (0..definition.constraints.len()).map(spread).collect()
}

/// Gives the sorted `offers` their roles, and moves the best one to the front.
fn assign_roles(definition: &Definition, offers: &mut [OfferedDesign], buildable: Option<&[f64]>) {
    let Some(top) = offers.first().map(|offer| offer.score.merit) else { return };
    let equals = offers.partition_point(|offer| offer.score.merit.by_standing(&top).is_eq());
    let least = |among: usize, figure: &dyn Fn(&OfferedDesign) -> f64| {
        let places = (0..among).map(|place| (figure(&offers[place]), place));
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, place)| place)
    };
    let mut holders = vec![
        (Role::HighestK, 0),
        (Role::LowestMean, least(offers.len(), &|offer| offer.score.merit.mean_objective)),
    ];
    // With no buildable design, margin is the next best thing, unless there are objectives to
    // lower.
    let mut best = 0;
    if top.bands_met > 0 {
        let centered = least(equals, &|offer| -offer.least_margin);
        let least_moved = least(equals, &|offer| definition.distance_moved(&offer.design));
        holders.extend([(Role::BestCentered, centered), (Role::LeastMoved, least_moved)]);
        if definition.bands() == definition.objectives.len() {
            best = centered;
        }
    }
    let is_buildable = |offer: &OfferedDesign| Some(offer.design.as_slice()) == buildable;
    best = offers[..equals].iter().position(is_buildable).unwrap_or(best);
    holders.push((Role::Best, best));
    holders.sort_unstable();
    for (role, place) in holders {
        offers[place].roles.push(role);
    }
    offers[..=best].rotate_right(1);
}
