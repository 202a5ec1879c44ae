//! `outflank explore`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::batch::all_were_read;
use super::values::Side;
use super::{Failure, Files, Options};
use crate::jobs::{notice, progress_bar};
use crate::record::{ReadError, Record};
use crate::study::explore::{Archive, Filter, Tally, folded};
use crate::text::printable;

/// How many names are offered for one that no game has.
const SUGGESTIONS: usize = 8;

/// Show what is played in a position, how often and with what result
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Games in any format, or folders of GGF, PGN, SGF and WTHOR files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Cells and the side to move, or a transcript [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,

    /// Only this player's games: the whole name, in any case
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// Only those in which the player had this colour
    #[arg(long, alias = "colour", value_name = "COLOR", ignore_case = true, requires = "player")]
    color: Option<Side>,

    /// Only games of this year or later
    #[arg(long, value_name = "YEAR")]
    since: Option<u16>,

    /// Only games of this year or earlier
    #[arg(long, value_name = "YEAR")]
    until: Option<u16>,
}

const EXAMPLES: &str = "\
Examples:
  outflank explore WTH_*.wtb --position f5d6c3d3c4
  outflank explore WTH_*.wtb --position f5 --player NAME --color white --since 2015
  outflank explore club.pgn --json";

impl Args {
    pub(super) fn files(&self) -> Files {
        Files::default().reading(&self.files)
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let Args { files, position, player, color, since, until } = args;
    if since.zip(until).is_some_and(|(since, until)| since > until) {
        return Err(Failure::usage("--since is later than --until"));
    }
    let filter = Filter { player, color: color.map(Into::into), since, until };
    let mut tally = Tally::new(&options.game(position.as_deref())?, &filter);
    let mut unseen = filter.player.as_deref().map(UnseenPlayer::new);
    let mut undated = 0_u64;
    let malformed = read(&files, options, |record| {
        tally.add(record);
        undated += u64::from(since.or(until).is_some() && record.year().is_none());
        unseen.take_if(|player| player.is_in(record));
    })?;
    options.print(&tally.answer())?;
    unseen.inspect(UnseenPlayer::report);
    if undated > 0 {
        notice(format_args!("note: games left out for lack of a four-digit year: {undated}"));
    }
    all_were_read(malformed)
}

/// Every game of `files` that can be read.
pub(super) fn load(files: &[PathBuf], options: &Options) -> Result<Archive, Failure> {
    let mut archive = Archive::default();
    read(files, options, |record| archive.add(record))?;
    Ok(archive)
}

/// Reports each malformed record on stderr, and says how many there were.
fn read(
    files: &[PathBuf],
    options: &Options,
    mut visit: impl FnMut(&Record),
) -> Result<u64, Failure> {
    let (bar, mut games, mut malformed) = (progress_bar(None, "games"), 0_u64, 0);
    for path in files {
        for item in bar.suspend(|| options.reader(path))? {
            match item {
                Ok(entry) => {
                    visit(&entry.record);
                    games += 1;
                    // Each update reads the clock, which would show in the time of a game.
                    if games.is_multiple_of(1024) {
                        bar.set_position(games);
                    }
                }
                Err(bad @ ReadError::Record { .. }) => {
                    bar.suspend(|| notice(format_args!("error: {bad}")));
                    malformed += 1;
                }
                Err(cause) => return Err(cause.into()),
            }
        }
    }
    if games + malformed == 0 {
        Err(Failure::input("the input holds no games"))
    } else {
        Ok(malformed)
    }
}

/// A name that no game has had so far, with names that hold all its words.
struct UnseenPlayer {
    name: String,
    similar: BTreeSet<String>,
}

impl UnseenPlayer {
    fn new(name: &str) -> Self {
        Self { name: folded(name), similar: BTreeSet::new() }
    }

    fn is_in(&mut self, record: &Record) -> bool {
        [&record.black, &record.white].into_iter().any(|player| {
            let name = folded(&player.name);
            if self.similar.len() < SUGGESTIONS
                && self.name.split_whitespace().all(|word| name.contains(word))
            {
                self.similar.insert(printable(&player.name));
            }
            name == self.name
        })
    }

    fn report(&self) {
        let names = Vec::from_iter(self.similar.iter().map(|name| format!("\"{name}\"")));
        match names.join(", ").as_str() {
            "" => notice("note: no player has that name"),
            names => notice(format_args!("note: no player has that name; there is {names}")),
        }
    }
}
