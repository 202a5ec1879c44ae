//! The steps that every protocol has.

use tokio::time::timeout;

use super::Checker;
use super::session::{Finding, PROMPTLY, require};
use crate::board::Color;
use crate::game::Game;
use crate::protocol::excerpt;
use crate::tournament::Proto;

/// Returns whether there is any use in going on.
pub(super) async fn greeting(checker: &mut Checker<'_>) -> bool {
    let step = checker.step("greeting", async |engine| {
        let name = engine.name.clone().ok_or(Finding::Quirk("gives no name".into()))?;
        if engine.start_up.as_secs() >= 2 {
            let seconds = engine.start_up.as_secs_f64();
            return Err(Finding::Quirk(format!("is {name}, and takes {seconds:.1} s to start")));
        }
        engine.remark = name;
        Ok(())
    });
    step.await
}

pub(super) async fn games(checker: &mut Checker<'_>) {
    let positions = checker.positions;
    let mut single_moves = vec![
        ("first move", positions.start.clone()),
        ("move after the opponent's pass", positions.after_pass.clone()),
        ("forced pass", positions.before_pass.clone()),
    ];
    if checker.config.proto.0 != Proto::Gtp {
        let (white_to_move, _) = positions.finished.turns()[21];
        single_moves.push(("set-up position", Game::new(white_to_move)));
    }
    for (name, game) in single_moves {
        checker.step(name, async |engine| engine.moves_in(&game).await.map(drop)).await;
    }
    let whole_games = checker.step("whole games, as black and as white", async |engine| {
        for color in [Color::Black, Color::White] {
            engine.new_game().await?;
            engine.plays_game(color, None).await?;
        }
        Ok(())
    });
    whole_games.await;
}

pub(super) async fn endings(checker: &mut Checker<'_>) {
    let quit = checker.step("quit", async |engine| {
        let command = engine.player.quit_command();
        engine.say(&[command]).await?;
        let ended = timeout(PROMPTLY, engine.player.process().wait()).await;
        require(ended.is_ok(), format_args!("keeps running after \"{command}\""))
    });
    quit.await;
    let closed = checker.optional_step("end of input", async |engine| {
        engine.player.process().close_input();
        let ended = timeout(PROMPTLY, engine.player.process().wait()).await;
        require(ended.is_ok(), "keeps running once its input is closed, so it outlives a GUI")
    });
    closed.await;
    if matches!(checker.config.proto.0, Proto::Gtp | Proto::Nboard) {
        let found = checker.stray_line.take().map_or(Ok(String::new()), |line| {
            let line = excerpt(line.trim());
            Err(Finding::Quirk(format!("prints banners or warnings on stdout, such as \"{line}\"")))
        });
        checker.conclude("only replies on stdout", found, Vec::new());
    }
}
