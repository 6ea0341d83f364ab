//! An axle's damper, with what was read from the files that its keys name.

use std::path::Path;
use std::sync::Arc;

use input::{Error, File, Invalid, Model, Source};
use ride::DamperCurve;
use shock::{
    Agent, CommandedDamper, DamperFile, DamperModel, DamperTable, DynoTable, NamedFiles, ValveLaw,
};
use suspension::Domain;

use crate::file::{AxleTable, DamperEntry};

/// Each row of a table costs time in every step of a drive.
const MOST_ROWS: usize = 200;

/// What an axle's damper has besides the numbers in its table. A clone is cheap.
#[derive(Clone, Debug)]
pub(crate) struct AxleDamper {
    /// The rows of a `damper_table`, in m/s and N.
    dyno_rows: Option<Arc<Vec<[f64; 2]>>>,
    pub modeled: Option<ModeledDamper>,
}

/// A physical model or a twin under its law. A clone is cheap.
#[derive(Clone, Debug)]
pub(crate) struct ModeledDamper {
    pub model: Arc<DamperModel>,
    pub law: Arc<ValveLaw>,
    /// The rate in N s/m that stands for it in steady states and in the linear car.
    pub equivalent_rate: f64,
    /// The table's `command` and `skyhook_gain`, from which the law was made.
    numbers: [Option<f64>; 2],
    /// The files of its `model` and its `judge`, by those keys.
    files: Arc<Vec<(&'static str, DamperFile)>>,
}

/// A file that a key of the vehicle file names.
pub(crate) fn linked(source: &Source, key: String, name: &Path) -> Result<File, Error> {
    let file = source.linked(name);
    let advice = format!(
        "there is no file {}; give its path from this file's folder",
        file.path().display()
    );
    Invalid::unless(file.exists(), key, &advice).map_err(|invalid| source.error(invalid))?;
    Ok(file)
}

impl AxleDamper {
    /// Checks the damper of the axle with this name, and reads its files.
    pub fn read(source: &Source, axle: &str, table: &AxleTable) -> Result<Self, Error> {
        let placed = |fault: Invalid| {
            source.error(Invalid { key: format!("{axle}.{}", fault.key), ..fault })
        };
        check_keys(table).map_err(placed)?;
        let dyno_rows = match &table.damper_table {
            Some(DynoTable::Rows(rows)) => Some(rows.clone()),
            Some(DynoTable::File(name)) => {
                Some(shock::dyno_rows(&linked(source, format!("{axle}.damper_table"), name)?)?)
            }
            None => None,
        };
        dyno_rows.as_deref().map_or(Ok(()), check_rows).map_err(placed)?;
        let modeled = match &table.damper {
            Some(DamperEntry::Model(own)) => {
                Some(ModeledDamper::read(source, &format!("{axle}.damper"), own)?)
            }
            _ => None,
        };
        Ok(Self { dyno_rows: dyno_rows.map(Arc::new), modeled })
    }

    /// Takes the command and the gain that a variant's table has.
    pub fn follow(&mut self, table: &AxleTable) {
        let (Some(own), Some(DamperEntry::Model(table))) = (&mut self.modeled, &table.damper)
        else {
            return;
        };
        let numbers = [table.command, table.skyhook_gain];
        let law = match numbers {
            _ if numbers == own.numbers => return,
            [Some(base), Some(gain)] => ValveLaw::Skyhook { base, gain },
            [Some(command), None] => ValveLaw::Fixed(command),
            [None, _] => return,
        };
        own.equivalent_rate = own.model.equivalent_rate(&law);
        (own.law, own.numbers) = (law.into(), numbers);
    }

    /// The values that `damper.command` may take. The base of a skyhook law may lie beyond the
    /// damper's range, and a fixed command may not.
    pub fn command_domain(&self) -> Domain {
        let fixed = self.modeled.as_ref().filter(|own| matches!(*own.law, ValveLaw::Fixed(_)));
        let range = fixed.and_then(|own| own.model.commands());
        range.map_or(Domain::Any, |[least, most]| Domain::Between(least, most))
    }

    /// The passive damper's rows of m/s and N, both positive in extension. A model is not in them.
    pub fn rows(&self, table: &AxleTable) -> Vec<[f64; 2]> {
        match (&table.damper, &self.dyno_rows) {
            (Some(DamperEntry::Rates(rates)), _) => rates.rows(),
            (_, Some(rows)) => DamperCurve::from_table(rows.to_vec())
                .map_or(Vec::new(), |curve| curve.rows().to_vec()),
            _ => [-1.0, 0.0, 1.0].map(|at| [at, at * table.damping_ns_per_m.unwrap_or(0.0)]).into(),
        }
    }

    /// For each file that the axle's damper names: its key in the axle's table, a name for a copy,
    /// and the copy's text.
    pub fn copies(&self, axle: &str, table: &AxleTable) -> Vec<(String, String, String)> {
        let mut copies = Vec::new();
        if let (Some(DynoTable::File(_)), Some(rows)) = (&table.damper_table, &self.dyno_rows) {
            let name = format!("{axle}-damper.csv");
            copies.push(("damper_table".to_owned(), name, shock::dyno_csv(rows)));
        }
        let Some(own) = &self.modeled else { return copies };
        for (key, file) in own.files.iter() {
            let (name, text) = file.copy(&format!("{axle}-damper-{key}"));
            copies.push((format!("damper.{key}"), name, text));
        }
        if let ValveLaw::Agent(agent) = &*own.law {
            let name = format!("{axle}-{}", Agent::FILE);
            copies.push(("damper.agent".to_owned(), name, input::versioned(agent)));
        }
        copies
    }
}

impl ModeledDamper {
    /// Reads the files of the table that has this `key`.
    fn read(source: &Source, key: &str, table: &DamperTable) -> Result<Self, Error> {
        let file = |own: &str, name: &Path| linked(source, format!("{key}.{own}"), name);
        let model = DamperFile::open(&file("model", &table.model)?)?;
        let judge = table.judge.as_ref().map(|name| DamperFile::open(&file("judge", name)?));
        let agent = table.agent.as_ref().map(|name| Agent::open(&file("agent", name)?));
        let (judge, agent) = (judge.transpose()?, agent.transpose()?);
        let named = NamedFiles { model: &model, judge: judge.as_ref(), agent: agent.as_ref() };
        let CommandedDamper { model: built, law, .. } = table.install(named, source, key)?;
        let files = [("model", model)].into_iter().chain(judge.map(|judge| ("judge", judge)));
        Ok(Self {
            equivalent_rate: built.equivalent_rate(&law),
            model: built.into(),
            law: law.into(),
            numbers: [table.command, table.skyhook_gain],
            files: Arc::new(files.collect()),
        })
    }
}

/// An axle has one passive damper. With a model it needs none, and any that it has acts in parallel.
fn check_keys(table: &AxleTable) -> Result<(), Invalid> {
    let has_model = matches!(table.damper, Some(DamperEntry::Model(_)));
    let has_rates = matches!(table.damper, Some(DamperEntry::Rates(_)));
    let given = [table.damping_ns_per_m.is_some(), has_rates, table.damper_table.is_some()];
    let passive = given.iter().filter(|&&is| is).count();
    let advice = "give one of `damping_Ns_per_m`, `damper` and `damper_table`";
    Invalid::unless(passive == 1 || passive == 0 && has_model, "damping_Ns_per_m", advice)?;
    let advice = "this is an ideal valve for a passive damper; for a `model`, give `skyhook_gain` \
                  in its table instead";
    Invalid::unless(!has_model || table.skyhook.is_none(), "skyhook", advice)
}

fn check_rows(rows: &[[f64; 2]]) -> Result<(), Invalid> {
    let advice = format!("give at most {MOST_ROWS} rows");
    Invalid::unless(rows.len() <= MOST_ROWS, "damper_table", &advice)?;
    DamperCurve::from_table(rows.into()).map(drop).map_err(|why| Invalid::new("damper_table", why))
}
