//! Solves each game of a file at 16 empties, and sets that beside what happened:
//! `cargo run --release --example solve_endings games.pgn`.

use outflank::{Color, Engine, Error, Records};

const EMPTIES: usize = 16;

fn main() -> Result<(), Error> {
    let mut engine = Engine::new(1, 64)?;
    for record in Records::open(std::env::args().nth(1).unwrap_or("-".into()))? {
        let record = record?;
        let mut position = record.start();
        for played in record.moves() {
            if position.empties() > EMPTIES {
                position = position.play(played)?;
            }
        }
        if let Some(result) = record.end().result() {
            let sign = if position.side_to_move() == Color::Black { 1.0 } else { -1.0 };
            let perfect = (sign * engine.solve(&position).score()) as i32;
            let (black, white) = (record.black(), record.white());
            println!("{black:?} against {white:?}: {result:+}, and {perfect:+} with perfect play");
        }
    }
    Ok(())
}
