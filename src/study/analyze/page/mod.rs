//! The one page of `analyze --html` and `study`, which holds its games, styles and script.

mod collection;
mod file;
mod players;

use askama::Template;
use serde::Serialize;

pub(crate) use collection::{Collection, PageGame};
pub(crate) use file::PageFile;

/// In the order in which they run. No two may declare the same name.
const MODULES: [&str; 14] = [
    include_str!("script/dom.js"),
    include_str!("script/format.js"),
    include_str!("script/rules.js"),
    include_str!("script/data.js"),
    include_str!("script/server.js"),
    include_str!("script/view.js"),
    include_str!("script/archive.js"),
    include_str!("script/engine.js"),
    include_str!("script/board.js"),
    include_str!("script/comment.js"),
    include_str!("script/review.js"),
    include_str!("script/index.js"),
    include_str!("script/exchange.js"),
    include_str!("script/main.js"),
];

/// What the page needs to know of the server behind it. `data.js` describes it too.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Live {
    pub(crate) most_bytes: usize,
    pub(crate) has_archive: bool,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page<'a> {
    pub(crate) collection: &'a Collection,
    /// None for a file.
    pub(crate) live: Option<Live>,
}

impl Page<'_> {
    const STYLES: [&'static str; 4] = [
        include_str!("style/page.css"),
        include_str!("style/board.css"),
        include_str!("style/panels.css"),
        include_str!("style/index.css"),
    ];

    /// The modules as one, since a file cannot import from itself. Imports lead a module.
    fn script() -> String {
        let after_imports =
            |module: &'static str| module.rsplit_once(".js\";").map_or(module, |(_, rest)| rest);
        MODULES.map(after_imports).concat()
    }
}
