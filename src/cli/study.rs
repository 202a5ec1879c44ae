//! `outflank study`.

use std::path::PathBuf;

use super::analyze::GameArgs;
use super::{Failure, Files, Options, explore, print_line};
use crate::board::Position;
use crate::engine::Settings;
use crate::game::Game;
use crate::jobs::batch::Job;
use crate::jobs::{Shard, notice};
use crate::study::analyze::{Analyzer, Collection};
use crate::study::server::{Games, MOST_GAMES, Scorer, Server, Study};

/// Try moves on a board in the browser, with the engine's scores
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files of games in any format (- is standard input), or the moves of one game [default: an
    /// empty board]
    #[arg(value_name = "FILE|TRANSCRIPT")]
    input: Vec<PathBuf>,

    /// Show what was played in these files of games, and with what result
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,

    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    analysed: GameArgs,
}

const EXAMPLES: &str = "\
The page's address is the first line of output. Ctrl-C ends the program.

Examples:
  outflank study
  outflank study game.pgn
  outflank study f5d6c3d3c4 --games WTH_2023.wtb WTH_2024.wtb";

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let settings = options.settings_for_analysis()?;
    let collection = args.collection(&args.analysed.analyzer(options, &settings)?, options)?;
    for game in &collection.games {
        settings.require(game.job.record.game().start().rules())?;
    }
    let port = args.port.unwrap_or(0);
    let server = Server::bind(port).map_err(|cause| {
        Failure::input(format_args!("cannot listen on 127.0.0.1, port {port}: {cause}"))
    })?;
    let archive = (!args.games.is_empty()).then(|| explore::load(&args.games, options));
    // A game is analysed while its board is searched.
    let settings = Settings { hash_mib: (settings.hash_mib / 2).max(1), ..settings };
    let study = Study {
        archive: archive.transpose()?,
        scorer: Scorer::new(settings.clone(), options.rule_set())?,
        games: Games::new(collection, settings, options.size, options.encoding),
    };
    server.run(study, |address, ticket| {
        print_line(address)?;
        if !args.no_open
            && let Err(cause) = open::that_detached(ticket)
        {
            notice(format_args!("note: no browser could be started ({cause}); open the address"));
        }
        notice("Ctrl-C ends the study. Save your variations in the page first.");
        Ok(())
    })
}

impl Args {
    pub(super) fn files(&self) -> Files {
        Files::default().reading(&self.input).reading(&self.games)
    }

    fn collection(&self, analyzer: &Analyzer, options: &Options) -> Result<Collection, Failure> {
        let mut collection = Collection::new(analyzer);
        if self.input.is_empty() {
            let empty_board = Game::new(Position::start(options.rules()));
            collection.add(Job::new(1, empty_board.into(), None), None);
            return Ok(collection);
        }
        let input = super::analyze::input(&self.input, options, Shard::default(), 1)?;
        for (count, item) in input.enumerate() {
            if count == MOST_GAMES {
                return Err(Failure::input(format_args!(
                    "at most {MOST_GAMES} games can be open at once; give an archive as --games"
                )));
            }
            let error =
                item.as_ref().map_or_else(|bad| Some(bad.to_string()), |it| it.error.clone());
            error.iter().for_each(|error| notice(format_args!("error: {error}")));
            match item {
                Ok(job) => collection.add(job, None),
                Err(bad) => collection.omit(bad),
            }
        }
        if collection.games.is_empty() {
            return Err(Failure::input("there is no game to show"));
        }
        Ok(collection)
    }
}
