//! The whole server, from bytes in to replies out.

use std::io::{self, Cursor, Read};
use std::time::Duration;

use crate::board::Rules;
use crate::engine::Settings;
use crate::protocol::{ServerProtocol, gtp};
use crate::session::{Choice, Config, EdaxOptions, Streams, serve_streams};

/// Each protocol, with a line that ends any search.
const PROTOCOLS: [(ServerProtocol, &str); 6] = [
    (ServerProtocol::Gtp, gtp::INTERRUPT),
    (ServerProtocol::Nboard, "ping 1"),
    (ServerProtocol::Ugi, "stop"),
    (ServerProtocol::Cassio, "ENGINE-PROTOCOL stop"),
    (ServerProtocol::Edax, "stop"),
    (ServerProtocol::Xboard, "?"),
];

/// A client that says nothing for a while.
struct Pause(Duration);

impl Read for Pause {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        std::thread::sleep(self.0);
        Ok(0)
    }
}

/// Commands must find no file outside the fuzzer's folder. Control characters do not part words.
fn may_name_a_distant_file(protocol: ServerProtocol, said: &[u8]) -> bool {
    let visible = said.iter().filter(|byte| byte.is_ascii_graphic());
    let text: String = visible.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let names_files = text.contains("loadsgf") || text.contains("setoption");
    text.contains('/') && (names_files || protocol == ServerProtocol::Edax)
}

/// The first byte picks the protocol and how long searches get. The rest is what the client says.
pub fn session(bytes: &[u8]) {
    let Some((&choice, said)) = bytes.split_first() else { return };
    let (protocol, interrupt) = PROTOCOLS[usize::from(choice) % PROTOCOLS.len()];
    if may_name_a_distant_file(protocol, said) {
        return;
    }
    let source = Cursor::new([said, b"\n"].concat())
        .chain(Pause(Duration::from_micros(250) * u32::from(choice / 6 % 8)))
        .chain(Cursor::new(format!("{interrupt}\n")));
    let settings = Settings {
        threads: 2,
        hash_mib: 1,
        level: Some(2),
        ponder: choice >= 128,
        seed: Some(1),
        ..Settings::default()
    };
    let config = Config {
        choice: Choice::Fixed(protocol),
        options: EdaxOptions::new(settings),
        threads_chosen: true,
        rules: Rules::STANDARD,
        save: Box::new(|_, _, _| Ok(())),
    };

    let mut replies = Vec::new();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let mut streams = Streams { stdout: &mut replies, stderr: &mut io::sink() };
    runtime.block_on(serve_streams(config, Box::new(source), &mut streams)).unwrap();
    let replies = String::from_utf8(replies).unwrap();
    assert!(!replies.contains(|letter: char| letter.is_control() && letter != '\n'), "{replies:?}");
}
