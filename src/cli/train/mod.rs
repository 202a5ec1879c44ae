//! `outflank train`.

mod args;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::batch::{BatchArgs, all_input_was_good};
use super::{Failure, Options, print_line};
use crate::board::Size;
use crate::eval::{Model, Weights};
use crate::game::Limits;
use crate::jobs::batch::{Input, Reading};
use crate::jobs::notice;
use crate::text::printable_path;
use crate::tools::solve::SolveTask;
use crate::train::{self, Games, Label, Measuring, Recipe, Samples, Schedule, TrainError};
use args::{Fit, Keep, Order, Play, Step};

pub(super) use args::Args;

/// It is exact from 24 empties, and reaches the end from 29.
const LABEL_LEVEL: u8 = 18;

pub(super) fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let rules = options.rules();
    if !rules.is_tuned() {
        return Err(Failure::usage("only standard 8x8 and 6x6 have a learned evaluation"));
    }
    // With no seed given, a second run of a fit must still find its own checkpoint.
    let (seed, machine) = (options.seed.unwrap_or(0), (options.cpu(), options.threads()));
    match args.step {
        Step::Play(Play { games, depth, exact, stage, from_scratch, shard, out }) => {
            let weights = Arc::new(weights(options, from_scratch)?);
            let small_board = u8::from(rules.size == Size::Six);
            let seed = options.seed.unwrap_or_else(|| rand::random::<u32>().into());
            let (checksum, stage) = (weights.checksum(), stage.unwrap_or(0));
            let recipe = Recipe { seed, weights: checksum, depth, small_board, exact, stage };
            let played = train::generate(
                &out,
                (recipe, &weights),
                options.seed.is_none(),
                games,
                shard,
                machine,
            )?;
            notice(format_args!("played {played} games"));
            Ok(())
        }
        Step::Fit(args) => {
            let threads = rayon::ThreadPoolBuilder::new().num_threads(machine.1).build()?;
            threads.install(|| fit(&args, options, seed))
        }
        Step::Label { files, batch } => label(&files, &batch, &options.with_rules(rules)),
        Step::Scale { files, out, keep } => amend(&out, &keep, options, |measuring, after| {
            let Model::Network(network) = &mut after.model else {
                return Err(Failure::usage("only a network can be scaled"));
            };
            let scaling = train::measure_scale(&labels(&files, options)?, measuring)?;
            Ok(scaling.inspect(|scaling| network.score.rescale(scaling.factors)))
        }),
        Step::Calibrate { inputs, count, depth, out, keep } => {
            amend(&out, &keep, options, |measuring, after| {
                let (files, folders): (Vec<_>, Vec<_>) =
                    inputs.into_iter().partition(|input| Label::is_of_solves(input));
                let stages = Vec::from_iter(5..=rules.size.area() as u8 - 8);
                let games = Games { folders: &folders, rules };
                let picked = train::pick_positions(games, &stages, count, seed)?;
                let mut all = labels(&files, options)?;
                all.extend(picked.into_iter().map(Label::unscored));
                Ok(train::calibrate(&all, depth, measuring)?.inspect(|found| {
                    (after.probcut, after.errors) = (found.models.0, Some(found.models.1));
                }))
            })
        }
        Step::Order(Order { games, count, out, keep }) => {
            amend(&out, &keep, options, |measuring, after| {
                let games = Games { folders: &games, rules };
                Ok(train::fit_order(games, (count, seed), measuring)?
                    .inspect(|found| (after.order, after.proof_size) = found.models))
            })
        }
        Step::Validate { files, depth, keep } => {
            let (level, move_time) = (options.level, options.move_time);
            let limits = match depth {
                Some(0) => Limits::default(),
                _ => Limits { depth, level, move_time, ..Limits::default() },
            };
            let (all, weights) = (labels(&files, options)?, Arc::new(weights(options, false)?));
            let (estimates, labels): (Vec<_>, Vec<_>) =
                all.into_iter().partition(Label::is_estimate);
            if labels.is_empty() {
                return Err(TrainError::TooFew("validate: every score is only an estimate").into());
            } else if !estimates.is_empty() {
                notice(format_args!("left out {} scores that are only estimates", estimates.len()));
            }
            let accuracy = train::validate(&labels, limits, measuring(&weights, &keep, options))?;
            accuracy.map_or(Ok(()), |accuracy| options.print(&accuracy))
        }
        Step::Positions { games, empties, count, shard } => {
            weights(options, false)?;
            let games = Games { folders: &games, rules };
            let positions = train::pick_positions(games, &Vec::from_iter(empties), count, seed)?;
            let mut share = (0..).zip(positions).filter(|&(index, _)| shard.contains(index));
            share.try_for_each(|(_, position)| print_line(format_args!("{position};")))
        }
    }
}

fn label(files: &[PathBuf], batch_args: &BatchArgs, options: &Options) -> Result<(), Failure> {
    let batch = batch_args.with(options.settings()?);
    let task = SolveTask {
        rule_set: options.rule_set(),
        all_moves: false,
        outcome_only: false,
        depth: None,
        move_time: options.move_time,
        level: Some(options.level.unwrap_or(LABEL_LEVEL)),
        fingerprint: batch.settings.fingerprint(),
    };
    let reader = options.clone();
    let open = move |path: &Path, _| reader.reader(path);
    let reading =
        Reading { open, noun: "position", keeps_partial_games: false, shard: batch_args.shard };
    let input = Input::open(files, reading, batch.concurrency)?;
    let totals = batch.run(&task, input, options.force, |outcome| match outcome {
        Ok((_, solution)) if batch.out.is_none() => options.print(&solution),
        _ => Ok(()),
    })?;
    notice(&totals);
    all_input_was_good(&totals)
}

fn labels(files: &[PathBuf], options: &Options) -> Result<Vec<Label>, Failure> {
    let (rules, mut all) = (options.rules(), Vec::new());
    for file in files {
        let mut labels = if Label::is_of_solves(file) {
            Label::read_solves(file, rules.size)?
        } else {
            let entries = options.with_rules(rules).reader(file)?;
            let labels = entries.map(|entry| entry.map(|entry| Label::of_record(&entry.record)));
            labels.collect::<Result<_, _>>()?
        };
        // A finished game needs no evaluation, and would count as a perfect one.
        labels.retain(|label| !label.position.is_over());
        if labels.is_empty() {
            return Err(TrainError::NoPositions(file.into()).into());
        }
        all.append(&mut labels);
    }
    Ok(all)
}

fn fit(args: &Fit, options: &Options, seed: u64) -> Result<(), Failure> {
    let games = Games { folders: &args.games, rules: options.rules() };
    if args.linear && games.rules.size != Size::Eight {
        return Err(Failure::usage("the linear baseline is for 8x8 only"));
    }
    let start = weights(options, args.from_scratch || args.linear)?;
    if let Some(path) = &options.weights
        && !matches!(start.model, Model::Network(_))
    {
        let path = printable_path(path);
        notice(format_args!("{path} holds no network, so the fit starts from random weights"));
    }
    check_writable(&args.out)?;
    let samples = Samples::load(games, args.shard, args.lambda as f32, seed)?;
    if samples.repeated > 0 {
        notice(format_args!("left out {} repeated games", samples.repeated));
    }
    notice(format_args!("fitting to {} positions", samples.count()));
    let schedule =
        Schedule { epochs: args.epochs, rate: args.rate as f32, huber: args.huber as f32, seed };
    let fitted = if args.linear {
        let weights =
            Weights { model: Model::Linear(train::fit_baseline(&samples, schedule)), ..start };
        weights.save(&args.out).map_err(TrainError::writing(&args.out))?;
        weights
    } else {
        train::fit_network(
            &samples,
            (&start, options.weights.as_deref()),
            schedule,
            &args.out,
            options.cpu(),
        )?
    };
    options.print(&samples.accuracy(&fitted, options.cpu()))
}

fn measuring<'a>(weights: &'a Arc<Weights>, keep: &'a Keep, options: &Options) -> Measuring<'a> {
    let machine = (options.cpu(), options.threads());
    Measuring { weights, machine, keep: keep.folder.as_deref(), shard: keep.shard }
}

/// `change` measures with one copy of the weights, and amends another. What it found is printed
/// once that is saved. A shard finds nothing, and saves nothing.
fn amend<Findings: Display + Serialize>(
    out: &Path,
    keep: &Keep,
    options: &Options,
    change: impl FnOnce(Measuring, &mut Weights) -> Result<Option<Findings>, Failure>,
) -> Result<(), Failure> {
    let (before, mut after) = (Arc::new(weights(options, false)?), weights(options, false)?);
    let is_other = |old: Weights| !old.has_model_of(&before);
    if Weights::read(out).map_or_else(|error| error.is_of_weights(), is_other) {
        let out = printable_path(out);
        return Err(Failure::usage(format!(
            "{out} holds another network; give --weights {out} to amend it, or name another --out"
        )));
    }
    check_writable(out)?;
    let Some(findings) = change(measuring(&before, keep, options), &mut after)? else {
        return Ok(());
    };
    after.save(out).map_err(TrainError::writing(out))?;
    options.print(&findings)
}

fn weights(options: &Options, from_scratch: bool) -> Result<Weights, Failure> {
    let path = match &options.weights {
        _ if from_scratch => return Ok(Weights::HANDMADE),
        None => return Ok(Weights::unpack_embedded(options.rules().size)?),
        Some(path) => path,
    };
    let weights = Weights::read(path)?;
    if !weights.suit(options.rules()) {
        let path = printable_path(path);
        return Err(Failure::usage(format!("{path} is for another board than --size gives")));
    }
    Ok(weights)
}

/// A mistyped folder should not come to light only when the work is done.
fn check_writable(out: &Path) -> Result<(), TrainError> {
    let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty());
    let trial = match out.is_dir() {
        true => Err(std::io::ErrorKind::IsADirectory.into()),
        false => tempfile::tempfile_in(folder.unwrap_or(Path::new("."))),
    };
    trial.map(drop).map_err(TrainError::writing(out))
}
