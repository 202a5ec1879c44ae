//! The result for one position, as JSON and as text.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::SolveTask;
use crate::board::{Move, Position};
use crate::eval::Score;
use crate::game::Certainty;
use crate::jobs::batch::TaskResult;
use crate::jobs::rounded;
use crate::record::KnownScore;
use crate::search::Report;
use crate::store::{Seconds, Text};

#[derive(Serialize, Deserialize)]
pub(crate) struct Solution {
    version: u32,
    /// Where the position stands in the input. The file is named if there are several.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<String>,
    pub(super) line: u64,
    position: String,
    #[serde(rename = "move")]
    best: Option<Text<Move>>,
    #[serde(flatten)]
    value: Value,
    exact: bool,
    /// In percent, for a search that reached the end of the game.
    confidence: Option<u8>,
    depth: u8,
    pv: Vec<Text<Move>>,
    nodes: u64,
    seconds: Seconds,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Alternative>>,
    options: String,
    /// The search and the weights. The first release did not store them.
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Alternative {
    #[serde(rename = "move")]
    first: Text<Move>,
    #[serde(flatten)]
    value: Value,
}

#[derive(Serialize, Deserialize)]
struct Value {
    /// Whole once it is proved.
    score: Number,
    outcome: Option<Outcome>,
    /// It holds the truth nine times in ten.
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<[Number; 2]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Win,
    Draw,
    Loss,
}

impl Solution {
    pub(super) fn new(line: u64, position: &Position, task: &SolveTask, report: &Report) -> Self {
        let alternatives = report.lines.iter().filter_map(|line| {
            let value = Value::new(line.score, report);
            Some(Alternative { first: Text(*line.moves.first()?), value })
        });
        let variation = report.lines.first().into_iter().flat_map(|line| &line.moves);
        Self {
            version: Self::VERSION,
            file: None,
            line,
            position: position.to_string(),
            best: report.best_move().map(Text),
            value: Value::new(report.score(), report),
            exact: report.certainty == Certainty::Exact,
            confidence: report.certainty.percent(),
            depth: report.depth,
            pv: variation.copied().map(Text).collect(),
            nodes: report.nodes,
            seconds: Seconds(report.elapsed),
            moves: task.all_moves.then(|| alternatives.collect()),
            options: task.to_string(),
            engine: Some(task.fingerprint.clone()),
        }
    }

    /// Whether it is proved, or else an estimate by the engine with this fingerprint.
    pub(super) fn holds_for(&self, fingerprint: &str) -> bool {
        self.value.outcome.is_some() || self.engine.as_deref() == Some(fingerprint)
    }

    /// The position, its scores and how sure they are, or why it gives none to learn from.
    pub(crate) fn findings(&self) -> Result<(&str, Vec<KnownScore>, Certainty), &'static str> {
        let certainty = match self.confidence {
            _ if self.version > Self::VERSION => return Err("a later Outflank wrote it"),
            _ if self.options.split(' ').nth(1) != Some("standard") => {
                return Err("it is for other rules");
            }
            _ if self.options.contains("--wld") => return Err("--wld gives no scores"),
            _ if self.exact => Certainty::Exact,
            Some(percent) => Certainty::Probable(percent),
            None => Certainty::Estimate,
        };
        let known = |played, value: &Value| KnownScore {
            played,
            discs: value.score.as_f64().unwrap_or_default(),
        };
        let moves = self.moves.iter().flatten().map(|it| known(Some(it.first.0), &it.value));
        Ok((&self.position, moves.chain([known(None, &self.value)]).collect(), certainty))
    }

    /// Short enough to stand beside a progress bar.
    pub(super) fn headline(&self) -> String {
        let ([best, score, certainty], Self { line, depth, .. }) = (self.columns(), self);
        format!("{line}: {best} {score} {certainty} depth {depth}")
    }

    /// Everything but the variation and the other moves, in columns.
    pub(super) fn summary(&self) -> String {
        let ([best, score, certainty], Self { line, depth, nodes, .. }) = (self.columns(), self);
        let seconds = f64::from(self.seconds);
        let interval = self.value.interval.as_ref().map_or_else(String::new, |ends| {
            let decimals = usize::from(self.value.score.is_f64());
            let [low, high] =
                ends.each_ref().map(|end| rounded(end.as_f64().unwrap_or_default(), decimals));
            format!("  [{low:+.decimals$}, {high:+.decimals$}]")
        });
        format!(
            "{line:>4}: {best:<4} {score:>6} {certainty:<8} depth {depth:>2} \
             {nodes:>12} nodes {seconds:>8.3} s{interval}"
        )
    }

    /// The move, its score, and how sure that is.
    fn columns(&self) -> [String; 3] {
        let no_move = if self.exact { "over" } else { "-" };
        let best = self.best.map_or(no_move.into(), |Text(best)| best.to_string());
        let certainty = match self.confidence {
            _ if self.exact => "exact".into(),
            Some(percent) => format!("{percent}%"),
            None => "estimate".into(),
        };
        [best, self.value.text(self.exact), certainty]
    }
}

impl TaskResult for Solution {
    const VERSION: u32 = 1;
    const COMMAND: &str = "solve";
    const DONE: &str = "solved";
    const MARKER: &str = "position";

    fn key(&self) -> String {
        self.position.clone()
    }

    fn options(&self) -> &str {
        &self.options
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        for (index, Text(played)) in self.pv.iter().enumerate() {
            write!(f, "{}{played}", if index == 0 { "  " } else { " " })?;
        }
        self.moves.iter().flatten().try_for_each(|Alternative { first, value }| {
            write!(f, "\n      {:<4} {:>6}", first.0.to_string(), value.text(self.exact))
        })
    }
}

impl Value {
    fn new(score: Score, report: &Report) -> Self {
        let certainty = report.certainty;
        let outcome = match score.rounded().cmp(&0) {
            Ordering::Greater => Outcome::Win,
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Loss,
        };
        let number = |score: Score| {
            let fraction = Number::from_f64(f64::from(score.hundredths()) / 100.0);
            fraction.filter(|_| certainty == Certainty::Estimate).unwrap_or(score.rounded().into())
        };
        Self {
            score: number(score),
            interval: report.interval(score).map(|ends| ends.map(number)),
            outcome: matches!(certainty, Certainty::Outcome | Certainty::Exact).then_some(outcome),
        }
    }

    fn text(&self, exact: bool) -> String {
        match self.outcome.filter(|_| !exact) {
            Some(Outcome::Win) => "win".into(),
            Some(Outcome::Draw) => "draw".into(),
            Some(Outcome::Loss) => "loss".into(),
            None => {
                let decimals = if self.score.is_f64() { 2 } else { 0 };
                format!("{:+.decimals$}", self.score.as_f64().unwrap_or_default())
            }
        }
    }
}
