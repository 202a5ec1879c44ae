//! `outflank report`.

use std::path::PathBuf;

use super::{refuse_forfeits, sprt};
use crate::cli::{Failure, Files, Kind, Options};
use crate::tournament::{self, ReportPage};

const PAGE: Kind = Kind {
    name: "a page of report's",
    starts: |head| String::from_utf8_lossy(head).contains(ReportPage::MARK),
};

/// Sum up the folders of one match, or rate the engines of several
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// The --out folder of a match, or of each of its shards
    #[arg(value_name = "DIR", required_unless_present = "sprt")]
    folders: Vec<PathBuf>,

    /// Make one rating list from different matches, by the engines' names
    #[arg(long, conflicts_with = "sprt")]
    pool: bool,

    /// Apply this sequential test, with the keys of match --sprt, in place of the match's own
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    sprt: Option<Vec<String>>,

    /// Also write a page with tables and charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Exit with status 1 if any game was forfeited
    #[arg(long)]
    strict: bool,
}

const EXAMPLES: &str = "\
Examples:
  outflank report run1 --sprt discs0=0 discs1=0.5
  outflank report --json shard-*
  outflank report --pool run1 run2 --html all.html";

impl Args {
    /// `--sprt` takes every word after it, so folders may be among its own.
    fn folders_and_test(&self) -> (Vec<PathBuf>, Option<&[String]>) {
        let words = self.sprt.as_deref().unwrap_or_default();
        let last_key = words.iter().rposition(|word| word.contains('='));
        let (keys, rest) = words.split_at(last_key.map_or(0, |at| at + 1));
        match self.folders.is_empty() {
            true => (rest.iter().map(PathBuf::from).collect(), Some(keys)),
            false => (self.folders.clone(), self.sprt.as_deref()),
        }
    }

    pub(super) fn files(&self) -> Files {
        Files::default().reading(&self.folders_and_test().0).writing(
            "--html",
            self.html.as_ref(),
            PAGE,
        )
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let (folders, test) = args.folders_and_test();
    if folders.is_empty() {
        return Err(Failure::usage("report needs the folder of a match"));
    }
    let sprt = test.map(sprt::parse).transpose().map_err(Failure::usage)?;
    let summary = match args.pool {
        true => tournament::pool(&folders, args.html.as_deref())?,
        false => tournament::merge(&folders, sprt, args.html.as_deref())?,
    };
    let printed = options.print(&summary);
    refuse_forfeits(&summary, args.strict).and(printed)
}
