//! Where a tuning run stands, as text and as JSON.

use std::fmt;

use serde::Serialize;

use super::spsa::Param;
use crate::tournament::summary::Table;

#[derive(Serialize)]
pub(crate) struct TuneSummary {
    pub(crate) engine: String,
    pub(crate) games: u64,
    pub(super) scheduled: u64,
    pub(super) forfeits: u64,
    pub(crate) params: Vec<ParamRow>,
}

#[derive(Serialize)]
pub(crate) struct ParamRow {
    pub(crate) name: String,
    pub(crate) start: f64,
    min: f64,
    max: f64,
    step: f64,
    pub(crate) estimate: f64,
    /// The estimate as the engine takes it.
    value: f64,
}

impl ParamRow {
    pub(super) fn new(param: &Param, estimate: f64) -> Self {
        let Param { start, min, max, step, .. } = *param;
        let value = param.spelled(estimate).parse().unwrap_or(estimate);
        Self { name: param.name.clone(), start, min, max, step, estimate, value }
    }
}

impl TuneSummary {
    pub(in crate::tournament) fn table(&self) -> Table {
        let row = |param: &ParamRow| {
            let figures = [param.min, param.max, param.start, param.value].map(|it| it.to_string());
            [param.name.clone()].into_iter().chain(figures).collect()
        };
        Table::new("Parameter Min Max Start Tuned", self.params.iter().map(row))
    }

    pub(in crate::tournament) fn game_count(&self) -> String {
        format!("{} of {} games, {} forfeited", self.games, self.scheduled, self.forfeits)
    }

    /// As keys of `match`.
    pub(super) fn options(&self) -> String {
        shell_words::join(self.params.iter().map(|it| format!("option.{}={}", it.name, it.value)))
    }
}

impl fmt::Display for TuneSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}\n{}", self.table(), self.options(), self.game_count())
    }
}
