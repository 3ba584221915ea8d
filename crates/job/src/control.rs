//! Watching and stopping long work.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Progress is passed on at most this often, so that reporting it costs the work nothing.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// How a front end writes the name of a setting in messages, such as `--min-games` for `min_games`.
pub type Spelling = fn(&str) -> String;

/// Something that an operation has to say while it works.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// How far the present step is.
    Progress(Progress<'a>),
    /// A remark, such as the seed that was chosen.
    Note(&'a str),
    /// Something that may make the result differ from what was meant.
    Warning(&'a str),
    /// A finished part of the result as text, such as the line of a generation.
    Partial(&'a str),
}

/// How far a step is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is counted, such as "games".
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
    /// The step's name and how it is going. It may be empty.
    pub remark: &'a str,
}

/// The link between an operation and whoever runs it: events go out, and the wish to stop comes in.
/// Clones share both, so one thread can stop another's work.
#[derive(Clone, Default)]
pub struct Control {
    stop: Arc<AtomicBool>,
    cancel: Arc<AtomicBool>,
    listener: Option<Arc<Listener>>,
    spelling: Option<Spelling>,
    step: String,
    last_progress: Arc<Mutex<Option<Instant>>>,
}

type Listener = dyn Fn(Event) + Send + Sync;

impl Control {
    /// A control that nobody listens to.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same control, whose events go to `listener`. It may be called from any thread.
    pub fn on_event(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The same control, whose messages name settings in this `spelling`.
    pub fn spelling(self, spelling: Spelling) -> Self {
        Self { spelling: Some(spelling), ..self }
    }

    /// Asks the operation to save what is finished, and to return. Jobs on a cluster go on.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// As [`Self::stop`], and ends the operation's jobs on a cluster too.
    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::SeqCst);
        self.stop.store(true, Ordering::SeqCst);
    }

    /// Whether it was stopped or cancelled.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Whether it was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::SeqCst)
    }

    /// The flag that [`Self::stop`] raises, for a signal handler or a search.
    pub fn stop_flag(&self) -> &Arc<AtomicBool> {
        &self.stop
    }
}

/// The operations' side.
#[doc(hidden)]
impl Control {
    /// The control for a step of the work, whose progress bears this `name`.
    pub fn step(&self, name: impl Display) -> Self {
        Self { step: format!("{name} "), last_progress: Arc::default(), ..self.clone() }
    }

    /// The control for a step that is to report nothing.
    pub fn quiet(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    /// Reports progress. The `remark` is only put into words if it is passed on.
    pub fn progress(
        &self,
        unit: &'static str,
        done: u64,
        total: impl Into<Option<u64>>,
        remark: impl Display,
    ) {
        let (Some(listener), Ok(mut last)) = (&self.listener, self.last_progress.try_lock()) else {
            return;
        };
        let total = total.into();
        if last.is_none_or(|last| last.elapsed() >= PROGRESS_INTERVAL) || total == Some(done) {
            *last = Some(Instant::now());
            let remark = format!("{}{remark}", self.step);
            listener(Event::Progress(Progress { unit, done, total, remark: remark.trim_end() }));
        }
    }

    /// Sends an [`Event::Note`].
    pub fn note(&self, text: impl Display) {
        self.listener.iter().for_each(|tell| tell(Event::Note(&self.spelled(&text))));
    }

    /// Sends an [`Event::Warning`].
    pub fn warn(&self, text: impl Display) {
        self.listener.iter().for_each(|tell| tell(Event::Warning(&self.spelled(&text))));
    }

    /// Sends an [`Event::Partial`].
    pub fn partial(&self, text: impl Display) {
        self.listener.iter().for_each(|tell| tell(Event::Partial(&text.to_string())));
    }

    /// A message as the front end would show it.
    pub fn spelled(&self, text: impl Display) -> String {
        spell(&text.to_string(), self.spelling)
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("is_stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}

/// Messages below the front ends mark a setting's name as in `‹min_games›`, since only a command
/// line has flags. This writes those in a front end's `spelling`, or else between backticks.
///
/// ```
/// # use outflank_job::spell;
/// assert_eq!(spell("lower ‹min_games›", None), "lower `min_games`");
/// assert_eq!(spell("give ‹seed›, ‹A B›", Some(|name| format!("--{name}"))), "give --seed, ‹A B›");
/// ```
pub fn spell(text: &str, spelling: Option<Spelling>) -> String {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let mut parts = text.split('‹');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once('›').filter(|(name, _)| is_name(name)) {
        Some((name, rest)) => {
            text + &spelling.map_or_else(|| format!("`{name}`"), |it| it(name)) + rest
        }
        None => text + "‹" + part,
    })
}
