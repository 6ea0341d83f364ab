//! An import that the user checks and corrects before any file is written.

use exchange::{Axes, Import, Imported, LengthUnit, Listing, Rename};
use input::{Error, File, Message, Wording};
use serde::{Deserialize, Serialize};
use suspension::Pose;

use crate::design::Design;
use crate::files::{Files, Role};
use crate::scene::Scene;

/// Options are the page's controls here.
const WORDING: Wording = Wording {
    option: |name, _| match name {
        "name" => "the list beside its row".into(),
        name => format!("the list of {name}"),
    },
    command: |name| format!("`jounce {name}`"),
};

/// The user's corrections. What is left out is worked out from the file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Corrections {
    /// The unit of the file's lengths.
    pub units: Option<LengthUnit>,
    /// Where its axes point.
    pub axes: Option<Axes>,
    /// The one sheet to read.
    pub sheet: Option<String>,
    /// Which point a row is, as `THEIRS=ours`.
    pub names: Vec<Rename>,
}

/// What an import would give.
#[derive(Clone, Debug, Serialize)]
pub struct ImportView {
    /// The file's name.
    pub name: String,
    /// Which row becomes which point.
    #[serde(flatten)]
    pub listing: Listing,
    /// Why the import fails, if it does.
    pub fault: Option<String>,
    /// Each suspension that it gives.
    pub suspensions: Vec<ImportedView>,
    /// Whether it gives a whole car too.
    pub has_vehicle: bool,
    /// What to know before trusting them.
    pub warnings: Vec<String>,
}

/// One suspension of an import.
#[derive(Clone, Debug, Serialize)]
pub struct ImportedView {
    /// What tells it from the others.
    pub corner: String,
    /// What was worked out, such as the axes and the unit.
    pub conclusions: Vec<String>,
    /// Each value that the file lacks, with the one chosen.
    pub assumed: Vec<String>,
    /// Its picture.
    pub scene: Scene,
}

impl Corrections {
    /// Imports a file with these corrections.
    pub fn import(&self, file: &File) -> Result<Import, Error> {
        exchange::import(file, &self.options())
    }

    /// Shows what [`Self::import`] would give, or why it would fail.
    pub fn preview(&self, file: &File) -> ImportView {
        let import = self.import(file);
        let whole = import.as_ref().ok();
        ImportView {
            name: file.path().file_name().unwrap_or_default().display().to_string(),
            listing: exchange::list(file, &self.options()).unwrap_or_default(),
            fault: import.as_ref().err().map(|error| error.message().worded(WORDING)),
            suspensions: whole
                .iter()
                .flat_map(|it| &it.suspensions)
                .map(ImportedView::new)
                .collect(),
            has_vehicle: whole.is_some_and(|import| import.vehicle.is_some()),
            warnings: whole.map_or(Vec::new(), |import| worded(&import.warnings)),
        }
    }

    fn options(&self) -> exchange::Options {
        let Self { units, axes, sheet, names } = self.clone();
        exchange::Options { units, axes, sheet, name: names, ..exchange::Options::default() }
    }
}

impl ImportedView {
    fn new(imported: &Imported) -> Self {
        let design = Design::new(Files {
            paths: [(Role::Suspension, "suspension.toml".into())].into(),
            texts: [(Role::Suspension, imported.source.text().to_owned())].into(),
        });
        let at_rest = |design: Design| Scene::new(&design, &design.model, Pose::default(), &[]);
        Self {
            corner: imported.corner.clone(),
            conclusions: worded(&imported.conclusions),
            assumed: worded(&imported.assumed),
            scene: design.map(at_rest).unwrap_or_default(),
        }
    }
}

fn worded(messages: &[Message]) -> Vec<String> {
    messages.iter().map(|message| message.worded(WORDING)).collect()
}
