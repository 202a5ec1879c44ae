//! The lines that a person types, until the input ends or Ctrl-C is pressed.

use std::io::{self, BufRead};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use crate::game::Cancel;
use crate::jobs::on_stop;
use crate::protocol::LineSplitter;

/// None for the end of the input.
type Typed = io::Result<Option<String>>;

pub(crate) struct Keyboard {
    lines: Receiver<Typed>,
    interrupt: Cancel,
}

impl Keyboard {
    /// Standard input gets a thread, since a signal does not end a read.
    pub(crate) fn listen() -> io::Result<Self> {
        let (sender, lines) = sync_channel(1);
        let interrupt = Cancel::default();
        let (raised, waker) = (interrupt.clone(), sender.clone());
        on_stop(None, move || {
            raised.cancel();
            // If the channel is full, nobody is waiting on it.
            waker.try_send(Ok(None)).ok();
        })?;
        thread::Builder::new().spawn(move || {
            let (mut input, mut splitter) = (io::stdin().lock(), LineSplitter::default());
            loop {
                let typed = read_line(&mut input, &mut splitter);
                let is_last = !matches!(typed, Ok(Some(_)));
                if sender.send(typed).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self { lines, interrupt })
    }

    /// Raised by Ctrl-C, or by a termination.
    pub(super) fn interrupt(&self) -> &Cancel {
        &self.interrupt
    }

    pub(super) fn next_line(&self) -> Typed {
        if self.interrupt.is_cancelled() { Ok(None) } else { self.lines.recv().unwrap_or(Ok(None)) }
    }
}

fn read_line(input: &mut impl BufRead, splitter: &mut LineSplitter) -> Typed {
    loop {
        let mut rest = input.fill_buf()?;
        let available = rest.len();
        let line = if available == 0 { splitter.finish() } else { splitter.next_line(&mut rest) };
        let taken = available - rest.len();
        input.consume(taken);
        if line.is_some() || available == 0 {
            return line.transpose().map_err(io::Error::other);
        }
    }
}
