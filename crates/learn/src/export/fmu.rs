//! A step as an FMI 2.0 unit for co-simulation: the exported C, a wrapper and a description, in a zip.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::portable::Portable;

const WRAPPER: &str = include_str!("fmu.c");

/// A user's text as an XML attribute's value. XML has no spelling for most control characters.
fn attribute(text: &str) -> String {
    quick_xml::escape::escape(text.replace(char::is_control, " ")).into_owned()
}

impl Portable {
    /// A unit of source code, which the importing tool compiles. `name` must be an identifier.
    pub fn to_fmu(&self, name: &str) -> Vec<u8> {
        let model = self.to_c(name);
        let mut hasher = DefaultHasher::new();
        model.hash(&mut hasher);
        let guid = format!("jounce-{:016x}", hasher.finish());
        let wrapper = (WRAPPER.replace("@name@", name).replace("@NAME@", &name.to_uppercase()))
            .replace("@period@", &format!("{:?}", self.period.unwrap_or(0.0)))
            .replace("@guid@", &guid);
        let files = [
            ("modelDescription.xml".to_owned(), self.description(name, &guid)),
            (format!("sources/{name}.c"), model + &wrapper),
        ];
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let written = files.iter().try_for_each(|(path, text)| {
            archive.start_file(path, SimpleFileOptions::default())?;
            archive.write_all(text.as_bytes()).map_err(zip::result::ZipError::from)
        });
        written.and_then(|()| archive.finish()).expect("memory can be written to").into_inner()
    }

    /// A variable's value reference is its place among the inputs and then the outputs.
    fn description(&self, name: &str, guid: &str) -> String {
        let (mut variables, mut outputs, mut taken) =
            (String::new(), String::new(), HashSet::new());
        for (index, own) in self.inputs.iter().chain(&self.outputs).enumerate() {
            let mut own = attribute(own);
            while !taken.insert(own.clone()) {
                own.push('_');
            }
            let is_input = index < self.inputs.len();
            let (causality, start) =
                if is_input { ("input", r#" start="0""#) } else { ("output", "") };
            _ = writeln!(
                variables,
                r#"    <ScalarVariable name="{own}" valueReference="{index}" causality="{causality}"><Real{start}/></ScalarVariable>"#
            );
            if !is_input {
                _ = writeln!(outputs, r#"      <Unknown index="{}"/>"#, index + 1);
            }
        }
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="{name}" guid="{guid}" description="{summary}" generationTool="Jounce" variableNamingConvention="flat">
  <CoSimulation modelIdentifier="{name}" canHandleVariableCommunicationStepSize="true" canNotUseMemoryManagementFunctions="true">
    <SourceFiles><File name="{name}.c"/></SourceFiles>
  </CoSimulation>
  <DefaultExperiment startTime="0" stepSize="{step:?}"/>
  <ModelVariables>
{variables}  </ModelVariables>
  <ModelStructure>
    <Outputs>
{outputs}    </Outputs>
    <InitialUnknowns>
{outputs}    </InitialUnknowns>
  </ModelStructure>
</fmiModelDescription>
"#,
            summary = attribute(&self.summary),
            step = self.period.unwrap_or(1e-3),
        )
    }
}
