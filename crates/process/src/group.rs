//! A program and all that it starts, which end when we do.
//!
//! On Unix they share a process group with a guard: a shell that waits on a pipe from us and then
//! kills the group. The system closes that pipe however we end, SIGKILL included. The group of
//! its own also keeps a terminal's Ctrl-C from them, which would look like a crash.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

pub(super) struct ProcessGroup {
    pub program: Child,
    _guard: Guard,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let guard = Guard::over(command);
        Ok(Self { program: command.spawn()?, _guard: guard })
    }

    /// How the program ended, if it does by the deadline. This is asked of one that is about to
    /// end, and the standard library has no wait with a time limit.
    pub fn status(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            match self.program.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                ended => return ended.ok().flatten(),
            }
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Nothing more can be done about a process that cannot be killed.
        let _ = self.program.kill().and_then(|()| self.program.wait());
    }
}

struct Guard(Option<Child>);

impl Guard {
    /// Without a shell there is no guard, and only the program itself is ended.
    #[cfg(unix)]
    fn over(command: &mut Command) -> Self {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        const SCRIPT: &str = "trap '' HUP INT TERM; read line; kill -s KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "outflank-guard"]).env_clear().process_group(0);
        let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        command.process_group(guard.as_ref().map_or(0, |guard| guard.id().cast_signed()));
        Self(guard.ok())
    }

    #[cfg(not(unix))]
    fn over(command: &mut Command) -> Self {
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        Self(None)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the guard's pipe first, which sets it off.
        let _ = self.0.as_mut().map(Child::wait);
    }
}
