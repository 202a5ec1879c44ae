//! The options that a UGI manager can set.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use crate::board::{Move, Rules, Size};
use crate::book::{BUILTIN, Book, NO_BOOK, OpeningBook, Origin};
use crate::engine::{MAX_HASH_MIB, MAX_SKILL, MAX_THREADS, Settings};
use crate::eval::Weights;
use crate::game::MAX_LEVEL;
use crate::protocol::excerpt;
use crate::protocol::ugi::Reply;
use crate::search::params::{Tunable, tunables};
use crate::session::files::plain_file;

const THREADS: RangeInclusive<usize> = 1..=MAX_THREADS;
const HASH_MIB: RangeInclusive<usize> = 1..=MAX_HASH_MIB;
/// -1 is no cap.
const LEVELS: RangeInclusive<i16> = -1..=MAX_LEVEL as i16;
const SKILLS: RangeInclusive<u8> = 0..=MAX_SKILL;
const VARIETIES: RangeInclusive<f64> = 0.0..=128.0;
const LINES: RangeInclusive<usize> = 1..=64;
/// 0 is none.
const MOVE_MILLISECONDS: RangeInclusive<u64> = 0..=2_000_000_000;
const PASS_WORDS: [&str; 7] = ["pass", "0000", "pa", "ps", "--", "@@", "@@@@"];
/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

#[derive(Clone)]
pub(super) struct Options {
    pub(super) settings: Settings,
    pub(super) rules: Rules,
    /// MultiPV.
    pub(super) lines: usize,
    /// How a pass is written.
    pub(super) pass_word: String,
    /// It reaches the settings unless it is the default one and `OwnBook` is off.
    book: Option<Arc<dyn OpeningBook>>,
    own_book: bool,
    /// What an empty `Weights` or `Book` goes back to. Some managers send every default.
    at_launch: Settings,
}

struct Definition {
    name: &'static str,
    /// What follows `type`, with the current value as the default.
    describe: fn(&Options) -> String,
    set: fn(&mut Options, &str) -> Result<(), String>,
}

const DEFINITIONS: [Definition; 14] = [
    Definition {
        name: "Threads",
        describe: |options| spin(options.settings.threads, THREADS),
        set: |options, text| within(text, THREADS).map(|count| options.settings.threads = count),
    },
    Definition {
        name: "Hash",
        describe: |options| spin(options.settings.hash_mib, HASH_MIB),
        set: |options, text| within(text, HASH_MIB).map(|mib| options.settings.hash_mib = mib),
    },
    Definition {
        name: "Level",
        describe: |options| spin(options.settings.level.map_or(-1, i16::from), LEVELS),
        set: |options, text| {
            within(text, LEVELS).map(|level| options.settings.level = level.try_into().ok())
        },
    },
    Definition {
        name: "Skill",
        describe: |options| spin(options.settings.skill, SKILLS),
        set: |options, text| within(text, SKILLS).map(|skill| options.settings.skill = skill),
    },
    Definition {
        name: "Variety",
        describe: |options| format!("string default {}", options.settings.variety),
        set: |options, text| within(text, VARIETIES).map(|discs| options.settings.variety = discs),
    },
    Definition {
        name: "Ponder",
        describe: |options| format!("check default {}", options.settings.ponder),
        set: |options, text| switch(text).map(|allowed| options.settings.ponder = allowed),
    },
    Definition {
        name: "MultiPV",
        describe: |options| spin(options.lines, LINES),
        set: |options, text| within(text, LINES).map(|lines| options.lines = lines),
    },
    Definition {
        name: "MoveTime",
        describe: |options| {
            spin(options.settings.move_time.unwrap_or_default().as_millis(), MOVE_MILLISECONDS)
        },
        set: |options, text| {
            let time = Duration::from_millis(within(text, MOVE_MILLISECONDS)?);
            options.settings.move_time = (!time.is_zero()).then_some(time);
            Ok(())
        },
    },
    Definition {
        name: "PassMove",
        describe: |options| combo(&options.pass_word, PASS_WORDS),
        set: |options, text| {
            let is_known = PASS_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
            options.pass_word = text.into();
            is_known.then_some(()).ok_or_else(|| format!("expected {}", PASS_WORDS.join(", ")))
        },
    },
    Definition {
        name: "Size",
        describe: |options| combo(options.rules.size, Size::ALL),
        set: |options, text| named(text).map(|size| options.rules.size = size),
    },
    Definition {
        name: "Rules",
        describe: |options| {
            combo(
                options.rules.set,
                ["standard", "edge-capture", "no-pass", "edge-capture,no-pass"],
            )
        },
        set: |options, text| named(text).map(|set| options.rules.set = set),
    },
    Definition {
        name: "Weights",
        describe: |_| format!("string default {EMPTY}"),
        set: |options, text| {
            let named = loaded(text, Weights::load)?;
            options.settings.weights = named.or_else(|| options.at_launch.weights.clone());
            Ok(())
        },
    },
    Definition {
        name: "Book",
        describe: |_| format!("string default {EMPTY}"),
        set: |options, text| {
            options.book = match text {
                NO_BOOK => None,
                BUILTIN => Some(Arc::new(Book::builtin())),
                _ => (loaded(text, Book::open)?.map(|book| Arc::new(book) as _))
                    .or_else(|| options.at_launch.book.clone()),
            };
            Ok(())
        },
    },
    Definition {
        name: "OwnBook",
        describe: |options| format!("check default {}", options.own_book),
        set: |options, text| switch(text).map(|is_on| options.own_book = is_on),
    },
];

/// The file that an option names. None if it names none.
fn loaded<T, E: Display>(text: &str, load: fn(&Path) -> Result<T, E>) -> Result<Option<T>, String> {
    match text {
        "" | EMPTY => Ok(None),
        name => load(plain_file(name)?).map(Some).map_err(|error| error.to_string()),
    }
}

impl Options {
    pub(super) fn new(rules: Rules, settings: Settings) -> Self {
        Self {
            at_launch: settings.clone(),
            book: settings.book.clone(),
            own_book: false,
            settings,
            rules,
            lines: 1,
            pass_word: Move::Pass.to_string(),
        }
        .with_book_applied()
    }

    fn with_book_applied(mut self) -> Self {
        let applies =
            |book: &Arc<dyn OpeningBook>| self.own_book || book.origin() != Origin::Default;
        self.settings.book = self.book.clone().filter(applies);
        self
    }

    pub(super) fn announcements(&self) -> impl Iterator<Item = Reply> {
        let announce = |Definition { name, describe, .. }| Reply::Option {
            name: String::from(name),
            kind: describe(self),
        };
        let tunable = |Tunable { name, default, range, .. }: &Tunable| Reply::Option {
            name: String::from(*name),
            kind: spin(default, range.clone()),
        };
        DEFINITIONS.into_iter().map(announce).chain(tunables().iter().map(tunable))
    }

    /// These options with one of them changed. A tunable belongs to the process, and is set at once.
    pub(super) fn with(&self, name: &str, value: &str) -> Result<Self, String> {
        let is_named = |known: &str| known.eq_ignore_ascii_case(name);
        let mut changed = self.clone();
        let (name, outcome) = if let Some(option) = DEFINITIONS.iter().find(|it| is_named(it.name))
        {
            (option.name, (option.set)(&mut changed, value))
        } else if let Some(tunable) = tunables().iter().find(|it| is_named(it.name)) {
            (tunable.name, within(value, tunable.range.clone()).map(|number| tunable.set(number)))
        } else {
            return Err(format!("there is no option \"{}\"", excerpt(name)));
        };
        let refusal =
            |cause: &dyn Display| format!("{name} cannot be \"{}\": {cause}", excerpt(value));
        outcome.map_err(|cause| refusal(&cause))?;
        changed.settings.require(changed.rules).map_err(|cause| refusal(&cause))?;
        Ok(changed.with_book_applied())
    }
}

fn spin(value: impl Display, range: RangeInclusive<impl Display>) -> String {
    format!("spin default {value} min {} max {}", range.start(), range.end())
}

fn combo(value: impl Display, choices: impl IntoIterator<Item: Display>) -> String {
    let add = |text, choice| format!("{text} var {choice}");
    choices.into_iter().fold(format!("combo default {value}"), add)
}

fn switch(text: &str) -> Result<bool, String> {
    text.to_ascii_lowercase().parse().map_err(|_| "expected true or false".into())
}

fn within<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

fn named<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.to_ascii_lowercase().parse().map_err(|error: T::Err| error.to_string())
}
