//! Ctrl-C and SIGTERM. A hang-up is left alone, so that `nohup` works.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail};

static ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static CTRL_C: AtomicBool = AtomicBool::new(false);
static LISTENING: AtomicBool = AtomicBool::new(false);

/// The status with which a shell reports death by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// A flag that either signal raises, so that work can be saved. A second Ctrl-C exits at once.
pub fn flag() -> Result<&'static AtomicBool> {
    let handler = || {
        if CTRL_C.swap(true, Ordering::SeqCst) {
            std::process::exit(INTERRUPTED);
        }
        crate::output::note("stopping; Ctrl-C again quits at once");
        ASKED.store(true, Ordering::SeqCst);
    };
    if !LISTENING.swap(true, Ordering::Relaxed) {
        ctrlc::set_handler(handler).context("listening for Ctrl-C")?;
        signal_hook::flag::register(signal_hook::consts::SIGTERM, ASKED.clone())
            .context("listening for SIGTERM")?;
    }
    Ok(&ASKED)
}

/// Whether the user has asked to stop, and not the system.
pub fn is_ctrl_c() -> bool {
    CTRL_C.load(Ordering::SeqCst)
}

/// Fails if a signal cut the work short, so that a script does not take it for done. `advice`
/// says how to go on.
pub fn check(advice: &str) -> Result<()> {
    if ASKED.load(Ordering::Relaxed) {
        bail!("interrupted; {advice}");
    }
    Ok(())
}

/// Lets a write past the user's limit on the size of files fail as on a full disk. Otherwise it
/// would end the process without a word.
pub fn survive_file_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
