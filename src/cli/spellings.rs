//! Arguments that launch scripts written for other engines pass, Edax's above all.
//!
//! Edax takes its flags with any number of dashes, or none. A spelling that is ours too, or has no
//! dash, is taken as Edax's only if something else shows that we stand in for Edax.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Command, CommandFactory, Parser};

use super::Cli;
use crate::jobs::notice;
use crate::protocol::edax::{Reply, Setting};
use crate::protocol::{ServerProtocol, SyntaxError};
use crate::session::{at_most_the_cores, read_option_file};

/// What Edax reads from its working folder unasked.
const EDAX_OPTIONS: &str = "edax.ini";
const EDAX_BOOK: &str = "data/book.dat";

/// Edax's flags for its tools, and our commands for them.
const TOOLS: [(&str, &str); 4] =
    [("ggs", "ggs"), ("wtest", "analyze"), ("count", "perft"), ("bench", "bench")];

/// What our own options cannot say.
#[derive(Debug, Default, PartialEq)]
pub(super) struct EdaxFlags {
    /// Whether the program's name, or a flag that is Edax's alone, shows a script for Edax.
    pub(super) stands_in: bool,
    pub(super) settings: Vec<Setting>,
    /// The problem file of `-solve`.
    pub(super) problems: Option<PathBuf>,
}

/// The program's arguments. Bad usage ends the process.
pub(super) fn parse(args: Vec<OsString>) -> Cli {
    let mut command = Cli::command();
    match translate(&command, args) {
        Ok(Translation { ours, edax, warnings, has_nobook, .. }) => {
            warnings.into_iter().for_each(|cause| notice(Reply::Warning(cause)));
            let mut cli = Cli::parse_from(ours);
            cli.server.edax = edax;
            cli.options.refuses_builtin_book = has_nobook;
            cli
        }
        Err(cause) => command.error(ErrorKind::InvalidValue, cause).exit(),
    }
}

#[derive(Default)]
struct Translation {
    ours: Vec<OsString>,
    edax: EdaxFlags,
    warnings: Vec<String>,
    has_command: bool,
    has_nobook: bool,
}

/// Rewrites them as ours. An option's value, and everything after a subcommand, stays as it is.
fn translate(command: &Command, args: Vec<OsString>) -> Result<Translation, String> {
    let program = args.first().and_then(|program| Path::new(program).file_name());
    let is_named_edax =
        program.is_some_and(|name| name.to_string_lossy().to_lowercase().contains("edax"));
    let read = |stands_in, replaces_edax: bool| -> Result<Translation, String> {
        let mut args = VecDeque::from(args.clone());
        let mut translation = Translation::default();
        translation.ours.extend(args.pop_front());
        translation.edax.stands_in = stands_in;
        if replaces_edax && Path::new(EDAX_BOOK).is_file() {
            translation.add(Setting::BookFile(EDAX_BOOK.into()));
        }
        if replaces_edax && Path::new(EDAX_OPTIONS).is_file() {
            translation.add(Setting::OptionFile(EDAX_OPTIONS.into()));
        }
        while let Some(arg) = args.pop_front() {
            translation.take(command, arg, &mut args)?;
        }
        Ok(translation)
    };
    // A flag of Edax's decides what the flags before it mean too.
    let first = read(false, false)?;
    let replaces_edax = is_named_edax && !first.has_command;
    let translation = read(first.edax.stands_in || replaces_edax, replaces_edax)?;
    let EdaxFlags { settings, problems, .. } = &translation.edax;
    let matters = |setting| !matches!(setting, &Setting::Verbosity(0) | &Setting::Ignored);
    if translation.has_command && (problems.is_some() || settings.iter().any(matters)) {
        return Err(
            "of Edax's flags, a command takes only -level, -n-tasks, -h and -move-time".into()
        );
    }
    Ok(translation)
}

impl Translation {
    /// Translates `arg`, with as many of `rest` as belong to it.
    fn take(
        &mut self,
        command: &Command,
        arg: OsString,
        rest: &mut VecDeque<OsString>,
    ) -> Result<(), String> {
        let word = arg.to_str().unwrap_or_default();
        let name = word.trim_start_matches('-');
        if command.find_subcommand(word).is_some() || matches!(word, "help" | "--") {
            self.has_command = true;
            self.ours.push(arg);
            self.ours.extend(rest.drain(..));
        } else if let Ok(protocol) = name.parse::<ServerProtocol>() {
            self.edax.stands_in |= matches!(name, "edax" | "xboard");
            self.ours.push(format!("--protocol={protocol}").into());
        } else if matches!(word, "-q" | "-quiet") {
            self.edax.settings.push(Setting::Verbosity(0));
        } else if word == "-nobook" {
            self.has_nobook = true;
            self.edax.settings.retain(|earlier| !matches!(earlier, Setting::BookFile(_)));
        } else if matches!(word, "-v" | "-version") {
            self.ours.push("--version".into());
        } else if matches!(word, "-?" | "-help") {
            self.ours.push("--help".into());
        } else if name == "solve" {
            self.edax.stands_in = true;
            self.edax.problems = Some(rest.pop_front().ok_or("-solve needs a file")?.into());
        } else if let Some((_, ours)) = TOOLS.iter().find(|(flag, _)| *flag == name) {
            return Err(format!("Outflank does not offer {word}; use \"outflank {ours}\""));
        } else if let Some((setting, values)) = self.edax_flag(command, word, rest.front())? {
            self.edax.stands_in = true;
            rest.drain(..values);
            self.add(setting);
        } else {
            let value = if takes_value(command, word) { rest.pop_front() } else { None };
            self.ours.extend([arg].into_iter().chain(value));
        }
        Ok(())
    }

    /// The setting that `word` stands for, and how many values it took. None if it is left to us.
    fn edax_flag(
        &self,
        command: &Command,
        word: &str,
        next: Option<&OsString>,
    ) -> Result<Option<(Setting, usize)>, String> {
        let is_flag = word.starts_with('-') || (self.edax.stands_in && word != "set");
        if !is_flag || word.contains(char::is_whitespace) || word != word.to_lowercase() {
            return Ok(None);
        }
        let next = next.map_or("".into(), |next| next.to_string_lossy());
        let read = match word.parse() {
            Ok(setting) => Ok((setting, 0)),
            Err(_) => format!("{word} {next}").parse().map(|setting| (setting, 1)),
        };
        let is_shared = takes_value(command, word);
        // None of our own values holds a colon.
        let is_edaxs = self.edax.stands_in || next.contains(':');
        match read {
            Err(SyntaxError::Unknown) => Ok(None),
            Err(_) if is_shared || matches!(word, "-h" | "--ponder") => Ok(None),
            Err(cause) => Err(format!("{word}: {cause}")),
            Ok(_) if is_shared && (!is_edaxs || word == "--cpu") => Ok(None),
            Ok(read) => Ok(Some(read)),
        }
    }

    /// What we have an option for becomes that option, so that the later of the two holds.
    fn add(&mut self, setting: Setting) {
        let ours = match setting {
            Setting::Level(level) => format!("--level={level}"),
            Setting::Threads(threads) => format!("--threads={}", at_most_the_cores(threads)),
            Setting::HashMib(mib) => format!("--hash={mib}"),
            Setting::MoveTime(time) => {
                self.edax.settings.retain(|earlier| !matches!(earlier, Setting::GameTime(_)));
                format!("--move-time={}", time.as_secs_f64())
            }
            Setting::OptionFile(path) => return self.add_file(&path),
            setting => return self.edax.settings.push(setting),
        };
        self.ours.push(ours.into());
    }

    /// Edax starts without a file that it cannot read, so scripts name ones that are not there.
    fn add_file(&mut self, path: &Path) {
        for line in read_option_file(path).unwrap_or_else(|cause| vec![Err(cause)]) {
            match line {
                // It is refused with the rest of what cannot be applied.
                Ok(nested @ Setting::OptionFile(_)) => self.edax.settings.push(nested),
                Ok(setting) => self.add(setting),
                Err(cause) => self.warnings.push(cause),
            }
        }
    }
}

fn takes_value(command: &Command, word: &str) -> bool {
    command.get_arguments().filter(|option| option.get_action().takes_values()).any(|option| {
        let shorts = option.get_short_and_visible_aliases().unwrap_or_default();
        option.get_long().is_some_and(|long| word == format!("--{long}"))
            || shorts.iter().any(|short| word == format!("-{short}"))
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn translated(line: &str) -> (String, EdaxFlags) {
        let args = line.split(' ').map(OsString::from).collect();
        let Translation { ours, edax, .. } = translate(&Cli::command(), args).unwrap();
        (ours[1..].join(" ".as_ref()).into_string().unwrap(), edax)
    }

    #[test]
    fn our_own_spellings_keep_their_meaning() {
        for (given, meant) in [
            ("gtp -q -nobook -l 3", "--protocol=gtp -l 3"),
            ("-n 200 --ponder -nboard -quiet", "-n 200 --ponder --protocol=nboard"),
            ("--log gtp -gtp", "--log gtp --protocol=gtp"),
            ("--log level -t 4 -l3 -t=2 -V", "--log level -t 4 -l3 -t=2 -V"),
            ("--cpu avx2 --move-time 2 -h", "--cpu avx2 --move-time 2 -h"),
            ("-h solve -level 3", "-h solve -level 3"),
            ("-q --ponder perft gtp -q", "--ponder perft gtp -q"),
            ("help book", "help book"),
            ("info", "info"),
        ] {
            let (ours, edax) = translated(&format!("outflank {given}"));
            assert_eq!((ours.as_str(), edax.stands_in), (meant, false));
        }
    }

    #[test]
    fn edaxs_flags_take_any_number_of_dashes() {
        for (given, meant) in [
            ("outflank -level 99 -h 23 n-tasks 1", "--level=60 --hash=216 --threads=1"),
            ("outflank -l 4 --eval-file solve -cpu", "--level=4"),
            ("outflank -move-time 1:30.5 -xboard", "--move-time=90.5 --protocol=xboard"),
            ("bin/wEdax.exe -l 4 --cpu avx2", "--level=4 --cpu avx2"),
        ] {
            let (ours, edax) = translated(given);
            assert_eq!((ours.as_str(), edax.stands_in), (meant, true));
        }
        let settings = [Setting::GameTime(Duration::from_secs(4)), Setting::Ponder(false)];
        assert_eq!(translated("outflank -t 4 --ponder off").1.settings, settings);
        assert_eq!(translated("outflank -t 0:04").1.settings, settings[..1]);
        assert_eq!(translated("edax -t 4 perft").0, "-t 4 perft");
    }
}
