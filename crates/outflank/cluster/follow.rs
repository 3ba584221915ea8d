//! Watching a folder's jobs. They do not need it: this only shows them, and cancels them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use outflank_cluster::{Desk, End, Queue, Request};

use crate::status::{Jobs, Standing};
use crate::{interrupt, output, progress::Progress};

/// Slurm is asked after a tenth of the time since the last news, within these bounds.
const PAUSES: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));
/// The share of the time that may go into looking at a large folder is one in so many.
const IDLENESS: u32 = 20;
/// How long Slurm may fail to answer, as when its controller restarts.
const OUTAGE: Duration = Duration::from_secs(15 * 60);
/// How often a chain that has vanished, such as by `scancel`, is begun again.
const RESTARTS: u32 = 2;

/// Shows the jobs of `folder` until they are done, and gives their result. The first so many lines
/// of news are `old`.
pub fn to_the_end(
    folder: &Path,
    desk: &Desk,
    request: &Request,
    old: usize,
    stop: &AtomicBool,
) -> Result<String> {
    let (progress, now) = (Progress::new("games"), Instant::now());
    let mut watch = Watch { folder, desk, progress, told: old, last_news: now, answered: now };
    let mut restarts = RESTARTS.min(request.retries);
    while !stop.load(Ordering::Relaxed) {
        let queue = watch.ask()?;
        let pause = watch.show(queue.as_ref());
        if queue.is_some_and(|queue| !queue.is_alive()) {
            match desk.end()? {
                Some(End::Done(result)) => return Ok(result),
                Some(End::Failed(why)) => bail!("{why}"),
                None if restarts == 0 => bail!("the jobs ended early; {}", desk.lead_trouble()),
                None => restarts -= 1,
            }
            if let Some(job) = desk.start(request)? {
                watch.note(&format!("the jobs ended early; job {job} submitted in their place"));
            }
        }
        let until = Instant::now() + pause;
        while Instant::now() < until && !stop.load(Ordering::Relaxed) {
            thread::sleep(Duration::from_millis(100));
        }
    }
    drop(watch);
    if !interrupt::is_ctrl_c() {
        bail!("interrupted; the jobs go on, and the same command finds them again");
    }
    desk.cancel().context("the jobs may still be running")?;
    bail!("interrupted; the jobs are cancelled, and the same command goes on from here")
}

struct Watch<'a> {
    folder: &'a Path,
    desk: &'a Desk,
    progress: Progress,
    /// The lines of news that have been passed on.
    told: usize,
    last_news: Instant,
    answered: Instant,
}

impl Watch<'_> {
    /// The jobs, unless Slurm is out of reach for now.
    fn ask(&mut self) -> Result<Option<Queue>> {
        match self.desk.queue() {
            Ok(queue) => {
                self.answered = Instant::now();
                Ok(Some(queue))
            }
            Err(_) if self.answered.elapsed() < OUTAGE => Ok(None),
            Err(error) => Err(error).context("lost sight of the jobs; the same command finds them"),
        }
    }

    /// Shows the news and how far the folder is, and gives the time until the next look.
    fn show(&mut self, queue: Option<&Queue>) -> Duration {
        for line in self.desk.news().iter().skip(self.told) {
            self.note(line);
            self.told += 1;
        }
        let began = Instant::now();
        // Jobs are changing the folder. If something is wrong with it, they will say so.
        if let Ok(standing) = Standing::of(self.folder) {
            let jobs = queue.map_or("Slurm does not answer".into(), |it| Jobs::of(it).to_string());
            let (done, total, stage) = standing.bar();
            self.progress.update(done, total, &format!("({stage}{jobs})"));
        }
        (self.last_news.elapsed() / 10).clamp(PAUSES.0, PAUSES.1).max(IDLENESS * began.elapsed())
    }

    fn note(&mut self, line: &str) {
        self.progress.aside(|| output::note(line));
        self.last_news = Instant::now();
    }
}
