//! `outflank play`.

use std::io::{self, ErrorKind};

use super::values::Side;
use super::{Failure, Options};
use crate::engine::Engine;
use crate::study::play::{Keyboard, PlayError, TerminalGame};
use crate::tools::balanced::Dealer;

/// Play a game against the engine in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Your colour [default: the side to move, so black]
    #[arg(long, value_name = "COLOR", ignore_case = true)]
    side: Option<Side>,

    /// Cells and the side to move, or a transcript to carry on from [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,

    /// Start after eight random moves that leave the game level, as in XOT
    #[arg(long, conflicts_with = "position")]
    xot: bool,

    /// Do not review the game at its end
    #[arg(long)]
    no_review: bool,
}

const EXAMPLES: &str = "\
Examples:
  outflank play --skill 3
  outflank play --side white --skill 10 --variety 2
  outflank play --xot
  outflank play --position f5d6c3d3c4";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let mut game = options.game(args.position.as_deref())?;
    if args.xot {
        let seed = options.seed.unwrap_or_else(rand::random);
        Dealer::for_one_game(options.rules()).deal(seed, 1, |dealt| game = dealt.clone())?;
    }
    let terminal_game = TerminalGame {
        engine: Engine::new(options.with_rules(game.position().rules()).settings_for_play()?),
        person: args.side.map_or(game.position().side(), Into::into),
        dealt: if args.xot { game.turns().len() } else { 0 },
        game,
        undone: Vec::new(),
        reviews: !args.no_review,
        in_colour: console::colors_enabled(),
        keyboard: Keyboard::listen()?,
        output: io::stdout(),
    };
    terminal_game.run().map_err(|error| match error {
        PlayError::Write(cause) if cause.kind() == ErrorKind::BrokenPipe => Failure::ClosedOutput,
        other => other.into(),
    })
}
