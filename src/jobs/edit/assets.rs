//! The page's files, which are part of the program.

macro_rules! scripts {
    ($($name:literal),*) => {
        &[$((concat!($name, ".js"), include_str!(concat!("page/", $name, ".js")))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts!(
    "bands",
    "camera",
    "charts",
    "designs",
    "dom",
    "fields",
    "figures",
    "grip",
    "importing",
    "link",
    "linkage",
    "main",
    "notices",
    "plot",
    "points",
    "start",
    "state",
    "text",
    "toolbar",
    "values",
    "view"
);

/// The media type and the text of the page's file at a path.
pub(super) fn at(path: &str) -> Option<(&'static str, &'static str)> {
    const STYLE: &str =
        concat!(include_str!("../../report/assets/theme.css"), include_str!("page/editor.css"));
    match path {
        "" => Some(("text/html; charset=utf-8", include_str!("page/index.html"))),
        "editor.css" => Some(("text/css; charset=utf-8", STYLE)),
        _ => {
            let script = SCRIPTS.iter().find(|(name, _)| *name == path);
            script.map(|(_, text)| ("text/javascript; charset=utf-8", *text))
        }
    }
}
