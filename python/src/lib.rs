//! `outflank._native`: the library's API for Python. The package's Python files give the engine its
//! keywords and its results their classes, and `_native.pyi` has the types.

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter: build with `--profile wheel`");

mod arguments;
mod engine;
mod errors;
mod interrupt;
mod position;
mod program;
mod records;
mod results;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::engine::{Engine, Limits};
    #[pymodule_export]
    use crate::position::{Position, move_symmetries};
    #[pymodule_export]
    use crate::program::run_program;
    #[pymodule_export]
    use crate::records::{Record, Records, format_records};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
