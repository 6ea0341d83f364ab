//! A function as the model, as the Python package gives one, that fails in a region or for good.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use jounce::jobs::{Common, Resume, sample};
use jounce::study::Delegate;
use serde_json::{Value, json};

use crate::workshop::Workshop;

/// Fails for x above 0.2, and on every design once its licensed calls are spent.
#[derive(Debug, Default)]
struct Function {
    licensed_calls: usize,
    calls: AtomicUsize,
    tasks: Mutex<Vec<String>>,
}

impl Delegate for Function {
    fn is_model(&self) -> bool {
        true
    }

    fn start(&self, tasks: Vec<String>) {
        *self.tasks.lock().unwrap() = tasks;
    }

    fn next(&self) -> Result<Option<(usize, String)>, String> {
        let mut tasks = self.tasks.lock().unwrap();
        let design: Value = serde_json::from_str(&tasks.pop().unwrap()).unwrap();
        let answer = match self.calls.fetch_add(1, Ordering::Relaxed) {
            calls if calls >= self.licensed_calls => json!("no license"),
            _ if design["x"].as_f64().unwrap() > 0.2 => json!("mesh failed"),
            _ => json!({ "f": design["x"] }),
        };
        Ok(Some((tasks.len(), answer.to_string())))
    }
}

#[test]
fn an_outage_stops_the_run_and_a_bad_region_does_not() {
    let workshop = Workshop::new();
    workshop.write("f.toml", "objectives = ['f']\nvariables.x = { min = 0, max = 1 }\n[simulator]");
    let run = |licensed_calls| {
        let (folder, resume) = (workshop.0.path(), Resume { is_asked: true });
        let options = sample::Options { study: folder.join("f.toml"), count: 50, resume };
        let function = Arc::new(Function { licensed_calls, ..Function::default() });
        let common = Common {
            out: Some(folder.join("f.csv")),
            delegate: Some(function),
            ..Common::default()
        };
        sample::run(&options, &common, &mut |_| ControlFlow::Continue(()))
    };
    let message = run(25).unwrap_err().to_string();
    assert!(message.contains("stopped working") && message.contains("no license"), "{message}");
    let summary = run(usize::MAX).unwrap();
    assert_eq!((summary.failures, summary.first_failure.as_deref()), (40, Some("mesh failed")));
}
