//! What Edax's options come to, whether they are flags, commands or lines of a file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::lines::FileLines;
use crate::book::{BUILTIN, Book, BookError, OpeningBook, Origin};
use crate::engine::Settings;
use crate::game::{Clock, Limits, MAX_LEVEL};
use crate::protocol::edax::{Command, Mode, Setting, Time};
use crate::session::files::plain_file;
use crate::session::identity::name_and_version;
use crate::text::printable_path;

/// Edax's, which holds where nothing else limits a search.
const DEFAULT_LEVEL: u8 = 21;

#[derive(Clone)]
pub(crate) struct EdaxOptions {
    pub(crate) settings: Settings,
    pub(in crate::session) game_time: Option<Duration>,
    /// It is opened only once the book is in use, since a large one takes time.
    book_file: Option<PathBuf>,
    book: Option<Arc<dyn OpeningBook>>,
    uses_book: bool,
    pub(super) verbosity: u8,
    pub(super) noise: u8,
    pub(super) width: usize,
    pub(super) echo: bool,
    pub(super) mode: Mode,
    pub(super) auto_start: bool,
    pub(super) auto_swap: bool,
    pub(super) auto_quit: bool,
    /// The games still to be played in a row, with the current one.
    pub(super) repeat: u32,
    pub(super) depth: Option<u8>,
    pub(super) precision: Option<u8>,
    pub(super) window: (i8, i8),
}

impl EdaxOptions {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            book: settings.book.clone(),
            settings,
            game_time: None,
            book_file: None,
            uses_book: true,
            verbosity: 1,
            noise: 0,
            width: 80,
            echo: false,
            mode: Mode::Neither,
            auto_start: false,
            auto_swap: false,
            auto_quit: false,
            repeat: 0,
            depth: None,
            precision: None,
            window: (-64, 64),
        }
    }

    /// The book changes only with the next [`open_book`](Self::open_book).
    pub(crate) fn apply(&mut self, setting: Setting) -> Result<(), &'static str> {
        let settings = &mut self.settings;
        match setting {
            Setting::Level(level) => settings.level = Some(level),
            Setting::Threads(threads) => settings.threads = at_most_the_cores(threads),
            Setting::HashMib(mib) => settings.hash_mib = mib,
            Setting::MoveTime(time) => (settings.move_time, self.game_time) = (Some(time), None),
            Setting::GameTime(time) => (settings.move_time, self.game_time) = (None, Some(time)),
            Setting::Ponder(ponders) => settings.ponder = ponders,
            Setting::BookFile(file) => self.book_file = Some(file),
            Setting::BookUsage(uses_book) => self.uses_book = uses_book,
            Setting::BookRandomness(discs) => settings.book_variety = discs.into(),
            Setting::OptionFile(_) => return Err("an option file cannot name another"),
            Setting::Verbosity(verbosity) => self.verbosity = verbosity,
            Setting::Noise(depth) => self.noise = depth,
            Setting::Width(columns) => self.width = columns,
            Setting::Echo(echoes) => self.echo = echoes,
            Setting::Mode(mode) => self.mode = mode,
            Setting::AutoStart(is_on) => self.auto_start = is_on,
            Setting::AutoSwap(is_on) => self.auto_swap = is_on,
            Setting::AutoQuit(is_on) => self.auto_quit = is_on,
            Setting::AutoStore(true) => {
                return Err("auto-store is not offered; \"outflank book add\" stores games");
            }
            Setting::Repeat(games) => self.repeat = games,
            Setting::Depth(depth) => {
                self.depth = Some(depth);
                settings.level.get_or_insert(depth.min(MAX_LEVEL));
            }
            Setting::Precision(percent) => self.precision = Some(percent),
            Setting::Alpha(alpha) => self.window.0 = alpha,
            Setting::Beta(beta) => self.window.1 = beta,
            Setting::AutoStore(false) | Setting::Ignored => {}
        }
        Ok(())
    }

    /// Gives the settings the book that the options ask for. A bad file is not tried again.
    pub(crate) fn open_book(&mut self) -> Result<(), BookError> {
        let opened = self
            .book_file
            .take_if(|_| self.uses_book)
            .map_or(Ok(()), |file| Book::open(&file).map(|book| self.book = Some(Arc::new(book))));
        self.settings.book = self.book.clone().filter(|_| self.uses_book);
        opened
    }

    /// For a side that has used `spent` of its time.
    pub(super) fn limits(&self, spent: Duration) -> Limits {
        let Settings { level, move_time, .. } = self.settings;
        let left = |whole: Duration| Clock::new(whole.saturating_sub(spent), Duration::ZERO);
        let is_timed = move_time.or(self.game_time).is_some();
        let level = level.or((!is_timed).then_some(DEFAULT_LEVEL));
        Limits { level, move_time, clock: self.game_time.map(left), ..Limits::default() }
    }
}

impl fmt::Display for EdaxOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_none = |value: Option<String>| value.unwrap_or("none".into());
        let time = |time: Option<Duration>| or_none(time.map(|it| Time(it).to_string()));
        let Self { settings, .. } = self;
        let Limits { level, move_time, .. } = self.limits(Duration::ZERO);
        let book = settings.book.as_ref().map(|book| match book.origin() {
            Origin::File(path) => printable_path(path),
            Origin::Builtin => BUILTIN.into(),
            Origin::Default => format!("{BUILTIN}, at full strength"),
        });
        [
            ("name", name_and_version(settings)),
            ("level", or_none(level.map(|level| level.to_string()))),
            ("move-time", time(move_time)),
            ("game-time", time(self.game_time)),
            ("n-tasks", settings.threads.to_string()),
            ("hash", format!("{} MiB", settings.hash_mib)),
            ("ponder", settings.ponder.to_string()),
            ("book", or_none(book)),
            ("verbose", self.verbosity.to_string()),
        ]
        .iter()
        .try_for_each(|(name, value)| writeln!(f, "  {name}: {}", value.trim_start()))
    }
}

/// As in Edax, whose scripts often name the cores of their author's machine.
pub(crate) fn at_most_the_cores(threads: usize) -> usize {
    threads.min(Settings::default().threads)
}

/// Each line's setting, or else its place and what is wrong with it.
pub(crate) fn read_option_file(path: &Path) -> Result<Vec<Result<Setting, String>>, String> {
    let mut lines = FileLines::open(plain_file(&path.to_string_lossy())?)?;
    let mut settings = Vec::new();
    while let Some(line) = lines.next_line()? {
        let text = line.map(|text| text.split(" #").next().unwrap_or_default().to_owned());
        if !text.as_ref().is_ok_and(|text| text.parse() == Ok(Command::Nothing)) {
            let setting = text.and_then(|text| text.parse());
            settings.push(setting.map_err(|cause| lines.at_this_line(cause)));
        }
    }
    Ok(settings)
}
