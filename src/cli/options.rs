//! The options shared by the server and the tools.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use clap::value_parser;
use encoding_rs::Encoding;
use serde::Serialize;

use super::values::{count_up_to, discs, encoding, seconds, tier};
use super::{Failure, print_line};
use crate::board::{Position, RuleSet, Rules, Size};
use crate::book::{BUILTIN, Book, BookError, DefaultBook, NO_BOOK, OpeningBook};
use crate::engine::{MAX_HASH_MIB, MAX_SKILL, MAX_THREADS, Settings};
use crate::eval::Weights;
use crate::game::{Game, MAX_LEVEL};
use crate::jobs::notice;
use crate::kernel::Cpu;
use crate::record::{ReadError, Reader, left_out_of, parse_line};

/// Each may stand before or after the subcommand.
#[derive(Clone, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Shared options")]
pub(super) struct Options {
    /// Search threads [default: all cores; 1 under UGI]
    #[arg(long, short, visible_short_alias = 'n', global = true, value_name = "N")]
    #[arg(value_parser = count_up_to(MAX_THREADS))]
    pub(super) threads: Option<usize>,

    /// The most that the table may take; it is claimed on first use [default: 256]
    #[arg(long, global = true, value_name = "MIB", value_parser = count_up_to(MAX_HASH_MIB))]
    pub(super) hash: Option<usize>,

    /// Midgame depth, 0 to 60; play is exact from N empties at the latest [default: no cap]
    #[arg(long, short, global = true, value_name = "N")]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_LEVEL)))]
    pub(super) level: Option<u8>,

    /// Seconds a move [default in play: 1, where no clock, level or depth is given]
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    pub(super) move_time: Option<Duration>,

    /// From 0 (beginner) to 20 (full strength)
    #[arg(long, global = true, value_name = "N", default_value_t = MAX_SKILL)]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_SKILL)))]
    skill: u8,

    /// Choose at random among opening moves within D discs of the best
    #[arg(long, global = true, value_name = "D", default_value_t = 0.0, value_parser = discs)]
    variety: f64,

    /// An opening book: a file, builtin or none [default: builtin, at full strength only]
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) book: Option<PathBuf>,

    /// `-nobook`, which leaves a book's file alone.
    #[arg(skip)]
    pub(super) refuses_builtin_book: bool,

    /// Think on the opponent's time
    #[arg(long, global = true)]
    ponder: bool,

    /// Make every random choice repeatable [default: random in play and `train play`, 0 in the
    /// other steps of `train`]
    #[arg(long, global = true, value_name = "N")]
    pub(super) seed: Option<u64>,

    /// Kernel tier: portable, avx2, avx512 or neon [default: the best that this CPU runs]
    #[arg(long, global = true, value_name = "TIER", value_parser = tier)]
    cpu: Option<Cpu>,

    /// Evaluation weights [default: embedded]
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) weights: Option<PathBuf>,

    /// Board size [default: 8, or what the position or game says]
    #[arg(long, global = true, value_name = "4|6|8")]
    pub(super) size: Option<Size>,

    /// standard, edge-capture, no-pass or edge-capture,no-pass [default: standard]
    #[arg(long = "rules", global = true, value_name = "LIST")]
    pub(super) rules_asked: Option<RuleSet>,

    /// Of files of games, such as shift_jis or windows-1252 [default: told from the text]
    #[arg(long, global = true, value_name = "NAME", value_parser = encoding)]
    pub(super) encoding: Option<&'static Encoding>,

    /// Append every line in and out, and search summaries, to FILE
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) log: Option<PathBuf>,

    /// Let an output replace a file of another kind
    #[arg(long, global = true)]
    pub(super) force: bool,

    /// Print a tool's results as one JSON object per line
    #[arg(long, global = true)]
    pub(super) json: bool,
}

impl Options {
    /// Reads the file of weights, if one is named.
    pub(super) fn settings(&self) -> Result<Settings, Failure> {
        let Self { level, move_time, skill, variety, ponder, seed, .. } = *self;
        Ok(Settings {
            threads: self.threads(),
            hash_mib: self.hash.unwrap_or_else(|| Settings::default().hash_mib),
            level,
            move_time,
            skill,
            variety,
            book_variety: 0.0,
            ponder,
            seed,
            cpu: self.cpu(),
            weights: self.weights.as_deref().map(Weights::load).transpose()?,
            book: None,
        })
    }

    /// For a command whose board no input can tell. It also opens the book.
    pub(super) fn settings_for_play(&self) -> Result<Settings, Failure> {
        let settings = self.settings()?;
        settings.require(self.rules())?;
        let named = self.book()?.map(|book| Arc::new(book) as _);
        let book = named.or_else(|| self.has_default_book().then(|| Arc::new(DefaultBook) as _));
        Ok(Settings { book, ..settings })
    }

    /// For the analysis of games, whose scores no book but the built-in one may give.
    pub(super) fn settings_for_analysis(&self) -> Result<Settings, Failure> {
        let book: Option<Arc<dyn OpeningBook>> = match self.book_name() {
            Some(name) if name.as_os_str() == BUILTIN => Some(Arc::new(Book::builtin())),
            _ if self.has_default_book() && self.level.is_none() => Some(Arc::new(DefaultBook)),
            _ => None,
        };
        Ok(Settings { book, ..self.settings()? })
    }

    /// The one that `--book` names.
    pub(super) fn book(&self) -> Result<Option<Book>, BookError> {
        self.book_name().map(Book::open).transpose()
    }

    fn book_name(&self) -> Option<&Path> {
        let is_refused = |name: &Path| {
            name.as_os_str() == NO_BOOK
                || (name.as_os_str() == BUILTIN && self.refuses_builtin_book)
        };
        self.book.as_deref().filter(|name| !is_refused(name))
    }

    fn has_default_book(&self) -> bool {
        self.book.is_none() && !self.refuses_builtin_book
    }

    pub(super) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| Settings::default().threads)
    }

    pub(super) fn cpu(&self) -> Cpu {
        self.cpu.unwrap_or_else(Cpu::best)
    }

    pub(super) fn rule_set(&self) -> RuleSet {
        self.rules_asked.unwrap_or_default()
    }

    pub(super) fn rules(&self) -> Rules {
        Rules { size: self.size.unwrap_or_default(), set: self.rule_set() }
    }

    pub(super) fn with_rules(&self, Rules { size, set }: Rules) -> Self {
        Self { size: Some(size), rules_asked: Some(set), ..self.clone() }
    }

    /// The same, once the weights are known to suit them.
    pub(super) fn for_rules(&self, rules: Rules) -> Result<Self, Failure> {
        self.settings()?.require(rules)?;
        Ok(self.with_rules(rules))
    }

    /// For a command that runs other engines, to which these would silently do nothing.
    pub(super) fn refuse_players_options(&self) -> Result<(), Failure> {
        let given = [
            ("--weights", self.weights.is_some()),
            ("--book", self.book.is_some()),
            ("--skill", self.skill != MAX_SKILL),
            ("--variety", self.variety != 0.0),
            ("--ponder", self.ponder),
        ];
        given.into_iter().find(|&(_, is_given)| is_given).map_or(Ok(()), |(option, _)| {
            Err(Failure::usage(format!("{option} does not reach the engines: put it in cmd")))
        })
    }

    /// Where the value of `--position` leads, or else the start.
    pub(super) fn position(&self, text: Option<&str>) -> Result<Position, Failure> {
        self.game(text).map(|game| game.position())
    }

    /// The value of `--position`, with the moves that it gives.
    pub(super) fn game(&self, text: Option<&str>) -> Result<Game, Failure> {
        let game = parse_line(text.unwrap_or_default(), self.size, self.rule_set());
        game.map_err(|cause| Failure::input(format_args!("--position: {cause}")))
    }

    pub(super) fn reader(&self, path: &Path) -> Result<Reader, ReadError> {
        // A command may open a file twice, or open dozens from one folder.
        static NOTED: Once = Once::new();
        static LEFT_OUT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let reader = Reader::open(path, self.size, self.rule_set())?.with_encoding(self.encoding);
        if let Some(note) = reader.note() {
            NOTED.call_once(|| notice(format_args!("note: {note}")));
        }
        if let Some(note) = left_out_of(path)
            && LEFT_OUT.lock().is_ok_and(|mut told| told.insert(note.clone()))
        {
            notice(format_args!("note: {note}"));
        }
        Ok(reader)
    }

    /// Prints one result, as text or as JSON.
    pub(super) fn print(&self, result: &(impl Display + Serialize)) -> Result<(), Failure> {
        print_line(self.printed(result)?)
    }

    pub(super) fn printed(&self, result: &(impl Display + Serialize)) -> Result<String, Failure> {
        Ok(if self.json { serde_json::to_string(result)? } else { result.to_string() })
    }
}
