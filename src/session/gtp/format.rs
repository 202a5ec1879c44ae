//! A position in the words and pictures of GTP's replies. None of them holds a blank line.

use std::cmp::Ordering;

use crate::board::{Color, Position, Square, squares};

fn row(position: &Position, index: usize) -> String {
    let width = position.rules().size.width();
    let cells = (0..width).filter_map(|column| Square::at(column, index));
    let letters = cells.map(|square| match position.disc_at(square) {
        Some(Color::Black) => "X",
        Some(Color::White) => "O",
        None => ".",
    });
    letters.collect::<Vec<_>>().join(" ")
}

fn disc_counts(position: &Position) -> [u32; 2] {
    [Color::Black, Color::White].map(|color| position.discs(color).count_ones())
}

/// For people: labelled, with row 1 on top, and starting on a line of its own.
pub(super) fn diagram(position: &Position) -> String {
    let width = position.rules().size.width();
    let columns = &"A B C D E F G H"[..2 * width - 1];
    let rows: Vec<_> = (0..width).map(|at| format!("{} {}", at + 1, row(position, at))).collect();
    let [black, white] = disc_counts(position);
    let state = match position.side() {
        _ if position.is_over() => "the game is over".to_owned(),
        side if position.must_pass() => format!("{side} must pass"),
        side => format!("{side} to move"),
    };
    format!("\n  {columns}\n{}\nblack (X) {black}, white (O) {white}, {state}", rows.join("\n"))
}

/// For GoGui: bare cells, with row 1 at the bottom.
pub(super) fn gogui_board(position: &Position) -> String {
    let rows = (0..position.rules().size.width()).rev().map(|at| row(position, at));
    rows.collect::<Vec<_>>().join("\n")
}

/// GoGui matches squares in upper case and the pass in lower case.
pub(super) fn gogui_moves(position: &Position) -> String {
    if position.must_pass() {
        return "pass".into();
    }
    let names = squares(position.moves()).map(|square| square.to_string().to_ascii_uppercase());
    names.collect::<Vec<_>>().join(" ")
}

/// `None` while the game goes on.
pub(super) fn final_score(position: &Position) -> Option<String> {
    let margin = position.black_margin();
    position.is_over().then(|| match margin.cmp(&0) {
        Ordering::Greater => format!("B+{margin}"),
        Ordering::Less => format!("W+{}", -margin),
        Ordering::Equal => "0".into(),
    })
}

pub(super) fn gogui_result(position: &Position) -> String {
    let margin = position.black_margin();
    let verdict = match margin.cmp(&0) {
        _ if !position.is_over() => "The game is not over".into(),
        Ordering::Greater => format!("Black wins by {margin}"),
        Ordering::Less => format!("White wins by {}", -margin),
        Ordering::Equal => "A draw".into(),
    };
    let [black, white] = disc_counts(position);
    format!("{verdict}: black has {black} discs and white {white}.")
}
