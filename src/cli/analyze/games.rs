//! Which games and moves are analysed, and how. `study` shares it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;

use crate::analysis::default_level;
use crate::cli::values::count_up_to;
use crate::cli::{Failure, Options};
use crate::engine::Settings;
use crate::jobs::Shard;
use crate::jobs::batch::{Input, Reading};
use crate::record::{BadRecord, parse_line_record};
use crate::study::analyze::Analyzer;
use crate::text::printable;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(in crate::cli) struct GameArgs {
    /// Leave out the moves before this one. Passes are not counted
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to(64))]
    from_move: usize,

    /// The first N moves of every game were dealt: 8 for XOT [default: as each record says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=64))]
    dealt: Option<u8>,
}

impl GameArgs {
    pub(in crate::cli) fn analyzer(
        &self,
        options: &Options,
        settings: &Settings,
    ) -> Result<Analyzer, Failure> {
        let by_default = options.move_time.is_none().then(|| default_level(options.rule_set()));
        Ok(Analyzer {
            rule_set: options.rule_set(),
            level: options.level.or(by_default),
            move_time: options.move_time,
            from_move: self.from_move,
            dealt: self.dealt.map(usize::from),
            all_moves: false,
            needs_lines: false,
            fingerprint: settings.analysis_fingerprint(),
            book: options.book()?.map(Arc::new),
        })
    }
}

/// The records in the files that `words` name, or else the game that they spell.
pub(in crate::cli) fn input(
    words: &[PathBuf],
    options: &Options,
    shard: Shard,
    ahead: usize,
) -> Result<Input, Failure> {
    if words.iter().any(|path| path == Path::new("-") || path.exists()) {
        let options = options.clone();
        let open = move |path: &Path, _| options.reader(path);
        let reading = Reading { open, noun: "game", keeps_partial_games: true, shard };
        return Ok(Input::open(words, reading, ahead)?);
    }
    let text = Vec::from_iter(words.iter().map(|word| word.to_string_lossy())).join(" ");
    let BadRecord { cause, partial } =
        match parse_line_record(&text, options.size, options.rule_set()) {
            Ok(record) => return Ok(Input::single(record, None, shard)),
            Err(bad) => bad,
        };
    let text = printable(&text);
    let error = format!("there is no plain file \"{text}\", and as a transcript: {cause}");
    // One move is more likely the start of a file's name, as in `d3-games.pgn`.
    match partial.filter(|record| record.game().turns().len() > 1) {
        Some(record) => Ok(Input::single(*record, Some(cause.to_string()), shard)),
        None => Err(Failure::input(error)),
    }
}
