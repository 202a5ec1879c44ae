//! The checks that a stored game passes before it counts.

use super::Settings;
use super::schedule::{Schedule, ScheduledGame};
use crate::game::Game;
use crate::record::match_folder::{End, Outcome};
use crate::record::parse_position;

/// Checks a game against the schedule and the rules, and finds its place.
pub(super) fn verify(
    stored: &Outcome,
    settings: &Settings,
    schedule: &Schedule,
) -> Result<ScheduledGame, String> {
    let fits = |scheduled: &ScheduledGame| {
        let names = scheduled.engines.map(|engine| &settings.engines[engine].name);
        names == [&stored.black, &stored.white] && scheduled.pair() + 1 == stored.pair
    };
    let scheduled = schedule.game(stored.id.wrapping_sub(1)).filter(fits);
    let scheduled = scheduled.ok_or_else(|| format!("game {} is not of this match", stored.id))?;
    let start = parse_position(&stored.start, Some(settings.size.0), settings.rules.0);
    let mut game = Game::new(start.map_err(|cause| cause.to_string())?);
    let replayed = stored.moves.iter().try_for_each(|played| game.play(played.0));
    replayed.map_err(|cause| cause.to_string())?;
    let end = game.position();
    let is_possible = match stored.end {
        End::Normal => end.is_over() && end.black_margin() == stored.margin,
        End::Adjudicated if settings.adjudicate.is_none_or(|from| end.empties() > from) => false,
        _ => stored.margin.unsigned_abs() <= settings.size.0.area().unsigned_abs(),
    };
    if !is_possible {
        return Err(format!("the moves of game {} do not lead to its margin", stored.id));
    }
    Ok(scheduled)
}
