//! The designs that no other beats in both comfort and road holding.

use super::rig::RideQuality;

/// A design stays on the front only if it gains this share of road holding over the one before it.
const LEAST_GAIN: f64 = 2e-4;

/// Where a design lies: the logarithms of its Wk acceleration and of its tire load's variation.
fn place(quality: &RideQuality) -> [f64; 2] {
    [quality.wk_acceleration_m_per_s2.ln(), quality.tire_load_variation_pct.ln()]
}

/// The distance between two designs, as a relative change of both figures.
pub(crate) fn distance(from: &RideQuality, to: &RideQuality) -> f64 {
    let (from, to) = (place(from), place(to));
    (to[0] - from[0]).hypot(to[1] - from[1])
}

/// The indices of the front, from the best comfort to the best road holding. The front keeps the
/// limit on travel if any design does. It ignores the limit on the tire's load, which is one of its axes.
pub(crate) fn front_of(qualities: &[&RideQuality]) -> Vec<usize> {
    let keeps_travel = |&index: &usize| {
        qualities[index].limit_shares.get(RideQuality::TRAVEL_LIMIT).is_none_or(|&it| it <= 1.0)
    };
    let mut front: Vec<_> = (0..qualities.len()).filter(keeps_travel).collect();
    if front.is_empty() {
        front.extend(0..qualities.len());
    }
    front.sort_by(|&a, &b| {
        let (a, b) = (place(qualities[a]), place(qualities[b]));
        a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
    });
    front.dedup_by(|later, kept| {
        place(qualities[*later])[1] > place(qualities[*kept])[1] - LEAST_GAIN
    });
    front
}

/// At most `count` designs of the front, at about even distances along it, with both its ends.
pub(crate) fn outline(qualities: &[&RideQuality], count: usize) -> Vec<usize> {
    let front = front_of(qualities);
    let mut along = vec![0.0];
    for pair in front.windows(2) {
        along.push(along[along.len() - 1] + distance(qualities[pair[0]], qualities[pair[1]]));
    }
    let nearest = |step: usize| {
        let wanted = along[along.len() - 1] * step as f64 / (count - 1) as f64;
        let off = |place: &usize| (along[*place] - wanted).abs();
        (0..front.len()).min_by(|a, b| off(a).total_cmp(&off(b))).map(|place| front[place])
    };
    let mut outline: Vec<_> = (0..count).filter_map(nearest).collect();
    outline.dedup();
    outline
}
