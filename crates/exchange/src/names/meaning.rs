//! The rules that tell from a name's words which hard point it is, and which body carries it.

use super::points::{
    AXLE, BAR_AXIS, Claim, DAMPER, DROP_LINK, HUB, LCA, LINKS, PUSH_ROD, Pair, ROCKER, SPRING,
    STRUT, TIE_ROD, UCA,
};
use super::words::Tag::{self, *};
use super::words::{tags_of, words};

/// A name's meaning: the tags of its words, in their order.
pub(crate) struct Name(Vec<Tag>);

impl Name {
    /// The meaning of a name as it is written.
    pub fn of(text: &str) -> Self {
        Self::new(&words(text))
    }

    /// The meaning of a name that is already split into words. Some words depend on their
    /// neighbors: `a` is the first link in `lower a inner`, but not in `lower a arm`.
    pub fn new(words: &[String]) -> Self {
        // OptimumKinematics names three points after no part.
        let spelled = words.concat();
        for (name, tags) in [
            ("chasattpnt", [Spring, Chassis]),
            ("nsmaattpnt", [Spring, Unsprung]),
            ("chaspivpnt", [Bar, Pivot]),
        ] {
            if spelled.contains(name) {
                return Self(tags.into());
            }
        }
        // Among words that are not understood, two letters such as `la` are no abbreviation.
        let spelled_out =
            words.iter().filter(|word| word.len() > 2 && !word.starts_with(char::is_numeric));
        let (known, unknown): (Vec<_>, Vec<_>) =
            spelled_out.partition(|word| tags_of(word).is_some());
        let mut tags = Vec::new();
        if known.is_empty() && unknown.len() > 1 {
            return Self(tags);
        }
        for (at, word) in words.iter().enumerate() {
            let next = words.get(at + 1).map(String::as_str);
            match (word.as_str(), next) {
                ("a", Some("arm")) => continue,
                ("l", None) if at > 1 => continue,
                ("u", Some("bar")) => tags.push(Bar),
                ("leading", Some("link" | "arm" | "rod")) => tags.push(Trailing),
                ("trailing", _) if matches!(tags.last(), Some(LowerArm | UpperArm)) => {
                    tags.push(Rear)
                }
                ("camber", _) if tags.contains(&Lower) => tags.push(Lateral),
                // Every other rod has a word of its own, as `tie` or `track`.
                ("rod", Some("inboard" | "outboard")) if words.len() == 2 => tags.push(Push),
                ("strut", _) if tags.last() == Some(&Push) => continue,
                ("drag", Some("link")) => tags.push(Tie),
                ("wheel", Some("body")) => tags.push(Upright),
                ("body", _) if at > 0 && words[at - 1] == "wheel" => continue,
                ("axle", Some("joint"))
                | ("steering", Some("wheel" | "system"))
                | ("3", Some("rd")) => tags.push(Foreign),
                // Elsewhere `axle` only says which one, as in `front axle`.
                ("axle", _) if words.len() == 2 => tags.push(Axle),
                ("ground", _) if tags.contains(&Wheel) => tags.push(Patch),
                _ => tags.extend(tags_of(word).unwrap_or_default()),
            }
            if let [.., level @ (Lower | Upper), Arm] = tags.as_mut_slice() {
                *level = if *level == Lower { LowerArm } else { UpperArm };
            }
        }
        Self(tags)
    }

    /// Whether the name has any of these tags.
    pub fn has(&self, tags: &[Tag]) -> bool {
        self.0.iter().any(|tag| tags.contains(tag))
    }

    /// Whether it names an arm or a link, and not just a place such as `upright top front`.
    pub fn is_of_link(&self) -> bool {
        self.has(&[Link, Arm, LowerArm, UpperArm])
    }

    /// Whether it names the front or the rear leg of an A-arm, or one of that leg's ends.
    pub fn is_of_leg(&self) -> bool {
        self.has(&[Upper, Lower, UpperArm, LowerArm]) && self.has(&[Front, Rear])
    }

    /// Whether it puts a spring or a damper on an arm or a link, as `Shock on lower link` does.
    pub fn is_spring_on_link(&self) -> bool {
        self.is_of_spring() && self.is_of_link()
    }

    /// Whether it names a spring, a damper or a strut.
    pub fn is_of_spring(&self) -> bool {
        self.has(&[Spring, Damper, Strut])
    }

    /// Whether it names an arm, and no known word says which.
    pub fn is_of_some_arm(&self) -> bool {
        let others = [LowerArm, UpperArm, Lower, Upper, Lateral, Trailing, Tie, Push, Rocker, Bar];
        self.has(&[Arm]) && !self.has(&others) && !self.has(&[Drop, Axis]) && !self.is_of_spring()
    }

    /// Whether it names a trailing arm or link.
    pub fn is_trailing(&self) -> bool {
        self.has(&[Trailing])
    }

    /// Whether it names an axis or an orientation, and so perhaps no joint.
    pub fn is_of_axis(&self) -> bool {
        self.has(&[Axis])
    }

    /// Whether it names a part or a joint, and not only directions.
    pub fn has_part(&self) -> bool {
        let directions = [Lower, Upper, Front, Rear, Inner, Outer, First, Second, Center, Mount];
        self.0.iter().any(|tag| !directions.contains(tag))
    }

    /// How many different things its words say.
    pub fn meanings(&self) -> usize {
        self.0.iter().enumerate().filter(|&(at, tag)| !self.0[..at].contains(tag)).count()
    }

    /// Whether some words only say where, as `front` or `outer ball joint` do under a part's heading.
    pub fn needs_part(words: &[String]) -> bool {
        let places = [
            Front, Rear, Inner, Outer, Upper, Lower, Chassis, Upright, Ball, Pivot, Mount, Center,
            First, Second,
        ];
        let is_place = |word: &String| {
            tags_of(word).is_some_and(|tags| tags.iter().all(|tag| places.contains(tag)))
        };
        !words.is_empty() && words.iter().all(is_place) && Self::new(words).claim().is_none()
    }

    /// `Inner` or `Outer`, if that is all that it says, as the title `Inboard (P1)` does.
    pub fn only_end(&self) -> Option<Tag> {
        match self.0[..] {
            [end @ (Inner | Outer)] | [end @ (Inner | Outer), First | Second] => Some(end),
            _ => None,
        }
    }

    /// The name of one `end` of its member, unless it is of no member or says which end already.
    pub fn at_end(mut self, end: Tag) -> Self {
        let is_member = self.has(&[Upper, Lower, UpperArm, LowerArm, Tie, Push]);
        let places = [Inner, Outer, Chassis, Rack, Upright, Ball, Rocker, Spring, Damper, Strut];
        if is_member && !self.has(&places) {
            self.0.push(end);
        }
        self
    }

    /// Picks one of a `pair`. Each rule is some tags, and the index in the pair that any of them
    /// implies. The first rule that applies wins; if none does, the name may be either point.
    fn end(&self, pair: Pair, rules: &[(&[Tag], usize)]) -> Claim {
        let rule = rules.iter().find(|(tags, _)| self.has(tags));
        rule.map_or(Claim::Either(pair), |&(_, end)| Claim::Point(pair[end]))
    }

    /// The body that it names.
    pub fn body(&self) -> Option<&'static str> {
        let bodies = [
            (Rocker, "rocker"),
            (LowerArm, "lca"),
            (UpperArm, "uca"),
            (Upright, "upright"),
            (Rack, "rack"),
            (Chassis, "chassis"),
        ];
        bodies.into_iter().find(|(tag, _)| self.0.contains(tag)).map(|(_, body)| body)
    }

    /// The hard point that the name stands for, if any. The first part that it mentions in this
    /// order decides: anti-roll bar, spring, push rod, rocker, tie rod, arm, wheel.
    pub fn claim(&self) -> Option<Claim> {
        const MOVING: &[Tag] = &[Arm, LowerArm, UpperArm, Upright, Unsprung, Wheel];
        // A multi-link's "spring link" is the lower link that carries the spring.
        let is_spring_link =
            self.has(&[Spring]) && self.has(&[Link]) && self.has(&[Inner, Outer, Chassis, Upright]);
        if self.has(&[Foreign]) {
            None
        } else if self.has(&[Wheel]) && self.has(&[Patch]) {
            self.wheel_point().map(Claim::Point)
        } else if self.has(&[Bar, Drop]) {
            self.bar_point()
        } else if is_spring_link && !self.has(&[Rocker, Push]) {
            Some(self.end(LINKS[0], &[(&[Inner, Chassis], 0), (&[Outer, Upright], 1)]))
        } else if self.has(&[Spring, Damper, Strut]) {
            let pairs = [(Spring, SPRING), (Strut, STRUT), (Damper, DAMPER)];
            let (_, pair) = pairs.into_iter().find(|(tag, _)| self.0.contains(tag))?;
            let rules: [(&[Tag], _); 7] = [
                (&[Rocker], 0),
                (&[Chassis], 1),
                (MOVING, 0),
                (&[Upper], 1),
                (&[Lower], 0),
                (&[Inner], 1),
                (&[Outer, Link], 0),
            ];
            // A second point on a strut's slider only repeats its axis.
            (!(self.has(&[Axis]) && self.has(&[Upper]))).then(|| self.end(pair, &rules))
        } else if self.has(&[Push]) || self.has(&[Rocker]) && self.has(&[Link]) {
            Some(self.end(PUSH_ROD, &[(&[Rocker, Inner, Chassis], 0), (&[Outer], 1), (MOVING, 1)]))
        } else if self.has(&[Rocker]) {
            Some(Claim::Either(ROCKER))
        } else if self.has(&[Tie]) {
            let rules: [(&[Tag], _); 4] = [
                (&[Rack, Inner], 0),
                (&[Outer], 1),
                (&[Chassis, LowerArm, UpperArm], 0),
                (MOVING, 1),
            ];
            (!self.has(&[Center])).then(|| self.end(TIE_ROD, &rules))
        } else if self.has(&[Lower, Upper, Arm, LowerArm, UpperArm, Lateral, Trailing]) {
            self.arm_point()
        } else if self.has(&[Axle]) && self.has(&[Inner, Outer]) {
            Some(self.end(AXLE, &[(&[Inner], 0), (&[Outer], 1)]))
        } else {
            let point = self.wheel_point()?;
            // A table may have a hub besides the wheel's center.
            Some(if point == HUB[0] && self.has(&[Upright]) {
                Claim::Either(HUB)
            } else {
                Claim::Point(point)
            })
        }
    }

    /// The point of an anti-roll bar or its drop link.
    fn bar_point(&self) -> Option<Claim> {
        let is_link = self.has(&[Drop, Link]);
        if self.has(&[Center]) {
            None
        } else if self.has(&[Rocker, LowerArm, UpperArm, Upright, Unsprung, Strut, Outer]) {
            Some(Claim::Point("droplink_outer"))
        } else if !is_link && self.has(&[Pivot, Chassis, Mount, Axis]) {
            Some(Claim::Either(BAR_AXIS))
        } else {
            Some(Claim::Either(DROP_LINK))
        }
    }

    /// The contact patch, the wheel center, or another point on the wheel's axis.
    fn wheel_point(&self) -> Option<&'static str> {
        let is_wheel = self.has(&[Wheel]);
        if self.has(&[Patch]) {
            Some("contact_patch")
        } else if self.has(&[Center]) && !self.has(&[Axis]) {
            self.has(&[Wheel, Spindle]).then_some("wheel_center")
        } else if self.has(&[Spindle]) || is_wheel && self.has(&[Axis]) {
            Some("spindle")
        } else {
            (is_wheel && !self.has(&[Inner, Outer, Pivot, Mount])).then_some("wheel_center")
        }
    }

    /// The pivot or ball joint of an A-arm, or the end of one of the links that replace it.
    fn arm_point(&self) -> Option<Claim> {
        let is_upper = self.has(&[Upper, UpperArm]);
        if is_upper && self.has(&[Lower, LowerArm]) {
            return None;
        }
        if self.0 == [Upper, Mount] {
            return Some(Claim::Point("strut_top"));
        }
        let (pivots, ball, links) = if is_upper {
            (UCA, "uca_outer", &LINKS[2..])
        } else {
            (LCA, "lca_outer", &LINKS[..2])
        };
        // Which of two tags comes last in the name: 0 for the first, and 1 for the second.
        let last_of = |tags: [Tag; 2]| {
            self.0.iter().rev().find_map(|tag| tags.iter().position(|other| other == tag))
        };
        let is_arm = self.has(&[Arm, LowerArm, UpperArm]);
        let place = last_of([Front, Rear]);
        let is_outer = self.has(&[Outer, Upright, Wheel, Spindle])
            || self.has(&[Ball]) && !self.has(&[Inner, Chassis]) && !(is_arm && place.is_some());
        let link = last_of([Lateral, Trailing]).or(last_of([First, Second]).filter(|_| !is_arm));
        // Each of the `links` is its inner and its outer point. An A-arm has one ball joint, so an outer
        // point that says which one it is, as `front` does, is a link's.
        match (is_outer, place, link) {
            (true, Some(link), _) | (true, _, Some(link)) => Some(Claim::Point(links[link][1])),
            (true, ..) => Some(Claim::Point(ball)),
            (false, Some(place), _) => Some(Claim::Point(pivots[place])),
            (false, _, Some(link)) => {
                self.has(&[Inner, Chassis, Pivot]).then_some(Claim::Point(links[link][0]))
            }
            _ => (is_arm || self.has(&[Inner, Chassis, Pivot])).then_some(Claim::Either(pivots)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::points;

    #[test]
    fn our_own_names_mean_themselves() {
        for point in points() {
            let claim = Name::of(point).claim();
            let either = matches!(claim, Some(Claim::Either(pair)) if pair.contains(&point));
            assert!(either || claim == Some(Claim::Point(point)), "{point}: {claim:?}");
        }
    }

    #[test]
    fn other_peoples_spellings_are_understood() {
        let spellings = [
            ("lca_front", "hpl_lca_front|Lower wishbone front pivot|CHAS_LowFor|LCA_IN_FRONT|LCAF"),
            ("lca_front", "Lower A-Arm Inboard Fore|lowerwishbonefwd|Lwr Wishbne Frnt Pivot|LF"),
            ("uca_rear", "CHAS_UppAft|Upper Control Arm Location Chassis Back|UCA aft|uca_in_r"),
            ("uca_rear", "Top wishbone rear pickup|UpperAArmRear|Uper Wishbone Rear Pivot"),
            ("lca_outer", "LBJ|Lower ball joint|UPRI_LowPnt|Knuckle bottom|Control Arm Upright"),
            ("uca_outer", "UBJ|Upper wishbone outer ball joint|UCA_OUT|upper kingpin|UCA OB"),
            (
                "tierod_inner",
                "Inner track rod ball joint|CHAS_TiePnt|Toe link inboard|Rack end|TRI",
            ),
            ("tierod_outer", "Outer track rod ball joint|UPRI_TiePnt|Steering arm|TIE_ROD_OUT"),
            ("tierod_outer", "Drag link at wheel body"),
            ("pushrod_outer", "Push rod wishbone end|NSMA_PPAttPnt_L|prod_outer|Pull-rod upright"),
            ("pushrod_inner", "Push rod rocker end|ROCK_RodPnt_L|prod_to_bellcrank|prod_inboard"),
            ("pushrod_outer", "rod_outboard"),
            ("spring_lower", "Lower spring pivot point|ROCK_CoiPnt_L|spring_lwr_seat"),
            ("spring_top", "Upper spring pivot point|CHAS_AttPnt_L|Coilover chassis"),
            ("damper_lower", "Damper wishbone end|shock_to_bellcrank|Shock on upper wishbone"),
            ("damper_top", "Damper to body point|shock_to_chassis|Upper shock mount|Shock tower"),
            ("strut_lower", "lwr_strut_mount|strut_lwr_mount|Strut slider lower axis point"),
            ("strut_top", "top_mount|Strut top point"),
            ("wheel_center", "Wheel centre point|WC|WheelCenter"),
            ("spindle", "Wheel spindle point|Stub axle|wheel axis"),
            ("contact_patch", "Tyre contact patch|CP|CONTACT_PATCH|Tire contact to upper arm"),
            ("upper_b_outer", "Upper rear link outer|Upper trailing link upright"),
            ("droplink_outer", "NSMA_UBarAttPnt|arblink_to_bellcrank"),
        ];
        for (point, names) in spellings {
            for name in names.split('|') {
                assert_eq!(Name::of(name).claim(), Some(Claim::Point(point)), "{name}");
            }
        }
        let others = "Lower Wishbone CG|Part 1 C of G|drive_shaft_inr|subframe_front|Roll center|\
                      Inner axle joint|Steering wheel center|Strut slider upper axis point|Ground|\
                      camber_adj_orient|3rd spring rocker|Haut de la jambe";
        for name in others.split('|') {
            assert_eq!(Name::of(name).claim(), None, "{name}");
        }
    }
}
