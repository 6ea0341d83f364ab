//! Everything about one design: each load case's outputs and loads, and the figures that sum them up.

use std::cmp::Reverse;

use foundation::frame::{Frame, Tables};
use serde::{Serialize, Serializer};

use crate::sweep::curve_in;
use crate::{
    Fault, Finding, Gauge, Gradient, LoadCase, LockUp, Output, RigTest, Suspension, Sweep,
    findings, warnings,
};

/// Findings are looked for in at least this many rows, however few the file asks for.
const FEWEST_ROWS_FOR_FINDINGS: usize = 21;

/// Every output in every load case of one suspension.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The suspension that was analyzed. It knows its file's [path](Suspension::path).
    pub suspension: Suspension,
    /// One table for each load case.
    pub sweeps: Vec<Sweep>,
    /// Alignment, gradients and compliances at zero travel and force.
    pub gradients: Vec<Gradient>,
    /// Where sweeps stopped short.
    pub lock_ups: Vec<LockUp>,
    /// What no real car would do, though the model does it.
    pub findings: Vec<Finding>,
    /// The left wheel's results, unless the axle is symmetric.
    pub left: Option<LeftWheel>,
}

/// The results of the car's [mirror image](Suspension::mirror_image).
#[derive(Clone, Debug)]
pub struct LeftWheel {
    /// One table for each load case.
    pub sweeps: Vec<Sweep>,
    /// The same figures as the right wheel's.
    pub gradients: Vec<Gradient>,
    /// What no real left wheel would do.
    pub findings: Vec<Finding>,
}

/// An analysis without its tables. It serializes to the keys of `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Alignment, gradients and compliances at zero travel and force, serialized as values by name.
    #[serde(serialize_with = "Gradient::serialize_by_name")]
    pub gradients: Vec<Gradient>,
    /// The left wheel's figures. A symmetric axle has none.
    #[serde(serialize_with = "Gradient::serialize_by_name", skip_serializing_if = "Vec::is_empty")]
    pub left_gradients: Vec<Gradient>,
    /// Each place where a sweep stopped short, serialized as a sentence.
    #[serde(serialize_with = "as_sentences")]
    pub lock_ups: Vec<LockUp>,
    /// What no real car would do, though the model does it.
    pub findings: Vec<Finding>,
    /// What to know before trusting the curves: the findings in words, and then other doubts.
    pub warnings: Vec<String>,
}

fn as_sentences<S: Serializer>(lock_ups: &[LockUp], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lock_ups.iter().map(ToString::to_string))
}

/// Where a force or a couple is largest in size, over all load cases.
#[derive(Clone, Debug, PartialEq)]
pub struct PeakLoad {
    /// The load's column, whose name ends in its unit.
    pub name: String,
    /// The load there, with its sign.
    pub value: f64,
    /// The load case in which it is reached.
    pub case: LoadCase,
    /// The swept input there.
    pub at: f64,
}

/// Why a curve has empty rows. A curve that has none has neither cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// Whether some rows lie beyond a lock-up.
    pub beyond_lock_up: bool,
    /// Whether the output is undefined in some rows that were solved.
    pub undefined: bool,
}

impl Suspension {
    /// Runs every load case.
    pub fn analyze(&self) -> Analysis {
        let left = (!self.is_symmetric()).then(|| {
            let Analysis { sweeps, gradients, findings, .. } = self.mirror_image().analyze_wheel();
            LeftWheel { sweeps, gradients, findings }
        });
        Analysis { left, ..self.analyze_wheel() }
    }

    fn analyze_wheel(&self) -> Analysis {
        let cases: Vec<_> = self.cases().collect();
        let (sweeps, lock_ups) = self.sweep(&cases);
        let (near_design, _) = self.near_design_position().sweep(&[LoadCase::ParallelTravel]);
        let findings = if self.load_cases().samples() < FEWEST_ROWS_FOR_FINDINGS {
            let (finer, _) = self.resampled(FEWEST_ROWS_FOR_FINDINGS).sweep(&cases);
            findings::find(&finer, &near_design[0])
        } else {
            findings::find(&sweeps, &near_design[0])
        };
        let gradients = self.gradients();
        Analysis { suspension: self.clone(), sweeps, gradients, lock_ups, findings, left: None }
    }

    /// Measures every output and load in some load cases.
    fn sweep(&self, cases: &[LoadCase]) -> (Vec<Sweep>, Vec<LockUp>) {
        let loads = self.loads();
        let mut curves = Vec::new();
        for &case in cases {
            curves.extend(self.outputs(case).map(|output| (case, Gauge::from(output))));
            curves.extend(loads.iter().map(|load| (case, load.gauge)));
        }
        let measured = RigTest::new(self, curves).run(self.parameters().values());

        // The columns come in the order in which they were asked for.
        let mut columns = measured.values.chunks(self.load_cases().samples()).map(<[f64]>::to_vec);
        let sweeps = cases.iter().map(|&case| Sweep {
            case,
            inputs: self.load_cases().inputs(case),
            input_columns: self.load_cases().columns(case),
            curves: self.outputs(case).zip(&mut columns).collect(),
            loads: loads.iter().map(|load| load.name.clone()).zip(&mut columns).collect(),
        });
        (sweeps.collect(), measured.lock_ups)
    }
}

impl Analysis {
    /// One load case's table, if the suspension has that load case.
    pub fn sweep(&self, case: LoadCase) -> Option<&Sweep> {
        self.sweeps.iter().find(|sweep| sweep.case == case)
    }

    /// One output's column, if the load case has it.
    pub fn curve(&self, case: LoadCase, output: Output) -> Option<&[f64]> {
        curve_in(&self.sweeps, case, output)
    }

    /// Its finding of one kind, if it has one.
    pub fn finding(&self, fault: Fault) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.fault == fault)
    }

    /// What an engineer should know before trusting the curves: the findings, and then the doubts.
    pub fn warnings(&self) -> Vec<String> {
        [self.findings_in_words(), self.doubts()].concat()
    }

    /// Each finding of the right wheel, and then of the left one, as a sentence.
    pub fn findings_in_words(&self) -> Vec<String> {
        let on_left = self.left.iter().flat_map(|left| &left.findings);
        let on_left = on_left.map(|finding| format!("on the left, {finding}"));
        self.findings.iter().map(ToString::to_string).chain(on_left).collect()
    }

    /// Results that a real car can have, but that hint at a slip in the file or mean little.
    pub fn doubts(&self) -> Vec<String> {
        warnings::doubts(&self.suspension, &self.sweeps)
    }

    /// All but the tables.
    pub fn figures(&self) -> Figures {
        Figures {
            gradients: self.gradients.clone(),
            left_gradients: self.left.iter().flat_map(|left| left.gradients.clone()).collect(),
            lock_ups: self.lock_ups.clone(),
            findings: self.findings.clone(),
            warnings: self.warnings(),
        }
    }

    /// The peak of each load that was solved anywhere.
    pub fn peak_loads(&self) -> Vec<PeakLoad> {
        let names = self.sweeps.iter().take(1).flat_map(|sweep| &sweep.loads);
        names.filter_map(|(name, _)| self.peak_load(name)).collect()
    }

    fn peak_load(&self, name: &str) -> Option<PeakLoad> {
        let mut solved = Vec::new();
        for sweep in &self.sweeps {
            let rows = sweep.load(name)?.iter().zip(&sweep.inputs);
            let rows = rows.filter(|(value, _)| value.is_finite());
            solved.extend(rows.map(|(&value, &at)| (value, sweep.case, at)));
        }
        // Of sizes that round to the same whole number, the first is named.
        let (value, case, at) =
            solved.into_iter().min_by_key(|(value, ..)| Reverse(value.abs().round() as u64))?;
        Some(PeakLoad { name: name.to_owned(), value, case, at })
    }

    /// Why a curve has empty rows, if the load case has that curve.
    pub fn gaps(&self, case: LoadCase, output: Output) -> Option<Gaps> {
        let curve = self.curve(case, output)?;
        // The contact patch has a position wherever the linkage was solved.
        let patch_y = self.curve(case, Output::PatchY)?;
        let mut gaps = Gaps::default();
        for row in (0..curve.len()).filter(|&row| curve[row].is_nan()) {
            // An output of both wheels also needs the left one, which is at the opposite input.
            let lacks_left = output.takes_both_wheels() && patch_y[curve.len() - 1 - row].is_nan();
            if patch_y[row].is_nan() || lacks_left {
                gaps.beyond_lock_up = true;
            } else {
                gaps.undefined = true;
            }
        }
        Some(gaps)
    }
}

/// Each load case has three tables: `CASE` with the basic outputs, whose columns are the same for
/// every suspension; `more/CASE` with its further outputs; and `loads/CASE`. Unless the axle is
/// symmetric, `left/CASE` has all outputs of the left wheel.
impl Tables for Analysis {
    fn tables(&self) -> Vec<(String, Frame)> {
        let mut tables = Vec::new();
        for sweep in &self.sweeps {
            let case = sweep.case.name();
            tables.push((case.to_owned(), sweep.outputs_table(Output::is_basic)));
            tables.push((format!("more/{case}"), sweep.outputs_table(|output| !output.is_basic())));
            tables.push((format!("loads/{case}"), sweep.loads_table()));
        }
        for sweep in self.left.iter().flat_map(|left| &left.sweeps) {
            tables.push((format!("left/{}", sweep.case.name()), sweep.outputs_table(|_| true)));
        }
        tables
    }
}
