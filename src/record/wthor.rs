//! WTHOR, the French federation's binary archive: a file of games, and two lists of names.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::transcript::not_a_move;
use super::{BadRecord, PerfectPlay, Record, RecordError, Source};
use crate::board::{Move, Position, RuleSet, Rules, Size, Square};
use crate::game::Game;

/// Of the lists of players and of tournaments.
pub(crate) const NAME_ENDINGS: [&str; 2] = ["JOU", "TRN"];

pub(super) const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;

/// Whether a file that starts with `byte` may be WTHOR's. Its first byte is the century.
pub(super) fn may_start(byte: u8) -> bool {
    matches!(byte, 19..=21)
}

pub(super) struct Header {
    games: u32,
    names: u16,
    year: u16,
    width: u8,
    has_puzzles: bool,
    solved_empties: u8,
}

impl Header {
    /// `None` if the bytes are not a header, which starts with a date.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes: &[u8; HEADER_BYTES] = bytes.try_into().ok()?;
        let is_dated = may_start(bytes[0]) && bytes[1] < 100 && bytes[2] <= 12 && bytes[3] <= 31;
        is_dated.then(|| Self {
            games: u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]),
            names: u16::from_le_bytes([bytes[8], bytes[9]]),
            year: u16::from_le_bytes([bytes[10], bytes[11]]),
            width: bytes[12],
            has_puzzles: bytes[13] == 1,
            solved_empties: if bytes[14] == 0 { 22 } else { bytes[14] },
        })
    }

    fn refusal(&self) -> Option<&'static str> {
        if self.has_puzzles {
            Some("it holds WTHOR's puzzles, and only its games are supported")
        } else if self.games == 0 && self.names > 0 {
            Some("it is one of WTHOR's lists of names; give the .wtb file of games beside it")
        } else if !matches!(self.width, 0 | 8) {
            Some("only WTHOR's 8x8 games are supported")
        } else {
            None
        }
    }
}

#[derive(Default)]
struct Names(Vec<Vec<u8>>);

impl Names {
    /// Reads `WTHOR.ENDING` or else `WTH.ENDING`, in either case. Games are of use without it.
    fn load(folder: &Path, ending: &str, width: usize) -> io::Result<Self> {
        let found = ["WTHOR", "WTH"].into_iter().find_map(|stem| {
            let name = format!("{stem}.{ending}");
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let named = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&name));
            Some((named.map(|entry| entry.path()).min()?, name))
        });
        let Some((path, name)) = found else { return Ok(Self::default()) };
        let failed =
            |cause: &dyn ToString| io::Error::other(format!("{name}: {}", cause.to_string()));
        let (mut bytes, most) = (Vec::new(), (HEADER_BYTES + (width << u16::BITS)) as u64);
        let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
        read.map_err(|cause| failed(&cause))?;
        let split = bytes.split_at_checked(HEADER_BYTES);
        let (_, names) = split
            .filter(|(header, _)| Header::parse(header).is_some())
            .ok_or_else(|| failed(&"it is not a WTHOR list of names"))?;
        let name = |padded: &[u8]| padded.iter().copied().take_while(|&byte| byte != 0).collect();
        Ok(Self(names.chunks_exact(width).map(name).collect()))
    }

    fn get(&self, index: [u8; 2], encoding: &'static Encoding) -> String {
        let bytes = self.0.get(usize::from(u16::from_le_bytes(index)));
        let (name, _) = encoding.decode_without_bom_handling(bytes.map_or(&[], Vec::as_slice));
        if name.trim() == "???" { "" } else { name.trim() }.into()
    }
}

pub(super) struct Archive {
    source: BufReader<Source>,
    header: Header,
    players: Names,
    tournaments: Names,
    /// That of the names.
    pub(super) encoding: &'static Encoding,
    set: RuleSet,
    /// How many more games the header promises.
    owed: u32,
}

impl Archive {
    /// `source` stands after the header. The names are looked for in `folder`.
    pub(super) fn open(
        header: Header,
        source: Source,
        folder: Option<&Path>,
        set: RuleSet,
    ) -> io::Result<Self> {
        if let Some(cause) = header.refusal() {
            return Err(io::Error::other(cause));
        }
        let [players, tournaments] = NAME_ENDINGS;
        let names = |name, width| folder.map(|folder| Names::load(folder, name, width)).transpose();
        Ok(Self {
            source: BufReader::new(source),
            owed: header.games,
            header,
            players: names(players, 20)?.unwrap_or_default(),
            tournaments: names(tournaments, 26)?.unwrap_or_default(),
            encoding: WINDOWS_1252,
            set,
        })
    }

    pub(super) fn note(&self) -> Option<&'static str> {
        match (self.players.0.is_empty(), self.tournaments.0.is_empty()) {
            (true, true) => {
                Some("no WTHOR.JOU and WTHOR.TRN lie beside it, so its games have no names")
            }
            (true, false) => Some("no WTHOR.JOU lies beside it, so its players have no names"),
            (false, true) => Some("no WTHOR.TRN lies beside it, so its tournaments have no names"),
            (false, false) => None,
        }
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Result<Record, BadRecord>>> {
        let mut bytes = Vec::with_capacity(GAME_BYTES);
        self.source.by_ref().take(GAME_BYTES as u64).read_to_end(&mut bytes)?;
        let Ok(bytes) = bytes.as_slice().try_into() else {
            let is_cut_short = std::mem::take(&mut self.owed) > 0 || !bytes.is_empty();
            return Ok(is_cut_short.then_some(Err(RecordError::CutShort.into())));
        };
        self.owed = self.owed.saturating_sub(1);
        Ok(Some(self.record(bytes)))
    }

    fn record(&self, bytes: &[u8; GAME_BYTES]) -> Result<Record, BadRecord> {
        let (&[event @ .., b0, b1, w0, w1, discs, perfect_discs], moves) =
            bytes.split_first_chunk::<8>().expect("a game is longer than its head");
        let mut game = Game::new(Position::start(Rules { size: Size::Eight, set: self.set }));
        let length = moves.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
        let played = moves[..length].iter().try_for_each(|&code| {
            let [row, column] = [code / 10, code % 10].map(|from_one| from_one.wrapping_sub(1));
            let square = Square::at(column.into(), row.into());
            let square = square.ok_or_else(|| not_a_move(&game, &code.to_string()))?;
            Ok(game.replay(Move::Place(square))?)
        });
        let margin = |black_discs: u8| (black_discs <= 64).then(|| 2 * i32::from(black_discs) - 64);
        let mut record = Record::from(game);
        record.event = self.tournaments.get(event, self.encoding);
        record.black.name = self.players.get([b0, b1], self.encoding);
        record.white.name = self.players.get([w0, w1], self.encoding);
        if self.header.year != 0 {
            record.date = self.header.year.to_string();
        }
        record.result = margin(discs).map(f64::from);
        let empties = self.header.solved_empties;
        record.perfect_play = margin(perfect_discs).map(|margin| PerfectPlay { empties, margin });
        record.look_for_xot(&record.event.clone());
        record.unless(played.err())
    }
}
