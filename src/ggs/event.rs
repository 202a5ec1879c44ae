//! What the user is told. Scores are for us, in discs.

use std::fmt;

use serde::Serialize;

use super::command::Command;
use super::message::Number;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Event {
    LoggedIn {
        server: String,
        login: String,
    },
    Disconnected {
        cause: String,
        pause: f64,
    },
    Offered {
        offer: String,
    },
    Accepted {
        from: String,
        r#type: String,
    },
    Declined {
        from: String,
        reason: String,
    },
    Started {
        r#match: Number,
        r#type: String,
        opponent: String,
    },
    Joined {
        game: String,
        color: Option<String>,
        moves: usize,
        komi: Option<f64>,
    },
    /// The score is the mover's own, and the clock is what the mover has left.
    Move {
        game: String,
        player: String,
        r#move: String,
        score: Option<f64>,
        time: f64,
        clock: f64,
    },
    GameOver {
        game: String,
        score: f64,
    },
    /// In synchro, the score is the mean of the two games.
    Finished {
        opponent: String,
        r#type: String,
        score: f64,
    },
    Unfinished {
        opponent: String,
        can_resume: bool,
    },
    Stored {
        file: String,
        games: usize,
    },
    Said {
        from: String,
        text: String,
    },
    Notice {
        text: String,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LoggedIn { server, login } => write!(f, "logged in to {server} as {login}"),
            Self::Disconnected { cause, pause } => write!(f, "{cause}; trying again in {pause} s"),
            Self::Offered { offer } => write!(f, "offered {offer}"),
            Self::Accepted { from, r#type } => write!(f, "accepted {type} from {from}"),
            Self::Declined { from, reason } => write!(f, "declined an offer from {from}: {reason}"),
            Self::Started { r#match, r#type, opponent } => {
                write!(f, "match .{match}: {type} against {opponent}")
            }
            Self::Joined { game, color: None, .. } => {
                write!(f, "{game} bidding for the first move")
            }
            Self::Joined { game, color: Some(color), moves, komi } => {
                write!(f, "{game} playing {color} from move {}", moves + 1)?;
                komi.map_or(Ok(()), |komi| write!(f, ", komi {komi}"))
            }
            Self::Move { game, player, r#move, score, time, clock } => {
                write!(f, "{game} {player} plays {move}")?;
                score.map_or(Ok(()), |score| write!(f, " ({score:+.2})"))?;
                write!(f, " in {time:.2} s, {} left", minutes(*clock))
            }
            Self::GameOver { game, score } => write!(f, "{game} ends {score:+.2}"),
            Self::Finished { opponent, r#type, score } => {
                let verb = if *score > 0.0 {
                    "won"
                } else if *score < 0.0 {
                    "lost"
                } else {
                    "drew"
                };
                write!(f, "{verb} {type} against {opponent}: {score:+.2}")
            }
            Self::Unfinished { opponent, can_resume: true } => {
                write!(f, "the match against {opponent} is interrupted, and will be carried on")
            }
            Self::Unfinished { opponent, can_resume: false } => {
                write!(f, "the match against {opponent} is void: it was unrated or aborted")
            }
            Self::Stored { file, games: 1 } => write!(f, "stored 1 game in {file}"),
            Self::Stored { file, games } => write!(f, "stored {games} games in {file}"),
            Self::Said { from, text } => write!(f, "{from} says: {text}"),
            Self::Notice { text } => f.write_str(text),
        }
    }
}

/// As `1:05`, rounded down.
pub(super) fn minutes(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}

/// What a step has for the server and for the user.
#[derive(Default)]
pub(super) struct Outbox {
    pub(super) commands: Vec<Command>,
    pub(super) events: Vec<Event>,
}

impl Outbox {
    pub(super) fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(super) fn report(&mut self, event: Event) {
        self.events.push(event);
    }

    pub(super) fn notice(&mut self, text: impl fmt::Display) {
        self.report(Event::Notice { text: text.to_string() });
    }
}
