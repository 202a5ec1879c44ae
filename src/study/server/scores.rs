//! The search of the position on the board, whose every stage goes to the page as a line of JSON.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use hyper::body::{Body, Bytes, Frame};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::{CancelOnDrop, locked};
use crate::analysis::Discs;
use crate::board::{Move, Position, RuleSet};
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::game::{Cancel, Certainty, Game, Limits, Stopwatch};
use crate::record::{RecordError, parse_line};
use crate::search::{Goal, Line, Report};
use crate::store::Text;

/// Without another limit, so that a page which is left open does not keep the machine busy.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
pub(super) struct Question {
    /// The start, `;` and the moves.
    line: String,
    /// On the browser's clock. Requests travel on different connections, and can overtake.
    asked_at: f64,
    is_unlimited: bool,
}

pub(crate) struct Scorer {
    engine: Arc<Mutex<Engine>>,
    rule_set: RuleSet,
    limits: Limits,
    /// When the newest search was asked for, and what stops it.
    newest: Mutex<(f64, Cancel)>,
}

impl Scorer {
    pub(crate) fn new(settings: Settings, rule_set: RuleSet) -> Result<Self, EngineError> {
        let Settings { level, move_time, .. } = settings;
        let move_time = move_time.or(level.is_none().then_some(DEFAULT_TIME));
        let mut engine = Engine::new(settings);
        engine.prepare()?;
        Ok(Self {
            engine: Arc::new(Mutex::new(engine)),
            rule_set,
            limits: Limits { level, move_time, ..Limits::default() },
            newest: Mutex::default(),
        })
    }

    /// With the pass that is due at its end, since the page makes passes by itself.
    pub(super) fn replay(&self, line: &str) -> Result<Game, RecordError> {
        let mut game = parse_line(line, None, self.rule_set)?;
        if game.position().must_pass() {
            game.play(Move::Pass)?;
        }
        Ok(game)
    }

    /// One position is searched at a time, so the newest question ends any other.
    pub(super) fn start(&self, question: Question) -> Result<Reports, RecordError> {
        let position = self.replay(&question.line)?.position();
        let limits = if question.is_unlimited { Limits::default() } else { self.limits };
        let (cancel, (sender, receiver)) = (Cancel::default(), unbounded_channel());
        let mut newest = locked(&self.newest);
        if question.asked_at >= newest.0 || newest.1.is_cancelled() {
            std::mem::replace(&mut *newest, (question.asked_at, cancel.clone())).1.cancel();
            let (engine, cancel) = (self.engine.clone(), cancel.clone());
            tokio::task::spawn_blocking(move || {
                let send = |line: Value| drop(sender.send(format!("{line}\n").into()));
                search(&mut locked(&engine), &position, limits, &cancel, send);
            });
        }
        Ok(Reports { receiver, _waiting: CancelOnDrop(cancel) })
    }
}

fn search(
    engine: &mut Engine,
    position: &Position,
    limits: Limits,
    cancel: &Cancel,
    send: impl Fn(Value),
) {
    let (request, watch) =
        (Request::strict(limits, Goal::ALL_MOVES), Stopwatch::cancelled_by(cancel));
    match engine.search(position, &request, &watch, &mut |report| send(stage(report))) {
        Ok(Report { depth, nodes, .. }) => {
            let how = if cancel.is_cancelled() { "stopped" } else { "finished" };
            tracing::info!("{how} the search of {position}: depth {depth}, {nodes} nodes");
        }
        Err(cause) => send(json!({"error": cause.to_string()})),
    }
}

/// `engine.js` describes it as `Stage`.
fn stage(report: &Report) -> Value {
    let choice = |line: &Line| {
        let pv = Vec::from_iter(line.moves.iter().map(Text));
        Some(json!({"move": pv.first()?, "score": Discs::from(line.score), "pv": pv}))
    };
    json!({
        "depth": report.depth,
        "confidence": report.certainty.percent(),
        "exact": report.certainty == Certainty::Exact,
        "choices": Vec::from_iter(report.lines.iter().filter_map(choice)),
    })
}

/// The body of the reply. A search has some dozens of stages, so their queue needs no bound.
pub(super) struct Reports {
    receiver: UnboundedReceiver<Bytes>,
    _waiting: CancelOnDrop,
}

impl Body for Reports {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.receiver.poll_recv(context).map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}
