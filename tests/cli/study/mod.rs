//! `outflank study`.

#[cfg(unix)]
mod page;
mod server;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::support::command;

/// A running `study`, in a folder of its own.
struct Study {
    process: Child,
    address: String,
    folder: TempDir,
}

impl Study {
    fn start(args: &str) -> Self {
        Self::with_files(args, &[])
    }

    fn with_files(args: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let mut command = command(&format!("study --no-open -t 1 --hash 16 --log log {args}"));
        let mut process = command.current_dir(&folder).spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, address: first_line.unwrap().unwrap(), folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Waits until the file holds `text`, and returns all of it.
    #[track_caller]
    fn wait_for_file(&self, name: &str, text: &str) -> String {
        let started = Instant::now();
        loop {
            let content = fs::read_to_string(self.path(name)).unwrap_or_default();
            if content.contains(text) {
                return content;
            }
            assert!(started.elapsed().as_secs() < 50, "{name} never held {text:?}: {content}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Study {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
