//! The page behind `--html`: one file that holds its games, styles and script.

use std::io;
use std::path::{Path, PathBuf};

use askama::Template;
use serde::Serialize;

use super::analysis::Analysis;
use crate::board::Color;
use crate::game::Game;
use crate::store::Replacement;
use crate::text::printable_path;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {file}: {cause}")]
pub(crate) struct PageError {
    file: String,
    cause: io::Error,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    path: PathBuf,
    games: Vec<PageGame>,
}

/// One game. `page.js` describes it as `Game`.
#[derive(Serialize)]
struct PageGame {
    names: [String; 2],
    /// The position before each move, and the last one. Passes are left out.
    positions: Vec<String>,
    analysis: Analysis,
}

impl Page {
    const STYLE: &str = include_str!("page.css");
    const SCRIPT: &str = include_str!("page.js");

    /// Fails now if the page could not be saved after the work.
    pub(crate) fn new(path: &Path) -> Result<Self, PageError> {
        let page = Self { path: path.into(), games: Vec::new() };
        page.draft().map_err(|cause| page.error(cause))?;
        Ok(page)
    }

    pub(crate) fn add(&mut self, game: &Game, analysis: Analysis) {
        let positions = game.placings().map(|(before, _)| before).chain([game.position()]);
        self.games.push(PageGame {
            names: [Color::Black, Color::White].map(|side| analysis.name(side)),
            positions: positions.map(|position| position.to_string()).collect(),
            analysis,
        });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// An earlier file stays until the new one is complete.
    pub(crate) fn save(&self) -> Result<(), PageError> {
        let save = || {
            let mut draft = self.draft()?;
            self.write_into(&mut draft)?;
            draft.commit()
        };
        save().map_err(|cause| self.error(cause))
    }

    fn draft(&self) -> io::Result<Replacement> {
        if self.path.exists() && !self.path.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Replacement::create(&self.path)
    }

    fn error(&self, cause: io::Error) -> PageError {
        PageError { file: printable_path(&self.path), cause }
    }
}
