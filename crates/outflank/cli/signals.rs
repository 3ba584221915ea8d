//! Ctrl-C and SIGTERM. A hang-up is left alone, so that `nohup` works.

use std::io;

use crate::Control;

/// The status with which a shell reports death by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Lets either signal stop the work of `control`, so that it is saved. Ctrl-C also cancels jobs on a
/// cluster, and a second one exits at once.
pub fn listen(control: &Control) -> io::Result<()> {
    let own = control.clone();
    let handler = move || {
        if own.is_cancelled() {
            std::process::exit(INTERRUPTED);
        }
        own.cancel();
        own.note("stopping; Ctrl-C again quits at once");
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)?;
    signal_hook::flag::register(signal_hook::consts::SIGTERM, control.stop_flag().clone()).map(drop)
}

/// Lets a write past the user's limit on the size of files fail as on a full disk. Otherwise it
/// would end the process without a word.
pub fn survive_file_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
