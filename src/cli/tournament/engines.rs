//! `--engine` and `--each`: the field of a match.

use clap::{ArgMatches, Command, FromArgMatches};

use super::engine_keys::{EngineKeys, keys_of};
use super::key_values;
use crate::record::match_folder::TimeLimit;
use crate::tournament::{Defaults, EngineConfig, Settings};

/// Written by hand, because clap's derive cannot keep the words of each `--engine` apart.
pub(super) struct Args {
    engines: Vec<Vec<String>>,
    each: Vec<String>,
}

impl clap::Args for Args {
    fn augment_args(command: Command) -> Command {
        let engine = "One engine. Give two or more; or with the --out of a match, none or one more";
        command.arg(key_values::list("engine").required_unless_present("out").help(engine)).arg(
            key_values::list("each").help("Keys for every engine that does not set them itself"),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let lists = |name| key_values::lists(matches, name);
        Ok(Self { engines: lists("engine"), each: lists("each").concat() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Args {
    pub(super) fn is_empty(&self) -> bool {
        self.engines.is_empty()
    }

    /// The engines of this run, and what holds for all. With a `stored` match, the arguments may
    /// name all of its engines again, or none, and may add to them.
    pub(super) fn field(
        &self,
        time: Option<TimeLimit>,
        stored: Option<&Settings>,
    ) -> Result<(Vec<EngineConfig>, Defaults), String> {
        let given = Defaults { each: self.each.clone(), time };
        let Some(stored) = stored else { return Ok((self.added_to(&[], &given)?, given)) };
        if self.engines.len() > 1 {
            let mut engines = self.added_to(&[], &given)?;
            // Newcomers go last. The first engine stays, since a gauntlet depends on it.
            let is_new =
                |engine: &EngineConfig| stored.engines.iter().all(|it| it.name != engine.name);
            engines[usize::from(stored.gauntlet)..].sort_by_key(is_new);
            return Ok((engines, given));
        }
        let kept = stored.defaults.clone().unwrap_or_else(|| shared_by(&stored.engines));
        let each = if given.each.is_empty() { kept.each.clone() } else { given.each };
        let defaults = Defaults { each, time: time.or(kept.time) };
        if self.is_empty() && defaults != kept {
            return Err("--each, --tc and --move-time cannot change a stored match".into());
        }
        Ok((self.added_to(&stored.engines, &defaults)?, kept))
    }

    /// An engine's own keys come before those of `--each`, and both before the match's time.
    /// One that is already among the `stored` takes its place there.
    fn added_to(
        &self,
        stored: &[EngineConfig],
        defaults: &Defaults,
    ) -> Result<Vec<EngineConfig>, String> {
        let common = EngineKeys::with_time(defaults.time).and(&defaults.each);
        let common = common.map_err(|cause| format!("--each {cause}"))?;
        let mut engines = stored.to_vec();
        for words in &self.engines {
            let number = engines.len() + 1;
            let keys = common.clone().and(words).map_err(|cause| format!("--engine {cause}"))?;
            let has_name = keys.has_name();
            let mut engine = keys.finish().map_err(|cause| format!("engine {number} {cause}"))?;
            let renamed = |name: &str| EngineConfig { name: name.into(), ..engine.comparable() };
            let is_same = |old: &EngineConfig| match has_name {
                true => old.name == engine.name,
                false => old.comparable() == renamed(&old.name),
            };
            if let Some(place) = stored.iter().position(is_same) {
                engines[place] = EngineConfig { name: stored[place].name.clone(), ..engine };
                continue;
            } else if !has_name && engines.iter().any(|earlier| earlier.name == engine.name) {
                engine.name = format!("{}-{number}", engine.name);
            }
            engines.push(engine);
        }
        Ok(engines)
    }
}

/// Version 1 did not store what was given for all engines, so it is taken to be what all have.
fn shared_by(engines: &[EngineConfig]) -> Defaults {
    let (mut each, mut time) = (keys_of(&engines[0]), engines[0].time);
    for engine in engines {
        let own = keys_of(engine);
        each.retain(|key| own.contains(key));
        time = time.filter(|_| engine.time == time);
    }
    Defaults { each, time }
}
