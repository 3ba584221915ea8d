//! Long work as Slurm jobs: submitting it, and doing each job's part.
//!
//! The settings of the work go into the folder as JSON. Each job reads them there, and takes its
//! [`Role`]: a coordinator finds what is missing, and tasks play it.

mod folder_progress;
mod follow;
mod forecast;
mod job;
mod status;
mod work;

use outflank_cluster::{JobFolder, MAX_TASKS, Queue, Request, sbatch_options, usual_tasks};
use outflank_job::Goal;

pub use self::forecast::{Forecast, ForecastReport, seconds_each};
#[cfg(feature = "train")]
pub use self::forecast::{RunForecast, Stage};
use self::job::JobFile;
pub use self::job::{JobConfig, job};
pub use self::status::{StatusConfig, StatusReport, status};
pub use self::work::{ClusterReport, Split, Turn, Work};
use crate::ops::prelude::*;

/// A program that shares out a cluster.
#[derive(Clone, Copy, Debug, ValueEnum)]
#[non_exhaustive]
pub enum Scheduler {
    /// Slurm, from version 20.02
    Slurm,
}

/// How work is sent to a cluster.
#[derive(Args, Clone, Debug, SmartDefault)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterConfig {
    /// Do all work in jobs, with --threads cores each. The folder must be shared with the nodes
    #[arg(long, value_name = "SCHEDULER")]
    pub cluster: Option<Scheduler>,
    /// Options for every sbatch, such as --sbatch='--partition=long --time=4:00:00'
    #[arg(long, value_name = "OPTIONS", requires = "cluster", allow_hyphen_values = true)]
    pub sbatch: Vec<String>,
    /// The tasks of each job array [default: more for more work, up to 1000]
    #[arg(long, value_name = "N", requires = "cluster")]
    pub tasks: Option<u32>,
    /// The most tasks that run at once
    #[arg(long, value_name = "N", requires = "cluster")]
    pub max_jobs: Option<u32>,
    /// If tasks leave games unplayed, how often to submit those again
    #[arg(long, value_name = "N", requires = "cluster", default_value_t = Self::default().retries)]
    #[default(10)]
    pub retries: u32,
    /// Return at once; `outflank status DIR` tells how far the jobs are
    #[arg(long, requires = "cluster")]
    pub detach: bool,
    /// Only time a few games, predict core-hours, bytes and files, and print any job scripts
    #[arg(long)]
    pub dry_run: bool,
    /// The cores of each job, unless that is left to Slurm.
    #[arg(skip)]
    pub cores: Option<usize>,
    /// The `outflank` program on the nodes.
    #[arg(skip)]
    #[default("outflank".into())]
    pub program: PathBuf,
}

/// Has jobs do some `work`, and reports it as its own operation would. With
/// [`detach`](ClusterConfig::detach) or [`dry_run`](ClusterConfig::dry_run) it does not wait.
pub fn on_cluster(work: &Work, config: &ClusterConfig, control: &Control) -> Result<ClusterReport> {
    let (request, before) = (config.request(work.name())?, work.games_so_far()?);
    let report = work.split(control, |split| {
        let job_folder = JobFolder::of(split.folder())?;
        if config.dry_run {
            let forecast = split.forecast(control)?;
            let tasks = config
                .tasks
                .unwrap_or(usual_tasks(forecast.first_seconds / config.cores.unwrap_or(1) as f64));
            let script = config.cluster.map(|_| job_folder.show(&request, &forecast.first, tasks));
            return Ok(Some(ClusterReport::Forecast(forecast.with_script(script))));
        }
        let file = JobFile::text(work.for_jobs(split.folder()), &request, config.tasks)?;
        let old_news = job_folder.news().len();
        begin(split, &job_folder)?;
        match job_folder.start(&request, &file)? {
            Some(job) => control.note(format_args!("job {job} submitted")),
            None => control.note("found the jobs of this folder; they keep their own options"),
        }
        if config.detach {
            return Ok(Some(ClusterReport::Submitted(StatusReport::of(split.folder(), control)?)));
        }
        let result =
            follow::to_the_end(split.folder(), &job_folder, (&request, &file), old_news, control)?;
        split.report(&result)
    })?;
    report.map_or_else(|| work.read_report(before, control), Ok)
}

/// Begins the folder, unless it has jobs that are after something else.
fn begin(split: &mut dyn Split, job_folder: &JobFolder) -> Result<()> {
    outflank_cluster::check_environment()?;
    // Before the folder is begun, since this machine may have no Slurm.
    let (queue, goal) = split.check().and_then(|()| Ok((job_folder.queue()?, split.goal())))?;
    if queue.is_alive() && !Goal::read(split.folder())?.agrees(goal) {
        bail!(
            Cluster,
            "{} has jobs with another goal; {}",
            split.folder().display(),
            wait_or_cancel(&queue)
        );
    }
    split.begin()?;
    Ok(if queue.is_alive() { Ok(()) } else { goal.record(split.folder()) }?)
}

impl ClusterConfig {
    fn request(&self, name: &str) -> Result<Request> {
        within("tasks", self.tasks, 1..=10 * MAX_TASKS)?;
        within("max_jobs", self.max_jobs, 1..=u32::MAX)?;
        let mut request = Request::new(&self.program, name)?;
        (request.cores, request.max_jobs, request.retries) =
            (self.cores, self.max_jobs, self.retries);
        for text in &self.sbatch {
            request
                .options
                .extend(sbatch_options(text).map_err(|why| Error::usage(why).about("‹sbatch›"))?);
        }
        Ok(request)
    }
}

/// Keeps an operation that needs a folder to itself out of one whose jobs only wait for their turn.
pub fn refuse_if_queued(folder: &Path) -> Result<()> {
    let job_folder = JobFolder::find(folder).filter(|it| it.end().is_ok_and(|end| end.is_none()));
    match job_folder.and_then(|it| it.queue().ok()).filter(Queue::is_alive) {
        Some(queue) => bail!(Cluster, "{} has jobs; {}", folder.display(), wait_or_cancel(&queue)),
        None => Ok(()),
    }
}

fn wait_or_cancel(queue: &Queue) -> String {
    let jobs: String = queue.ids().iter().map(|job| format!(" {job}")).collect();
    format!("wait for them, or end them with `scancel{jobs}`")
}
