//! TeimOrbit, the text format of ADAMS Car and of `.tir` files: `[BLOCK]`s of `KEY = value` lines and tables.

/// The lines under one `[NAME]`.
pub struct Block {
    /// The name, in upper case.
    pub name: String,
    /// Each line's number, and its text without a comment.
    pub lines: Vec<(usize, String)>,
}

/// A whole file.
#[derive(Default)]
pub struct TeimOrbit {
    /// Its blocks, in order.
    pub blocks: Vec<Block>,
    /// The text of each line that is only a comment.
    pub comments: Vec<String>,
}

fn block_name(line: &str) -> Option<String> {
    Some(line.trim().strip_prefix('[')?.split_once(']')?.0.trim().to_uppercase())
}

impl Block {
    /// Each `KEY = value` line's number, its key, and its value without quotes.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        self.lines.iter().filter_map(|(number, line)| {
            let (key, value) = line.split_once('=')?;
            Some((*number, key.trim(), value.trim().trim_matches(['\'', '"']).trim()))
        })
    }

    /// What follows `KEY =`, without its quotes.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.entries().find_map(|(_, name, value)| name.eq_ignore_ascii_case(key).then_some(value))
    }
}

impl TeimOrbit {
    /// Splits a text into its blocks. Any text will do.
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

    /// Whether it has a block of this name, which is in upper case.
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
}
