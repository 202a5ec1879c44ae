//! End-to-end tests of the real binary, in one executable to save link time.

mod options;
mod perft;
mod support;
