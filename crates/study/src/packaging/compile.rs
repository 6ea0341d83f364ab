//! Turns a study's tables on packaging into checks.

use glam::DVec3;
use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use suspension::{Gauge, LoadCase, Part, Suspension};

use super::check::{Check, Housing, Stud, Trajectory};
use super::gauges::Gauges;
use super::shapes::Shape;
use crate::file::{BallJoint, Region, Rim, StudyFile};
use crate::limits::Constraint;

/// A check for each constraint in each load case, with its rule and limit. The curves that the
/// checks need are added to `gauges`. With `is_left` they are the left corner's, in a mirror.
pub(crate) fn compile(
    file: &StudyFile,
    suspension: &Suspension,
    is_left: bool,
    gauges: &mut Gauges,
) -> Result<Vec<(Constraint, Check)>, Invalid> {
    let mut compiler =
        Compiler { suspension, is_left, parts: suspension.parts(), gauges, checks: Vec::new() };
    file.keep_in.iter().try_for_each(|(name, region)| compiler.add_region(name, region, true))?;
    file.keep_out.iter().try_for_each(|(name, region)| compiler.add_region(name, region, false))?;
    file.rim.iter().try_for_each(|rim| compiler.add_rim(rim))?;
    file.clearances.iter().try_for_each(|(part, others)| compiler.add_clearances(part, others))?;
    file.ball_joints.iter().try_for_each(|(point, joint)| compiler.add_ball_joint(point, joint))?;
    for (constraint, _) in compiler.checks.iter_mut().filter(|_| is_left) {
        constraint.rule += ", on the left";
    }
    Ok(compiler.checks)
}

struct Compiler<'a> {
    suspension: &'a Suspension,
    is_left: bool,
    /// The suspension's parts. The first is the upright, whose first point is the wheel center.
    parts: Vec<Part>,
    gauges: &'a mut Gauges,
    checks: Vec<(Constraint, Check)>,
}

impl Compiler<'_> {
    fn add_region(&mut self, name: &str, region: &Region, inside: bool) -> Result<(), Invalid> {
        let (table, side) = if inside { ("keep_in", "inside") } else { ("keep_out", "outside") };
        let (key, margin) = (format!("{table}.{name}"), region.margin_mm);
        let advice = "give a box as `min` below `max`, or a cylinder as two ends `from` and `to` and a `radius_mm` above zero";
        let shape = Shape::of(region).ok_or_else(|| Invalid::new(&key, advice))?;
        Invalid::unless(
            !region.points.is_empty() || !region.parts.is_empty(),
            &key,
            "list the `points` or the `parts` that it is for",
        )?;
        for point in &region.points {
            let slot = self.slot(&format!("{key}.points"), point)?;
            self.checks.push((
                Constraint::gap(format!("{point} {side} {name}"), margin, &[point]),
                Check::Point { slot, shape, inside, margin },
            ));
        }
        for part in &region.parts {
            let part = self.part(&format!("{key}.parts"), part)?;
            let gap =
                Constraint::gap(format!("{} {side} {name}", part.name), margin, &[&part.name]);
            self.in_each_case(&gap, |compiler, case| Check::Part {
                lines: compiler.lines(&part, case),
                shape,
                inside,
                margin,
            });
        }
        Ok(())
    }

    fn add_rim(&mut self, rim: &Rim) -> Result<(), Invalid> {
        let tire = self.suspension.parameters().slots("wheel.radius_mm").unwrap_or_default().start;
        let fits =
            rim.radius_mm > 0.0 && rim.radius_mm < self.suspension.parameters().values()[tire];
        Invalid::unless(
            fits,
            "rim.radius_mm",
            "give the radius inside the rim, which is less than the wheel's",
        )?;
        Invalid::unless(rim.width_mm > 0.0, "rim.width_mm", "make this above zero")?;
        let parts = match &rim.parts {
            Some(names) => {
                names.iter().map(|name| self.part("rim.parts", name)).collect::<Result<_, _>>()?
            }
            None => self.parts[1..].to_vec(),
        };
        let center = self.parts[0].points[0].position;
        for part in parts {
            let rule = format!("{} clear of the rim", part.name);
            let gap = Constraint::gap(rule, rim.clearance_mm, &[&part.name]);
            self.in_each_case(&gap, |compiler, case| {
                let [center, spin] =
                    [center, Gauge::SPIN_AXIS].map(|gauges| compiler.trajectory(gauges, case));
                Check::Rim {
                    lines: compiler.lines(&part, case),
                    rim: rim.clone(),
                    center,
                    spin,
                    tire,
                }
            });
        }
        Ok(())
    }

    fn add_clearances(
        &mut self,
        name: &str,
        others: &IndexMap<String, f64>,
    ) -> Result<(), Invalid> {
        for (other, &margin) in others {
            let key = format!("clearances.{name}.{other}");
            let parts = [self.part(&key, name)?, self.part(&key, other)?];
            let joined = parts[0]
                .points
                .iter()
                .any(|point| parts[1].points.iter().any(|other| other.name == point.name));
            Invalid::unless(
                !joined,
                &key,
                "these two are joined, so they always touch; limit the joint's angle instead",
            )?;
            let gap =
                Constraint::gap(format!("{name} {margin} mm from {other}"), margin, &[name, other]);
            self.in_each_case(&gap, |compiler, case| Check::Apart {
                lines: parts.each_ref().map(|part| compiler.lines(part, case)),
                margin,
            });
        }
        Ok(())
    }

    fn add_ball_joint(&mut self, point: &str, joint: &BallJoint) -> Result<(), Invalid> {
        let key = format!("ball_joints.{point}");
        let slot = self.slot(&key, point)?;
        let stud = match (joint.axis.map(DVec3::from), self.suspension.steer_axis_slots()) {
            (Some(axis), _) => Stud::Given(
                axis.try_normalize().ok_or_else(|| Invalid::new(&key, "give `axis` a length"))?,
            ),
            (None, Some(line)) if line.contains(&slot) => Stud::Between(line),
            _ => Stud::Given(DVec3::Z),
        };
        let at_point =
            |part: &&Part| part.name != "strut" && part.points.iter().any(|own| own.name == point);
        let (bodies, rods): (Vec<_>, Vec<_>) =
            self.parts.iter().filter(at_point).cloned().partition(|part| part.rotation.is_some());
        let is_joint = point != "wheel_center" && bodies.len() + rods.len() > 0;
        Invalid::unless(is_joint, &key, "there is no joint at this point")?;
        let slots = |rod: &Part| {
            Ok::<_, Invalid>([
                self.slot(&key, &rod.points[0].name)?,
                self.slot(&key, &rod.points[1].name)?,
            ])
        };
        let rod = rods
            .first()
            .filter(|_| bodies.len() < 2)
            .map(|rod| Ok((rod, slots(rod)?)))
            .transpose()?;
        let rule = format!("{point} within {} deg", joint.max_deg);
        let (unit, subjects) = ("deg".into(), vec![point.to_owned()]);
        let angle = Constraint { rule, unit, limit: joint.max_deg, is_upper: true, subjects };
        self.in_each_case(&angle, |compiler, case| {
            let mut turn = |body: Option<&Part>| {
                Some(body?.rotation?.map(|row| compiler.trajectory(row, case)))
            };
            let (stud_body, second) = (turn(bodies.first()), turn(bodies.get(1)));
            let housing = rod.map_or(Housing::Body(second), |(rod, slots)| {
                Housing::Rod(compiler.lines(rod, case)[0], slots)
            });
            Check::Joint { stud, stud_body, housing, most: joint.max_deg }
        });
        Ok(())
    }

    /// Adds a check for each load case that takes the linkage to its extremes.
    fn in_each_case(
        &mut self,
        constraint: &Constraint,
        check: impl Fn(&mut Self, LoadCase) -> Check,
    ) {
        use LoadCase::*;
        let suspension = self.suspension;
        let [parallel, opposite] =
            [ParallelTravel, OppositeTravel].map(|case| suspension.load_cases().inputs(case));
        let goes_further = opposite[0] < parallel[0] || opposite.last() > parallel.last();
        let is_extreme = |case: &LoadCase| {
            matches!(case, ParallelTravel | Steering | BodyRoll | TravelRackRight | TravelRackLeft)
                || *case == OppositeTravel && goes_further
        };
        for case in suspension.cases().filter(is_extreme) {
            let check = check(self, case);
            let rule = format!("{} in {}", constraint.rule, case.name());
            self.checks.push((Constraint { rule, ..constraint.clone() }, check));
        }
    }

    /// Where a point's x is among the suspension's numbers. An error is at `key`.
    fn slot(&self, key: &str, point: &str) -> Result<usize, Invalid> {
        let parameters = self.suspension.parameters();
        let points = parameters.keys().filter_map(|key| key.strip_prefix("points."));
        let unknown = || {
            Invalid::new(
                key,
                format!("there is no point `{point}`; {}", did_you_mean(point, points)),
            )
        };
        parameters.slots(&format!("points.{point}")).map(|slots| slots.start).ok_or_else(unknown)
    }

    fn part(&self, key: &str, name: &str) -> Result<Part, Invalid> {
        let advice = || did_you_mean(name, self.parts.iter().map(|part| &part.name));
        let part = self.parts.iter().find(|part| part.name == name).cloned();
        part.ok_or_else(|| Invalid::new(key, format!("there is no part `{name}`; {}", advice())))
    }

    /// A part as lines from its first point to each other one: an A-arm's two legs, or a rod.
    fn lines(&mut self, part: &Part, case: LoadCase) -> Vec<[Trajectory; 2]> {
        let points = part.points.iter().map(|point| point.position).chain(part.center);
        let trajectories: Vec<_> = points.map(|point| self.trajectory(point, case)).collect();
        trajectories[usize::from(trajectories.len() > 1)..]
            .iter()
            .map(|&other| [trajectories[0], other])
            .collect()
    }

    fn trajectory(&mut self, gauges: [Gauge; 3], case: LoadCase) -> Trajectory {
        let of_corner = gauges.map(|gauge| if self.is_left { gauge.in_mirror() } else { gauge });
        of_corner.map(|gauge| self.gauges.index_of(case, gauge))
    }
}
