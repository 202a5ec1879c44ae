//! XBoard as Edax speaks it; see `protocol-spec/xboard.md`. We only ever take the engine's side.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::combinator::opt;

use super::SyntaxError;
use super::edax::{depth_percent, spelled_line, spoken_move};
use super::parse::{
    Parsed, count, decimal, duration, field, from_line, name, read_decimal, seconds, text, unknown,
};
use super::ugi::expand_fen;
use crate::board::{Color, Move, Position, Square};
use crate::game::{Certainty, Clock, MAX_LEVEL, Overtime};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// It needs neither action nor reply.
    Nothing,
    ProtocolVersion(u32),
    /// Whether it is `alien`, in which the engine sends the board after each move.
    Variant(bool),
    New,
    /// The cells from a1 and the side to move.
    SetBoard(String),
    Move(Move),
    Force,
    Go,
    PlayOther,
    MoveNow,
    /// Takes back this many moves, passes included.
    Undo(usize),
    MoveTime(Duration),
    Depth(u8),
    TimeControl(Clock),
    /// What is left on the engine's clock.
    Time(Duration),
    /// The nodes that count as a second; 0 for the real time.
    NodeRate(u64),
    Ping(String),
    Post(bool),
    Ponder(bool),
    Memory(usize),
    Cores(usize),
    Hint,
    Book,
    Analyze(bool),
    Status,
    Quit,
}

/// FEN has the last row first, `p` for black and `P` for white.
fn fen(input: &str) -> Parsed<'_, String> {
    let is_fen = |rows: &&str| {
        rows.contains('/') && rows.chars().all(|letter| "pP/12345678".contains(letter))
    };
    let rows = field("rows of p, P and digits", |found| Some(found).filter(is_fen));
    let side = field("b or w", |found| ["b", "w"].contains(&found).then_some(found));
    let (_, (rows, side)) = (rows, side).parse(input)?;
    let rows = rows.rsplit('/').collect::<Vec<_>>().join("/").replace('p', "X").replace('P', "O");
    Ok(("", expand_fen(&format!("{rows} {side}")).map_err(nom::Err::Error)?))
}

fn time_control(input: &str) -> Parsed<'_, Clock> {
    let base = field("minutes, or minutes:seconds", |found| {
        let (minutes, seconds) = found.split_once(':').unwrap_or((found, "0"));
        Some(duration(60.0 * read_decimal(minutes)? + read_decimal(seconds)?))
    });
    let (input, (moves, period, increment)) = (count(u32::MAX), base, seconds).parse(input)?;
    let overtime = (moves > 0).then_some(Overtime { period, moves });
    Ok((input, Clock { overtime, moves_due: moves, ..Clock::new(period, increment) }))
}

fn variant(input: &str) -> Parsed<'_, bool> {
    field("reversi or alien", |found| match found.to_ascii_lowercase().as_str() {
        "reversi" => Some(false),
        "alien" => Some(true),
        _ => None,
    })(input)
}

fn command(input: &str) -> Parsed<'_, Command> {
    let (input, Some(name)) = opt(name).parse(input)? else { return Ok(("", Command::Nothing)) };
    let command = match name.as_str() {
        "xboard" | "accepted" | "rejected" | "random" | "draw" | "rating" | "ics" | "computer"
        | "name" | "otim" => Command::Nothing,
        comment if comment.starts_with('#') => Command::Nothing,
        "protover" => Command::ProtocolVersion(count(u32::MAX)(input)?.1),
        "variant" => Command::Variant(variant(input)?.1),
        "new" => Command::New,
        "setboard" => Command::SetBoard(fen(input)?.1),
        "usermove" => Command::Move(field("a move", spoken_move)(input).or_else(|_| unknown())?.1),
        "force" | "result" => Command::Force,
        "go" => Command::Go,
        "playother" => Command::PlayOther,
        "?" => Command::MoveNow,
        "undo" => Command::Undo(1),
        "remove" => Command::Undo(2),
        "st" => Command::MoveTime(seconds(input)?.1),
        "sd" => Command::Depth(count(MAX_LEVEL)(input)?.1),
        "level" => Command::TimeControl(time_control(input)?.1),
        "time" => Command::Time(duration(decimal(input)?.1 / 100.0)),
        "nps" => Command::NodeRate(count(u64::MAX)(input)?.1),
        "ping" => Command::Ping(text(input)?.1),
        "post" | "nopost" => Command::Post(name == "post"),
        "hard" | "easy" => Command::Ponder(name == "hard"),
        "memory" => Command::Memory(count(usize::MAX)(input)?.1),
        "cores" => Command::Cores(count(usize::MAX)(input)?.1),
        "hint" => Command::Hint,
        "bk" => Command::Book,
        "analyze" | "exit" => Command::Analyze(name == "analyze"),
        "." => Command::Status,
        "quit" | "q" => Command::Quit,
        word => spoken_move(word).map_or_else(unknown, |at| Ok(("", Command::Move(at))))?.1,
    };
    // Whatever follows a command is ignored.
    Ok(("", command))
}

from_line!(Command, command);

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Work {
    pub(crate) depth: u8,
    pub(crate) time: Duration,
    pub(crate) nodes: u64,
}

/// None is an empty line, at which OthelloTk stops reading.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    /// With the engine's name.
    Features(String),
    Setup(Position),
    Move(Move),
    Hint(Move),
    /// Scores are in hundredths of a disc for the side to move, here and in `Thinking`.
    Book(Vec<(Move, i32)>),
    Thinking {
        work: Work,
        score: i32,
        certainty: Certainty,
        side: Color,
        variation: Vec<Move>,
    },
    /// With the number of legal moves.
    Status(Work, u32),
    Pong(String),
    /// Of a finished game.
    Result(Position),
    Illegal(String),
    Error {
        cause: String,
        line: String,
    },
}

impl Reply {
    /// The protocol does not tell an unknown word from a move that cannot be read.
    pub(crate) fn refusal(error: &SyntaxError, line: String) -> Self {
        match error {
            SyntaxError::Unknown => Self::Illegal(line),
            _ => Self::Error { cause: error.to_string(), line },
        }
    }
}

fn drop_of(played: Move) -> String {
    played.square().map_or("@@@@".into(), |square| format!("P@{square}"))
}

fn fen_of(position: &Position) -> String {
    let width = position.rules().size.width();
    let row = |row| {
        let cell = |square| match position.disc_at(square) {
            Some(Color::Black) => 'p',
            Some(Color::White) => 'P',
            None => '-',
        };
        let cells = (0..width).filter_map(|column| Square::at(column, row)).map(cell).collect();
        let shorten = |cells: String, run| cells.replace(&"-".repeat(run), &run.to_string());
        (1..=width).rev().fold(cells, shorten)
    };
    let side = if position.side() == Color::Black { 'b' } else { 'w' };
    format!("{} {side} - - 0 1", (0..width).rev().map(row).collect::<Vec<_>>().join("/"))
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = |time: &Duration| time.as_millis() / 10;
        match self {
            Self::Features(name) => write!(
                f,
                "feature setboard=1 playother=1 ping=1 draw=0 sigint=0 sigterm=0 analyze=1 \
                 myname=\"{name}\" variants=\"reversi\" colors=0 nps=1 memory=1 smp=1 done=1"
            ),
            Self::Setup(position) => write!(f, "setup (P.....p.....) {}", fen_of(position)),
            Self::Move(played) => write!(f, "move {}", drop_of(*played)),
            Self::Hint(played) => write!(f, "Hint:{}", drop_of(*played)),
            Self::Book(moves) => {
                f.write_str("\tBook:")?;
                moves.iter().try_for_each(|&(each, score)| write!(f, " {}:{score}", drop_of(each)))
            }
            Self::Thinking {
                work: Work { depth, time, nodes },
                score,
                certainty,
                side,
                variation,
            } => {
                write!(f, "{depth:2} {score:4} {:6} {nodes:10} ", hundredths(time))?;
                depth_percent(*certainty).map_or(Ok(()), |percent| write!(f, "@{percent}% "))?;
                let line = spelled_line(variation, *side);
                if *certainty == Certainty::Book {
                    write!(f, "({line})")
                } else {
                    f.write_str(&line)
                }
            }
            Self::Status(Work { depth, time, nodes }, moves) => {
                write!(f, "stat01: {} {nodes} {depth} 0 {moves}", hundredths(time))
            }
            Self::Pong(token) => write!(f, "pong {token}"),
            Self::Result(position) => {
                let [black, white] =
                    [Color::Black, Color::White].map(|side| position.discs(side).count_ones());
                match position.black_margin().cmp(&0) {
                    Ordering::Less => write!(f, "1-0 {{White wins {white}-{black}}}"),
                    Ordering::Greater => write!(f, "0-1 {{Black wins {black}-{white}}}"),
                    Ordering::Equal => write!(f, "1/2-1/2 {{Draw {white}-{black}}}"),
                }
            }
            Self::Illegal(line) => write!(f, "Illegal move: {line}"),
            Self::Error { cause, line } => write!(f, "Error ({cause}): {line}"),
        }
    }
}
