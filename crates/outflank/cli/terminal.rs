//! Results on stdout; remarks and progress on stderr. Nothing here panics on a closed pipe, as
//! `println!` does.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::{Control, Event, Progress};

/// Where stderr is no terminal, progress is a plain line this often.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
const TEMPLATE: &str = "{bar:24} {human_pos}/{human_len} {prefix} [{elapsed}] {wide_msg}";
const OPEN_TEMPLATE: &str = "{human_pos} {prefix} [{elapsed}]";

/// What becomes of the parts of a result that come before its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Parts {
    /// They go to stdout, and the work goes on if nobody reads them.
    Shown,
    /// They go to stdout, and are all that the work is for.
    Only,
    /// They go to stderr, as stdout is for JSON.
    Noted,
    /// They are not shown.
    Dropped,
}

/// Shows the events of a [`Control`]. The bar is wiped when this is dropped.
pub struct Terminal {
    pub control: Control,
    screen: Arc<Mutex<Screen>>,
}

struct Screen {
    bar: Option<ProgressBar>,
    last_line: Instant,
}

impl Terminal {
    pub fn new(parts: Parts) -> Self {
        let screen = Arc::new(Mutex::new(Screen { bar: None, last_line: Instant::now() }));
        let shared = screen.clone();
        let show =
            move |event: Event| _ = shared.lock().map(|mut screen| screen.show(event, parts));
        Self { control: Control::new().spelling(flag).on_event(show), screen }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self
            .screen
            .lock()
            .map(|mut screen| screen.bar.take().map(|bar| bar.finish_and_clear()));
    }
}

impl Screen {
    fn show(&mut self, event: Event, parts: Parts) {
        let print = || match event {
            Event::Warning(text) => note(format_args!("warning: {text}")),
            Event::Note(text) => note(text),
            Event::Partial(text) if parts == Parts::Noted => note(text),
            Event::Partial(text) if parts != Parts::Dropped => {
                // Any other failure will come again for the report.
                let is_closed =
                    line(text).is_err_and(|why| why.kind() == io::ErrorKind::BrokenPipe);
                if is_closed && parts == Parts::Only {
                    std::process::exit(0);
                }
            }
            _ => {}
        };
        match (event, &self.bar) {
            (Event::Progress(progress), _) => return self.advance(progress),
            (_, Some(bar)) => bar.suspend(print),
            (_, None) => print(),
        }
        self.last_line = Instant::now();
    }

    fn advance(&mut self, Progress { unit, done, total, remark, .. }: Progress) {
        if io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(ProgressBar::no_length);
            let template = if total.is_some() { TEMPLATE } else { OPEN_TEMPLATE };
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            bar.update(|state| {
                state.set_len(total.unwrap_or(0));
                state.set_pos(done);
            });
            bar.set_prefix(unit);
            bar.set_message(remark.to_owned());
        } else if self.last_line.elapsed() >= PLAIN_INTERVAL {
            self.last_line = Instant::now();
            let total = total.map(|total| format!("/{}", HumanCount(total))).unwrap_or_default();
            note(format!("{}{total} {unit} {remark}", HumanCount(done)).trim_end());
        }
    }
}

/// The flag of a setting.
pub fn flag(setting: &str) -> String {
    format!("--{}", setting.replace('_', "-"))
}

/// Prints a line of results.
pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", text.to_string().trim_end())
}

/// Prints a line to stderr.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Whether stdout is a terminal that shows colours, and its user has not turned them off.
pub fn wants_colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let able = set("TERM").map_or_else(|| set("WT_SESSION").is_some(), |term| term != "dumb");
    io::stdout().is_terminal() && able && set("NO_COLOR").is_none()
}
