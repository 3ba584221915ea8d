//! The turn of a coordinator job.

use std::ops::Range;
use std::time::Duration;

use crate::chain_state::ChainState;
use crate::split::{count, split};
use crate::{ClusterError, End, JobFolder, Request, slurm};

/// What a coordinator job has found.
#[derive(Debug)]
pub enum Next {
    /// Games are missing.
    Play(Order),
    /// The work is done. The text is for the command that reports it.
    Done(String),
}

/// Games, or pairs of games, that must all be played before the work goes on.
#[derive(Debug)]
pub struct Order {
    /// Tells this stage of the work from the others, and so a first try from a repeat.
    pub stage: u64,
    /// Their numbers, in order.
    pub missing: Vec<Range<u64>>,
    /// What they are, such as "games".
    pub unit: &'static str,
}

impl Order {
    /// How many are missing.
    pub fn count(&self) -> u64 {
        count(&self.missing)
    }
}

/// This process as the coordinator job of a folder.
///
/// Its successor is submitted before anything else. So the chain goes on if this is dropped, or
/// the process killed, at any moment.
pub struct Coordinator<'a> {
    job_folder: &'a JobFolder,
    request: &'a Request,
    chain_state: ChainState,
    job: u64,
    successor: Option<u64>,
}

impl<'a> Coordinator<'a> {
    /// Becomes the coordinator.
    pub fn take(job_folder: &'a JobFolder, request: &'a Request) -> Result<Self, ClusterError> {
        let (job, chain_state) = (slurm::own_job()?, job_folder.chain_state()?);
        Ok(Self { job_folder, request, chain_state, job, successor: None })
    }

    /// Provides for a successor, and tells whether there is work to do now. There is none if a
    /// coordinator job was lost while its tasks still run.
    pub fn begin(&mut self) -> Result<bool, ClusterError> {
        if self.chain_state.leading {
            self.chain_state.setbacks += 1;
            let trouble = self.job_folder.coordinator_trouble();
            self.check(|| format!("coordinator jobs did not finish; {trouble}"))?;
            self.job_folder
                .tell(&format!("job {} takes over from one that did not finish", self.job));
        }
        (self.chain_state.leading, self.chain_state.end) = (true, None);
        self.job_folder.record(&self.chain_state)?;
        self.successor = Some(self.request.submit_coordinator(self.job_folder, &[self.job])?);
        let arrays = self.job_folder.queue()?.arrays();
        if !arrays.is_empty() {
            self.hand_over(&arrays)?;
        }
        Ok(arrays.is_empty())
    }

    /// Whether another job will go on if this one fails.
    pub fn has_successor(&self) -> bool {
        self.successor.is_some()
    }

    /// Takes note that this job has finished a stage, after which earlier setbacks no longer count.
    pub fn progressed(&mut self) -> Result<(), ClusterError> {
        self.chain_state.setbacks = 0;
        self.job_folder.record(&self.chain_state)
    }

    /// The wall time since the games of this `stage` were first submitted, if they were the latest.
    pub fn waited(&self, stage: u64) -> Option<Duration> {
        self.chain_state.age(stage)
    }

    /// Submits an `order` as an array of at most so many `tasks`, with the successor behind it.
    pub fn submit(&mut self, order: &Order, tasks: u32) -> Result<(), ClusterError> {
        let (missing, unit) = (order.count(), order.unit);
        let is_repeat = self.chain_state.order(order.stage, missing);
        self.check(|| {
            format!("{missing} {unit} are still missing; {}", self.job_folder.task_trouble())
        })?;
        self.job_folder.remove_task_logs(if is_repeat { |bytes| bytes == 0 } else { |_| true });
        let shares = split(&order.missing, tasks);
        let array = self.request.submit_array(self.job_folder, &shares, self.job)?;
        let (tasks, plural) = (shares.len(), if shares.len() == 1 { "" } else { "s" });
        let again = if is_repeat { " that earlier tasks left" } else { "" };
        self.job_folder
            .tell(&format!("job {array}: {tasks} task{plural} for {missing} {unit}{again}"));
        self.hand_over(&[array])
    }

    /// Ends the chain.
    pub fn finish(mut self, end: End) -> Result<(), ClusterError> {
        if matches!(end, End::Done(_)) {
            self.job_folder.remove_task_logs(|_| true);
        }
        (self.chain_state.leading, self.chain_state.end) = (false, Some(end));
        // Even on a full disk the successor must go, or it would fail the same way for ever.
        let recorded = self.job_folder.record(&self.chain_state);
        self.successor.map_or(Ok(()), |job| slurm::cancel(&[job])).and(recorded)
    }

    fn hand_over(&mut self, arrays: &[u64]) -> Result<(), ClusterError> {
        let successor = self.successor.expect("a turn begins with a successor");
        let before = [arrays, &[self.job]].concat();
        if slurm::put_after(successor, &before).is_err() {
            // Somebody has cancelled it, or the site forbids changes. A new one serves as well.
            let _ = slurm::cancel(&[successor]);
            self.successor = None;
            self.successor = Some(self.request.submit_coordinator(self.job_folder, &before)?);
        }
        self.chain_state.leading = false;
        self.job_folder.record(&self.chain_state)
    }

    fn check(&self, why: impl FnOnce() -> String) -> Result<(), ClusterError> {
        if !self.chain_state.is_hopeless(self.request.retries) {
            return Ok(());
        }
        let tries = match self.chain_state.setbacks {
            1 => "1 try".to_owned(),
            tries => format!("{tries} tries"),
        };
        Err(ClusterError::GaveUp(format!("gave up after {tries}: {}", why())))
    }
}
