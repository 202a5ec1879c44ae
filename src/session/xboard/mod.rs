//! Answers XBoard; see `protocol-spec/xboard.md`.

mod clock;

use std::cmp::Reverse;
use std::time::Duration;

use super::handler::{Handler, Priority, QUIT_GRACE, Step};
use super::identity::name_and_version;
use super::output::Output;
use super::task::{Outcome, Progress, Task, move_or_fallback};
use crate::board::{Color, Move, Position, Rules};
use crate::engine::{MAX_HASH_MIB, MAX_THREADS, Request, Settings};
use crate::game::{Clock, Game, Limits};
use crate::protocol::xboard::{Command, Reply, Work};
use crate::protocol::{Line, SyntaxError, excerpt};
use crate::record::parse_position;
use crate::search::Goal;
use crate::text::printable;
use clock::TimeControl;

/// The depth of the search that answers `hint`.
const HINT_DEPTH: u8 = 10;

pub(super) struct XboardRequest {
    command: Result<Command, SyntaxError>,
    /// For an error to quote.
    line: String,
}

/// What the current task was started for.
enum Purpose {
    /// It was asked for by `go`, or else it is our turn.
    Move {
        is_asked: bool,
    },
    Hint,
    Analysis,
    /// They take effect if the engine accepts them.
    Settings(Settings),
}

pub(super) struct Xboard {
    game: Game,
    rules: Rules,
    settings: Settings,
    time: TimeControl,
    /// None in force mode.
    plays: Option<Color>,
    /// Each `go` that has yet to start its search.
    moves_owed: u64,
    /// It is answered once the move that was due has been made.
    ping: Option<String>,
    is_alien: bool,
    posts: bool,
    analyses: bool,
    /// A command has ended the analysis, which has not been taken up again.
    analysis_due: bool,
    work: Work,
    purpose: Option<Purpose>,
}

/// As in chess White begins, so it stands for Othello's black.
fn start(rules: Rules) -> Game {
    let usual = Position::start(rules);
    let [black, white] = [Color::Black, Color::White].map(|side| usual.discs(side));
    Game::new(Position::new(white, black, Color::White, rules))
}

impl Xboard {
    pub(super) fn new(rules: Rules, settings: Settings, game_time: Option<Duration>) -> Self {
        let mut time = TimeControl::default();
        if let Some(whole) = game_time {
            time.per_game(Clock::new(whole, Duration::ZERO));
        }
        Self {
            game: start(rules),
            rules,
            settings,
            time,
            plays: None,
            moves_owed: 0,
            ping: None,
            is_alien: false,
            posts: false,
            analyses: false,
            analysis_due: false,
            work: Work::default(),
            purpose: None,
        }
    }

    fn is_our_turn(&self) -> bool {
        self.plays == Some(self.position().side()) && !self.position().is_over()
    }

    fn begin(&mut self, purpose: Purpose, task: Task) -> Step {
        (self.purpose, self.work) = (Some(purpose), Work::default());
        Step::Start(task)
    }

    fn think(&mut self, is_asked: bool) -> Step {
        let position = self.position();
        let request = Request::play(self.time.limits(&position));
        self.plays = Some(position.side());
        let task = if is_asked { Task::Search } else { Task::Unasked };
        self.begin(Purpose::Move { is_asked }, task(position, request))
    }

    fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> Step {
        let mut settings = self.settings.clone();
        change(&mut settings);
        self.begin(Purpose::Settings(settings.clone()), Task::Configure(settings))
    }

    fn announce_result(&self, out: &mut Output) {
        if self.position().is_over() {
            out.send(Reply::Result(self.position()));
        }
    }

    fn show_board_if_alien(&self, out: &mut Output) {
        if self.is_alien {
            out.send(Reply::Setup(self.position()));
        }
    }

    fn set_board(&mut self, cells: &str) -> Result<(), Box<dyn std::error::Error>> {
        let position = parse_position(cells, None, self.rules.set)?;
        self.settings.require(position.rules())?;
        self.game = Game::new(position);
        Ok(())
    }

    fn book_moves(&self) -> Option<Vec<(Move, i32)>> {
        let entry = self.settings.book.as_ref()?.probe(&self.position())?;
        let scored = entry.moves.iter().map(|each| (each.played, each.value.plain.hundredths()));
        let mut moves = Vec::from_iter(scored);
        moves.sort_by_key(|&(_, score)| Reverse(score));
        Some(moves)
    }

    fn execute(&mut self, command: Command, line: String, out: &mut Output) -> Step {
        let position = self.position();
        match command {
            Command::MoveNow if self.is_our_turn() => {
                // It came so close behind the opponent's move that no search had started.
                let limits = Limits { move_time: Some(Duration::ZERO), ..Limits::default() };
                let task = Task::Search(position, Request::play(limits));
                return self.begin(Purpose::Move { is_asked: true }, task);
            }
            Command::Nothing | Command::MoveNow | Command::ProtocolVersion(..2) => {}
            Command::ProtocolVersion(_) => {
                out.send(Reply::Features(name_and_version(&self.settings)));
            }
            Command::Variant(is_alien) => {
                self.is_alien = is_alien;
                out.send(Reply::Setup(position));
            }
            Command::New => {
                self.game = start(self.rules);
                self.plays = (!self.analyses).then_some(Color::Black);
                self.time.new_game();
                self.show_board_if_alien(out);
                return Step::Start(Task::ClearHash);
            }
            Command::SetBoard(cells) => match self.set_board(&cells) {
                Ok(()) => self.announce_result(out),
                Err(cause) => out.send(Reply::Error { cause: cause.to_string(), line }),
            },
            Command::Move(Move::Pass) if position.is_over() => {}
            Command::Move(played) => match self.game.play(played) {
                Ok(()) => {
                    self.announce_result(out);
                    self.show_board_if_alien(out);
                }
                Err(_) => out.send(Reply::Illegal(line)),
            },
            Command::Force => {
                self.plays = None;
                return Step::StopPondering;
            }
            Command::Go | Command::PlayOther if self.analyses => {
                out.send(Reply::Error { cause: "not while analysing".into(), line });
            }
            Command::Go => match &mut self.purpose {
                // The client asks for the move that is under way already.
                Some(Purpose::Move { is_asked }) if !*is_asked => *is_asked = true,
                _ => self.moves_owed += 1,
            },
            Command::PlayOther => self.plays = Some(position.side().other()),
            Command::Undo(turns) => {
                self.game.truncate(self.game.turns().len().saturating_sub(turns))
            }
            Command::MoveTime(time) => self.time.per_move(time),
            Command::Depth(level) => self.time.level = Some(level),
            Command::TimeControl(clock) => self.time.per_game(clock),
            Command::Time(remaining) => self.time.set_remaining(remaining),
            Command::NodeRate(rate) => self.time.node_rate = rate,
            Command::Ping(token) if self.is_our_turn() => {
                self.ping = Some(token);
                return self.think(false);
            }
            Command::Ping(token) => out.send(Reply::Pong(token)),
            Command::Post(posts) => self.posts = posts,
            Command::Ponder(ponders) => return self.configure(|own| own.ponder = ponders),
            Command::Memory(mib) => {
                return self.configure(|own| own.hash_mib = mib.clamp(1, MAX_HASH_MIB));
            }
            Command::Cores(cores) => {
                return self.configure(|own| own.threads = cores.clamp(1, MAX_THREADS));
            }
            Command::Hint if position.is_over() => {}
            Command::Hint => {
                let limits = Limits { depth: Some(HINT_DEPTH), ..Limits::default() };
                let request = Request::analysis(limits, Goal::Best(1));
                return self.begin(Purpose::Hint, Task::Search(position, request));
            }
            Command::Book => self.book_moves().into_iter().for_each(|it| out.send(Reply::Book(it))),
            Command::Analyze(analyses) => {
                (self.analyses, self.analysis_due) = (analyses, analyses);
                self.plays.take_if(|_| analyses);
            }
            Command::Status => out.send(Reply::Status(self.work, position.moves().count_ones())),
            Command::Quit => return Step::Quit,
        }
        Step::Continue
    }
}

impl Handler for Xboard {
    type Request = XboardRequest;

    fn read(line: Line) -> Option<(Priority, XboardRequest)> {
        let (Ok(text) | Err(SyntaxError::TooLong(text))) = &line else { return None };
        let quoted = printable(&excerpt(text.trim().trim_start_matches("usermove ")));
        let command = line.and_then(|text| text.parse());
        let priority = match command {
            Ok(Command::Go | Command::Status | Command::Nothing) => Priority::Immediate,
            Ok(Command::MoveNow) => Priority::Interrupt,
            Ok(Command::Quit) => Priority::Quit { grace: QUIT_GRACE },
            _ => Priority::InTurn,
        };
        Some((priority, XboardRequest { command, line: quoted }))
    }

    fn answer(&mut self, XboardRequest { command, line }: XboardRequest, out: &mut Output) -> Step {
        self.analysis_due |= self.analyses && self.purpose.is_none();
        match command {
            Ok(command) => return self.execute(command, line, out),
            Err(error) => out.send(Reply::refusal(&error, line)),
        }
        Step::Continue
    }

    fn proceed(&mut self, is_request_waiting: bool, out: &mut Output) -> Option<Step> {
        let position = self.position();
        if self.moves_owed > 0 {
            self.moves_owed -= 1;
            self.announce_result(out);
            Some(if position.is_over() { Step::Continue } else { self.think(true) })
        } else if is_request_waiting || position.is_over() {
            None
        } else if std::mem::take(&mut self.analysis_due) {
            let request = Request::strict(Limits::default(), Goal::Best(1));
            Some(self.begin(Purpose::Analysis, Task::Infinite(position, request)))
        } else {
            self.is_our_turn().then(|| self.think(false))
        }
    }

    fn progress(&mut self, progress: Progress, out: &mut Output) {
        let Progress::Lines(report) = progress else { return };
        let time = self.time.charged(report.elapsed, report.nodes);
        self.work = Work { depth: report.depth, time, nodes: report.nodes };
        let is_shown = match self.purpose {
            Some(Purpose::Move { .. }) => self.posts,
            Some(Purpose::Analysis) => true,
            _ => false,
        };
        if let Some(line) = report.lines.into_iter().next().filter(|_| is_shown) {
            out.send(Reply::Thinking {
                work: self.work,
                score: line.score.hundredths(),
                certainty: report.certainty,
                side: self.position().side(),
                variation: line.moves,
            });
        }
    }

    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Output) -> Option<Position> {
        if let Err(cause) = &outcome {
            out.send(Reply::Error { cause: cause.to_string(), line: "the engine".into() });
        }
        let chosen = move_or_fallback(&outcome, &self.position());
        match self.purpose.take()? {
            Purpose::Move { .. } => {
                self.game.play(chosen).ok()?;
                self.time.spend(self.time.charged(spent, self.work.nodes));
                out.send(Reply::Move(chosen));
                self.announce_result(out);
                self.ping.take().into_iter().for_each(|token| out.send(Reply::Pong(token)));
                return Some(self.position());
            }
            Purpose::Hint => out.send(Reply::Hint(chosen)),
            Purpose::Settings(settings) if outcome.is_ok() => self.settings = settings,
            Purpose::Settings(_) | Purpose::Analysis => {}
        }
        None
    }

    fn position(&self) -> Position {
        self.game.position()
    }
}
