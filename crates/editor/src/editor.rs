//! The editor's state, and what each request does to it.

use indexmap::IndexMap;
use input::Error;
use suspension::Pose;

use crate::baseline::Baseline;
use crate::design::{Design, Model};
use crate::files::{Files, Texts};
use crate::fit::{Choice, FitTask, Fitted};
use crate::history::History;
use crate::meter::{Meter, Readings};
use crate::moving::{self, Drag, Move};
use crate::refusal::Refusal;
use crate::reply::{Frame, Reply};
use crate::request::Request;
use crate::scene::Scene;
use crate::sheet::Sheet;
use crate::{bands, catalog, changes};

/// A selected point lists this many of its effects.
const MOST_EFFECTS: usize = 6;
/// A pose may lie this far beyond any car's, in mm or degrees. Further ones would take long to reach.
const FARTHEST_POSE: Pose = Pose { travel_mm: 1e4, roll_deg: 60.0, rack_mm: 1e4 };

/// The documents of one suspension or one car, being edited.
#[derive(Clone, Debug)]
pub struct Editor {
    design: Design,
    meter: Meter,
    /// The design's own readings.
    readings: Readings,
    baseline: Baseline,
    history: History,
    snapshots: IndexMap<String, Texts>,
    choices: Vec<Choice>,
    previewed: Option<usize>,
    drag: Option<Drag>,
    /// The ids of the curves that have charts even without a band.
    watched: Vec<String>,
    pose: Pose,
    holds: bool,
    revision: u64,
}

impl Editor {
    /// Starts on documents that pass every check. They are the first baseline.
    pub fn new(files: Files) -> Result<Self, Error> {
        let design = Design::new(files)?;
        let targets = design.study.iter().flat_map(|study| study.targets());
        let watched =
            catalog::usual_curves(&design.model, targets.filter(|it| !it.is_single()).count());
        let meter = Meter::new(&design, &watched);
        Ok(Self {
            readings: meter.read(&design),
            baseline: Baseline::new("as opened", design.clone()),
            history: History::default(),
            snapshots: IndexMap::new(),
            choices: Vec::new(),
            previewed: None,
            drag: None,
            pose: Pose::default(),
            holds: false,
            revision: 0,
            design,
            meter,
            watched,
        })
    }

    /// The documents as they stand, and their models.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// As [`Reply::revision`].
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The snapshots by their names, oldest first.
    pub fn snapshots(&self) -> &IndexMap<String, Texts> {
        &self.snapshots
    }

    /// Keeps any texts as a snapshot. If the name is taken, a number is added to it.
    pub fn keep(&mut self, name: &str, texts: Texts) {
        let mut names =
            (1..).map(|count| if count == 1 { name.into() } else { format!("{name} {count}") });
        let free = names.find(|name| !self.snapshots.contains_key(name)).unwrap_or_default();
        self.snapshots.insert(free, texts);
        self.revision += 1;
    }

    /// Replaces the documents, as a change that can be undone.
    pub fn replace(&mut self, label: &str, texts: Texts) -> Result<(), Refusal> {
        self.commit(label.into(), texts, None).map_err(|error| self.refusal(&error))
    }

    /// Carries out a request. After a refusal the documents are as they were.
    pub fn handle(&mut self, request: Request) -> Result<Reply, Refusal> {
        self.answer(request).map_err(|error| self.refusal(&error))
    }

    /// A fit of the design as it stands.
    pub fn fit(&self) -> Result<FitTask, Refusal> {
        let study = self.design.study.clone().ok_or(Refusal::new("add a band first"))?;
        study.check_variables().map_err(|error| self.refusal(&error))?;
        Ok(FitTask { study, texts: self.design.files.texts.clone() })
    }

    /// Lists a fit's choices, the best one first.
    pub fn offer(&mut self, fitted: Fitted) -> Result<(), Refusal> {
        if fitted.texts != self.design.files.texts {
            return Err(Refusal::new("the design changed during the fit; fit again"));
        }
        (self.choices, self.previewed) = (fitted.choices, None);
        self.revision += 1;
        Ok(())
    }

    fn refusal(&self, error: &Error) -> Refusal {
        Refusal::among(&self.design.files, error)
    }

    fn answer(&mut self, request: Request) -> Result<Reply, Error> {
        match request {
            Request::Drag { key, to } => {
                let mut drag = self.take_drag(&key)?;
                let held = drag.to(&self.design.model, to);
                (self.drag, self.previewed) = (Some(drag), None);
                let frame = Frame { is_settled: held.is_settled, ..self.frame_of(&held.values) };
                Ok(self.reply_with(frame))
            }
            Request::Pose(pose) => {
                let sizes = |it: Pose| [it.travel_mm, it.roll_deg, it.rack_mm].map(f64::abs);
                if !sizes(pose).into_iter().zip(sizes(FARTHEST_POSE)).all(|(own, most)| own <= most)
                {
                    return Err(Error::new("no suspension moves that far"));
                }
                self.pose = pose;
                Ok(Reply {
                    baseline_scene: Some(self.baseline_scene()),
                    ..self.reply_with(self.frame())
                })
            }
            Request::Preview { choice } => {
                self.choice(choice)?;
                self.previewed = Some(choice);
                Ok(self.reply_with(self.frame()))
            }
            Request::Select { key } => {
                let model = &self.design.model;
                moving::slots_of_point(model, &key)?;
                let (axle, own) = model.on_axle(&key).unwrap_or_default();
                let effects = model.axles()[axle].effects_of(own).into_iter().take(MOST_EFFECTS);
                let effects = Some(effects.map(Into::into).collect());
                Ok(Reply { effects, ..self.reply_with(self.frame()) })
            }
            Request::Show => {
                (self.drag, self.previewed) = (None, None);
                Ok(self.whole_reply())
            }
            request => {
                self.change(request)?;
                self.revision += 1;
                Ok(self.whole_reply())
            }
        }
    }

    /// Carries out a request that changes the sheet.
    fn change(&mut self, request: Request) -> Result<(), Error> {
        let (files, model) = (&self.design.files, &self.design.model);
        match request {
            Request::Drop { key, to } => self.move_points(vec![(key, to)]),
            Request::Nudge { key, by } => {
                let to = moving::nudged(model, &key, by)?;
                self.move_points(vec![(key, to)])
            }
            Request::Paste { key, axis, text } => {
                self.move_points(moving::pasted(model, &key, axis, &text)?)
            }
            Request::Type { changes, gesture } => {
                let key = changes.first().map_or("", |change| &change.key);
                self.commit(format!("change {key}"), changes::with_typed(files, &changes)?, gesture)
            }
            Request::Rewrite { file, from, text } => {
                let mut texts = files.texts.clone();
                if texts.insert(file, text) != Some(from) {
                    return Err(Error::new(
                        "this file has changed since you began; copy your text, and start from the new one",
                    ));
                }
                self.commit(format!("rewrite {}", files.name_of(file)), texts, None)
            }
            Request::StartStudy => {
                self.commit("start a study".into(), bands::with_study(&self.design)?, None)
            }
            Request::AddBand { id } => {
                let files = files.with_texts(bands::with_study(&self.design)?);
                let texts = bands::with_band(&files, &self.meter, &self.readings, &id)?;
                self.commit(format!("add a band on {id}"), texts, None)
            }
            Request::RemoveBand { key } => {
                self.commit(format!("remove {key}"), bands::without_band(files, &key)?, None)
            }
            Request::Free { key, within } => {
                let files = files.with_texts(bands::with_study(&self.design)?);
                let texts = changes::with_freedom(
                    &Design { files, ..self.design.clone() },
                    &key,
                    Some(&within),
                )?;
                self.commit(format!("free {key}"), texts, None)
            }
            Request::Fix { key } => self.commit(
                format!("fix {key}"),
                changes::with_freedom(&self.design, &key, None)?,
                None,
            ),
            Request::Take { choice } => {
                let (texts, choices) =
                    (self.design.texts_with(&self.choice(choice)?.values)?, self.choices.clone());
                self.commit("take a fitted design".into(), texts, None)?;
                (self.choices, self.previewed) = (choices, None);
                Ok(())
            }
            Request::Undo | Request::Redo => self.step_through_history(request == Request::Undo),
            Request::Restore { name } => {
                self.commit(format!("go back to {name}"), self.snapshot(&name)?.clone(), None)
            }
            request => self.change_view(request),
        }
    }

    /// Carries out a request that changes no document.
    fn change_view(&mut self, request: Request) -> Result<(), Error> {
        match request {
            Request::Hold { on } => (self.holds, self.drag) = (on, None),
            Request::Watch { id, on } => {
                self.watched.retain(|own| *own != id);
                self.watched.extend(on.then_some(id));
                self.measure();
            }
            Request::Pin => self.baseline = Baseline::new("pinned", self.design.clone()),
            Request::Snapshot { name } => {
                let name = if name.trim().is_empty() { "snapshot" } else { name.trim() };
                self.keep(name, self.design.files.texts.clone());
            }
            Request::Compare { name } => {
                let design =
                    Design::new(self.design.files.with_texts(self.snapshot(&name)?.clone()))?;
                self.baseline = Baseline::new(name, design);
            }
            Request::Forget { name } => _ = self.snapshots.shift_remove(&name),
            request => unreachable!("{request:?} is answered before this"),
        }
        Ok(())
    }

    /// The drag of this point that is going on, or a new one.
    fn take_drag(&mut self, key: &str) -> Result<Drag, Error> {
        match self.drag.take().filter(|drag| drag.key == key) {
            Some(drag) => Ok(drag),
            None => Drag::new(&self.design, key, self.holds),
        }
    }

    /// Only one point alone takes the others with it.
    fn move_points(&mut self, moves: Vec<Move>) -> Result<(), Error> {
        let mut values = self.design.model.parameters().values().to_vec();
        let label = if let [(key, to)] = &moves[..] {
            values = self.take_drag(key)?.drop_at(&self.design.model, *to);
            format!("move {}", key.replace("points.", ""))
        } else {
            for (key, to) in &moves {
                let point = &mut values[moving::slots_of_point(&self.design.model, key)?];
                point.iter_mut().zip(to).for_each(|(own, new)| *own = new.unwrap_or(*own));
            }
            format!("paste {} points", moves.len())
        };
        self.commit(label, self.design.texts_with(&values)?, None)
    }

    fn step_through_history(&mut self, is_undo: bool) -> Result<(), Error> {
        let step = if is_undo { self.history.to_undo() } else { self.history.to_redo() };
        let Some((_, texts)) = step else { return Ok(()) };
        let left = self.install(texts.clone())?;
        if is_undo {
            self.history.note_undo(left)
        } else {
            self.history.note_redo(left)
        }
        Ok(())
    }

    /// Makes a change that can be undone, unless it changes nothing or fails a check.
    fn commit(&mut self, label: String, texts: Texts, gesture: Option<u32>) -> Result<(), Error> {
        if texts != self.design.files.texts {
            let before = self.install(texts)?;
            self.history.record(label, before, gesture);
        }
        Ok(())
    }

    /// Checks other texts and puts them in place. Returns those that were there.
    fn install(&mut self, texts: Texts) -> Result<Texts, Error> {
        let design = Design::new(self.design.files.with_texts(texts))?;
        let before = std::mem::replace(&mut self.design, design);
        (self.choices, self.previewed, self.drag) = (Vec::new(), None, None);
        self.revision += 1;
        self.measure();
        Ok(before.files.texts)
    }

    fn measure(&mut self) {
        self.meter = Meter::new(&self.design, &self.watched);
        self.readings = self.meter.read(&self.design);
    }

    fn choice(&self, index: usize) -> Result<&Choice, Error> {
        self.choices
            .get(index)
            .ok_or(Error::new("the design has changed since that fit; fit again"))
    }

    fn snapshot(&self, name: &str) -> Result<&Texts, Error> {
        self.snapshots.get(name).ok_or(Error::new(format!("there is no snapshot `{name}`")))
    }

    /// The frame of the design, or of the choice that is previewed.
    fn frame(&self) -> Frame {
        match self.previewed {
            Some(choice) => self.frame_of(&self.choices[choice].values),
            None => self.frame_with(&self.design.model, self.readings.clone()),
        }
    }

    fn frame_of(&self, values: &[f64]) -> Frame {
        let model = self.design.model.variant(values);
        self.frame_with(&model, self.meter.read_variant(&self.design, &model))
    }

    fn frame_with(&self, model: &Model, readings: Readings) -> Frame {
        Frame {
            points: model.points().map(|(_, position)| position).collect(),
            scene: Scene::new(&self.design, model, self.pose, &readings.locking),
            pose: self.pose,
            is_settled: true,
            previewed: self.previewed,
            readings,
        }
    }

    fn baseline_scene(&self) -> Scene {
        let design = &self.baseline.design;
        Scene::new(design, &design.model, self.pose, &[])
    }

    fn reply_with(&self, frame: Frame) -> Reply {
        Reply { revision: self.revision, frame, sheet: None, baseline_scene: None, effects: None }
    }

    fn whole_reply(&mut self) -> Reply {
        self.baseline.measure(&self.design, &self.meter, &self.watched);
        let label = |(label, _): (&str, _)| label.to_owned();
        let sheet = Sheet {
            undo: self.history.to_undo().map(label),
            redo: self.history.to_redo().map(label),
            snapshots: self.snapshots.keys().cloned().collect(),
            choices: self.choices.clone(),
            holds: self.holds,
            ..Sheet::new(&self.design, &self.meter, &self.baseline)
        };
        let baseline_scene = Some(self.baseline_scene());
        Reply { sheet: Some(sheet), baseline_scene, ..self.reply_with(self.frame()) }
    }
}
