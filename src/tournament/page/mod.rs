//! Pages on matches and tuning. Each is one file with no script, which opens anywhere.

mod chart;
mod details;
mod report;
mod tuning;

use std::path::Path;

use askama::Template;

pub(super) use details::Details;
pub(crate) use report::ReportPage;
pub(crate) use tuning::TuningPage;

use super::MatchError;
use super::summary::Table;
use crate::store::Replacement;
use crate::text::printable_path;

const STYLE: &str = include_str!("report.css");

#[derive(Template)]
#[template(path = "table.html")]
struct HtmlTable {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl From<Table> for HtmlTable {
    fn from(Table { header, rows }: Table) -> Self {
        Self { header, rows }
    }
}

/// An earlier file stays until the new one is complete.
pub(super) fn save(page: &impl Template, path: &Path) -> Result<(), MatchError> {
    let write = || {
        let mut file = Replacement::create(path)?;
        Template::write_into(page, &mut file)?;
        file.commit()
    };
    write().map_err(|cause| MatchError::Write { file: printable_path(path), cause })
}
