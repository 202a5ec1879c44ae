//! Plays a weak engine against a stronger one, analyses the game, and prints it as PGN:
//! `cargo run --release --example review_game`.

use std::error::Error;
use std::io;

use outflank::{Color, Engine, Format, Limits, Position, Record, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let player = |skill| Engine::with_settings(&Settings::new().threads(1).skill(skill));
    let (mut black, mut white) = (player(4)?, player(12)?);
    let (mut position, mut moves) = (Position::start(), Vec::new());
    loop {
        let mover = if position.side_to_move() == Color::Black { &mut black } else { &mut white };
        let Some(chosen) = mover.choose_move(&position, &Limits::new()).best_move() else { break };
        position = position.play(chosen)?;
        moves.push(chosen);
    }
    let record = Record::new(Position::start(), moves)?.with_players("Skill 4", "Skill 12");
    Format::Pgn.write([&record], io::stdout())?;

    let mut judge = Engine::with_settings(&Settings::new())?;
    let analysis = judge.analyze(&record, &Limits::new().level(12))?;
    println!("{} {}", analysis.result, analysis.verdict);
    Ok(())
}
