//! ADAMS Car's subsystem files (.sub): hard points, alignment, and the parts whose property files are at hand.

use std::path::{Path, PathBuf};

use input::File;

use super::part::{Property, Spring};
use super::teim_orbit::{Block, LARGEST_TEXT, TeimOrbit, factor, number};
use crate::curve::force_at;
use crate::names::{Claim, CornerLabel, Name};
use crate::read::facts::{Fact, Quantity, Statement};
use crate::read::parsed::{ParsedFile, Row};
use crate::text::{described, one_line};

/// The block in which a subsystem sets up a spring.
const SPRING: &str = "NSPRING_ASSEMBLY";
/// The blocks of the other parts that have property files.
const PARTS: [&str; 4] =
    ["DAMPER_ASSEMBLY", "BUMPSTOP_ASSEMBLY", "REBOUNDSTOP_ASSEMBLY", "BUSHING_ASSEMBLY"];
const BLOCKS_READ: [&str; 6] =
    ["MDI_HEADER", "UNITS", "SUBSYSTEM_HEADER", "HARDPOINT", "PARAMETER", SPRING];

/// Reads a subsystem's `blocks`. Property files are looked for beside its `file`.
pub(crate) fn subsystem(blocks: &TeimOrbit, file: &File) -> Result<ParsedFile, String> {
    let unit = blocks.value("UNITS", "LENGTH");
    let mut parsed = ParsedFile { kind: "an ADAMS subsystem", unit, ..ParsedFile::default() };
    for comment in &blocks.comments {
        parsed.carry(comment);
    }
    let role = blocks.value("SUBSYSTEM_HEADER", "MINOR_ROLE");
    let mut reader =
        Reader { blocks, file, axle: CornerLabel::among(role.as_slice()).axle, parsed };
    reader.hard_points()?;
    reader.alignment()?;
    reader.ride_springs()?;
    let others = blocks.blocks.iter().filter(|block| !BLOCKS_READ.contains(&block.name.as_str()));
    for (index, block) in others.enumerate() {
        // Each part costs the reading of a file.
        match PARTS.contains(&block.name.as_str()) && index < 500 {
            true => reader.part(block),
            false => reader.parsed.unread.push(format!("[{}]", one_line(&block.name))),
        }
    }
    Ok(reader.parsed)
}

struct Reader<'a> {
    blocks: &'a TeimOrbit,
    file: &'a File,
    /// The axle that the subsystem's header names.
    axle: Option<&'static str>,
    parsed: ParsedFile,
}

/// Whether a row's field is its name, and not its symmetry.
fn is_name(field: &str) -> bool {
    !["left", "right", "left/right", "single"].contains(&field)
}

fn side_among(fields: &[&str]) -> Option<&'static str> {
    ["left", "right"].into_iter().find(|side| fields.contains(side))
}

impl Reader<'_> {
    fn hard_points(&mut self) -> Result<(), String> {
        for (line, fields) in self.blocks.rows("HARDPOINT") {
            let [labels @ .., x, y, z] = fields.as_slice() else {
                return Err(format!("line {line}: give a name and three coordinates"));
            };
            let row = Row {
                place: format!("line {line}"),
                names: labels
                    .iter()
                    .filter(|label| is_name(label))
                    .map(ToString::to_string)
                    .collect(),
                corner: CornerLabel { axle: self.axle, side: side_among(labels) },
                at: [number(line, x)?, number(line, y)?, number(line, z)?].into(),
                ..Row::default()
            };
            if labels.contains(&"left/right") {
                // The row is the left point, and the right one is its mirror.
                for (side, y) in [("left", row.at.y), ("right", -row.at.y)] {
                    let corner = CornerLabel { axle: self.axle, side: Some(side) };
                    self.parsed.rows.push(Row { corner, at: row.at.with_y(y), ..row.clone() });
                }
            } else {
                self.parsed.rows.push(row);
            }
        }
        Ok(())
    }

    /// Reads static camber and toe. All other parameters are listed as unread.
    fn alignment(&mut self) -> Result<(), String> {
        let blocks = self.blocks;
        for (line, fields) in blocks.rows("PARAMETER") {
            let name = fields.iter().copied().find(|field| is_name(field)).unwrap_or_default();
            let described = described(&format!("line {line}"), name);
            let quantity = match name {
                "camber_angle" => Quantity::Camber,
                "toe_angle" => Quantity::ToeIn,
                _ => {
                    self.parsed.unread.push(described);
                    continue;
                }
            };
            let factor =
                blocks.value("UNITS", "ANGLE").map(|_| factor(blocks, "ANGLE")).transpose()?;
            let value = number(line, fields[fields.len() - 1])?;
            let corner = CornerLabel { axle: self.axle, side: side_among(&fields) };
            self.parsed.facts.push(Fact::new(
                described,
                corner,
                Statement::Number { quantity, value, factor },
            ));
        }
        Ok(())
    }

    /// Reads one spring for each side, and prefers those whose usage is `ride`.
    fn ride_springs(&mut self) -> Result<(), String> {
        let mut springs: Vec<_> =
            self.blocks.blocks.iter().filter(|block| block.name == SPRING).collect();
        springs
            .sort_by_key(|spring| !spring.value("USAGE").is_some_and(|name| name.contains("ride")));
        // `None` stands for both sides.
        let mut sides_done = Vec::<Option<&str>>::new();
        for spring in springs {
            let described =
                one_line(&format!("[{SPRING}] {}", spring.value("USAGE").unwrap_or_default()));
            let symmetry = spring.value("SYMMETRY").unwrap_or_default().to_lowercase();
            let side = side_among(&[&symmetry]);
            let is_done =
                sides_done.iter().any(|&done| done == side || done.is_none() || side.is_none());
            // A third spring or a helper spring is not the corner's own.
            if symmetry == "single" || is_done {
                self.parsed.unread.push(described);
            } else {
                sides_done.push(side);
                self.spring(spring, &described, CornerLabel { axle: self.axle, side })?;
            }
        }
        Ok(())
    }

    /// Reads a spring's preload, and its curve if its property file is at hand.
    fn spring(
        &mut self,
        block: &Block,
        described: &str,
        corner: CornerLabel,
    ) -> Result<(), String> {
        let value = |key| block.value(key).unwrap_or_default();
        let property = property_of(block, self.file).and_then(|property| match property {
            Property::Spring(spring) => Ok(spring),
            _ => Err("file, which holds another part".to_owned()),
        });
        let user_line =
            block.lines.iter().find(|(_, line)| line.to_uppercase().starts_with("USER_VALUE"));
        let user_value =
            user_line.map(|&(line, _)| number(line, value("USER_VALUE"))).transpose()?;
        let preload = match (value("VALUE_TYPE").to_lowercase().as_str(), user_value, &property) {
            ("preload", Some(force), _) => Some(force * factor(self.blocks, "FORCE")?),
            (
                "installed_length",
                Some(length),
                Ok(Spring { curve, free_length_mm: Some(free) }),
            ) => Some(force_at(curve, free - length * factor(self.blocks, "LENGTH")?)),
            (kind, ..) => {
                self.parsed.unread.push(one_line(&format!("{described} {kind}")));
                None
            }
        };
        let fact = |statement| Fact::new(described.to_owned(), corner, statement);
        if let Some(force) = preload {
            self.parsed.facts.push(fact(Statement::converted(Quantity::Preload, force)));
        }
        match property {
            Ok(spring) => self.parsed.facts.push(fact(Statement::SpringCurve(spring.curve))),
            Err(cause) => self.parsed.unread.push(one_line(&format!("the spring's {cause}"))),
        }
        Ok(())
    }

    /// Reads a damper, a stop or a bushing, or else lists it as unread with the cause.
    fn part(&mut self, block: &Block) {
        let value = |key| block.value(key).unwrap_or_default();
        let described = one_line(&format!("[{}] {}", block.name, value("USAGE")));
        let symmetry = value("SYMMETRY").to_lowercase();
        let corner = CornerLabel { axle: self.axle, side: side_among(&[&symmetry]) };
        match (symmetry != "single").then(|| self.statement(block)).transpose() {
            Ok(Some(Some(it))) => self.parsed.facts.push(Fact::new(described, corner, it)),
            Ok(_) => self.parsed.unread.push(described),
            Err(cause) => self.parsed.unread.push(one_line(&format!("{described}, {cause}"))),
        }
    }

    /// What a part's block says, if a suspension has a place for it.
    fn statement(&self, block: &Block) -> Result<Option<Statement>, String> {
        let value = |key: &str| block.value(key).unwrap_or_default();
        let stated = |key: &str| value(key).parse::<f64>().ok().filter(|it| it.is_finite());
        Ok(match property_of(block, self.file)? {
            Property::Damper(rows) => Some(Statement::Damper(rows)),
            Property::Stop { curve, .. } => {
                let name = if block.name == PARTS[1] { "bump_stop" } else { "rebound_stop" };
                let gap = stated("USER_DISTANCE")
                    .filter(|_| value("DISTANCE_TYPE").eq_ignore_ascii_case("clearance"));
                let gap_mm =
                    gap.ok_or("whose distance is no clearance")? * factor(self.blocks, "LENGTH")?;
                Some(Statement::Stop { name, gap_mm, curve })
            }
            Property::Bushing(mut bushing) => {
                let curves = bushing.forces.iter_mut().chain(&mut bushing.moments);
                for (curve, axis) in curves.zip(["FX", "FY", "FZ", "TX", "TY", "TZ"]) {
                    let scale = stated(&format!("{axis}_SCALING_FACTOR")).unwrap_or(1.0);
                    curve.iter_mut().for_each(|row| row[1] *= scale);
                }
                match Name::of(value("USAGE")).claim() {
                    Some(Claim::Point(point)) => {
                        Some(Statement::BushingCurves { point, bushing: bushing.into() })
                    }
                    _ => None,
                }
            }
            Property::Spring(_) => None,
        })
    }
}

/// The part in the property file that a `block` names. That file lies beside the subsystem, or in one
/// of its database's tables, in any letter case.
fn property_of(block: &Block, subsystem: &File) -> Result<Property, String> {
    let named = block.value("PROPERTY_FILE").unwrap_or_default();
    let mut parts = named.rsplit(['/', '\\']);
    let (name, table) =
        (parts.next().unwrap_or_default(), parts.next().filter(|it| it.ends_with(".tbl")));
    let in_folder = |folder: PathBuf| {
        let exact = subsystem.linked(folder.join(name));
        if exact.is_in_memory() || exact.path().is_file() {
            return Some(exact);
        }
        let entries = Path::new(".").join(subsystem.linked(folder).path()).read_dir().ok()?;
        let mut paths = entries.flatten().filter(|it| it.file_name().eq_ignore_ascii_case(name));
        paths.next().map(|entry| entry.path()).filter(|path| path.is_file()).map(File::from)
    };
    let folders = [PathBuf::new(), Path::new("..").join(table.unwrap_or("springs.tbl"))];
    let read = || {
        let file = folders.into_iter().find_map(in_folder).ok_or("put it beside the subsystem")?;
        Property::read(&file.text(LARGEST_TEXT).or(Err("it is no text"))?, file.path())
    };
    read().map_err(|cause| format!("file `{name}`: {cause}"))
}
