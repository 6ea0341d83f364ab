//! What a report is made of. Every string is plain text, which the template escapes.

use std::path::Path;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::chart::{Chart, Parallel};
use super::linkage::Linkage;
pub use super::markup::Tone;
use super::markup::as_json;
use super::markup::capitalized;
use super::replay::Replay;
use super::table::Table;

/// The page's scripts share one scope, and each uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("assets/drawing.js"),
    include_str!("assets/layers.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/parallel.js"),
    include_str!("assets/linkage.js"),
    include_str!("assets/replay.js"),
    include_str!("assets/tables.js"),
    include_str!("assets/page.js"),
);

/// One report.
#[derive(Serialize)]
pub struct Page {
    title: &'static str,
    /// The name of the file that it is about, without its folder.
    source: String,
    layers: Vec<Layer>,
    sections: Vec<Section>,
}

/// One of the things that a page compares. It has one color in every block, and the reader shows
/// or hides it in all of them at once. Blocks name a layer by its place in the page's list.
#[derive(Serialize)]
pub struct Layer {
    pub name: String,
    /// Whether it is shown when the page opens.
    pub shown: bool,
    /// Whether it is what the others are measured against: gray and dashed.
    pub baseline: bool,
}

/// Blocks under a heading. Tables and views stand side by side where they fit.
#[derive(Serialize)]
pub struct Section {
    title: String,
    blocks: Vec<Block>,
}

/// One part of a section.
#[derive(Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "snake_case")]
pub enum Block {
    /// A paragraph. Here and in a notice, words between backticks are set as code.
    Text(String),
    /// A sentence that stands out, in the color of its tone.
    Notice(Tone, String),
    Figures(Vec<Figure>),
    Verdict(Verdict),
    Table(Table),
    Charts(Vec<Chart>),
    /// A plot of parallel coordinates.
    Parallel(#[serde(serialize_with = "as_json")] Parallel),
    /// A drawing of the suspension.
    Linkage(#[serde(serialize_with = "as_json")] Linkage),
    /// A drive that can be played back.
    Replay(#[serde(serialize_with = "as_json")] Replay),
}

/// Key figures and notices about one layer, which are shown and hidden with it.
#[derive(Serialize)]
pub struct Verdict {
    /// The layer's place in the page's list.
    pub layer: usize,
    pub figures: Vec<Figure>,
    /// Each is a message as it was written for the terminal.
    pub notices: Vec<(Tone, String)>,
}

/// A key figure.
#[derive(Serialize)]
pub struct Figure {
    pub label: &'static str,
    /// The number as it is shown, with its unit.
    pub value: String,
    /// A few words that go with the value, or nothing.
    pub remark: String,
    pub tone: Option<Tone>,
}

impl Page {
    /// A page about the file `source`, whose folder it does not show. Sections with no blocks are left out.
    pub fn new(
        title: &'static str,
        source: &Path,
        layers: Vec<Layer>,
        sections: impl IntoIterator<Item = Section>,
    ) -> Self {
        let sections = sections.into_iter().filter(|section| !section.blocks.is_empty()).collect();
        Self { title, source: crate::store::file_name(source), layers, sections }
    }

    /// The whole HTML file.
    pub fn render(&self) -> String {
        let context = context! {
            page => Serde(self),
            version => env!("CARGO_PKG_VERSION"),
            style => concat!(include_str!("assets/theme.css"), include_str!("assets/page.css")),
            script => SCRIPT,
            plotly => include_str!("assets/plotly/plotly-cartesian.min.js"),
        };
        Environment::new()
            .render_named_str("page.html", include_str!("assets/page.html"), context)
            .expect("the built-in template renders every page")
    }
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { title: title.into(), blocks: blocks.into_iter().collect() }
    }
}

impl Block {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// A notice from a message that was written for the terminal.
    pub fn notice(tone: Tone, message: &str) -> Self {
        Self::Notice(tone, capitalized(message) + ".")
    }
}

#[cfg(test)]
mod tests {
    use super::super::chart::{Axis, Series};
    use super::super::table::{Cell, Row};
    use super::*;

    #[test]
    fn text_is_escaped_in_every_block() {
        let name = || "</script>\"'><hostile>".to_owned();
        let mut chart = Chart::new(name(), Axis::new(name()), Axis::new(name()));
        chart.add(Series::line(name(), &[0.0], &[1.0]));
        (chart.subtitle, chart.remark) = (name(), name());
        let row = Row { cells: vec![Cell::text(name())], layers: vec![vec![Cell::text(name())]] };
        let figure = Figure { label: "", value: name(), remark: name(), tone: None };
        let blocks = [
            Block::Text(name()),
            Block::Notice(Tone::Bad, name()),
            Block::Figures(vec![figure]),
            Block::Table(Table::new(&[&name()], &[&name()], [row])),
            Block::Charts(vec![chart]),
        ];
        let layers = vec![Layer { name: name(), shown: true, baseline: false }];
        let html = Page::new("", name().as_ref(), layers, [Section::new(name(), blocks)]).render();
        assert!(!html.contains("<hostile") && html.matches("&lt;hostile").count() >= 15);
        assert_eq!(html.matches("</script").count(), 2);
    }

    #[test]
    fn words_between_backticks_are_code_and_stay_text() {
        let blocks = [Block::notice(Tone::Bad, "`<b>` is not `a`"), Block::text("one ` alone")];
        let html = Page::new("", "".as_ref(), Vec::new(), [Section::new("", blocks)]).render();
        assert!(html.contains("<code>&lt;b&gt;</code> is not <code>a</code>.</p>"));
        assert!(html.contains(">one ` alone</p>"));
    }
}
