//! Writes books in Edax's format, for the tests and the benchmark.

/// A move's square (a1 is 0, h8 is 63, and a pass is 64) and its score.
pub type Link = (u8, i8);

pub const NO_LEAF: Link = (65, -127);
pub const LEVEL: u8 = 21;

pub fn header(count: u32) -> Vec<u8> {
    let date = [0xe8, 0x07, 1, 1, 0, 0, 0, 0];
    let settings = [LEVEL.into(), 24, 2, 1, 0, count].map(u32::to_le_bytes);
    [b"XADEKOOB", &[4, 5][..], &date, settings.as_flattened()].concat()
}

/// `discs` are the mover's and the opponent's.
pub fn position(discs: [u64; 2], links: &[Link], leaf: Link) -> Vec<u8> {
    let mut bytes = discs.map(u64::to_le_bytes).concat();
    // Counts of lines, and the score with its bounds.
    bytes.extend([0; 22]);
    bytes.extend([links.len() as u8, LEVEL]);
    bytes.extend(links.iter().chain([&leaf]).flat_map(|&(square, score)| [score as u8, square]));
    bytes
}
