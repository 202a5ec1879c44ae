//! Keeps an engine, and whatever it starts, from outliving the match.
//!
//! A referee that is killed cannot clean up. So each engine joins the process group of a small
//! process that waits on a pipe from the referee, and kills the group when the pipe closes.
//! The group also keeps the terminal's Ctrl-C from the engine, where it would look like a crash.

use tokio::process::{Child, Command};

/// Empty on Windows, or without `/bin/sh`. Only the engine itself is killed there.
pub(super) struct ProcessGroup(Option<Child>);

impl ProcessGroup {
    #[cfg(unix)]
    pub(super) fn around(engine: &mut Command) -> Self {
        use std::process::Stdio;

        const SCRIPT: &str = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let leader = command.spawn().ok();
        engine.process_group(leader.as_ref().and_then(Child::id).map_or(0, u32::cast_signed));
        Self(leader)
    }

    #[cfg(windows)]
    pub(super) fn around(engine: &mut Command) -> Self {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        engine.creation_flags(CREATE_NEW_PROCESS_GROUP);
        Self(None)
    }

    /// Kills the group now. Waiting for a child closes its input first.
    pub(super) async fn kill(&mut self) {
        if let Some(leader) = &mut self.0 {
            leader.wait().await.ok();
        }
    }
}
