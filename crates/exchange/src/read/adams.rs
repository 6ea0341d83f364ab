//! ADAMS Car's TeimOrbit files: subsystems, and the properties of springs and bushings.

use std::path::Path;

use input::read_text;

use super::{
    Contents, Curve, Fact, LARGEST_TEXT, Quantity, Row, Says, Survey, described, force_at, plain,
};
use crate::axes::tidy;
use crate::names::Corner;
use crate::units;

/// The block in which a subsystem sets up a spring.
const SPRING: &str = "NSPRING_ASSEMBLY";

/// A part's measured curves, in mm, N and degrees.
pub(crate) enum Property {
    Spring {
        curve: Curve,
        free_length: Option<f64>,
    },
    /// Along x, y and z, and about them.
    Bushing {
        forces: [Curve; 3],
        couples: [Curve; 3],
    },
}

/// The lines under one `[NAME]`, each with its number.
struct Block<'a> {
    name: String,
    lines: Vec<(usize, &'a str)>,
}

struct File<'a>(Vec<Block<'a>>);

fn block_name(line: &str) -> Option<String> {
    Some(line.trim().strip_prefix('[')?.split_once(']')?.0.trim().to_uppercase())
}

pub(super) fn recognizes(text: &str) -> bool {
    let known = ["MDI_HEADER", "HARDPOINT", "SPRING_DATA", "FX_CURVE"];
    text.split(['\n', '\r']).filter_map(block_name).any(|name| known.contains(&name.as_str()))
}

pub(super) fn read(path: &Path, text: &str) -> Result<Contents, String> {
    let mut survey = Survey { kind: "an ADAMS subsystem", ..Survey::default() };
    let text = text.replace("\r\n", "\n");
    let file = File::new(&text, &mut survey);
    let has = |name| file.0.iter().any(|block| block.name == name);
    if has("HARDPOINT") {
        file.subsystem(path, survey).map(Contents::Points)
    } else if has("SPRING_DATA") {
        let (curve, free_length) = file.spring()?;
        Ok(Contents::Property(Property::Spring { curve, free_length }))
    } else if has("FX_CURVE") {
        file.bushing().map(Contents::Property)
    } else {
        Err("has no [HARDPOINT], [SPRING_DATA] or [FX_CURVE]; give a subsystem (.sub), a spring \
             (.spr) or a bushing (.bus)"
            .to_owned())
    }
}

impl Block<'_> {
    /// What follows `KEY =`, without its quotes.
    fn value(&self, key: &str) -> Option<&str> {
        self.lines.iter().find_map(|(_, line)| {
            let (name, value) = line.split_once('=')?;
            let value = value.trim().trim_matches(['\'', '"']).trim();
            name.trim().eq_ignore_ascii_case(key).then_some(value)
        })
    }
}

impl<'a> File<'a> {
    /// Splits a text into its blocks. The `survey` gets what its comments carry.
    fn new(text: &'a str, survey: &mut Survey) -> Self {
        let mut blocks = Vec::new();
        for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
            if let Some(name) = block_name(line) {
                blocks.push(Block { name, lines: Vec::new() });
            } else if let Some(comment) = line.strip_prefix(['$', '!']) {
                survey.carry(comment.trim());
            } else if let Some(block) = blocks.last_mut().filter(|_| !line.is_empty()) {
                block.lines.push((number, line.split(['$', '!']).next().unwrap_or_default()));
            }
        }
        Self(blocks)
    }

    fn lines(&self, block: &str) -> impl Iterator<Item = (usize, &str)> {
        self.0
            .iter()
            .filter(move |found| found.name == block)
            .flat_map(|found| found.lines.iter().copied())
    }

    /// The rows of a block's table, as their fields.
    fn rows(&self, block: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
        let rows = self
            .lines(block)
            .filter(|(_, line)| !line.starts_with(['{', '(']) && !line.contains('='));
        rows.map(|(number, line)| {
            let fields = line.split(|c: char| c.is_whitespace() || matches!(c, '\'' | '"'));
            (number, fields.filter(|field| !field.is_empty()).collect())
        })
    }

    fn value(&self, block: &str, key: &str) -> Option<String> {
        let mut blocks = self.0.iter().filter(|found| found.name == block);
        blocks.find_map(|block| block.value(key)).map(str::to_lowercase)
    }

    /// The factor from the file's `LENGTH`, `FORCE` or `ANGLE` to mm, N or degrees.
    fn factor(&self, key: &str) -> Result<f64, String> {
        let advice = "save it in mm, newton and degrees";
        let unit = self.value("UNITS", key).ok_or(format!("[UNITS] has no {key}; {advice}"))?;
        let factor = match key {
            "LENGTH" => units::millimeters(&unit),
            "FORCE" => units::newtons(&unit),
            _ => units::degrees(&unit),
        };
        factor.ok_or(format!("[UNITS] has the unknown {key} `{}`; {advice}", plain(&unit)))
    }

    fn curve(&self, block: &str, factors: [f64; 2]) -> Result<Curve, String> {
        let row = |(line, fields): (usize, Vec<&str>)| match fields.as_slice() {
            [x, y] => {
                Ok([tidy(number(line, x)? * factors[0]), tidy(number(line, y)? * factors[1])])
            }
            _ => Err(format!("line {line}: give two numbers, a deflection and a force")),
        };
        let mut curve: Curve = self.rows(block).map(row).collect::<Result<_, _>>()?;
        curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
        match curve.as_slice() {
            [first, .., last] if first[0] < last[0] => Ok(curve),
            _ => Err(format!("[{block}] needs at least two rows of deflection and force")),
        }
    }

    /// The curve and the free length.
    fn spring(&self) -> Result<(Curve, Option<f64>), String> {
        let (length, force) = (self.factor("LENGTH")?, self.factor("FORCE")?);
        let free_length =
            self.value("SPRING_DATA", "FREE_LENGTH").and_then(|text| text.parse::<f64>().ok());
        let free_length =
            free_length.filter(|free| free.is_finite()).map(|free| tidy(free * length));
        let mut curve = self.curve("CURVE", [length, force])?;
        // Against the spring's length, the force falls to zero at the free length.
        let falls = curve[0][1] > curve[curve.len() - 1][1];
        if let Some(free) = free_length.filter(|_| falls && curve[0][0] > 0.0) {
            curve =
                curve.iter().rev().map(|&[length, force]| [tidy(free - length), force]).collect();
        }
        Ok((curve, free_length))
    }

    fn bushing(&self) -> Result<Property, String> {
        let (length, force, angle) =
            (self.factor("LENGTH")?, self.factor("FORCE")?, self.factor("ANGLE")?);
        let curves = |kind, factors| {
            let [x, y, z] =
                ['X', 'Y', 'Z'].map(|axis| self.curve(&format!("{kind}{axis}_CURVE"), factors));
            Ok::<_, String>([x?, y?, z?])
        };
        Ok(Property::Bushing {
            forces: curves('F', [length, force])?,
            couples: curves('T', [angle, force * length])?,
        })
    }

    fn subsystem(&self, path: &Path, mut survey: Survey) -> Result<Survey, String> {
        survey.unit = self.value("UNITS", "LENGTH");
        let role = self.value("SUBSYSTEM_HEADER", "MINOR_ROLE");
        let axle = Corner::among(role.as_slice()).axle;
        let side_among =
            |fields: &[&str]| ["left", "right"].into_iter().find(|side| fields.contains(side));
        let is_name = |field: &&&str| !["left", "right", "left/right", "single"].contains(*field);
        for (line, fields) in self.rows("HARDPOINT") {
            let [labels @ .., x, y, z] = fields.as_slice() else {
                return Err(format!("line {line}: give a name and three coordinates"));
            };
            let row = Row {
                place: format!("line {line}"),
                names: labels.iter().filter(is_name).map(ToString::to_string).collect(),
                corner: Corner { axle, side: side_among(labels) },
                at: [number(line, x)?, number(line, y)?, number(line, z)?].into(),
                ..Row::default()
            };
            if labels.contains(&"left/right") {
                // The row is the left point, and the right one is its mirror.
                for (side, y) in [("left", row.at.y), ("right", -row.at.y)] {
                    let corner = Corner { axle, side: Some(side) };
                    survey.rows.push(Row { corner, at: row.at.with_y(y), ..row.clone() });
                }
            } else {
                survey.rows.push(row);
            }
        }
        for (line, fields) in self.rows("PARAMETER") {
            let name = fields.iter().find(is_name).copied().unwrap_or_default();
            let described = described(&format!("line {line}"), name);
            let quantity = match name {
                "camber_angle" => Quantity::Camber,
                "toe_angle" => Quantity::ToeIn,
                _ => {
                    survey.unread.push(described);
                    continue;
                }
            };
            let factor = self.value("UNITS", "ANGLE").map(|_| self.factor("ANGLE")).transpose()?;
            let says = Says::Number(quantity, number(line, fields[fields.len() - 1])?, factor);
            let corner = Corner { axle, side: side_among(&fields) };
            survey.facts.push(Fact { described, corner, sheet: 0, set: None, says });
        }
        self.ride_springs(path, axle, &mut survey)?;
        let read = ["MDI_HEADER", "UNITS", "SUBSYSTEM_HEADER", "HARDPOINT", "PARAMETER", SPRING];
        let others = self.0.iter().filter(|block| !read.contains(&block.name.as_str()));
        survey.unread.extend(others.map(|block| format!("[{}]", plain(&block.name))));
        Ok(survey)
    }

    /// Adds each side's spring: its curve, if its property file is at hand, and its preload.
    fn ride_springs(
        &self,
        path: &Path,
        axle: Option<&'static str>,
        survey: &mut Survey,
    ) -> Result<(), String> {
        let mut springs: Vec<_> = self.0.iter().filter(|block| block.name == SPRING).collect();
        springs
            .sort_by_key(|spring| !spring.value("USAGE").is_some_and(|name| name.contains("ride")));
        let mut sides = Vec::<Option<&str>>::new();
        for spring in springs {
            let value = |key| spring.value(key).unwrap_or_default();
            let described = plain(&format!("[{SPRING}] {}", value("USAGE")));
            let symmetry = value("SYMMETRY").to_lowercase();
            let side = ["left", "right"].into_iter().find(|side| *side == symmetry);
            // A third spring or a helper is not the corner's own.
            if symmetry == "single"
                || sides.iter().any(|&other| other == side || other.and(side).is_none())
            {
                survey.unread.push(described);
                continue;
            }
            sides.push(side);
            let name = value("PROPERTY_FILE").rsplit(['/', '\\']).next().unwrap_or_default();
            let property = spring_beside(path, name);
            let line =
                spring.lines.iter().find(|(_, line)| line.to_uppercase().starts_with("USER_VALUE"));
            let given = line.map(|&(line, _)| number(line, value("USER_VALUE"))).transpose()?;
            let preload = match (value("VALUE_TYPE").to_lowercase().as_str(), given, &property) {
                ("preload", Some(force), _) => Some(force * self.factor("FORCE")?),
                ("installed_length", Some(length), Ok((curve, Some(free)))) => {
                    Some(force_at(curve, free - length * self.factor("LENGTH")?))
                }
                (kind, ..) => {
                    survey.unread.push(plain(&format!("{described} {kind}")));
                    None
                }
            };
            let preload = preload.map(|force| Says::Number(Quantity::Preload, force, Some(1.0)));
            let curve = property.map(|(curve, _)| Says::SpringCurve(curve));
            let curve = curve.map_err(|cause| {
                survey.unread.push(plain(&format!("the spring's file `{name}`: {cause}")))
            });
            for says in preload.into_iter().chain(curve.ok()) {
                let (described, corner) = (described.clone(), Corner { axle, side });
                survey.facts.push(Fact { described, corner, sheet: 0, set: None, says });
            }
        }
        Ok(())
    }
}

/// The curve and the free length in the property file of this name, which lies beside the
/// subsystem or in its database's table of springs.
fn spring_beside(subsystem: &Path, name: &str) -> Result<(Curve, Option<f64>), String> {
    let places =
        ["", "../springs.tbl"].map(|folder| subsystem.with_file_name("").join(folder).join(name));
    let path = places.iter().find(|path| path.is_file()).ok_or("put it beside the subsystem")?;
    let text = read_text(path, LARGEST_TEXT).or(Err("it is no text"))?.replace("\r\n", "\n");
    if !recognizes(&text) {
        return Err("save it as a TeimOrbit text file".to_owned());
    }
    File::new(&text, &mut Survey::default()).spring()
}

fn number(line: usize, text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("line {line}: `{}` is not a number; correct it", plain(text)))
}
