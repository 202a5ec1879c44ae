//! The `outflank` command.

use std::ffi::OsString;
use std::process;

use pyo3::prelude::*;

/// Runs the program with `sys.argv`, and ends the process with its status.
#[pyfunction]
pub(crate) fn run_program(py: Python, mut args: Vec<OsString>, own_args: usize) {
    // Windows leaves wildcards to the program, and only the command line shows which were quoted.
    if cfg!(windows) {
        args = args.into_iter().take(1).chain(wild::args_os().skip(own_args + 1)).collect();
    }
    py.detach(|| process::exit(outflank::run(args).into()))
}
