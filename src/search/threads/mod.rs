//! The threads of a search, and how they divide a node.

mod pool;
mod scheduler;
mod shared;
mod simulation;
mod split;
mod task;
mod worker;

pub(super) use pool::HelperPool;
pub(super) use scheduler::Scheduler;
pub(super) use shared::{SearchShared, SplitStack};
pub(super) use split::ChildSearch;
pub(super) use task::{NodeResult, Task};
pub(super) use worker::{Context, Stopped, ThreadData, Worker};
