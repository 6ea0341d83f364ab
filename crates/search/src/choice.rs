//! The designs that a finished run offers, best first.

use std::borrow::Cow;

use crate::rank::highest_k;
use crate::{Definition, History, front};

/// What singles a design out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Feasible, with the most bands met; then the highest k; then the lowest mean objective.
    Best,
    /// Of the designs that stand as well as the best, the one whose worst sample is nearest its
    /// band's middle.
    BestCentered,
    /// Of the designs that stand as well as the best, the one nearest the starting design.
    LeastMoved,
    /// The lowest mean objective, whatever bands it meets.
    LowestMean,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 4] = [Self::Best, Self::BestCentered, Self::LeastMoved, Self::LowestMean];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["best", "best centered", "least moved", "lowest mean"][self as usize]
    }
}

/// One offered design.
#[derive(Clone, Debug, PartialEq)]
pub struct Chosen {
    /// Its row in the history.
    pub row: usize,
    /// Its k among all the designs that were considered.
    pub k: i32,
    /// What singles it out, if anything.
    pub roles: Vec<Role>,
}

/// The top `count` designs in the order of [`Role::Best`], with every role's holder among them.
/// With two or three objectives, designs of one standing are picked to spread along the front.
///
/// A method whose history is mostly probes gives a `shortlist` of rows to consider in place of
/// all. Infeasible designs are considered only if none is feasible.
pub fn choose(
    definition: &Definition,
    history: &History,
    shortlist: Option<&[usize]>,
    count: usize,
) -> Vec<Chosen> {
    let merits = history.merits();
    let by_standing_and_mean = |a: &usize, b: &usize| merits[*a].by_standing_and_mean(&merits[*b]);
    let mut rows: Vec<_> = (0..merits.len()).filter(|&row| merits[row].is_feasible()).collect();
    if rows.is_empty() {
        rows.extend(0..merits.len());
        rows.sort_by(by_standing_and_mean);
        rows.truncate(count);
        rows.sort_unstable();
    }
    let roles = find_roles(definition, history, &rows);
    if let Some(shortlist) = shortlist {
        let top = rows.iter().copied().min_by(by_standing_and_mean);
        rows.retain(|row| {
            Some(*row) == top
                || shortlist.contains(row)
                || roles.iter().any(|(_, holder)| holder == row)
        });
    }
    let objectives: Cow<[f64]> = if rows.len() == merits.len() {
        history.all_objectives().into()
    } else {
        rows.iter().flat_map(|&row| history.objectives(row)).copied().collect()
    };
    let m = definition.objectives.len();
    let rank = |places: &[usize], count| {
        let ranked = highest_k(&objectives, m, places, count);
        ranked.into_iter().map(|(place, k)| Chosen { row: rows[place], k, roles: Vec::new() })
    };

    let mut places: Vec<_> = (0..rows.len()).collect();
    places.sort_by(|a, b| by_standing_and_mean(&rows[*a], &rows[*b]));
    let mut chosen = Vec::new();
    for tier in places.chunk_by(|a, b| merits[rows[*a]].by_standing(&merits[rows[*b]]).is_eq()) {
        let room = count - chosen.len();
        if front::needs_spreading(m) && (1..tier.len()).contains(&room) {
            let best = highest_k(&objectives, m, tier, 1)[0].0;
            let own: Vec<_> =
                tier.iter().flat_map(|place| &objectives[place * m..][..m]).copied().collect();
            let first = tier.iter().take_while(|&&place| place != best).count();
            let mut picked = front::spread(&own, m, first, room);
            picked.sort_unstable();
            chosen.extend(rank(&Vec::from_iter(picked.iter().map(|&index| tier[index])), room));
        } else {
            chosen.extend(rank(tier, room));
        }
    }
    let best = chosen.first().map(|best| (Role::Best, best.row));
    for (role, row) in best.into_iter().chain(roles) {
        if chosen.iter().all(|design| design.row != row) {
            if let Some(last) = chosen.iter().rposition(|design| design.roles.is_empty()) {
                chosen.remove(last);
            }
            chosen.extend(rank(&[rows.partition_point(|&other| other < row)], 1));
        }
        chosen
            .iter_mut()
            .filter(|design| design.row == row)
            .for_each(|design| design.roles.push(role));
    }
    chosen.sort_by(|a, b| {
        let (first, second) = (&merits[a.row], &merits[b.row]);
        first.by_standing(second).then(b.k.cmp(&a.k)).then(first.by_standing_and_mean(second))
    });
    chosen
}

fn find_roles(definition: &Definition, history: &History, rows: &[usize]) -> Vec<(Role, usize)> {
    let merits = history.merits();
    let Some(top) = rows.iter().map(|&row| merits[row]).min_by(|a, b| a.by_standing(b)) else {
        return Vec::new();
    };
    let least = |top_only: bool, figure: &dyn Fn(usize) -> f64| {
        let rows = rows.iter().filter(|&&row| !top_only || merits[row].by_standing(&top).is_eq());
        rows.map(|&row| (figure(row), row)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
    };
    let mut roles = vec![(Role::LowestMean, least(false, &|row| merits[row].mean_objective))];
    if top.bands_met > 0 {
        roles.push((Role::BestCentered, least(true, &|row| merits[row].worst_residual)));
        roles.push((
            Role::LeastMoved,
            least(true, &|row| definition.distance_moved(&history.design(row))),
        ));
    }
    roles.into_iter().filter_map(|(role, row)| Some((role, row?))).collect()
}
