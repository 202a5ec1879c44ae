//! `outflank` with no command: the engine behind a protocol.

use std::io::{self, IsTerminal};

use super::{Failure, Options};
use crate::jobs::notice;
use crate::protocol::ServerProtocol;
use crate::session::{self, Config};

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Server options")]
pub(super) struct Args {
    /// gtp, nboard, ugi or cassio; also -gtp, -nboard and -cassio [default: the first line picks it]
    #[arg(long, value_name = "NAME")]
    protocol: Option<ServerProtocol>,
}

pub(super) fn run(Args { protocol }: Args, options: &Options) -> Result<(), Failure> {
    let config = Config {
        protocol,
        settings: options.settings_for_play()?,
        threads_chosen: options.threads.is_some(),
        rules: options.rules(),
    };
    if io::stdin().is_terminal() {
        let expected =
            protocol.map_or("gtp, nboard, ugi or cassio".into(), |fixed| fixed.to_string());
        notice(format_args!(
            "Waiting for {expected} commands; \"quit\" leaves, \
             and \"outflank play\" starts a game."
        ));
    }
    Ok(session::serve(config)?)
}
