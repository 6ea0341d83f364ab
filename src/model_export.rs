//! A trained model or a controller as a file for other programs.

use foundation::frame::{Frame, Tables};
use learn::export::Portable;

/// A kind of file that a model can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFormat {
    /// An ONNX graph.
    Onnx,
    /// One C99 file with a step function.
    C,
    /// That file as an FMI 2.0 unit for co-simulation.
    Fmu,
}

/// A model, ready to be written.
#[derive(Clone, Debug)]
pub struct ModelExport {
    /// What kind of model it is, such as `twin`. It names the file and the C function, so it must
    /// be an identifier.
    pub kind: &'static str,
    /// One step of the model, with its scaling.
    pub portable: Portable,
    /// What to write it as.
    pub format: ModelFormat,
}

impl ModelExport {
    /// The name that suits its file.
    pub fn file_name(&self) -> String {
        match self.format {
            ModelFormat::Onnx => format!("{}.onnx", self.kind),
            ModelFormat::C => format!("{}.c", self.kind),
            ModelFormat::Fmu => format!("{}.fmu", self.kind),
        }
    }

    /// The whole file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.format {
            ModelFormat::Onnx => self.portable.to_onnx(self.kind),
            ModelFormat::C => self.portable.to_c(self.kind).into_bytes(),
            ModelFormat::Fmu => self.portable.to_fmu(self.kind),
        }
    }
}

/// The table `check`: inputs, and the outputs that the exported model must give for them.
impl Tables for ModelExport {
    fn tables(&self) -> Vec<(String, Frame)> {
        let Portable { inputs, outputs, check, .. } = &self.portable;
        let mut frame = Frame::default();
        for (column, name) in inputs.iter().chain(outputs).enumerate() {
            frame = frame.numbers(
                name,
                check.iter().map(|step| step.get(column).copied().unwrap_or(f64::NAN)),
            );
        }
        vec![("check".to_owned(), frame)]
    }
}

/// A line that lists a model's inputs and one that lists its outputs, each cut short if it is long.
pub(crate) fn describe_signals(inputs: &[String], outputs: &[String]) -> Vec<String> {
    const LISTED: usize = 12;
    let mut lines = Vec::new();
    for (role, names) in [("Inputs", inputs), ("Outputs", outputs)] {
        match names.len() {
            0 => {}
            1..=LISTED => lines.push(format!("{role}: {}", names.join(", "))),
            count => {
                lines.push(format!("{role}: {}, ... ({count} in all)", names[..LISTED].join(", ")))
            }
        }
    }
    lines
}
