//! The parsers of every protocol, in both directions.

use std::fmt::Display;
use std::str::FromStr;

use crate::protocol::{
    LineSplitter, ServerProtocol, SyntaxError, cassio, edax, gtp, nboard, ugi, xboard,
};

/// Reads `bytes` as lines of each protocol.
pub fn lines(mut bytes: &[u8]) {
    let mut splitter = LineSplitter::default();
    let mut lines = Vec::from_iter(std::iter::from_fn(|| splitter.next_line(&mut bytes)));
    lines.extend(splitter.finish());
    for line in lines.iter().flatten() {
        check_line(line);
    }
}

/// Whatever is understood can be printed, and the print is understood in the same way.
fn check_line(line: &str) {
    fn check<T: FromStr<Err = SyntaxError> + Display>(line: &str) {
        let reprinted = |line: &str| line.parse::<T>().map(|parsed| parsed.to_string());
        if let Ok(printed) = reprinted(line) {
            assert_eq!(reprinted(&printed).as_ref(), Ok(&printed), "{line:?}");
        }
    }
    check::<gtp::Command>(line);
    check::<gtp::Reply>(line);
    check::<nboard::Command>(line);
    check::<nboard::Reply>(line);
    check::<ugi::Command>(line);
    check::<ugi::Reply>(line);
    // These are never printed.
    let _ = (gtp::Request::parse(line), line.parse::<cassio::Command>());
    let _ = (line.parse::<edax::Command>(), edax::Command::quote(line), edax::Problem::parse(line));
    let _ = (line.parse::<edax::Setting>(), line.parse::<xboard::Command>());
    ServerProtocol::detect(line);
}
