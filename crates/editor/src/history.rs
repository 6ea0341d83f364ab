//! Undo and redo, as whole texts.

use std::collections::VecDeque;

use crate::files::Texts;

/// The oldest step is dropped beyond this many.
const MOST_STEPS: usize = 1000;

/// A change by its name, with the texts on its other side.
#[derive(Clone, Debug)]
struct Step {
    label: String,
    texts: Texts,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The gesture that the last step belongs to.
    gesture: Option<u32>,
}

impl History {
    /// Notes a change from the texts `before`. One that goes on with the last one's gesture joins it.
    pub fn record(&mut self, label: String, before: Texts, gesture: Option<u32>) {
        if gesture.is_none() || gesture != self.gesture {
            self.done.push_back(Step { label, texts: before });
        }
        if self.done.len() > MOST_STEPS {
            self.done.pop_front();
        }
        self.gesture = gesture;
        self.undone.clear();
    }

    /// The name of the change that an undo would take back, and the texts before it.
    pub fn to_undo(&self) -> Option<(&str, &Texts)> {
        self.done.back().map(|step| (&*step.label, &step.texts))
    }

    /// The name of the change that a redo would make, and the texts after it.
    pub fn to_redo(&self) -> Option<(&str, &Texts)> {
        self.undone.last().map(|step| (&*step.label, &step.texts))
    }

    /// Notes that an undo has left these `texts`.
    pub fn note_undo(&mut self, texts: Texts) {
        self.undone.extend(self.done.pop_back().map(|step| Step { texts, ..step }));
        self.gesture = None;
    }

    /// Notes that a redo has left these `texts`.
    pub fn note_redo(&mut self, texts: Texts) {
        self.done.extend(self.undone.pop().map(|step| Step { texts, ..step }));
        self.gesture = None;
    }
}
