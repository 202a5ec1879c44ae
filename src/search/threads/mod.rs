//! The threads of a search, and how they divide a node.

mod shared;
mod split;
mod task;
mod worker;

pub(super) use shared::{SearchShared, SplitStack};
pub(super) use split::ChildSearch;
pub(super) use task::{NodeResult, Task};
pub(super) use worker::{Context, Stopped, ThreadData, Worker};
