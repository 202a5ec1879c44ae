//! `outflank convert`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{ValueEnum, value_parser};
use indicatif::ProgressBar;

use super::{Failure, Files, Kind, Options};
use crate::jobs::{notice, progress_bar};
use crate::record::{Output, kinds};
use crate::store::Replacement;
use crate::text::printable_path;
use crate::tools::convert::{ConvertError, Tally, convert};

/// Write games in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Games or positions in any format, or folders of GGF, PGN, SGF and WTHOR files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// With obf: each game's position at N empty squares [default: its last position]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=64))]
    empties: Option<u8>,

    /// Write to FILE, which is replaced only once all is written [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Transcript,
    Ggf,
    Sgf,
    Pgn,
    Csv,
    Obf,
}

impl Format {
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Transcript => {
                Kind { name: "a list of transcripts", starts: kinds::is_transcripts }
            }
            Self::Ggf => Kind { name: "GGF", starts: kinds::is_ggf },
            Self::Sgf => Kind { name: "SGF", starts: kinds::is_sgf },
            Self::Pgn => Kind { name: "PGN", starts: kinds::is_pgn },
            Self::Csv => Kind { name: "a table that convert wrote", starts: kinds::is_csv },
            Self::Obf => Kind { name: "OBF", starts: kinds::is_obf },
        }
    }
}

const EXAMPLES: &str = "\
Examples:
  outflank convert WTH_2024.wtb --to pgn --out 2024.pgn
  outflank convert games.ggf --to obf --empties 20 | outflank solve -
  outflank convert club/*.pgn pasted.txt --to csv --out games.csv
  echo f5d6c3 | outflank convert - --to sgf";

impl Args {
    pub(super) fn files(&self) -> Files {
        Files::default().reading(&self.files).writing_or_printing(
            "--out",
            self.out.as_ref(),
            self.to.kind(),
        )
    }

    fn output(&self, options: &Options) -> Result<Output, Failure> {
        Ok(match (self.to, self.empties) {
            (Format::Obf, empties) => Output::Obf(empties),
            (_, Some(_)) => return Err(Failure::usage("--empties goes with --to obf")),
            (Format::Transcript, _) => Output::Transcript(options.rules()),
            (Format::Ggf, _) => Output::Ggf,
            (Format::Sgf, _) => Output::Sgf,
            (Format::Pgn, _) => Output::Pgn,
            (Format::Csv, _) => Output::Csv,
        })
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let output = args.output(options)?;
    let readers = args.files.iter().map(|path| options.reader(path));
    let write = |mut out: &mut dyn Write, bar| convert(readers, output, &mut out, &bar);
    let bar = || progress_bar(None, "games");
    let tally = match args.out.as_deref().filter(|&path| path != Path::new("-")) {
        Some(path) => to_file(path, |out| write(out, bar()))?,
        None if io::stdout().is_terminal() => write(&mut io::stdout(), ProgressBar::hidden())
            .map_err(explain(Failure::writing_results))?,
        None => write(&mut BufWriter::with_capacity(1 << 16, io::stdout().lock()), bar())
            .map_err(explain(Failure::writing_results))?,
    };
    let Tally { written, left_out, malformed } = tally;
    if let Some(empties) = args.empties.filter(|_| left_out > 0) {
        notice(format_args!("note: left out {left_out} with no position at {empties} empties"));
    }
    match (malformed, written + left_out) {
        (0, 0) => Err(Failure::input("the input holds no games")),
        (0, _) => Ok(()),
        _ => Err(Failure::input(format_args!("{written} converted, {malformed} not readable"))),
    }
}

/// The file is left alone if there is nothing to put in its place.
fn to_file(
    path: &Path,
    write: impl FnOnce(&mut Replacement) -> Result<Tally, ConvertError>,
) -> Result<Tally, Failure> {
    let name = printable_path(path);
    let failed = |cause| Failure::input(format_args!("cannot write {name}: {cause}"));
    let mut file = Replacement::create(path).map_err(failed)?;
    let tally = write(&mut file).map_err(explain(failed))?;
    if tally.written > 0 {
        file.commit().map_err(failed)?;
    }
    Ok(tally)
}

fn explain(writing: impl FnOnce(io::Error) -> Failure) -> impl FnOnce(ConvertError) -> Failure {
    |error| match error {
        ConvertError::Read(cause) => cause.into(),
        ConvertError::Write(cause) => writing(cause),
    }
}
