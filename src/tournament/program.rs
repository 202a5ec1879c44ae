//! Finds the files that an engine's command runs.

use std::fs::File;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use super::EngineConfig;
use crate::text::printable_path;

/// Of programs that another program runs.
const ENDINGS: [&str; 12] =
    ["bat", "cmd", "dll", "jar", "jl", "js", "lua", "pl", "ps1", "py", "rb", "sh"];

/// How a script, and a program for Linux, Windows or macOS, starts.
const SIGNATURES: [&[u8]; 5] = [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// Where the command was typed, if that is on this machine, or else the current folder.
fn base(config: &EngineConfig) -> &Path {
    config.typed_in.as_deref().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."))
}

/// The folder that the engine runs in.
pub(super) fn working_folder(config: &EngineConfig) -> io::Result<PathBuf> {
    let dir = config.dir.as_deref().unwrap_or(Path::new("."));
    match base(config).join(dir) {
        folder if folder.is_dir() => path::absolute(folder),
        _ => Err(io::Error::other(format!("dir={} is not a folder", printable_path(dir)))),
    }
}

/// Looks in `dir`, then where the command was typed, then on the `PATH`. A file that may not be
/// run comes last, so that starting it gives the reason.
pub(crate) fn find_program(config: &EngineConfig, name: &str) -> Option<PathBuf> {
    let folders = working_folder(config).into_iter().chain(path::absolute(base(config)));
    let near: Vec<_> = folders.map(|folder| folder.join(name)).collect();
    let runnable = near.iter().find_map(|path| which::which(path).ok());
    runnable.or_else(|| which::which(name).ok()).or(near.into_iter().find(|path| path.is_file()))
}

/// The program, and the arguments that are programs too, as in `python3 engine.py`. Other files
/// may be books or logs, which change in play.
pub(crate) fn program_files(config: &EngineConfig) -> Vec<PathBuf> {
    let Some((program, arguments)) = config.cmd.split_first() else { return Vec::new() };
    let folder = working_folder(config).unwrap_or_default();
    let scripts = arguments.iter().map(|word| folder.join(word)).filter(|path| is_program(path));
    find_program(config, program).into_iter().chain(scripts).collect()
}

fn is_program(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let is_signed = || {
        let mut head = [0; 4];
        File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
            && SIGNATURES.iter().any(|signature| head.starts_with(signature))
    };
    path.is_file() && (ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)) || is_signed())
}
