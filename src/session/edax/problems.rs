//! `-solve` and `solve`: searching each position of a problem file.

use std::path::Path;
use std::time::Duration;

use super::lines::FileLines;
use super::options::EdaxOptions;
use crate::board::{Move, Position, RuleSet};
use crate::engine::Request;
use crate::game::Limits;
use crate::protocol::edax::{
    HEADER, Problem, ProblemDiagram, RULE, Reply, Row, Time, spelled_line,
};
use crate::record::parse_position;
use crate::search::{Goal, Report, Selectivity};
use crate::session::output::Output;

/// The columns that a problem's number takes from its row.
const NUMBER_WIDTH: usize = 4;

/// This table's rule is a column shorter than the console's.
fn rule() -> &'static str {
    &RULE[..RULE.len() - 1]
}

#[derive(Default)]
struct Totals {
    positions: u64,
    nodes: u64,
    time: Duration,
    wrong_moves: u64,
    wrong_scores: u64,
    /// In discs, as is the next.
    move_error: i64,
    score_error: i64,
    some_lack_scores: bool,
}

pub(crate) struct Problems {
    lines: FileLines,
    current: Option<(Position, Problem)>,
    totals: Totals,
}

impl Problems {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        Ok(Self { lines: FileLines::open(path)?, current: None, totals: Totals::default() })
    }

    pub(super) fn begin(&self, options: &EdaxOptions, out: &mut Output) {
        if options.verbosity == 1 {
            out.send(format_args!(" # |{HEADER}\n---+{}", rule()));
        }
    }

    /// The next search, or None at the end of the file.
    pub(super) fn next_search(
        &mut self,
        set: RuleSet,
        options: &EdaxOptions,
        out: &mut Output,
    ) -> Result<Option<(Position, Request)>, String> {
        while let Some(line) = self.lines.next_line()? {
            match line.map_err(Into::into).and_then(|text| read(&text, set, options)) {
                Ok(None) => {}
                Ok(Some((position, problem))) => {
                    self.current = Some((position, problem));
                    self.totals.positions += 1;
                    if options.verbosity >= 2 {
                        out.send(format_args!("\n*** problem # {} ***\n", self.totals.positions));
                        out.send(format_args!(
                            "{}\n\n{HEADER}\n{}",
                            ProblemDiagram(position),
                            rule()
                        ));
                    }
                    return Ok(Some((position, request(options, &position))));
                }
                Err(cause) => out.send_to_stderr(Reply::Warning(self.lines.at_this_line(cause))),
            }
        }
        Ok(None)
    }

    fn row<'a>(&self, report: &'a Report, options: &EdaxOptions) -> Option<Row<'a>> {
        let row = options.row(report, report.lines.first()?, self.current.as_ref()?.0.side());
        Some(Row { width: row.width.saturating_sub(NUMBER_WIDTH), ..row })
    }

    pub(super) fn progress(&self, report: &Report, options: &EdaxOptions, out: &mut Output) {
        self.row(report, options).filter(|_| options.streams(report)).inspect(|row| out.send(row));
    }

    pub(super) fn finish(&mut self, report: &Report, options: &EdaxOptions, out: &mut Output) {
        let Some(row) = self.row(report, options) else { return };
        let Some((_, problem)) = self.current.take() else { return };
        let remark = self.totals.add(&problem, &row);
        match options.verbosity {
            0 => {}
            1 => out.send(format_args!("{:3}|{row}{remark}", self.totals.positions)),
            _ if options.streams(report) => out.send(format_args!("{remark}\n{}", rule())),
            _ => out.send(format_args!("{row}\n{remark}\n{}", rule())),
        }
    }

    pub(super) fn end(&self, options: &EdaxOptions, out: &mut Output) {
        let Totals { positions, nodes, time, wrong_moves, wrong_scores, .. } = self.totals;
        if options.verbosity == 1 {
            out.send(format_args!("---+{}", rule()));
        }
        if positions == 0 {
            out.send_to_stderr(Reply::Warning(format!("{} holds no position", self.lines.name)));
        }
        let (name, speed) = (&self.lines.name, Time(time).speed(nodes));
        out.send(format_args!(
            "{name:.30}: {nodes} nodes in {} ({speed:8.0} nodes/s).",
            Time(time)
        ));
        // Edax leaves this line out when every problem has its scores, and scripts count lines.
        if self.totals.some_lack_scores {
            let mean = |error| error as f64 / positions as f64;
            out.send(format_args!(
                "{positions} positions; {wrong_moves} erroneous move; \
                 {wrong_scores} erroneous score; mean absolute score error = {:.3}; \
                 mean absolute move error = {:.3}",
                mean(self.totals.score_error),
                mean(self.totals.move_error),
            ));
        }
    }
}

fn read(
    line: &str,
    set: RuleSet,
    options: &EdaxOptions,
) -> Result<Option<(Position, Problem)>, Box<dyn std::error::Error>> {
    let Some(problem) = Problem::parse(line) else { return Ok(None) };
    let position = parse_position(&problem.position, None, set)?;
    options.settings.require(position.rules())?;
    Ok(Some((position, problem)))
}

fn request(options: &EdaxOptions, position: &Position) -> Request {
    let (alpha, beta) = options.window;
    let goal = match (alpha.min(beta), alpha.max(beta)) {
        (-64, 64) => Goal::Best(1),
        (alpha, beta) => Goal::Window(alpha.min(beta - 1), beta),
    };
    let mut limits = options.limits(Duration::ZERO);
    if let Some(depth) = options.depth {
        limits = Limits { depth: Some(depth), level: None, ..limits };
    }
    let mut request = Request::strict(limits, goal);
    if let Some(percent) = options.precision.filter(|_| position.rules().is_tuned()) {
        request.finish = Selectivity::at_least(percent);
    }
    request
}

impl Totals {
    /// Counts a result, and says how it differs from the file's scores.
    fn add(&mut self, problem: &Problem, row: &Row) -> String {
        (self.nodes, self.time) = (self.nodes + row.nodes, self.time + row.time);
        let Some(best) = problem.best_score() else {
            self.some_lack_scores = true;
            return String::new();
        };
        self.score_error += i64::from((best - row.score).abs());
        let known = row.variation.first().and_then(|&played| problem.score_of(played));
        let loss = known.map_or(0, |known| best - known);
        self.wrong_scores += u64::from(known.is_some_and(|known| known != row.score));
        self.wrong_moves += u64::from(loss > 0);
        self.move_error += i64::from(loss);
        if loss > 0 {
            // Here it is black's moves that are in capitals.
            let name = |&(played, _): &(Move, i32)| spelled_line(&[played], row.side.other()) + " ";
            let right = problem.scores.iter().filter(|&&(_, score)| score == best).map(name);
            let right: String = right.collect();
            format!(" Erroneous move: {right}expected, with score {best:+}, error = {loss:+}")
        } else if known.is_none() && best != row.score {
            format!(" Erroneous score: {best:+} expected")
        } else {
            " ".into()
        }
    }
}
