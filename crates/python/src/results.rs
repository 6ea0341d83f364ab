//! The summary, tables, report and way of saving of each of the library's results.

use std::path::Path;

use jounce::foundation::frame::{Frame, Tables};
use jounce::input::{Document, Model, versioned};
use jounce::tuning::Tuning;
use jounce::{Error, damper, jobs, process, report, study, suspension, tuning, twin, vehicle};

use crate::errors::WORDING;
use crate::files::Listed;
use crate::outcome::{Computed, unsaved};

/// Implements [`Computed`] for a result, from the module of its job and the way to its figures.
/// A result that has tables says `with tables`. Its other methods follow in braces.
macro_rules! computed {
    ($result:ty, $($job:ident)::+, $figures:expr, with tables $(, { $($more:item)* })?) => {
        computed!($result, $($job)::+, $figures, {
            fn frames(&self) -> Vec<(String, Frame)> {
                self.tables()
            }
            $($($more)*)?
        });
    };
    ($result:ty, $($job:ident)::+, $figures:expr, { $($more:item)* }) => {
        impl Computed for $result {
            type Summary = $($job)::+::Summary;

            fn summary(&self) -> Self::Summary {
                let figures: fn(&Self) -> _ = $figures;
                unsaved(figures(self))
            }

            fn save(&self, out: Option<&Path>) -> Result<Self::Summary, Error> {
                $($job)::+::save(self, out)
            }

            $($more)*
        }
    };
}

/// What heads the report of a model that has no folder to be named after.
const IN_MEMORY: &str = "in memory";

fn stored<M: Model + serde::Serialize>(model: &M) -> Listed {
    vec![(M::FILE.to_owned(), versioned(model).into())]
}

fn designs(files: Vec<(String, String)>) -> Listed {
    let mut files: Listed = files.into_iter().map(|(name, text)| (name, text.into())).collect();
    files.sort_by_key(|(name, _)| !["best.toml", "best/vehicle.toml"].contains(&name.as_str()));
    files
}

computed!(suspension::Analysis, jobs::analyze, |own| own.figures(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::analysis(self))
    }
});

computed!(suspension::DesignLoads, jobs::loads, |own| own.figures.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::design_loads(self))
    }
});

computed!(vehicle::Handling, jobs::handling, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::handling(self))
    }
});

computed!(vehicle::Drive, jobs::drive, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::drive(self))
    }
});

computed!(study::Optimization, jobs::optimize, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::optimization(self))
    }

    fn curves(&self) -> Option<Frame> {
        let best = self.study.curves(&self.best().design);
        let start = self.study.known_response(&self.study.given_design());
        let samples = best.rows();
        Some(best.numbers("start", start.into_iter().take(samples)))
    }

    fn products(&self) -> Listed {
        designs(self.design_files())
    }
});

computed!(study::Contest, jobs::compare, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::contest(self))
    }
});

computed!(study::Correlation, jobs::correlate, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::correlation(self))
    }

    fn products(&self) -> Listed {
        vec![(jobs::correlate::FITTED.into(), self.fitted.to_source().text().into())]
    }
});

computed!(study::Sample, jobs::sample, |own| own.summary.clone(), with tables);

computed!(study::Sensitivity, jobs::sensitivity, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::sensitivity(self))
    }
});

computed!(study::ToleranceAnalysis, jobs::tolerance, |own| own.summary.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::tolerance(self))
    }
});

computed!(tuning::RideAnalysis, jobs::ride, |own| own.figures.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::ride(self))
    }
});

computed!(twin::Fit, jobs::twin::fit, |own| own.figures(), {
    fn report(&self) -> Option<String> {
        Some(report::twin::fit(self, IN_MEMORY.as_ref()))
    }

    fn products(&self) -> Listed {
        stored(&self.twin)
    }
});

computed!(twin::PredictedTable, jobs::twin::predict, |own| own.figures.clone(), with tables);

computed!(twin::Monitoring, jobs::twin::monitor, |own| own.figures.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::twin::monitoring(self))
    }
});

computed!(damper::Training, jobs::force::train, |own| own.figures(WORDING), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::force::training(self, IN_MEMORY.as_ref(), WORDING))
    }

    fn products(&self) -> Listed {
        stored(&self.controller)
    }
});

computed!(damper::Assessment, jobs::force::test, |own| own.figures(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::force::assessment(self, IN_MEMORY.as_ref()))
    }
});

computed!(process::Trained, jobs::process::train, |own| own.figures.clone(), with tables, {
    fn report(&self) -> Option<String> {
        Some(report::process(self))
    }

    fn products(&self) -> Listed {
        stored(&self.advisor)
    }
});

computed!(process::Advised, jobs::process::advise, |own| own.figures.clone(), with tables);

impl Computed for damper::SimulatedLogs {
    type Summary = jobs::twin::simulate::Summary;

    fn summary(&self) -> Self::Summary {
        Self::Summary { out: unsaved(()).out, rows: self.rows() }
    }

    fn save(&self, out: Option<&Path>) -> Result<Self::Summary, Error> {
        jobs::twin::simulate::save(self, out)
    }

    fn frames(&self) -> Vec<(String, Frame)> {
        self.tables()
    }
}

impl Computed for Tuning {
    type Summary = jobs::tune::Outcome;

    fn summary(&self) -> Self::Summary {
        match self {
            Self::Regulator(own) => Self::Summary::Regulator(unsaved(own.figures(WORDING)).into()),
            Self::Valve(own) => Self::Summary::Valve(unsaved(own.figures(WORDING))),
            Self::Passive(own) => Self::Summary::Passive(unsaved(own.figures.clone()).into()),
        }
    }

    fn save(&self, out: Option<&Path>) -> Result<Self::Summary, Error> {
        jobs::tune::save(self, out)
    }

    fn frames(&self) -> Vec<(String, Frame)> {
        self.tables()
    }

    fn report(&self) -> Option<String> {
        Some(match self {
            Self::Regulator(own) => report::tuned(own, WORDING),
            Self::Valve(own) => report::valve(own, WORDING),
            Self::Passive(own) => report::passive_dampers(own),
        })
    }

    fn products(&self) -> Listed {
        self.best_files()
    }
}
