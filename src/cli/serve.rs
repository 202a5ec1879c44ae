//! `outflank` with no command: the engine behind a protocol.

use std::io::{self, IsTerminal};

use super::save::save;
use super::spellings::EdaxFlags;
use super::{Failure, Files, Options};
use crate::jobs::notice;
use crate::protocol::ServerProtocol;
use crate::protocol::edax::{Reply, Setting};
use crate::session::{self, Choice, Config, EdaxOptions, Problems};

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Server options")]
pub(super) struct Args {
    /// gtp, nboard, ugi, cassio, edax or xboard; also -gtp and so on. Edax's flags, such as
    /// -level and -solve, are taken too [default: the first line picks it]
    #[arg(long, value_name = "NAME")]
    protocol: Option<ServerProtocol>,

    #[arg(skip)]
    pub(super) edax: EdaxFlags,
}

impl Args {
    pub(super) fn files(&self) -> Files {
        let books = self.edax.settings.iter().filter_map(|setting| match setting {
            Setting::BookFile(path) => Some(path),
            _ => None,
        });
        Files::default().reading(["-"]).reading(&self.edax.problems).reading(books)
    }
}

pub(super) fn run(Args { protocol, edax }: Args, options: &Options) -> Result<(), Failure> {
    let choice = match (&edax.problems, protocol) {
        (Some(path), _) => Choice::Solve(Problems::open(path).map_err(Failure::input)?.into()),
        (_, Some(protocol)) => Choice::Fixed(protocol),
        _ if edax.settings.iter().any(Setting::is_for_the_console) => {
            Choice::Fixed(ServerProtocol::Edax)
        }
        _ if edax.stands_in => Choice::ConsoleOrFirstLine,
        _ => Choice::FirstLine,
    };
    let awaited = match &choice {
        Choice::FirstLine => Some("gtp, nboard, ugi, cassio, edax or xboard".into()),
        Choice::Fixed(fixed) if *fixed != ServerProtocol::Edax => Some(fixed.to_string()),
        _ => None,
    };
    let launch = options.clone();
    let config = Config {
        choice,
        options: with_edax_flags(edax.settings, options)?,
        threads_chosen: options.threads.is_some(),
        rules: options.rules(),
        save: Box::new(move |path, game, loaded| save(path, game, loaded, &launch)),
    };
    if let Some(awaited) = awaited.filter(|_| io::stdin().is_terminal()) {
        notice(format_args!(
            "Waiting for {awaited} commands; \"quit\" leaves, \
             and \"outflank play\" starts a game."
        ));
    }
    Ok(session::serve(config)?)
}

/// Edax plays on without a book that it cannot read, and scripts name ones that are not there.
fn with_edax_flags(flags: Vec<Setting>, options: &Options) -> Result<EdaxOptions, Failure> {
    let mut all = EdaxOptions::new(options.settings_for_play()?);
    let warn = |cause: String| notice(Reply::Warning(cause));
    for flag in flags {
        // `--book` is never overruled by a file that was meant for Edax.
        if options.book.is_none() || !matches!(flag, Setting::BookFile(_)) {
            all.apply(flag).unwrap_or_else(|cause| warn(cause.into()));
        }
    }
    all.open_book().unwrap_or_else(|cause| warn(cause.to_string()));
    Ok(all)
}
