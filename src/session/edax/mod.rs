//! Answers as Edax's console does; see `protocol-spec/edax.md`.

mod game;
mod lines;
mod options;
mod problems;
mod table;

use std::error::Error;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{load_game, plain_file};
use super::handler::{Handler, Priority, QUIT_GRACE, Step};
use super::identity::name_and_version;
use super::output::Output;
use super::task::{Outcome, Progress, Task, move_or_fallback};
use crate::board::{Move, Position, Rules};
use crate::engine::{self, Request};
use crate::game::Game;
use crate::protocol::edax::{Command, GAME_OVER, HEADER, HELP, Mode, PROMPT, RULE, Reply, Setting};
use crate::protocol::{Line, SyntaxError, excerpt};
use crate::record::parse_position;
use crate::search::{Goal, Report};
use crate::text::printable;
use game::ConsoleGame;
pub(crate) use options::{EdaxOptions, at_most_the_cores, read_option_file};
pub(crate) use problems::Problems;

/// Writes a game to a file, under the program's rule for outputs.
pub(crate) type SaveGame = Box<dyn Fn(&Path, &Game, &[PathBuf]) -> Result<(), String>>;

pub(super) struct ConsoleRequest {
    command: Result<Command, SyntaxError>,
    /// As `echo` and warnings quote it.
    line: String,
}

/// What the current task was started for.
enum Purpose {
    Move,
    Hint,
    /// They take effect if the engine accepts them.
    Options(Box<EdaxOptions>),
}

pub(super) struct Console {
    game: ConsoleGame,
    rules: Rules,
    options: EdaxOptions,
    save: SaveGame,
    /// `save` spares the files that were loaded, other than those that it wrote itself.
    loaded: Vec<PathBuf>,
    saved: Vec<PathBuf>,
    /// What the engine's searches for black and for white have taken in this game.
    thought: [Duration; 2],
    purpose: Option<Purpose>,
    /// The file that is being solved.
    problems: Option<Problems>,
    /// It was launched for a problem file, and so never prompts.
    only_solves: bool,
    has_prompted: bool,
}

fn warn(cause: impl Display, out: &mut Output) {
    out.send_to_stderr(Reply::Warning(cause.to_string()));
}

impl Console {
    pub(super) fn new(rules: Rules, options: EdaxOptions, save: SaveGame) -> Self {
        Self {
            game: ConsoleGame::from_the_start(rules),
            rules,
            options,
            save,
            loaded: Vec::new(),
            saved: Vec::new(),
            thought: Default::default(),
            purpose: None,
            problems: None,
            only_solves: false,
            has_prompted: false,
        }
    }

    pub(super) fn only_solve(&mut self, problems: Problems, out: &mut Output) {
        problems.begin(&self.options, out);
        (self.problems, self.only_solves) = (Some(problems), true);
    }

    /// An empty table makes a game's moves independent of the games before.
    fn new_game(&mut self, change: impl FnOnce(&mut ConsoleGame)) -> Step {
        change(&mut self.game);
        self.thought = Default::default();
        Step::Start(Task::ClearHash)
    }

    fn set_game(&mut self, game: Game) -> Result<Step, Box<dyn Error>> {
        self.options.settings.require(game.start().rules())?;
        Ok(self.new_game(|own| *own = ConsoleGame::new(game)))
    }

    fn frame(&self, line: impl Display, out: &mut Output) {
        if self.options.verbosity > 0 {
            out.send(line);
        }
    }

    fn search(&mut self, purpose: Purpose, request: Request, out: &mut Output) -> Step {
        let position = self.position();
        let limits = self.options.limits(self.thought[position.side() as usize]);
        self.purpose = Some(purpose);
        self.frame(format_args!("{HEADER}\n{RULE}"), out);
        let level_is_default = self.options.settings.level.is_none();
        Step::Start(Task::Search(position, Request { limits, level_is_default, ..request }))
    }

    fn go(&mut self, out: &mut Output) -> Step {
        match self.game.forced_move() {
            _ if self.position().is_over() => out.send(GAME_OVER),
            Some(forced) => self.give_move(forced, out),
            None => return self.search(Purpose::Move, Request::play(Default::default()), out),
        }
        Step::Continue
    }

    fn give_move(&mut self, chosen: Move, out: &mut Output) {
        match self.game.play(chosen) {
            Ok(()) => out.send(Reply::EngineMove(chosen)),
            Err(cause) => warn(cause, out),
        }
    }

    fn hint(&mut self, lines: usize, out: &mut Output) -> Step {
        if self.position().moves() != 0 {
            let request = Request::analysis(Default::default(), Goal::Best(lines));
            let request = Request { purpose: engine::Purpose::Hint, ..request };
            return self.search(Purpose::Hint, request, out);
        } else if self.position().must_pass() {
            self.frame(format_args!("{HEADER}\n{RULE}\n{RULE}"), out);
        }
        Step::Continue
    }

    fn show(&self, report: &Report, out: &mut Output) {
        let shown = match self.purpose {
            Some(Purpose::Hint) => report.lines.len(),
            _ => usize::from(self.options.verbosity > 0),
        };
        for line in report.lines.iter().take(shown) {
            out.send(self.options.row(report, line, self.position().side()));
        }
    }

    fn set(&mut self, setting: Setting, out: &mut Output) -> Result<Step, Box<dyn Error>> {
        let mut options = self.options.clone();
        if let Setting::OptionFile(path) = setting {
            for line in read_option_file(&path)? {
                let applied = line.and_then(|setting| Ok(options.apply(setting)?));
                applied.unwrap_or_else(|cause| warn(cause, out));
            }
        } else {
            options.apply(setting)?;
        }
        options.open_book().unwrap_or_else(|cause| warn(cause, out));
        let task = Task::Configure(options.settings.clone());
        self.purpose = Some(Purpose::Options(Box::new(options)));
        Ok(Step::Start(task))
    }

    fn execute(
        &mut self,
        command: Command,
        line: &str,
        out: &mut Output,
    ) -> Result<Step, Box<dyn Error>> {
        let rules = self.rules;
        // Against the engine, a move and its reply go together.
        let turns = if matches!(self.options.mode, Mode::Plays(_)) { 2 } else { 1 };
        match command {
            Command::Nothing => {}
            Command::Init => {
                return Ok(self.new_game(|game| *game = ConsoleGame::from_the_start(rules)));
            }
            Command::New => return Ok(self.new_game(ConsoleGame::restart)),
            Command::SetBoard(cells) => {
                let position = parse_position(&cells, None, rules.set);
                return self.set_game(Game::new(position.map_err(|it| format!("setboard: {it}"))?));
            }
            Command::Move(played) => {
                self.game.play(played).map_err(|_| unknown(line))?;
                out.send(Reply::UserMove(played));
            }
            Command::Play(moves) => self.game.play_all(&moves)?,
            Command::Force(moves) => self.game.force(&moves)?,
            Command::Undo => (0..turns).for_each(|_| self.game.undo()),
            Command::Redo => (0..turns).for_each(|_| self.game.redo()),
            Command::Turn(symmetry) => self.game.turn(symmetry),
            Command::Go => return Ok(self.go(out)),
            Command::Hint(lines) => return Ok(self.hint(lines, out)),
            Command::Stop => {
                self.options.mode = Mode::Neither;
                return Ok(Step::StopPondering);
            }
            Command::Load(path) => {
                if path.is_file() && !self.saved.contains(&path) && !self.loaded.contains(&path) {
                    self.loaded.push(path.clone());
                }
                let settings = &self.options.settings;
                return self.set_game(load_game(&path.to_string_lossy(), rules, settings)?);
            }
            Command::Save(path) => {
                (self.save)(&path, self.game.game(), &self.loaded)?;
                if !self.saved.contains(&path) {
                    self.saved.push(path);
                }
            }
            Command::Solve(path) => {
                let problems = Problems::open(plain_file(&path.to_string_lossy())?)?;
                problems.begin(&self.options, out);
                self.problems = Some(problems);
            }
            Command::Set(setting) => return self.set(setting, out),
            Command::Options => out.send(format_args!("{}  rules: {}", self.options, rules.set)),
            Command::Version => out.send_to_stderr(name_and_version(&self.options.settings)),
            Command::Help => out.send(HELP),
            Command::Quit => return Ok(Step::Quit),
            Command::NotOffered(instead) => {
                let advice = instead.map(|ours| format!("; use \"{ours}\"")).unwrap_or_default();
                let line = excerpt(line.trim_end());
                return Err(format!("Outflank's console does not offer \"{line}\"{advice}").into());
            }
        }
        Ok(Step::Continue)
    }

    /// What the `auto-` options and `repeat` do once a game is over.
    fn after_the_game(&mut self) -> Option<Step> {
        let options = &mut self.options;
        if let (true, Mode::Plays(side)) = (options.auto_swap, options.mode) {
            options.mode = Mode::Plays(side.other());
        }
        options.repeat = options.repeat.saturating_sub(1);
        if options.auto_quit && options.repeat == 0 {
            return Some(Step::Quit);
        }
        let restarts =
            (options.repeat > 0 || options.auto_start) && !self.game.game().start().is_over();
        restarts.then(|| self.new_game(ConsoleGame::restart))
    }

    fn next_problem(&mut self, out: &mut Output) -> Option<Step> {
        let problems = self.problems.as_mut()?;
        match problems.next_search(self.rules.set, &self.options, out) {
            Ok(Some((position, request))) => {
                return Some(Step::Start(Task::Abortable(position, request)));
            }
            Ok(None) => {}
            Err(cause) => warn(cause, out),
        }
        self.end_problems(out);
        Some(Step::Continue)
    }

    fn end_problems(&mut self, out: &mut Output) {
        self.problems.take().inspect(|problems| problems.end(&self.options, out));
    }
}

fn unknown(line: &str) -> String {
    format!("Unknown command/Illegal move: \"{}\"", excerpt(line))
}

impl Handler for Console {
    type Request = ConsoleRequest;

    fn read(line: Line) -> Option<(Priority, ConsoleRequest)> {
        let quoted = printable(&Command::quote(line.as_deref().unwrap_or_default()));
        let command = line.and_then(|text| text.parse());
        let priority = match command {
            Ok(Command::Stop) => Priority::Interrupt,
            Ok(Command::Quit) => Priority::Quit { grace: QUIT_GRACE },
            _ => Priority::InTurn,
        };
        Some((priority, ConsoleRequest { command, line: quoted }))
    }

    fn answer(&mut self, request: ConsoleRequest, out: &mut Output) -> Step {
        let ConsoleRequest { command, line } = request;
        self.has_prompted = false;
        if self.options.echo {
            out.send(format_args!(" {line}"));
        }
        out.send("");
        let outcome = match command {
            Ok(command) => self.execute(command, &line, out),
            Err(SyntaxError::Unknown) => Err(unknown(&line).into()),
            Err(cause @ SyntaxError::TooLong(_)) => Err(cause.into()),
            Err(cause) => Err(format!("\"{}\": {cause}", excerpt(line.trim_end())).into()),
        };
        outcome.unwrap_or_else(|cause| {
            warn(cause, out);
            Step::Continue
        })
    }

    fn proceed(&mut self, is_request_waiting: bool, out: &mut Output) -> Option<Step> {
        if self.problems.is_some() {
            return self.next_problem(out);
        } else if self.only_solves {
            return Some(Step::Quit);
        } else if self.has_prompted {
            return None;
        }
        let position = self.position();
        self.frame(format_args!("\n{}", self.game.diagram()), out);
        if position.is_over() {
            self.frame(GAME_OVER, out);
        }
        self.frame("", out);
        let is_our_turn = [Mode::Both, Mode::Plays(position.side())].contains(&self.options.mode);
        if is_our_turn && !position.is_over() && !is_request_waiting {
            out.send("");
            return Some(self.go(out));
        }
        let step = if position.is_over() { self.after_the_game() } else { None };
        step.or_else(|| {
            self.has_prompted = true;
            out.send_unterminated(PROMPT);
            Some(Step::Continue)
        })
    }

    fn progress(&mut self, progress: Progress, out: &mut Output) {
        let Progress::Lines(report) = progress else { return };
        if let Some(problems) = &self.problems {
            problems.progress(&report, &self.options, out);
        } else if self.options.streams(&report) {
            self.show(&report, out);
        }
    }

    fn finish(&mut self, outcome: Outcome, spent: Duration, out: &mut Output) -> Option<Position> {
        let report = outcome.as_ref().inspect_err(|cause| warn(cause, out)).ok();
        let report = report.and_then(Option::as_ref);
        if let Some(problems) = &mut self.problems {
            match report {
                Some(report) => problems.finish(report, &self.options, out),
                None => self.end_problems(out),
            }
            return None;
        }
        if let Some(report) = report.filter(|report| !self.options.streams(report)) {
            self.show(report, out);
        }
        match self.purpose.take()? {
            Purpose::Options(options) if outcome.is_ok() => self.options = *options,
            Purpose::Options(_) => {}
            Purpose::Hint => self.frame(RULE, out),
            Purpose::Move => {
                self.frame(RULE, out);
                self.thought[self.position().side() as usize] += spent;
                self.give_move(move_or_fallback(&outcome, &self.position()), out);
                return Some(self.position());
            }
        }
        None
    }

    fn position(&self) -> Position {
        self.game.game().position()
    }
}
