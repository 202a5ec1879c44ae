//! The opening of each round, from a file or made up.
//!
//! The list is stored with the match. A later release evaluates differently and would make up
//! other openings from the same seed, so a list is only ever added to.

mod file;

use std::collections::HashSet;
use std::path::{self, PathBuf};

use serde::{Deserialize, Serialize};

use super::{MatchError, Proto, Settings};
use crate::board::{Position, RuleSet, Rules, Size};
use crate::game::Game;
use crate::jobs::notice;
use crate::record::{format_transcript, parse_line};
use crate::tools::balanced::Dealer;
use file::Selection;

const NOT_THE_SAME: &str = "the openings are not the same";

/// What the user asked for. A resumed match has its own for whatever is left out.
#[derive(Default)]
pub(crate) struct OpeningSource {
    pub(crate) file: Option<PathBuf>,
    /// How many moves of each game to take.
    pub(crate) moves: Option<usize>,
    pub(crate) shuffle: bool,
    pub(crate) seed: Option<u64>,
    /// The size, if the user named one. Otherwise the file decides.
    pub(crate) size: Option<Size>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Openings {
    generated: bool,
    /// `None` for a file in its own order.
    pub(super) seed: Option<u64>,
    /// Where more can be had.
    file: Option<PathBuf>,
    moves: Option<usize>,
    /// Each is a transcript, or `POSITION;MOVES`.
    lines: Vec<Box<str>>,
}

impl Openings {
    /// Those of a new match, whose size they may decide.
    pub(super) fn new(
        source: &OpeningSource,
        settings: &mut Settings,
        default_seed: u64,
    ) -> Result<Self, MatchError> {
        let (generated, moves) = (source.file.is_none(), source.moves);
        let seed = (generated || source.shuffle).then(|| source.seed.unwrap_or(default_seed));
        let file = source.file.as_deref().and_then(storable);
        let mut openings = Self { generated, seed, file, moves, lines: Vec::new() };
        match &source.file {
            Some(file) => {
                let selection = openings.selection(source.size, settings.rules.0);
                (openings.lines, settings.size.0) = selection.read(file, settings.rounds())?;
            }
            None => openings.generate(settings.rules(), settings.rounds())?,
        }
        Ok(openings)
    }

    /// These, which served `before` rounds, and as many more as `settings` need.
    pub(super) fn continued(
        mut self,
        source: &OpeningSource,
        settings: &Settings,
        before: usize,
    ) -> Result<Self, MatchError> {
        let differs = |cause: &str| Err(MatchError::OtherSettings(cause.into()));
        if let Some(difference) = seed_difference(self.seed, source.seed) {
            return differs(&difference);
        } else if source.file.is_some() && self.generated || source.shuffle && self.seed.is_none() {
            return differs(NOT_THE_SAME);
        }
        // A list that ran out has started again, and a longer one would change rounds in play.
        let has_run_out = self.lines.len() < before;
        let needs_more = settings.rounds() > before && !has_run_out;
        self.moves = source.moves.or(self.moves);
        match source.file.clone().or(self.file.clone().filter(|_| needs_more)) {
            Some(file) => {
                let selection = self.selection(Some(settings.size.0), settings.rules.0);
                let (more, _) = selection.read(&file, settings.rounds())?;
                if has_run_out && !more.is_empty() {
                    return differs(NOT_THE_SAME);
                }
                self.lines.extend(more);
                self.file = storable(&file);
            }
            None if !needs_more => {}
            None if self.generated => self.generate(settings.rules(), settings.rounds())?,
            None => {
                let cause = "more games need more openings; name their file again".into();
                return Err(MatchError::Content { place: "--openings".into(), cause });
            }
        }
        Ok(self)
    }

    fn selection(&self, size: Option<Size>, set: RuleSet) -> Selection<'_> {
        Selection { size, set, moves: self.moves, seed: self.seed, taken: &self.lines }
    }

    fn generate(&mut self, rules: Rules, rounds: usize) -> Result<(), MatchError> {
        let known: HashSet<_> = self.lines.iter().cloned().collect();
        Dealer::for_matches(rules).deal(self.seed.unwrap_or_default(), rounds, |game| {
            self.lines.extend(Some(line_of(game)).filter(|line| !known.contains(line)));
        })?;
        self.lines.truncate(rounds);
        Ok(())
    }

    /// The list starts again when it runs out.
    pub(super) fn of_round(&self, round: usize, rules: Rules) -> Game {
        parse(&self.lines[round % self.lines.len()], rules).expect("the list has been checked")
    }

    pub(super) fn warn_of_repeats(&self, rounds: usize) {
        let count = self.lines.len();
        if count < rounds {
            notice(format_args!(
                "warning: {count} openings serve {rounds} pairs; \
                 if games repeat, the intervals are too narrow"
            ));
        }
    }

    /// Refuses a stored list that is damaged.
    pub(super) fn check(&self, rules: Rules) -> Result<(), String> {
        if self.lines.is_empty() {
            return Err("it has no openings".into());
        }
        (1..).zip(&self.lines).try_for_each(|(number, line): (u64, _)| {
            parse(line, rules).map(drop).map_err(|cause| format!("opening {number}: {cause}"))
        })
    }

    /// Refuses openings that the engines could not be given, or would have no part in.
    pub(super) fn check_use(&self, settings: &Settings) -> Result<(), MatchError> {
        if let Some(engine) = settings.engines.iter().find(|engine| engine.proto.0 == Proto::Gtp)
            && self.lines.iter().any(|line| line.contains(';'))
        {
            return Err(MatchError::Unreachable { engine: engine.name.clone() });
        }
        let empties = |round| self.of_round(round, settings.rules()).position().empties();
        let early = |from| (0..self.lines.len()).find(|&round| empties(round) <= from);
        settings.adjudicate.and_then(early).map_or(Ok(()), |round| {
            let cause = format!("opening {} would be solved before any engine moved", round + 1);
            Err(MatchError::Content { place: "--adjudicate".into(), cause })
        })
    }

    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        seed_difference(self.seed, other.seed)
            .or_else(|| (self.lines != other.lines).then(|| NOT_THE_SAME.into()))
    }
}

fn seed_difference(ours: Option<u64>, theirs: Option<u64>) -> Option<String> {
    let (ours, theirs) = ours.zip(theirs)?;
    (ours != theirs).then(|| format!("the seed of the openings is {ours}, not {theirs}"))
}

/// A path that leads to the same file in a later run, and that JSON can hold.
fn storable(file: &path::Path) -> Option<PathBuf> {
    path::absolute(file).ok().filter(|path| path.is_file() && path.to_str().is_some())
}

fn line_of(game: &Game) -> Box<str> {
    let rules = game.start().rules();
    let is_bare_start = game.position() == Position::start(rules);
    if is_bare_start { "".into() } else { format_transcript(game, rules).into() }
}

fn parse(line: &str, rules: Rules) -> Result<Game, String> {
    let game = parse_line(line, Some(rules.size), rules.set).map_err(|cause| cause.to_string())?;
    check_unfinished(&game).map(|()| game)
}

fn check_unfinished(game: &Game) -> Result<(), String> {
    if game.position().is_over() { Err("the game is already over".into()) } else { Ok(()) }
}
