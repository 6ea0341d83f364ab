//! Checks the `[rules]` table, and turns it into equations.

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use suspension::{Parameters, Suspension};

use super::equation::{Equation, Frame, Slot, point_at};
use super::repair::{Mover, Rules};
use crate::file::RuleTable;
use crate::variables::{Named, Variables};

const MOST_EQUATIONS: usize = 500;
/// The most points that one rule may list.
const MOST_POINTS: usize = 50;
/// A number that only follows others moves this many times more easily, so it takes all of a repair.
const FOLLOWER_MOBILITY: f64 = 1e3;
/// A point that is this near to its plane wherever the variables are, in mm, is left alone.
/// Points that were rounded in a drawing are never exactly in one plane.
const NEGLIGIBLE_MM: f64 = 0.02;

/// Some rules, and what their names mean.
pub(crate) struct Scope<'a> {
    pub tables: &'a IndexMap<String, RuleTable>,
    /// What goes before their keys to find them among the model's numbers, such as `front.`.
    pub prefix: String,
    /// The suspension whose parts they may name.
    pub suspension: Option<&'a Suspension>,
}

/// The rules of a study. Numbers that they move, and that the study does not list, become variables.
/// Each variable's start is moved to where the rules hold.
pub(crate) fn compile(
    scopes: &[Scope],
    variables: &mut Variables,
    parameters: Option<&Parameters>,
) -> Result<Rules, Invalid> {
    let own_variables = variables.list.len();
    let mut rules = Rules::default();
    let tables =
        scopes.iter().flat_map(|scope| scope.tables.iter().map(move |entry| (scope, entry)));
    for (scope, (name, table)) in tables {
        let equations = Compiler { variables, parameters, scope }
            .equations(table)
            .map_err(|message| Invalid::new(format!("{}rules.{name}", scope.prefix), message))?;
        let name = format!("{}{name}", scope.prefix);
        rules.equations.extend(equations.into_iter().map(|equation| (name.clone(), equation)));
        let advice = format!("give rules with at most {MOST_EQUATIONS} equations in all");
        Invalid::unless(rules.equations.len() <= MOST_EQUATIONS, "rules", &advice)?;
    }
    drop_negligible(&mut rules, variables);

    let involved: Vec<_> =
        rules.equations.iter().flat_map(|(_, equation)| equation.slots()).collect();
    for (variable, bounds) in variables.list.iter().enumerate() {
        if variables.allowed_values[variable].is_empty()
            && involved.contains(&variables.slots[variable])
        {
            let ease = if variable < own_variables { 1.0 } else { FOLLOWER_MOBILITY };
            rules.movers.push(Mover { variable, mobility: ease * (bounds.upper - bounds.lower) });
        }
    }
    let mut start: Vec<_> = variables.list.iter().map(|variable| variable.start).collect();
    rules.repair(variables, &mut start).map_err(|failure| {
        Invalid::new("rules", format!("{failure}; let its points move further"))
    })?;
    variables.list.iter_mut().zip(start).for_each(|(variable, start)| variable.start = start);
    Ok(rules)
}

/// Drops each equation about a plane that holds well enough, and that no variable has a say in.
fn drop_negligible(rules: &mut Rules, variables: &Variables) {
    let mut values = variables.values.clone();
    let mut largest_residuals: Vec<_> =
        rules.equations.iter().map(|(_, equation)| equation.residual(&values).abs()).collect();
    for (variable, bounds) in variables.list.iter().enumerate() {
        let slopes = rules.slopes(variables, &mut values, variable);
        for (largest, slope) in largest_residuals.iter_mut().zip(slopes.iter()) {
            *largest += (bounds.upper - bounds.lower) * slope.abs();
        }
    }
    let mut largest_residuals = largest_residuals.into_iter();
    rules.equations.retain(|(_, equation)| {
        let is_negligible = largest_residuals.next().is_some_and(|largest| largest < NEGLIGIBLE_MM);
        !(is_negligible && matches!(equation, Equation::SquareTo { .. } | Equation::InPlane { .. }))
    });
}

struct Compiler<'a> {
    variables: &'a mut Variables,
    parameters: Option<&'a Parameters>,
    scope: &'a Scope<'a>,
}

impl Compiler<'_> {
    fn equations(&mut self, table: &RuleTable) -> Result<Vec<Equation>, String> {
        let RuleTable { coplanar, normal, fixed_length, length_mm, point, moves_with, equal } =
            table;
        let keys_given = [
            coplanar.is_some(),
            normal.is_some(),
            fixed_length.is_some(),
            length_mm.is_some(),
            point.is_some(),
            moves_with.is_some(),
            equal.is_some(),
        ];
        let count = keys_given.into_iter().filter(|&is_given| is_given).count();
        match (coplanar, fixed_length, point.as_ref().zip(moves_with.as_ref()), equal) {
            (Some(points), ..) if count == 1 + usize::from(normal.is_some()) => self.coplanar(points, normal.as_ref()),
            (_, Some(ends), ..) if count == 1 + usize::from(length_mm.is_some()) => self.fixed_length(ends, *length_mm),
            (_, _, Some((point, leader)), _) if count == 2 => self.moves_with(point, leader),
            (.., Some(keys)) if count == 1 => self.equal(keys),
            _ => Err("give one of: `coplanar`, perhaps with `normal`; `fixed_length`, perhaps with `length_mm`; `point` with `moves_with`; or `equal`".into()),
        }
    }

    fn coplanar(
        &self,
        names: &[String],
        normal: Option<&[String; 2]>,
    ) -> Result<Vec<Equation>, String> {
        let points = self.points(names)?;
        match (normal, &points[..]) {
            (Some(line), &[origin, ref others @ ..]) if !others.is_empty() => {
                let line = self.line(line)?;
                Ok(others.iter().map(|&point| Equation::SquareTo { point, origin, line }).collect())
            }
            (None, [_, _, _, _, ..]) => {
                let triangle = self
                    .largest_triangle(&points)
                    .ok_or("these points lie on one line, so they have no plane")?;
                let others = points.iter().filter(|point| !triangle.contains(point));
                Ok(others.map(|&point| Equation::InPlane { point, triangle }).collect())
            }
            _ => {
                Err("any three points lie in a plane; list at least four, or two and a `normal`"
                    .into())
            }
        }
    }

    fn fixed_length(
        &self,
        names: &[String; 2],
        length_mm: Option<f64>,
    ) -> Result<Vec<Equation>, String> {
        let ends = self.line(names)?;
        let [from, to] = ends.map(|slot| point_at(&self.variables.values, slot));
        match length_mm.unwrap_or(from.distance(to)) {
            length_mm if length_mm > 0.0 => Ok(vec![Equation::Length { ends, length_mm }]),
            _ => Err("make `length_mm` above zero".into()),
        }
    }

    fn moves_with(&mut self, name: &str, leader: &str) -> Result<Vec<Equation>, String> {
        let named = self.point(name)?;
        let point = named.slots.start;
        let leaders = self.leading_points(leader, name)?;
        let values = &self.variables.values;
        let given = point_at(values, point);
        let frame = self.largest_triangle(&leaders).map(Frame::Triangle).unwrap_or_else(|| {
            let ends = [leaders[0], leaders[leaders.len() - 1]];
            let [from, to] = ends.map(|slot| point_at(values, slot));
            Frame::Line {
                ends,
                share: (given - from).dot(to - from)
                    / from.distance_squared(to).max(f64::MIN_POSITIVE),
            }
        });
        let (origin, axes) = frame.axes(values);
        let place = axes.inverse() * (given - origin);

        // The point may lie outside its leaders, and so move further than any of them.
        let range_at = |slot: Slot| {
            let variable = self.variables.at_slot(slot).map(|index| &self.variables.list[index]);
            variable.map_or(0.0, |variable| variable.upper - variable.lower)
        };
        let farthest =
            2.0 * leaders.iter().flat_map(|&slot| slot..slot + 3).map(range_at).fold(0.0, f64::max);
        for axis in 0..3 {
            self.variables.add_follower(
                &named,
                point + axis,
                [given[axis] - farthest, given[axis] + farthest],
            );
        }
        Ok((0..3).map(|axis| Equation::Follows { point, axis, frame, place }).collect())
    }

    /// The points that a `follower` moves with: one point, or the joints of a part.
    fn leading_points(&self, leader: &str, follower: &str) -> Result<Vec<Slot>, String> {
        let parts = self.scope.suspension.map(Suspension::parts).unwrap_or_default();
        let Some(part) = parts.iter().find(|part| part.name == leader) else {
            let advice = did_you_mean(leader, parts.iter().map(|part| &part.name));
            let point = self
                .point(leader)
                .map_err(|_| format!("there is no part or point `{leader}`; {advice}"))?;
            return Ok(vec![point.slots.start]);
        };
        let names = part.points.iter().map(|point| &point.name).filter(|name| *name != follower);
        let joints: Vec<_> = names.clone().filter(|name| !is_seat(name)).cloned().collect();
        let names = if joints.is_empty() { names.cloned().collect() } else { joints };
        Some(self.points(&names)?)
            .filter(|points| !points.is_empty())
            .ok_or(format!("`{leader}` has no other point"))
    }

    fn equal(&mut self, keys: &[String]) -> Result<Vec<Equation>, String> {
        let mut named = keys.iter().map(|key| self.named(key)).collect::<Result<Vec<_>, _>>()?;
        if named.len() < 2 || named.iter().any(|own| own.slots.len() != named[0].slots.len()) {
            return Err("list two or more keys that each have as many numbers, as [\"points.lca_front.z\", \"points.lca_rear.z\"]".into());
        }
        // One that is in steps leads, or else the first that the study varies.
        let rank = |own: &Named| {
            let varied = own.slots.clone().filter_map(|slot| self.variables.at_slot(slot));
            varied
                .map(|variable| self.variables.allowed_values[variable].is_empty())
                .min()
                .map_or(2, usize::from)
        };
        named.sort_by_key(rank);
        let mut equations = Vec::new();
        for other in &named[1..] {
            for (first, second) in named[0].slots.clone().zip(other.slots.clone()) {
                if let Some(leader) =
                    self.variables.at_slot(first).map(|index| &self.variables.list[index])
                {
                    self.variables.add_follower(other, second, [leader.lower, leader.upper]);
                }
                equations.push(Equation::Equal([first, second]));
            }
        }
        Ok(equations)
    }

    /// What a key names: any number of the suspension, or with none, one of the study's own.
    fn named(&self, key: &str) -> Result<Named, String> {
        if let Some(parameters) = self.parameters {
            return Named::among(parameters, &format!("{}{key}", self.scope.prefix))
                .map_err(|cause| format!("`{key}`: {cause}"));
        }
        let keys = &self.variables.keys;
        Named::by(key, |key| {
            keys.iter().find(|(known, _)| known == key).map(|(_, slots)| slots.clone())
        })
        .ok_or_else(|| {
            format!(
                "there is no variable `{key}`; {}",
                did_you_mean(key, keys.iter().map(|(known, _)| known))
            )
        })
    }

    fn point(&self, name: &str) -> Result<Named, String> {
        let named =
            self.named(&format!("points.{}", name.strip_prefix("points.").unwrap_or(name)))?;
        Some(named).filter(|named| named.slots.len() == 3).ok_or(format!("`{name}` is no point"))
    }

    fn points(&self, names: &[String]) -> Result<Vec<Slot>, String> {
        if names.len() > MOST_POINTS {
            return Err(format!("list at most {MOST_POINTS} points"));
        }
        names.iter().map(|name| Ok(self.point(name)?.slots.start)).collect()
    }

    /// Two points that are apart.
    fn line(&self, names: &[String; 2]) -> Result<[Slot; 2], String> {
        let ends = [self.point(&names[0])?.slots.start, self.point(&names[1])?.slots.start];
        let [from, to] = ends.map(|slot| point_at(&self.variables.values, slot));
        if from == to {
            Err(format!("`{}` and `{}` are at one place", names[0], names[1]))
        } else {
            Ok(ends)
        }
    }

    /// The three points that span the largest area, unless all lie on a line.
    fn largest_triangle(&self, points: &[Slot]) -> Option<[Slot; 3]> {
        let area = |corners: &[Slot; 3]| {
            let [a, b, c] = corners.map(|slot| point_at(&self.variables.values, slot));
            (b - a).cross(c - a).length()
        };
        let mut largest = None;
        for (first, &a) in points.iter().enumerate() {
            for (second, &b) in points.iter().enumerate().skip(first + 1) {
                let triangles = points[second + 1..].iter().map(|&c| [a, b, c]);
                largest = triangles.chain(largest).max_by(|x, y| area(x).total_cmp(&area(y)));
            }
        }
        largest.filter(|corners| area(corners) > 1e-6)
    }
}

/// Whether a point belongs to the spring, the damper or the bar, or to a rod that works them. A part
/// only carries such a point, and does not take its shape from it.
pub(crate) fn is_seat(point: &str) -> bool {
    ["spring", "damper", "droplink", "arb", "pushrod"].iter().any(|start| point.starts_with(start))
}
