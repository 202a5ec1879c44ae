//! End-to-end tests of the real binary, in one executable to save link time.

mod analyze;
mod bench;
mod book;
mod convert;
mod explore;
mod ggs;
mod layers;
mod options;
mod outputs;
mod perft;
mod play;
mod prove;
mod server;
mod solve;
mod solve_files;
mod study;
mod support;
mod tournament;
mod train;
#[cfg(windows)]
mod windows;
