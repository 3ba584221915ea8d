//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

static ASKED: AtomicBool = AtomicBool::new(false);

/// The status with which a shell reports death by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// A flag that the first signal raises, so that work can be saved. The second exits at once.
pub fn flag() -> Result<&'static AtomicBool> {
    let handler = || {
        if ASKED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
        crate::output::note("stopping; Ctrl-C again quits at once");
    };
    ctrlc::set_handler(handler).context("listening for Ctrl-C")?;
    Ok(&ASKED)
}

/// Fails if a signal cut the work short, so that a script does not take it for done. `advice`
/// says how to go on.
pub fn check(advice: &str) -> Result<()> {
    if ASKED.load(Ordering::Relaxed) {
        bail!("interrupted; {advice}");
    }
    Ok(())
}
