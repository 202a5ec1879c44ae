//! `outflank completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Failure, print_line};

/// Print a script that completes Outflank's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  source <(outflank completions bash)
  outflank completions fish > ~/.config/fish/completions/outflank.fish
  outflank completions powershell | Out-String | Invoke-Expression";

pub(super) fn run(Args { shell }: Args) -> Result<(), Failure> {
    // The generator would panic on a closed stdout.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "outflank", &mut script);
    print_line(String::from_utf8_lossy(script.trim_ascii_end()))
}
