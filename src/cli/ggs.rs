//! `outflank ggs`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::{Failure, Files, Kind, Options};
use crate::board::RuleSet;
use crate::engine::Engine;
use crate::ggs::{self, Account, Archive, Ask, MatchType, Name, Password, Policy, Screen};
use crate::text::printable_path;

const PASSWORD_VARIABLE: &str = "OUTFLANK_GGS_PASSWORD";

/// Enough to tell that a file holds more than a password.
const PASSWORD_FILE_BYTES: u64 = 4096;

/// Play on a Generic Game Server (GGS), in matches and tournaments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The server
    #[arg(long, value_name = "HOST:PORT", value_parser = address)]
    server: String,

    /// Your name there
    #[arg(long, value_name = "NAME")]
    login: Name,

    /// A file that holds the password [default: OUTFLANK_GGS_PASSWORD, or else a prompt]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,

    /// Accept offers from these players; '*' is anyone
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    accept: Vec<String>,

    /// Accept only these types from them, such as s8r14 [default: all that can be played]
    #[arg(long, value_name = "TYPE", num_args = 1.., value_delimiter = ',', requires = "accept")]
    types: Vec<MatchType>,

    /// Offer this match whenever idle, to NAME or to anyone; several take turns
    #[arg(long, value_name = "TYPE CLOCK [NAME]")]
    ask: Vec<Ask>,

    /// Join this tournament
    #[arg(long, value_name = "ID")]
    tournament: Option<u32>,

    /// Leave after N matches [default: stay]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    matches: Option<u64>,

    /// Store every finished game in this folder, as GGF
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Offer unrated matches, which the server does not keep if they are interrupted
    #[arg(long)]
    unrated: bool,

    /// Do not think on the opponent's time
    #[arg(long)]
    no_ponder: bool,
}

const EXAMPLES: &str = "\
The password is sent unencrypted, so use it nowhere else.

Examples:
  outflank ggs --server HOST:5000 --login ann --ask \"s8r14 1:00 bob\" --matches 10 --out games
  outflank ggs --server HOST:5000 --login ann --accept bob carol --out games
  outflank ggs --server HOST:5000 --login ann --tournament 3 --out games";

impl Args {
    pub(super) fn files(&self) -> Files {
        let index = self.out.as_ref().map(|out| Archive::index_in(out, self.login.as_str()));
        Files::default().reading(&self.password_file).writing("--out", index, Kind::RESUMED)
    }
}

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    if options.rule_set() != RuleSet::default() {
        return Err(Failure::usage("GGS plays by the standard rules, so ggs takes no --rules"));
    }
    let settings = options.settings_for_play()?;
    let weights = settings.weights.as_ref().and_then(|weights| weights.rules());
    let size = options.size.or(weights.map(|rules| rules.size));
    for ask in &args.ask {
        if ask.opponent.as_ref() == Some(&args.login) {
            return Err(Failure::usage(format!("--ask \"{ask}\" names your own login")));
        } else if let Some(size) = size.filter(|&size| size != ask.kind.size) {
            let cause = format!("--ask \"{ask}\": --size or --weights allows only {size}x{size}");
            return Err(Failure::usage(cause));
        }
    }
    let password = password(args.password_file.as_deref(), &args.login)?;
    let account = Account { server: args.server, login: args.login, password };
    let policy = Policy {
        accept: args.accept,
        types: args.types,
        size,
        asks: args.ask,
        tournament: args.tournament,
        matches: args.matches,
        is_rated: !args.unrated,
        ponder: !args.no_ponder,
    };
    let archive = Archive::open(args.out.as_deref(), &account)?;
    Ok(ggs::run(account, policy, archive, Engine::new(settings), Screen::start(options.json)?)?)
}

fn password(file: Option<&Path>, login: &Name) -> Result<Password, Failure> {
    let (source, text) = match (file, std::env::var_os(PASSWORD_VARIABLE)) {
        (Some(path), _) => (format!("--password-file {}", printable_path(path)), read(path)),
        (None, Some(text)) => (PASSWORD_VARIABLE.into(), Ok(text.to_string_lossy().into_owned())),
        (None, None) if io::stdin().is_terminal() => {
            ("the prompt".into(), rpassword::prompt_password(format!("GGS password for {login}: ")))
        }
        (None, None) => {
            let advice = format!("no password: set {PASSWORD_VARIABLE}, or give --password-file");
            return Err(Failure::usage(advice));
        }
    };
    let password = text.and_then(|text| Password::new(&text).map_err(io::Error::other));
    password.map_err(|cause| Failure::input(format_args!("{source}: {cause}")))
}

/// Windows programs save text with a byte-order mark, and some as UTF-16.
fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(PASSWORD_FILE_BYTES).read_to_end(&mut bytes)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::other("it is neither UTF-8 nor UTF-16")),
    }
}

fn address(text: &str) -> Result<String, &'static str> {
    let is_host = |host: &str| !host.is_empty() && !host.contains(['/', ' ', '@']);
    let is_port = |port: &str| port.parse::<std::num::NonZeroU16>().is_ok();
    let parts = text.rsplit_once(':').filter(|&(host, port)| is_host(host) && is_port(port));
    parts.map(|_| text.into()).ok_or("expected HOST:PORT, such as 127.0.0.1:5000")
}
