//! The one rule for outputs: each may replace only a file of the kind that it writes, and never
//! something that the run reads or writes elsewhere. `--force` overrides the kind.
//!
//! Every command lists its [`Files`], which are checked before it starts.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Failure;
use crate::record::match_folder::{GAMES, PLAN};
use crate::record::{GAME_ENDINGS, NAME_ENDINGS, files_ending_in};
use crate::store::{destination, is_open_stream};
use crate::text::printable_path;

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 4096;

/// What an output writes.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// With its article: "a log".
    pub(super) name: &'static str,
    /// Whether a file that starts with these bytes is one.
    pub(super) starts: fn(&[u8]) -> bool,
}

impl Kind {
    /// For a file that is read before it is added to, and is refused then if it is foreign.
    pub(super) const RESUMED: Self = Self { name: "its own file", starts: |_| true };
}

struct Output {
    option: &'static str,
    path: PathBuf,
    kind: Kind,
}

#[derive(Default)]
pub(super) struct Files {
    inputs: Vec<PathBuf>,
    amended: Option<PathBuf>,
    outputs: Vec<Output>,
}

impl Files {
    /// `-` is standard input. A folder stands for the games in it.
    pub(super) fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().into()));
        self
    }

    /// An input that `--out` may replace with an amended copy.
    pub(super) fn amending(self, path: Option<&Path>) -> Self {
        Self { amended: path.map(Into::into), ..self }
    }

    pub(super) fn writing(
        mut self,
        option: &'static str,
        path: Option<impl AsRef<Path>>,
        kind: Kind,
    ) -> Self {
        self.outputs.extend(path.map(|path| Output { option, path: path.as_ref().into(), kind }));
        self
    }

    /// The same, where `-` is standard output.
    pub(super) fn writing_or_printing(
        self,
        option: &'static str,
        path: Option<&PathBuf>,
        kind: Kind,
    ) -> Self {
        self.writing(option, path.filter(|&path| path != Path::new("-")), kind)
    }

    /// With `>>`, a run would add to its input, and might never reach the end of it.
    pub(super) fn check_stdout(&self) -> Result<(), Failure> {
        let is_plain = |stdout: &Handle| stdout.as_file().metadata().is_ok_and(|it| it.is_file());
        let Some(stdout) = Handle::stdout().ok().filter(is_plain) else { return Ok(()) };
        let mut inputs = self.inputs.iter().chain(&self.amended).flat_map(|input| files_of(input));
        match inputs.find(|read| input_handle(read).as_ref() == Some(&stdout)) {
            Some(read) => Err(Failure::usage(format!(
                "standard output needs a file of its own: {} is an input",
                printable_path(&read)
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn check(&self, force: bool) -> Result<(), Failure> {
        // A device or a pipe holds nothing to lose, and opening one could wait for ever.
        let is_stored =
            |output: &&Output| fs::metadata(&output.path).map_or(true, |old| old.is_file());
        for (index, output) in self.outputs.iter().enumerate().filter(|(_, each)| is_stored(each)) {
            let Output { option, path, kind } = output;
            let refuse = |cause: String| {
                let name = printable_path(path);
                Err(Failure::usage(format!("{option} needs a file of its own: {name} {cause}")))
            };
            let inputs =
                self.inputs.iter().chain(self.amended.iter().filter(|_| *option != "--out"));
            if path == Path::new("-") {
                return refuse("stands for standard output".into());
            } else if inputs.flat_map(|input| files_of(input)).any(|read| is_same(path, &read)) {
                return refuse("is an input".into());
            } else if is_open_stream(path) {
                continue;
            } else if let Some(other) =
                self.outputs[..index].iter().find(|other| is_same(path, &other.path))
            {
                return refuse(format!("is also {}", other.option));
            } else if !force && holds_other(path, *kind) {
                return refuse(format!("is not {}; --force overrides this", kind.name));
            }
        }
        Ok(())
    }
}

/// The files that reading `input` may open.
fn files_of(input: &Path) -> Vec<PathBuf> {
    let mut files = vec![input.into(), input.join(PLAN), input.join(GAMES)];
    files.extend(files_ending_in(input, &[&GAME_ENDINGS[..], &NAME_ENDINGS, &["games"]].concat()));
    if input.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wtb")) {
        let folder = Path::new(".").join(input).with_file_name("");
        files.extend(files_ending_in(&folder, &NAME_ENDINGS));
    }
    files
}

/// Whatever links lead there, and whether or not the file exists yet.
fn is_same(output: &Path, other: &Path) -> bool {
    let is_named_alike = |output| destination(other).is_ok_and(|other| other == output);
    (other != Path::new("-") && destination(output).is_ok_and(is_named_alike))
        || handle(output).is_some_and(|output| input_handle(other) == Some(output))
}

fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn input_handle(path: &Path) -> Option<Handle> {
    if path == Path::new("-") { Handle::stdin().ok() } else { handle(path) }
}

/// A file that cannot be read may hold anything.
fn holds_other(path: &Path, kind: Kind) -> bool {
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)) {
        Ok(length) => length > 0 && !(kind.starts)(&head),
        Err(_) => path.exists(),
    }
}
