//! The page that plots the paths of tuned parameters.

use askama::Template;

use super::HtmlTable;
use super::chart::{Chart, Plot};
use crate::tournament::TuneSummary;

#[derive(Template)]
#[template(path = "tuning.html")]
pub(crate) struct TuningPage<'a> {
    title: String,
    summary: &'a TuneSummary,
    paths: Vec<(&'a str, Chart)>,
}

impl<'a> TuningPage<'a> {
    /// It tells such a page from any other file.
    pub(crate) const MARK: &'static str =
        r#"<meta name="application-name" content="Outflank tune">"#;

    /// `history` has the parameters' values after various numbers of games.
    pub(in crate::tournament) fn new(
        summary: &'a TuneSummary,
        history: &[(u64, Vec<f64>)],
    ) -> Self {
        let paths = summary.params.iter().enumerate().map(|(index, param)| {
            let points = history.iter().map(|(games, values)| (*games as f64, values[index]));
            let points = points.chain([(summary.games as f64, param.estimate)]);
            let (series, levels) = (vec![(index, points.collect())], &[("start", param.start)]);
            (
                &*param.name,
                Plot { description: &param.name, x_name: "games", series, levels }.lines(),
            )
        });
        Self { title: format!("Tuning {}", summary.engine), summary, paths: paths.collect() }
    }
}
