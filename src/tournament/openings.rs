//! The opening of each round, from a file or made up.
//!
//! The list is stored with the match. A later release evaluates differently and would make up
//! other openings from the same seed, so a resumed match never makes them again.

use std::path::Path;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Entrant, MatchError, balanced};
use crate::board::{Position, RuleSet, Rules, Size};
use crate::game::Game;
use crate::protocol::Protocol;
use crate::record::{Entry, Reader, format_transcript, parse_line};
use crate::text::printable_path;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Openings {
    pub(super) generated: bool,
    /// `None` for a file in its own order.
    pub(super) seed: Option<u64>,
    /// Each is a transcript, or `POSITION;MOVES`.
    lines: Vec<Box<str>>,
}

impl Openings {
    pub(super) fn generate(rules: Rules, rounds: usize, seed: u64) -> Result<Self, MatchError> {
        let mut lines = Vec::new();
        balanced::generate(rules, seed, rounds, |game| lines.push(line_of(game)))?;
        Ok(Self { generated: true, seed: Some(seed), lines })
    }

    /// Checks the whole file and keeps `rounds` openings: the first, or with a seed a random
    /// sample. Each is cut to its first `moves`. Also returns their size.
    pub(super) fn read(
        path: &Path,
        mut size: Option<Size>,
        set: RuleSet,
        moves: Option<usize>,
        rounds: usize,
        seed: Option<u64>,
    ) -> Result<(Self, Size), MatchError> {
        let file = printable_path(path);
        let mut rng = seed.map(ChaCha8Rng::seed_from_u64);
        let mut lines = Vec::new();
        for (seen, entry) in (0..).zip(Reader::open(path, size, set)?) {
            let Entry { line, record } = entry?;
            let mut game = record.game().clone();
            game.keep_moves(moves.unwrap_or(usize::MAX));
            let found = game.start().rules().size;
            let refuse =
                |cause| MatchError::Content { place: format!("{file}, line {line}"), cause };
            if *size.get_or_insert(found) != found {
                return Err(refuse("the size differs from that of the first opening".into()));
            }
            let hint = "; --opening-moves N takes only its first moves";
            check_unfinished(&game).map_err(|cause| refuse(cause + hint))?;
            if lines.len() < rounds {
                lines.push(line_of(&game));
            } else if let Some(rng) = &mut rng
                && let Some(kept) = lines.get_mut(rng.random_range(0..=seen as u64) as usize)
            {
                *kept = line_of(&game);
            }
        }
        if let Some(rng) = &mut rng {
            lines.shuffle(rng);
        }
        match size.filter(|_| !lines.is_empty()) {
            Some(size) => Ok((Self { generated: false, seed, lines }, size)),
            None => Err(MatchError::Content { place: file, cause: "it has no openings".into() }),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.lines.len()
    }

    /// The list starts again when it runs out.
    pub(super) fn of_round(&self, round: usize, rules: Rules) -> Game {
        parse(&self.lines[round % self.count()], rules).expect("the list has been checked")
    }

    pub(super) fn check(&self, rules: Rules) -> Result<(), String> {
        if self.lines.is_empty() {
            return Err("it has no openings".into());
        }
        (1..).zip(&self.lines).try_for_each(|(number, line): (u64, _)| {
            parse(line, rules).map(drop).map_err(|cause| format!("opening {number}: {cause}"))
        })
    }

    /// Refuses set-up positions if an engine's protocol has only moves.
    pub(super) fn check_reach(&self, engines: &[Entrant]) -> Result<(), MatchError> {
        match engines.iter().find(|engine| engine.proto.0 == Protocol::Gtp) {
            Some(engine) if self.lines.iter().any(|line| line.contains(';')) => {
                Err(MatchError::Unreachable { engine: engine.name.clone() })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        match (self.seed, other.seed) {
            (Some(ours), Some(theirs)) if ours != theirs => {
                Some(format!("the seed of the openings is {ours}, not {theirs}"))
            }
            _ => (self.lines != other.lines).then(|| "the openings are not the same".into()),
        }
    }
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
