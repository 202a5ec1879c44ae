//! Shows the three best moves, deeper and deeper, until Enter is pressed:
//! `cargo run --release --example think_aloud f5d6c3`.

use std::{env, io, thread};

use outflank::{Cancel, Engine, Error, Limits, Position};

fn main() -> Result<(), Error> {
    let position = env::args().nth(1).map_or(Ok(Position::start()), |text| text.parse())?;
    let cancel = Cancel::new();
    let limits = Limits::new().lines(3).cancelled_by(&cancel);
    thread::spawn(move || {
        io::stdin().lines().next();
        cancel.cancel();
    });
    let report = Engine::new(2, 256)?.search_with_progress(&position, &limits, |stage| {
        for line in &stage.lines {
            println!("depth {:2} {:+6.2} {:?}", stage.depth, line.score, line.moves);
        }
    });
    println!("{:+.2} ({:?}) after {} nodes", report.score(), report.certainty, report.nodes);
    Ok(())
}
