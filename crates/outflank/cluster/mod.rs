//! `--cluster`: one command line as the submitter, as a lead job and as a task.

mod follow;
mod forecast;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};
use outflank_cluster::{
    ClusterError, Desk, End, Lead, MAX_TASKS, Next, Queue, Request, Role, usual_tasks,
};
use outflank_store::Aim;

pub use self::forecast::{Forecast, seconds_each};
use crate::args::ThreadsArg;
use crate::output::{self, JsonArg};
use crate::{interrupt, status::Status};

#[derive(Clone, Copy, ValueEnum)]
enum Scheduler {
    Slurm,
}

/// The words of one `--sbatch`. By this name, clap takes them for a single value.
type Words = Vec<String>;

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
    /// Do all work in jobs, with --threads cores each. The folder must be shared with the nodes
    #[arg(long, value_name = "SCHEDULER")]
    cluster: Option<Scheduler>,

    /// Options for every sbatch, such as --sbatch='--partition=long --time=4:00:00'
    #[arg(long, value_name = "OPTIONS", requires = "cluster", allow_hyphen_values = true)]
    #[arg(value_parser = outflank_cluster::sbatch_options)]
    sbatch: Vec<Words>,

    /// The tasks of each job array [default: more for more work, up to 1000]
    #[arg(long, value_name = "N", requires = "cluster")]
    #[arg(value_parser = value_parser!(u32).range(1..=10 * i64::from(MAX_TASKS)))]
    tasks: Option<u32>,

    /// The most tasks that run at once
    #[arg(long, value_name = "N", requires = "cluster", value_parser = value_parser!(u32).range(1..))]
    max_jobs: Option<u32>,

    /// How often games are submitted again that a task has left unplayed
    #[arg(long, value_name = "N", requires = "cluster", default_value_t = 10)]
    retries: u32,

    /// Return at once; `outflank status DIR` tells how far the jobs are
    #[arg(long, requires = "cluster")]
    detach: bool,

    /// Only time a few games, predict core-hours, bytes and files, and print any job scripts
    #[arg(long)]
    dry_run: bool,

    #[arg(long, hide = true, requires = "cluster")]
    job: Option<Role>,
}

/// What a command does in each role. A *unit* is what a task plays: a game, or a pair of games.
pub trait Work {
    /// Begins the folder, or checks its settings. It must be light, and take no lock for long.
    fn begin(&mut self) -> Result<()>;

    /// What is left to do. It writes nothing.
    fn forecast(&mut self) -> Result<Forecast>;

    /// Does all that is not units, until some are missing or the work is done.
    fn lead(&mut self, desk: &Desk, lead: &mut Lead, stop: &AtomicBool) -> Result<Next>;

    /// What one of the missing units takes on one core.
    fn unit_seconds(&mut self, stop: &AtomicBool) -> Result<f64>;

    /// Plays those of these `units` that are missing.
    fn play(&mut self, units: Range<u64>, stop: &AtomicBool) -> Result<()>;
}

/// What a command was asked, besides the flags of the cluster.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    pub folder: &'a Path,
    pub aim: Aim,
    pub threads: &'a ThreadsArg,
    pub json: JsonArg,
}

/// Keeps a command that needs a folder to itself out of one whose jobs only wait for their turn.
pub fn refuse_if_queued(folder: &Path) -> Result<()> {
    let desk = Desk::find(folder).filter(|desk| desk.end().is_ok_and(|end| end.is_none()));
    match desk.and_then(|desk| desk.queue().ok()).filter(Queue::is_alive) {
        Some(queue) => bail!("{} has jobs; {}", folder.display(), wait_or_cancel(&queue)),
        None => Ok(()),
    }
}

fn wait_or_cancel(queue: &Queue) -> String {
    let jobs: String = queue.ids().iter().map(|job| format!(" {job}")).collect();
    format!("wait for them, or end them with `scancel{jobs}`")
}

impl ClusterArgs {
    /// Whether the command is to do its work here and now, and not to call [`Self::run`].
    pub fn is_local(&self) -> bool {
        self.cluster.is_none() && !self.dry_run
    }

    /// Whether the user has set the number of tasks.
    pub fn has_tasks(&self) -> bool {
        self.tasks.is_some()
    }

    /// The folder that this process works for, if it is a job.
    pub fn folder_of_job(&self) -> Option<PathBuf> {
        self.job.as_ref().and_then(|_| Desk::folder_of_job())
    }

    /// Whether the command may write nothing.
    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Does this process's part. If it has seen the jobs through, it gives their result, which is
    /// then to be reported.
    pub fn run(&self, errand: Errand, work: &mut impl Work) -> Result<Option<String>> {
        let (desk, request) = (Desk::of(errand.folder)?, self.request(errand.threads)?);
        match &self.job {
            _ if self.dry_run => {
                let forecast = work.forecast()?;
                let cores = errand.threads.given().unwrap_or(1);
                let tasks = self.tasks_for(forecast.first_seconds / cores as f64);
                let script = self.cluster.map(|_| desk.show(&request, &forecast.first, tasks));
                errand.json.print(&forecast.with_script(script))?;
            }
            None => return self.submit(errand, &desk, &request, work),
            Some(Role::Lead) => self.lead(errand, &desk, &request, work)?,
            Some(Role::Task(units)) => {
                work.play(units.clone(), interrupt::flag()?)?;
                interrupt::check("the next lead job submits what is left")?;
            }
        }
        Ok(None)
    }

    fn request(&self, threads: &ThreadsArg) -> Result<Request> {
        let mut request = Request::of_this_process(&["--dry-run", "--detach", "--json"])?;
        (request.cores, request.options) = (threads.given(), self.sbatch.concat());
        (request.max_jobs, request.retries) = (self.max_jobs, self.retries);
        Ok(request)
    }

    fn tasks_for(&self, seconds: f64) -> u32 {
        self.tasks.unwrap_or_else(|| usual_tasks(seconds))
    }

    fn submit(
        &self,
        Errand { folder, aim, json, .. }: Errand,
        desk: &Desk,
        request: &Request,
        work: &mut impl Work,
    ) -> Result<Option<String>> {
        outflank_cluster::check_environment()?;
        // Before the folder is begun, since this machine may have no Slurm.
        let queue = desk.queue()?;
        if queue.is_alive() && !Aim::read(folder)?.agrees(aim) {
            bail!("{} has jobs with another goal; {}", folder.display(), wait_or_cancel(&queue));
        }
        work.begin()?;
        if !queue.is_alive() {
            aim.record(folder)?;
        }
        let (stop, old_news) = (interrupt::flag()?, desk.news().len());
        match desk.start(request)? {
            Some(job) => output::note(format_args!("job {job} submitted")),
            None => output::note("found the jobs of this folder; they keep their own options"),
        }
        if self.detach {
            return json.print(&Status::of(folder)?).map(|()| None);
        }
        follow::to_the_end(folder, desk, request, old_news, stop).map(Some)
    }

    fn lead(
        &self,
        errand: Errand,
        desk: &Desk,
        request: &Request,
        work: &mut impl Work,
    ) -> Result<()> {
        let (stop, mut lead) = (interrupt::flag()?, Lead::take(desk, request)?);
        let mut turn = || -> Result<Option<String>> {
            if !lead.begin()? {
                return Ok(None);
            }
            let next = work.lead(desk, &mut lead, stop)?;
            interrupt::check("the next lead job goes on")?;
            let order = match next {
                Next::Done(result) => return Ok(Some(result)),
                Next::Play(order) => order,
            };
            let each = if self.tasks.is_some() { 0.0 } else { work.unit_seconds(stop)? };
            interrupt::check("the next lead job goes on")?;
            let seconds = each * order.count() as f64 / errand.threads.count() as f64;
            lead.submit(&order, self.tasks_for(seconds))?;
            Ok(None)
        };
        match turn() {
            Ok(None) => Ok(()),
            Ok(Some(result)) => {
                Aim { ended: true, ..errand.aim }.record(errand.folder)?;
                Ok(lead.finish(End::Done(result))?)
            }
            // A job that was only stopped leaves its successor to go on.
            Err(error) if stop.load(Ordering::Relaxed) => Err(error),
            // So does one that a busy controller did not serve.
            Err(error)
                if lead.has_successor()
                    && error.downcast_ref().is_some_and(ClusterError::may_pass) =>
            {
                Err(error)
            }
            Err(error) => {
                lead.finish(End::Failed(format!("{error:#}")))?;
                Err(error)
            }
        }
    }
}
