//! Plays a game against itself: `cargo run --release --example self_play`.

use outflank::{Engine, Error, Limits, Position};

fn main() -> Result<(), Error> {
    let (mut engine, limits) = (Engine::new(1, 64)?, Limits::new().level(8));
    let mut position = Position::start();
    loop {
        let report = engine.search(&position, &limits);
        let Some(best) = report.best_move() else { break };
        println!("{:?} plays {best} and expects {:+.2}", position.side_to_move(), report.score());
        position = position.play(best)?;
    }
    if let Some(margin) = position.result() {
        println!("Black's margin is {margin:+}");
    }
    Ok(())
}
