//! Progress on stderr: a bar on a terminal, and a plain line now and then otherwise.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{count, note};

const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
const TEMPLATE: &str = "{bar:24} {human_pos}/{human_len} {prefix} [{elapsed}] {wide_msg}";
const OPEN_TEMPLATE: &str = "{human_pos} {prefix} [{elapsed}]";

/// The progress of one command. The bar is wiped when this is dropped.
pub struct Progress {
    bar: Option<ProgressBar>,
    unit: &'static str,
    last_line: Instant,
    steps: u64,
}

impl Progress {
    /// Progress that is counted in `unit`, such as "games".
    pub fn new(unit: &'static str) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            ProgressBar::new(0).with_style(style).with_prefix(unit)
        });
        Self { bar, unit, last_line: Instant::now(), steps: 0 }
    }

    /// Progress through an unknown amount of work, which goes by [`Progress::step`].
    pub fn open_ended(unit: &'static str) -> Self {
        let progress = Self::new(unit);
        let style = ProgressStyle::with_template(OPEN_TEMPLATE).expect("the template is valid");
        progress.bar.iter().for_each(|bar| bar.set_style(style.clone()));
        progress
    }

    /// Counts one more unit.
    pub fn step(&mut self) {
        self.steps += 1;
        if let Some(bar) = &self.bar {
            bar.inc(1);
        } else if self.last_line.elapsed() >= PLAIN_INTERVAL {
            self.last_line = Instant::now();
            note(format_args!("{} {}", count(self.steps), self.unit));
        }
    }

    /// Shows how far the work is, with a `remark` that may be empty.
    pub fn update(&mut self, done: u64, total: u64, remark: &str) {
        if let Some(bar) = &self.bar {
            bar.set_length(total);
            bar.set_position(done);
            bar.set_message(remark.to_owned());
        } else if self.last_line.elapsed() >= PLAIN_INTERVAL {
            self.last_line = Instant::now();
            note(format!("{}/{} {} {remark}", count(done), count(total), self.unit).trim_end());
        }
    }

    /// Runs `print` with the bar out of its way.
    pub fn aside<T>(&mut self, print: impl FnOnce() -> T) -> T {
        self.last_line = Instant::now();
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
