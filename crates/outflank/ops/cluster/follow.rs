//! Watching a folder's jobs. They do not need it: this only shows them, and cancels them.

use std::thread;
use std::time::Duration;

use outflank_cluster::{End, JobFolder, Queue, Request};

use super::folder_progress::FolderProgress;
use super::status::Jobs;
use crate::ops::prelude::*;

/// Slurm is asked after a tenth of the time since the last news, within these bounds.
const PAUSES: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));
/// A pause is at least so many times as long as the look at the folder before it.
const PAUSE_PER_LOOK: u32 = 20;
/// How long Slurm may fail to answer, as when its controller restarts.
const OUTAGE: Duration = Duration::from_secs(15 * 60);
/// How often a chain that has vanished, such as by `scancel`, is begun again.
const RESTARTS: u32 = 2;

/// Shows the jobs of `folder` until they are done, and gives their result. The first so many lines
/// of news are `old`.
pub fn to_the_end(
    folder: &Path,
    job_folder: &JobFolder,
    (request, work): (&Request, &str),
    old: usize,
    control: &Control,
) -> Result<String> {
    let now = Instant::now();
    let mut watch = Watch { folder, job_folder, control, told: old, last_news: now, answered: now };
    let mut restarts = RESTARTS.min(request.retries);
    while !control.is_stopped() {
        let queue = watch.ask()?;
        let pause = watch.show(queue.as_ref());
        if queue.is_some_and(|queue| !queue.is_alive()) {
            match job_folder.end()? {
                Some(End::Done(result)) => return Ok(result),
                Some(End::Failed(why)) => bail!(Cluster, "{why}"),
                None if restarts == 0 => {
                    bail!(Cluster, "the jobs ended early; {}", job_folder.coordinator_trouble())
                }
                None => restarts -= 1,
            }
            if let Some(job) = job_folder.start(request, work)? {
                watch.note(&format!("the jobs ended early; job {job} submitted in their place"));
            }
        }
        let until = Instant::now() + pause;
        while Instant::now() < until && !control.is_stopped() {
            thread::sleep(Duration::from_millis(100));
        }
    }
    ensure!(
        control.is_cancelled(),
        Stopped,
        "interrupted; the jobs go on, and the same command finds them again"
    );
    job_folder.cancel().map_err(|why| Error::from(why).about("the jobs may still be running"))?;
    bail!(Stopped, "interrupted; the jobs are cancelled, and the same command goes on from here")
}

struct Watch<'a> {
    folder: &'a Path,
    job_folder: &'a JobFolder,
    control: &'a Control,
    /// The lines of news that have been passed on.
    told: usize,
    last_news: Instant,
    answered: Instant,
}

impl Watch<'_> {
    /// The jobs, unless Slurm is out of reach for now.
    fn ask(&mut self) -> Result<Option<Queue>> {
        match self.job_folder.queue() {
            Ok(queue) => {
                self.answered = Instant::now();
                Ok(Some(queue))
            }
            Err(_) if self.answered.elapsed() < OUTAGE => Ok(None),
            Err(error) => {
                Err(Error::from(error).about("lost sight of the jobs; the same command finds them"))
            }
        }
    }

    /// Shows the news and how far the folder is, and gives the time until the next look.
    fn show(&mut self, queue: Option<&Queue>) -> Duration {
        for line in self.job_folder.news().iter().skip(self.told) {
            self.note(line);
            self.told += 1;
        }
        let began = Instant::now();
        // Jobs are changing the folder. If something is wrong with it, they will say so.
        if let Ok(progress) = FolderProgress::of(self.folder) {
            let jobs = queue.map_or("Slurm does not answer".into(), |it| Jobs::of(it).to_string());
            let (done, total, stage) = progress.bar();
            self.control.progress("games", done, total, format_args!("({stage}{jobs})"));
        }
        (self.last_news.elapsed() / 10)
            .clamp(PAUSES.0, PAUSES.1)
            .max(PAUSE_PER_LOOK * began.elapsed())
    }

    fn note(&mut self, line: &str) {
        self.control.note(line);
        self.last_news = Instant::now();
    }
}
