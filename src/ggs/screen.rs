//! Standard output: a line for each event, and on a terminal the boards below them.
//!
//! It is written by a thread of its own, since a stopped terminal or a full pipe must not cost a
//! game. What does not fit in the queue meanwhile is dropped.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use console::{Alignment, pad_str};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::event::{Event, minutes};
use super::game::LiveGame;
use super::running::Match;
use crate::jobs::diagram;
use crate::text::printable;

const QUEUE: usize = 10_000;

/// How long the last lines are waited for at the end.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// Two games fit side by side in 80 columns.
const GAME_WIDTH: usize = 36;

enum Output {
    Line(String),
    Boards(String),
}

pub(crate) struct Screen {
    queue: SyncSender<Output>,
    /// It closes when the thread ends.
    written: Receiver<()>,
    is_json: bool,
    /// Those last drawn. None without a terminal.
    boards: Option<String>,
}

impl Screen {
    pub(crate) fn start(is_json: bool) -> io::Result<Self> {
        let target = ProgressDrawTarget::stdout();
        let is_live = !is_json && io::stdout().is_terminal() && !target.is_hidden();
        let ((queue, outputs), (alive, written)) = (mpsc::sync_channel(QUEUE), mpsc::channel());
        thread::Builder::new().name("screen".into()).spawn(move || {
            if is_live {
                draw(outputs, target)
            } else {
                print(outputs)
            }
            drop::<mpsc::Sender<()>>(alive);
        })?;
        Ok(Self { queue, written, is_json, boards: is_live.then(String::new) })
    }

    pub(super) fn report(&self, event: &Event) {
        let text = printable(&event.to_string());
        tracing::info!("{text}");
        let line = match event {
            _ if self.is_json => serde_json::to_string(event).expect("its keys are strings"),
            // The boards show these.
            Event::Move { .. } | Event::Joined { .. } if self.boards.is_some() => return,
            _ => text,
        };
        let _ = self.queue.try_send(Output::Line(line));
    }

    pub(super) fn show(&mut self, matches: &[Match], now: Instant) {
        let Some(drawn) = &mut self.boards else { return };
        let in_colour = console::colors_enabled();
        let boards =
            Vec::from_iter(matches.iter().map(|each| boards(each, now, in_colour))).join("\n");
        if boards != *drawn && self.queue.try_send(Output::Boards(boards.clone())).is_ok() {
            *drawn = boards;
        }
    }

    pub(super) fn finish(self) {
        drop(self.queue);
        let _ = self.written.recv_timeout(LAST_WAIT);
    }
}

/// The games go on if nobody reads of them.
fn print(outputs: Receiver<Output>) {
    for output in outputs {
        if let Output::Line(line) = output {
            let _ = io::stdout().write_all(format!("{line}\n").as_bytes());
        }
    }
}

fn draw(outputs: Receiver<Output>, target: ProgressDrawTarget) {
    let area = ProgressBar::with_draw_target(None, target)
        .with_style(ProgressStyle::with_template("{msg}").expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    for output in outputs {
        match output {
            Output::Line(line) => area.println(line),
            Output::Boards(boards) => {
                area.set_message(boards);
                area.force_draw();
            }
        }
    }
}

/// A heading, and the games side by side.
pub(super) fn boards(shown: &Match, now: Instant, in_colour: bool) -> String {
    let mut text = format!("\n{} against {}", shown.kind, printable(&shown.opponent));
    if let Some(sum) = shown.sum().filter(|_| shown.kind.is_synchro) {
        text += &format!(", sum {sum:+.2}");
    }
    // In synchro, the game that is ahead waits with its clocks stopped.
    let open = shown.games.iter().filter(|game| !game.is_finished());
    let running_ply = open.map(|game| game.ply).min();
    let columns = Vec::from_iter(shown.games.iter().map(|game| {
        let is_running = !game.is_finished() && Some(game.ply) == running_ply;
        let since = if game.is_our_turn() { game.since() } else { shown.heard };
        column(game, is_running.then(|| now - since), in_colour)
    }));
    for row in 0..columns.first().map_or(0, Vec::len) {
        let cell = |column: &Vec<String>| {
            pad_str(&column[row], GAME_WIDTH, Alignment::Left, None).into_owned()
        };
        text = text + "\n" + String::from_iter(columns.iter().map(cell)).trim_end();
    }
    text
}

/// `thinking` is how long the side to move has taken, if its clock runs.
fn column(game: &LiveGame, thinking: Option<Duration>, in_colour: bool) -> Vec<String> {
    let position = game.position();
    let latest = game.record.game().moves().last().and_then(|played| played.square());
    let mut lines = Vec::from_iter(diagram(&position, latest, in_colour).lines().map(String::from));
    for seat in game.seats() {
        let used = thinking.filter(|_| seat.color.is_none_or(|color| color == position.side()));
        let left = minutes(seat.clock.main.saturating_sub(used.unwrap_or_default()).as_secs_f64());
        let color = seat.color.map_or("bids".into(), |color| color.to_string());
        let mark = if used.is_some() { " <" } else { "" };
        lines.push(format!("{color:5} {:8} {left:>6}{mark}", printable(&seat.name)));
    }
    let label = if game.is_finished() { "Result" } else { "Score" };
    let score = game.score().map(|score| format!("{label} {score:+.2}")).unwrap_or_default();
    let komi = game.record.komi.map(|komi| format!("Komi {komi}  ")).unwrap_or_default();
    lines.push(komi + &score);
    lines
}
