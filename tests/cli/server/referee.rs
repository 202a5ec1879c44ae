//! Standard Othello, square by square, sharing no code with the engine.

use super::client::moves_of;

pub const START: &str = "---------------------------OX------XO--------------------------- X";

#[derive(Clone, Debug)]
pub struct Referee {
    cells: Vec<u8>,
    pub black_to_move: bool,
}

fn is_pass(word: &str) -> bool {
    ["pass", "pa", "0000"].iter().any(|pass| pass.eq_ignore_ascii_case(word))
}

fn square(word: &str) -> Option<usize> {
    let &[column, row @ b'1'..=b'8'] = word.to_ascii_lowercase().as_bytes() else { return None };
    Some(usize::from(8 * (row - b'1') + (column - b'a')))
}

impl Referee {
    /// From 64 cells, a space and the side to move.
    pub fn new(position: &str) -> Self {
        let position = position.replace('*', "X");
        Self { cells: position[..64].into(), black_to_move: position.ends_with('X') }
    }

    /// Each move of a transcript with whether black made it, passes filled in, and the end.
    pub fn replay(transcript: &str) -> (Vec<(bool, &str)>, Self) {
        let (mut turns, mut referee) = (Vec::new(), Self::new(START));
        for written in moves_of(transcript) {
            let pass = (referee.moves().is_empty() && !is_pass(written)).then_some("pa");
            for played in pass.into_iter().chain([written]) {
                turns.push((referee.black_to_move, played));
                referee.play(played);
            }
        }
        (turns, referee)
    }

    fn flips(&self, square: usize) -> Vec<usize> {
        let (own, other) = if self.black_to_move { (b'X', b'O') } else { (b'O', b'X') };
        let mut flips = Vec::new();
        for (right, down) in (0..9).filter(|&way| way != 4).map(|way| (way % 3 - 1, way / 3 - 1)) {
            let ray: Vec<_> = (1..8)
                .map(|steps| (square as i32 % 8 + steps * right, square as i32 / 8 + steps * down))
                .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
                .map(|(column, row)| (8 * row + column) as usize)
                .collect();
            let run = ray.iter().take_while(|&&at| self.cells[at] == other).count();
            if self.cells[square] == b'-' && ray.get(run).is_some_and(|&at| self.cells[at] == own) {
                flips.extend(&ray[..run]);
            }
        }
        flips
    }

    /// In lower case, from a1 to h8.
    pub fn moves(&self) -> Vec<String> {
        let name = |at: usize| format!("{}{}", char::from(b'a' + at as u8 % 8), at / 8 + 1);
        (0..64).filter(|&square| !self.flips(square).is_empty()).map(name).collect()
    }

    pub fn is_taken(&self, word: &str) -> bool {
        square(word).is_some_and(|at| self.cells[at] != b'-')
    }

    pub fn allows(&self, word: &str) -> bool {
        let moves = self.moves();
        if is_pass(word) { moves.is_empty() } else { moves.contains(&word.to_ascii_lowercase()) }
    }

    #[track_caller]
    pub fn play(&mut self, word: &str) {
        assert!(self.allows(word), "{word} is illegal in {}", self.cells());
        if let Some(square) = square(word) {
            for at in self.flips(square).into_iter().chain([square]) {
                self.cells[at] = if self.black_to_move { b'X' } else { b'O' };
            }
        }
        self.black_to_move ^= true;
    }

    /// Passes if it is the other colour's turn.
    #[track_caller]
    pub fn give_turn_to(&mut self, black: bool) {
        if self.black_to_move != black {
            self.play("pass");
        }
    }

    pub fn cells(&self) -> &str {
        std::str::from_utf8(&self.cells).unwrap()
    }

    /// Black's margin, once the game is over.
    pub fn result(&self) -> Option<i32> {
        let passed = Self { black_to_move: !self.black_to_move, ..self.clone() };
        let count = |cell| self.cells().matches(cell).count() as i32;
        let lead = count('X') - count('O');
        (self.allows("pass") && passed.allows("pass")).then(|| lead + lead.signum() * count('-'))
    }
}
