//! Lists of `KEY=VALUE` words.

use clap::{Arg, ArgAction, ArgMatches};

use crate::text::printable;

/// An option that takes a list, and may be given again.
pub(super) fn list(name: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("KEY=VALUE").num_args(1..).action(ArgAction::Append)
}

/// The words of each use of such an option.
pub(super) fn lists(matches: &ArgMatches, name: &str) -> Vec<Vec<String>> {
    let lists = matches.get_occurrences::<String>(name).into_iter().flatten();
    lists.map(|words| words.cloned().collect()).collect()
}

/// Gives each pair to `take`. An error is prefixed with the word that caused it.
pub(super) fn read(
    words: &[String],
    mut take: impl FnMut(&str, &str) -> Result<(), String>,
) -> Result<(), String> {
    for (index, word) in words.iter().enumerate() {
        let given_before = |key| words[..index].iter().any(|it| it.split('=').next() == Some(key));
        let taken = match word.split_once('=') {
            None => Err("expected KEY=VALUE; quote a value that has spaces".into()),
            // A line break in a value would reach the engine as a command of its own.
            Some((key, _)) if key != "cmd" && word.contains(char::is_control) => {
                Err("control characters are not allowed".into())
            }
            Some((key, _)) if given_before(key) => Err("the key is given twice".into()),
            Some((key, value)) => take(key, value),
        };
        taken.map_err(|cause| format!("{}: {cause}", printable(word)))?;
    }
    Ok(())
}
