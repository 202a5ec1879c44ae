//! `outflank book`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::batch::all_were_read;
use super::values::{count_up_to, discs, seconds};
use super::{Failure, Files, Kind, Options};
use crate::board::{Rules, Size};
use crate::book::{BUILTIN, Book, EdaxExport, Format, PackedExport, Tree};
use crate::jobs::notice;
use crate::store::Replacement;
use crate::text::printable_path;
use crate::tools::book::{BookBuilder, Growth, Listing, Summary, Tally, add_replies};

/// The level of a new book. Other games have no selective search, so each level takes much longer.
const DEFAULT_LEVEL: u8 = 16;
const DEFAULT_VARIANT_LEVEL: u8 = 8;

const DISCS_AT_THE_START: u32 = 4;

/// Make an opening book, look into one, or export it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

const EXAMPLES: &str = "\
grow, add and merge create BOOK if it is missing. Positions are valued at --level, or else at the
book's level, which starts at 16. To play from a book, pass --book BOOK to the engine.
The built-in book is read as \"builtin\".

Examples:
  outflank book grow my.book --time 600
  outflank book add my.book WTH_2024.wtb --moves 20
  outflank book merge my.book other.book
  outflank book show builtin --position f5d6
  outflank book info book.dat
  outflank book export my.book --to edax --out book.dat";

#[derive(clap::Subcommand)]
enum Action {
    /// Start an empty book, for NBoard to learn games into
    #[command(after_help = "Example:\n  outflank book new my.book --level 12")]
    New(Named),
    /// Extend the most promising lines; the same command carries on where it stopped
    #[command(after_help = "Example:\n  outflank book grow my.book --time 600")]
    Grow(Grow),
    /// Value the positions of games, up to the first that the level solves
    #[command(after_help = "Example:\n  outflank book add my.book WTH_2024.wtb --moves 20")]
    Add(Add),
    /// Take in the positions of other books, ours, Edax's or Egaroucid's
    #[command(after_help = "Example:\n  outflank book merge my.book other.book")]
    Merge {
        #[command(flatten)]
        book: Named,
        /// Books of the same size and rules
        #[arg(required = true, value_name = "OTHER")]
        others: Vec<PathBuf>,
    },
    /// List a position's moves
    #[command(after_help = "Example:\n  outflank book show book.dat --position f5d6")]
    Show {
        #[command(flatten)]
        book: Named,
        /// Cells and the side to move, or a transcript [default: the start]
        #[arg(long, value_name = "P", allow_hyphen_values = true)]
        position: Option<String>,
    },
    /// Check whole books, and print a summary of each
    #[command(after_help = "Example:\n  outflank book info book.dat")]
    Info {
        /// Ours, Edax's or Egaroucid's
        #[arg(required = true, value_name = "BOOK")]
        books: Vec<PathBuf>,
    },
    /// Write a book in the format that Edax, Egaroucid and pedax open, or pack it
    #[command(after_help = "Example:\n  outflank book export my.book --to edax --out book.dat")]
    Export(Export),
}

#[derive(clap::Args)]
struct Export {
    #[command(flatten)]
    book: Named,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: ExportFormat,
    /// The file to write, which is replaced only once all is written
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// With edax: of a position's moves that leave the book, keep only the best, which needs no search
    #[arg(long)]
    best_only: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    Edax,
    /// A compact form that Outflank reads and never adds to, as the built-in book has
    Packed,
}

const EDAX_BOOK: Kind = Kind {
    name: "an Edax book",
    starts: |head| head.len() > 8 && Format::of(head) == Some(Format::Edax),
};

const PACKED_BOOK: Kind = Kind {
    name: "a packed book",
    starts: |head| head.len() > 16 && Format::of(head) == Some(Format::Packed),
};

#[derive(clap::Args)]
struct Named {
    /// The book's file
    #[arg(value_name = "BOOK")]
    path: PathBuf,
}

#[derive(clap::Args)]
struct Grow {
    #[command(flatten)]
    book: Named,
    /// Stop after S seconds [default: at Ctrl-C]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Stop after valuing N positions
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
    /// Stop once the N most promising positions have the level, however many had it before
    #[arg(long, value_name = "N")]
    cover: Option<usize>,
    /// End every line after move N of the game
    #[arg(long, value_name = "N", value_parser = count_up_to(64))]
    moves: Option<usize>,
    /// Extend the lines that people are likeliest to play: the good ones and the named openings
    #[arg(long)]
    likely: bool,
    /// Grow only the lines from this position or transcript [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// A line one move shorter may lose D discs more; 0 follows only the best moves
    #[arg(long, value_name = "D", default_value_t = 1.0, value_parser = discs)]
    breadth: f64,
}

#[derive(clap::Args)]
struct Add {
    #[command(flatten)]
    book: Named,
    /// Games in any format; - is standard input
    #[arg(required = true, value_name = "FILE")]
    games: Vec<PathBuf>,
    /// Take only the first N moves of each game
    #[arg(long, value_name = "N", value_parser = count_up_to(64))]
    moves: Option<usize>,
}

impl Args {
    /// A book is only ever added to, so it counts as an input.
    pub(super) fn files(&self) -> Files {
        let files = Files::default();
        match &self.action {
            Action::Add(Add { book, games: others, .. }) | Action::Merge { book, others } => {
                files.reading([&book.path]).reading(others)
            }
            Action::New(book) | Action::Grow(Grow { book, .. }) | Action::Show { book, .. } => {
                files.reading([&book.path])
            }
            Action::Info { books } => files.reading(books),
            Action::Export(Export { book, to, out, .. }) => {
                let kind = match to {
                    ExportFormat::Edax => EDAX_BOOK,
                    ExportFormat::Packed => PACKED_BOOK,
                };
                files.reading([&book.path]).writing("--out", Some(out), kind)
            }
        }
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let changed = match args.action {
        Action::New(book) => create(&book.path, options).map(|()| book),
        Action::Grow(args) => grow(&args, options).map(|()| args.book),
        Action::Add(args) => add(&args, options).map(|()| args.book),
        Action::Merge { book, others } => merge(&book.path, &others, options).map(|()| book),
        Action::Info { books } => return books.iter().try_for_each(|it| summarise(it, options)),
        Action::Export(args @ Export { to: ExportFormat::Packed, .. }) => return pack(&args),
        Action::Export(args) => return export(&args, options),
        Action::Show { book, position } => {
            let book = Book::open(&book.path)?;
            let position = suited(options, &book)?.position(position.as_deref())?;
            return options.print(&Listing::new(&book, &position)?);
        }
    };
    summarise(&changed?.path, options)
}

fn summarise(path: &Path, options: &Options) -> Result<(), Failure> {
    options.print(&Summary::new(&Book::open(path)?)?)
}

fn pack(args: &Export) -> Result<(), Failure> {
    if args.best_only {
        return Err(Failure::usage("--best-only goes with --to edax"));
    }
    let book = Book::open(&args.book.path)?;
    let packed = PackedExport::new(&book)?;
    if packed.positions == 0 {
        return Err(Failure::input("the book lacks the start position"));
    }
    let name = printable_path(&args.out);
    let failed = |cause| Failure::input(format_args!("cannot write {name}: {cause}"));
    packed.save(&args.out).map_err(failed)?;
    notice(format_args!("{} positions exported", packed.positions));
    if let left_out @ 1.. = book.positions.saturating_sub(packed.positions) {
        notice(format_args!("note: left out {left_out} that no line of the book leads to"));
    }
    Ok(())
}

fn export(args: &Export, options: &Options) -> Result<(), Failure> {
    let book = Book::open(&args.book.path)?;
    if book.rules != Rules::STANDARD {
        return Err(Failure::input("Edax's format holds only books for 8x8 under standard rules"));
    }
    let settings = suited(options, &book)?.settings()?;
    let name = printable_path(&args.out);
    let failed = |cause| Failure::input(format_args!("cannot write {name}: {cause}"));
    let mut export = EdaxExport::new(&book)?;
    let positions = export.positions();
    if positions == 0 {
        return Err(Failure::input("the book has no positions"));
    }
    // A place that cannot be written should be known before the searches.
    Replacement::create(&args.out).map_err(failed)?;
    if !args.best_only {
        add_replies(&mut export, settings)?;
    }
    let mut file = Replacement::create(&args.out).map_err(failed)?;
    export.write(&mut file).and_then(|()| file.commit()).map_err(failed)?;
    let more = export.positions() - positions;
    notice(format_args!("{positions} positions exported, and {more} that their moves lead to"));
    Ok(())
}

/// The options with the book's size and rules. It is an error if they ask for others.
fn suited(options: &Options, book: &Book) -> Result<Options, Failure> {
    let Rules { size, set } = book.rules;
    let set = options.rules_asked.unwrap_or(set);
    book.require(Rules { size: options.size.unwrap_or(size), set })?;
    options.for_rules(book.rules)
}

/// An empty tree to be saved into `path`, and the options for its game. A new book takes the size
/// of its `content`, unless the options name one.
fn target(
    path: &Path,
    options: &Options,
    content: impl FnOnce() -> Option<Size>,
) -> Result<(Tree, Options), Failure> {
    if path == Path::new("-") {
        return Err(Failure::usage("a book needs a file of its own"));
    }
    let (options, level) = if path.exists() || path.as_os_str() == BUILTIN {
        let book = Book::open_to_write(path)?;
        (suited(options, &book)?, book.level)
    } else {
        let size = options.size.or_else(content).unwrap_or_default();
        let rules = Rules { size, set: options.rule_set() };
        let usual = if rules == Rules::STANDARD { DEFAULT_LEVEL } else { DEFAULT_VARIANT_LEVEL };
        (options.for_rules(rules)?, options.level.unwrap_or(usual))
    };
    Ok((Tree::new(options.rules(), level), options))
}

fn create(path: &Path, options: &Options) -> Result<(), Failure> {
    if path.exists() {
        return Err(Failure::input(format!("{} exists", printable_path(path))));
    }
    Ok(target(path, options, || None)?.0.save(path)?)
}

fn grow(args: &Grow, options: &Options) -> Result<(), Failure> {
    let size = || Some(options.position(args.position.as_deref()).ok()?.rules().size);
    let (tree, options) = target(&args.book.path, options, size)?;
    let growth = Growth {
        root: options.position(args.position.as_deref())?,
        breadth: args.breadth,
        by_likelihood: args.likely,
        cover: args.cover.unwrap_or(usize::MAX),
        positions: args.positions.unwrap_or(usize::MAX),
        most_discs: args.moves.map_or(u32::MAX, |moves| moves as u32 + DISCS_AT_THE_START),
    };
    let mut builder = BookBuilder::open(&args.book.path, tree, options.settings()?, args.time)?;
    let grown = builder.grow(&growth);
    notice(format_args!("{} positions valued", builder.close()?));
    Ok(grown?)
}

fn add(args: &Add, options: &Options) -> Result<(), Failure> {
    let size = || {
        // A pipe cannot be read twice.
        let file = args.games.first().filter(|path| path.is_file() || path.is_dir())?;
        let first = options.reader(file).ok()?.find_map(Result::ok)?;
        Some(first.record.game().start().rules().size)
    };
    let (tree, options) = target(&args.book.path, options, size)?;
    let mut readers = args.games.iter().map(|path| options.reader(path));
    // A mistyped name should not leave an empty book behind.
    let first = readers.next().transpose()?;
    let mut builder = BookBuilder::open(&args.book.path, tree, options.settings()?, None)?;
    let (moves, mut tally) = (args.moves.unwrap_or(usize::MAX), Tally::default());
    let mut readers = first.map(Ok).into_iter().chain(readers);
    let added = readers.try_for_each(|reader| builder.add(reader?, moves, &mut tally));
    let was_stopped = builder.is_stopped();
    // The work is saved whatever ended it.
    notice(format_args!("{} positions valued from {} games", builder.close()?, tally.added));
    added?;
    match tally {
        _ if was_stopped => Err(Failure::input("stopped; the same command carries on")),
        Tally { added: 0, malformed: 0 } => Err(Failure::input("no game was found")),
        Tally { malformed, .. } => all_were_read(malformed),
    }
}

fn merge(path: &Path, others: &[PathBuf], options: &Options) -> Result<(), Failure> {
    let others = others.iter().map(|other| Book::open(other)).collect::<Result<Vec<_>, _>>()?;
    // The level is the highest among the books, unless the user asks for more.
    let own = path.exists().then(|| Book::open_to_write(path)).transpose()?;
    let mut options = suited(options, own.as_ref().unwrap_or(&others[0]))?;
    let least = *options.level.get_or_insert(0);
    let (mut tree, _) = target(path, &options, || None)?;
    tree.raise_level(least);
    others.iter().try_for_each(|other| tree.merge(other))?;
    Ok(tree.save(path)?)
}
