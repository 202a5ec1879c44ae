//! Running the binary, and reading what it printed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_outflank");

/// The binary with `args`, split as a shell would, and all three streams piped.
pub fn command(args: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(shell_words::split(args).unwrap()).env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run(args: &str) -> Finished {
    run_with_input(args, "")
}

pub fn run_with_input(args: &str, input: impl AsRef<[u8]>) -> Finished {
    finish(&mut command(args), input.as_ref())
}

/// Feeds `input` to a [`command`], and waits for its end.
pub fn finish(command: &mut Command, input: &[u8]) -> Finished {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The program may leave without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The stdout of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self.stdout
    }

    /// The JSON lines of a run that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        json_lines(&self.success())
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, message: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(message), "{self:#?}");
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A path as one word of the `args` of [`command`].
pub fn quoted(path: &Path) -> String {
    shell_words::quote(path.to_str().unwrap()).into_owned()
}

/// A file of the reference material beside the project. Only ignored tests may ask for one.
pub fn shared(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}
