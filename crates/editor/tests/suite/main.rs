//! The editor's core, driven as the page drives it.

mod dragging;
mod history;
mod importing;
mod targets;
mod typing;

use std::path::{Path, PathBuf};

use input::Source;
use jounce_editor::{Editor, Files, Frame, Refusal, Reply, Role, Sheet};
use serde_json::{Value, json};

fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(path)
}

/// An editor with what the page would hold of it.
struct Page {
    editor: Editor,
    sheet: Sheet,
    frame: Frame,
}

impl Page {
    fn open(path: &str) -> Self {
        let path = example(path);
        Self::of(Source::read(&path).unwrap())
    }

    fn of(source: Source) -> Self {
        let new_study = source.path().with_file_name("new-study.toml");
        let mut editor = Editor::new(Files::around(source, new_study).unwrap()).unwrap();
        let reply = editor.handle(jounce_editor::Request::Show).unwrap();
        Self { editor, sheet: reply.sheet.unwrap(), frame: reply.frame }
    }

    fn try_to(&mut self, request: Value) -> Result<Reply, Refusal> {
        let reply = self.editor.handle(serde_json::from_value(request).unwrap())?;
        self.frame = reply.frame.clone();
        self.sheet = reply.sheet.clone().unwrap_or(self.sheet.clone());
        assert_eq!(self.frame.readings.curves.len(), self.sheet.charts.len());
        assert_eq!(self.frame.readings.figures.len(), self.sheet.figures.len());
        Ok(reply)
    }

    #[track_caller]
    fn ask(&mut self, request: Value) -> Reply {
        self.try_to(request).unwrap()
    }

    fn try_typing(&mut self, file: &str, key: &str, text: &str) -> Result<Reply, Refusal> {
        self.try_to(
            json!({ "request": "type", "changes": [{ "file": file, "key": key, "text": text }] }),
        )
    }

    fn text(&self, role: Role) -> &str {
        &self.editor.design().files.texts[&role]
    }

    fn point(&self, key: &str) -> [f64; 3] {
        self.frame.points[self.sheet.points.iter().position(|it| it.key == key).unwrap()]
    }

    fn curve(&self, id: &str) -> &[f64] {
        &self.frame.readings.curves[self.sheet.charts.iter().position(|it| it.id == id).unwrap()].y
    }

    fn figure(&self, id: &str) -> f64 {
        self.frame.readings.figures[self.sheet.figures.iter().position(|it| it.id == id).unwrap()]
    }

    fn bands_missed(&self) -> usize {
        let residuals = &self.frame.readings.residuals;
        residuals.len() - residuals.iter().filter(|&&residual| residual <= 1.0).count()
    }

    /// Fits, and takes the best choice.
    fn fit(&mut self) {
        let fitted = self.editor.fit().unwrap().run(&mut foundation::progress::unobserved).unwrap();
        self.editor.offer(fitted).unwrap();
        self.ask(json!({ "request": "take", "choice": 0 }));
    }
}

#[track_caller]
fn assert_near(ours: &[f64], theirs: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), theirs.len());
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
    assert!(ours.iter().zip(theirs).all(is_near), "{ours:?} is not {theirs:?}");
}
