//! Results as dicts, whose keys are the fields of the classes in `_results.py`.

use outflank::{Certainty, Color, Move};
use pyo3::prelude::*;

#[derive(IntoPyObject)]
pub(crate) struct Report {
    lines: Vec<(f64, Vec<String>)>,
    certainty: &'static str,
    confidence: Option<u8>,
    interval: Option<(f64, f64)>,
    depth: usize,
    nodes: u64,
    seconds: f64,
}

#[derive(IntoPyObject)]
pub(crate) struct Analysis {
    moves: Vec<AnalysedMove>,
    black_loss: f64,
    white_loss: f64,
    margin: f64,
    winner: Option<&'static str>,
    turning_move: Option<usize>,
    result: String,
    verdict: String,
}

#[derive(IntoPyObject)]
struct AnalysedMove {
    number: usize,
    side: &'static str,
    played: String,
    best: String,
    score: f64,
    loss: f64,
    exact: bool,
    choices: Vec<(String, f64)>,
}

impl From<outflank::Report> for Report {
    fn from(report: outflank::Report) -> Self {
        let (certainty, confidence) = match report.certainty {
            Certainty::Exact => ("exact", Some(100)),
            Certainty::Outcome => ("outcome", Some(100)),
            Certainty::Probable(percent) => ("probable", Some(percent)),
            Certainty::Book => ("book", None),
            _ => ("estimate", None),
        };
        Self {
            lines: report.lines.iter().map(|line| (line.score, names(&line.moves))).collect(),
            certainty,
            confidence,
            interval: report.lines.first().and_then(|line| line.interval),
            depth: report.depth,
            nodes: report.nodes,
            seconds: report.elapsed.as_secs_f64(),
        }
    }
}

impl From<outflank::Analysis> for Analysis {
    fn from(analysis: outflank::Analysis) -> Self {
        let analysed = |each: &outflank::AnalysedMove| AnalysedMove {
            number: each.number,
            side: color_name(each.side),
            played: each.played.to_string(),
            best: each.best.to_string(),
            score: each.score,
            loss: each.loss,
            exact: each.certainty == Certainty::Exact,
            choices: each.choices.iter().map(|&(at, score)| (at.to_string(), score)).collect(),
        };
        Self {
            moves: analysis.moves.iter().map(analysed).collect(),
            black_loss: analysis.black_loss,
            white_loss: analysis.white_loss,
            margin: analysis.margin,
            winner: analysis.winner.map(color_name),
            turning_move: analysis.turning_move,
            result: analysis.result,
            verdict: analysis.verdict,
        }
    }
}

pub(crate) fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub(crate) fn color_name(color: Color) -> &'static str {
    match color {
        Color::Black => "black",
        Color::White => "white",
    }
}
