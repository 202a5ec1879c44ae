//! How soon a large Edax book gives its first move: `cargo bench --bench book`.
//!
//! It needs 1.3 GB in the temporary folder.

#[path = "../cli/book/edax_file.rs"]
mod edax_file;
mod server;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use server::{Server, measure};

/// No search would give the start position this score.
const SCORE: i8 = 37;

/// Random boards with up to three links each, and the start position last.
fn generate(path: &Path, count: u32) -> io::Result<()> {
    let (mut file, mut rng) = (BufWriter::new(File::create(path)?), ChaCha8Rng::seed_from_u64(1));
    file.write_all(&edax_file::header(count))?;
    for _ in 1..count {
        let (discs, own): (u64, u64) = rng.random();
        let links = &[(0, 0); 3][..rng.random_range(0..=3)];
        file.write_all(&edax_file::position([discs & own, discs & !own], links, (1, 0)))?;
    }
    let start = [1 << 28 | 1 << 35, 1 << 27 | 1 << 36];
    file.write_all(&edax_file::position(start, &[(37, SCORE)], edax_file::NO_LEAF))?;
    file.into_inner()?.sync_all()
}

fn first_move(book: &Path) -> (Server, Duration) {
    let start = Instant::now();
    let mut server = Server::start(&["--book", book.to_str().unwrap()]);
    let reply = server.reply("nboard 2\ngo\n", "===");
    assert!(reply.starts_with(&format!("=== F5/{SCORE}.00")), "{reply}");
    (server, start.elapsed())
}

fn main() -> io::Result<()> {
    for count in [2_000_000, 20_000_000] {
        let folder = tempfile::tempdir()?;
        let book = folder.path().join("book.dat");
        generate(&book, count)?;
        println!("{count} positions, {} MB", book.metadata()?.len() / 1_000_000);
        let (server, time) = first_move(&book);
        println!("launch to the first move, with indexing: {time:.2?}");
        server.print_memory("most resident while indexing", "VmHWM:");
        measure("launch to the first move", |_| first_move(&book).1);
        let (server, _) = first_move(&book);
        server.print_memory("private after the first move", "RssAnon:");
        server.print_memory("most resident", "VmHWM:");
    }
    Ok(())
}
