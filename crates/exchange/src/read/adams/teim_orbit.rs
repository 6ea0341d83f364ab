//! TeimOrbit, the text format of ADAMS Car: `[BLOCK]`s of `KEY = value` lines and tables.

use crate::text::one_line;
use crate::units;

/// The most bytes of text that an import reads from one file.
pub(crate) const LARGEST_TEXT: u64 = 16 << 20;

/// The lines under one `[NAME]`.
pub(crate) struct Block {
    /// The name, in upper case.
    pub name: String,
    /// Each line's number, and its text without a comment.
    pub lines: Vec<(usize, String)>,
}

/// A whole file.
#[derive(Default)]
pub(crate) struct TeimOrbit {
    pub blocks: Vec<Block>,
    /// The text of each line that is only a comment.
    pub comments: Vec<String>,
}

fn block_name(line: &str) -> Option<String> {
    Some(line.trim().strip_prefix('[')?.split_once(']')?.0.trim().to_uppercase())
}

/// Whether a text has a block that only ADAMS's files have.
pub(crate) fn recognizes(text: &str) -> bool {
    let known = ["MDI_HEADER", "HARDPOINT", "SPRING_DATA", "FX_CURVE"];
    text.split(['\n', '\r']).filter_map(block_name).any(|name| known.contains(&name.as_str()))
}

impl Block {
    /// What follows `KEY =`, without its quotes.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.lines.iter().find_map(|(_, line)| {
            let (name, value) = line.split_once('=')?;
            let value = value.trim().trim_matches(['\'', '"']).trim();
            name.trim().eq_ignore_ascii_case(key).then_some(value)
        })
    }
}

impl TeimOrbit {
    pub fn parse(text: &str) -> Self {
        const COMMENT_MARKS: [char; 2] = ['$', '!'];
        let mut file = Self::default();
        let text = text.replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
            if let Some(name) = block_name(line) {
                file.blocks.push(Block { name, lines: Vec::new() });
            } else if let Some(comment) = line.strip_prefix(COMMENT_MARKS) {
                file.comments.push(comment.trim().to_owned());
            } else if let Some(block) = file.blocks.last_mut().filter(|_| !line.is_empty()) {
                let before_comment = line.split(COMMENT_MARKS).next().unwrap_or_default();
                block.lines.push((number, before_comment.to_owned()));
            }
        }
        file
    }

    pub fn has(&self, block: &str) -> bool {
        self.blocks.iter().any(|found| found.name == block)
    }

    fn lines(&self, block: &str) -> impl Iterator<Item = (usize, &str)> {
        self.blocks
            .iter()
            .filter(move |found| found.name == block)
            .flat_map(|found| found.lines.iter().map(|(number, line)| (*number, line.as_str())))
    }

    /// The rows of a block's table, as their fields.
    pub fn rows(&self, block: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
        let rows = self
            .lines(block)
            .filter(|(_, line)| !line.starts_with(['{', '(']) && !line.contains('='));
        rows.map(|(number, line)| {
            let fields = line.split(|c: char| c.is_whitespace() || matches!(c, '\'' | '"'));
            (number, fields.filter(|field| !field.is_empty()).collect())
        })
    }

    /// What follows `key =` in a block, in lower case.
    pub fn value(&self, block: &str, key: &str) -> Option<String> {
        let mut blocks = self.blocks.iter().filter(|found| found.name == block);
        blocks.find_map(|block| block.value(key)).map(str::to_lowercase)
    }

    /// The factor from the file's `LENGTH`, `FORCE` or `ANGLE` to mm, N or degrees.
    pub fn factor(&self, key: &str) -> Result<f64, String> {
        let advice = "save it in mm, newton and degrees";
        let unit = self.value("UNITS", key).ok_or(format!("[UNITS] has no {key}; {advice}"))?;
        let factor = match key {
            "LENGTH" => units::millimeters(&unit),
            "FORCE" => units::newtons(&unit),
            _ => units::degrees(&unit),
        };
        factor.ok_or(format!("[UNITS] has the unknown {key} `{}`; {advice}", one_line(&unit)))
    }
}

/// A field of the given line as a finite number.
pub(super) fn number(line: usize, text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("line {line}: `{}` is not a number; correct it", one_line(text)))
}
