//! The loads of the suspension's own cases, as values that `[constraints]` can limit.

use input::{Invalid, did_you_mean};
use search::Failure;
use suspension::{LoadTest, Suspension, WorstLoads, WorstOfPart};

/// The factor of safety of a tube that has no load of the kind.
const AMPLE_FACTOR: f64 = 1000.0;

/// One part's worst load of one kind, in one of the cases under `[loads]` or over all of them.
#[derive(Clone, Debug)]
pub(crate) struct LoadValue {
    case: Option<String>,
    test: LoadTest,
    part: String,
    /// Its index in [`WorstOfPart::COLUMNS`].
    column: usize,
}

impl LoadValue {
    /// The load that `loads.PART.COLUMN` or `loads.CASE.PART.COLUMN` names. Any other name is no load.
    pub fn named(name: &str, suspension: &Suspension) -> Result<Option<Self>, Invalid> {
        let Some(rest) = name.strip_prefix("loads.") else { return Ok(None) };
        let refuse = |message: String| Invalid::new(format!("constraints.{name}"), message);
        let (case, part, column) = match Vec::from_iter(rest.rsplitn(3, '.'))[..] {
            [column, part] => (None, part, column),
            [column, part, case] => (Some(case), part, column),
            _ => return Err(refuse("name this as \"loads.PART.COLUMN\"".into())),
        };
        let columns = WorstOfPart::COLUMNS.map(|(name, unit)| format!("{name}_{unit}"));
        let Some(column) = columns.iter().position(|known| known.eq_ignore_ascii_case(column))
        else {
            return Err(refuse(format!("unknown column; {}", did_you_mean(column, &columns))));
        };
        let mut test = LoadTest::new(suspension)
            .map_err(|_| refuse("the suspension has no case under [loads]; add one".into()))?;
        if let Some(case) = case {
            if test.cases().all(|known| known != case) {
                return Err(refuse(format!("unknown case; {}", did_you_mean(case, test.cases()))));
            }
            test = test.of_case(case);
        }
        let value = Self { case: case.map(String::from), test, part: part.to_owned(), column };
        let given = value.test.run(suspension.parameters().values());
        let given =
            given.map_err(|fault| refuse(format!("in {}, {}", fault.key, fault.message)))?;
        value.check_part(&given).map_err(refuse)?;
        Ok(Some(value))
    }

    /// A part that cannot have this kind of load would meet any limit on it.
    fn check_part(&self, given: &WorstLoads) -> Result<(), String> {
        let corner = &given.corners[0];
        let members = corner.members.iter();
        let (known, kind): (Vec<_>, _) = match WorstOfPart::COLUMNS[self.column] {
            ("joint_force", _) => {
                let joints = given.parts.iter().filter(|(_, part)| part.joint_force_n.is_some());
                (joints.map(|(name, _)| name).collect(), "loaded joint")
            }
            (_, "factor") => {
                let tubes = members.filter(|member| member.yield_factor.is_some());
                (tubes.map(|member| &member.name).collect(), "part with a tube")
            }
            _ => (members.map(|member| &member.name).collect(), "link, leg or spring"),
        };
        match known.contains(&&self.part) {
            true => Ok(()),
            false => {
                Err(format!("`{}` is no {kind}; {}", self.part, did_you_mean(&self.part, known)))
            }
        }
    }

    pub fn unit(&self) -> &'static str {
        match WorstOfPart::COLUMNS[self.column] {
            (_, "factor") => "",
            (_, unit) => unit,
        }
    }

    /// The same load on a suspension that has the same cases.
    pub fn on(&self, suspension: &Suspension) -> Self {
        Self { test: self.test.on(suspension), ..self.clone() }
    }

    /// Each load in a design. Where a case cannot be carried they are NaN, and the failure says why.
    pub fn measure(loads: &[Self], design: &[f64]) -> (Vec<f64>, Option<Failure>) {
        let mut solved: Vec<(&Option<String>, WorstLoads)> = Vec::new();
        let mut values = Vec::with_capacity(loads.len());
        for load in loads {
            let index = match solved.iter().position(|(case, _)| **case == load.case) {
                Some(index) => index,
                None => match load.test.run(design) {
                    Ok(worst) => {
                        solved.push((&load.case, worst));
                        solved.len() - 1
                    }
                    Err(fault) => {
                        let failure = Failure(format!("in {}, {}", fault.key, fault.message));
                        return (vec![f64::NAN; loads.len()], Some(failure));
                    }
                },
            };
            values.push(load.value_in(&solved[index].1));
        }
        (values, None)
    }

    fn value_in(&self, worst: &WorstLoads) -> f64 {
        let peak = worst.parts.get(&self.part).and_then(|part| part.peaks()[self.column]);
        match (WorstOfPart::COLUMNS[self.column], peak) {
            ((_, "factor"), peak) => peak.map_or(AMPLE_FACTOR, |it| it.value.min(AMPLE_FACTOR)),
            (_, peak) => peak.map_or(0.0, |it| it.value),
        }
    }
}
