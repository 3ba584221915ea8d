//! A run as work for a cluster: tasks play each generation's games, and coordinator jobs do the rest.

use std::ops::Range;

use outflank_cluster::{Next, Order};
use outflank_job::Goal;
use outflank_learn::{Cost, GenerationPlan, Totals};

use super::learn::RunPlan;
use super::learn_report::{HEADINGS, LearnReport, generation_line};
use crate::Event;
use crate::ops::cluster::{ClusterReport, Forecast, Split, Turn};
use crate::ops::data::Batch;
use crate::ops::prelude::*;

/// A coordinator job plays a generation itself if that takes under so many seconds, which is less than an
/// array would wait.
const OWN_PLAY_SECONDS: f64 = 20.0;

pub(super) fn batch(planned: &GenerationPlan) -> Batch<'_> {
    Batch::new(planned.config(), &planned.folder, planned.games())
}

impl RunPlan {
    fn planned(&self) -> Result<Option<GenerationPlan>> {
        Ok(self.state()?.planned(self.totals))
    }
}

impl Split for RunPlan {
    fn folder(&self) -> &Path {
        &self.folder
    }

    fn goal(&self) -> Goal {
        let Totals { time, generations, games } = self.totals;
        let (generations, seconds) =
            (generations.map(|it| it as u64), time.map(|it| it.as_secs_f64()));
        Goal { games, generations, seconds, disk: self.disk, ..Goal::default() }
    }

    fn report(&self, _: &str) -> Result<Option<ClusterReport>> {
        Ok(Some(ClusterReport::Learn(LearnReport::read(&self.folder)?)))
    }

    fn begin(&mut self) -> Result<()> {
        let state = self.state()?;
        state.begin()?;
        Ok(self.disk.map_or(Ok(()), |disk| state.keep_disk_limit(disk))?)
    }

    fn forecast(&mut self, control: &Control) -> Result<Forecast> {
        super::learn_forecast::forecast(self, control)
    }

    fn coordinate(&mut self, turn: &mut Turn, control: &Control) -> Result<Next> {
        let (job_folder, news) = (turn.folder, turn.folder.clone());
        // Notes, such as of deleted games, are for whoever watches the jobs.
        let notes = control.clone().on_event(move |event| {
            if let Event::Note(text) = event {
                news.tell(text);
            }
        });
        let mut run = self.open(&notes)?;
        // The tasks' processor time is not known here, so that of a trial stands for it.
        let (mut depth, mut game_seconds) = (0, 0.0);
        while let Some(planned) = run.assign(self.totals, &notes)? {
            if depth != planned.depth() {
                (depth, game_seconds) = (planned.depth(), batch(&planned).unit_seconds(control)?);
            }
            let (stage, best) = (planned.generation as u64, run.history().best().generation);
            let cpu_seconds = game_seconds * planned.games() as f64;
            let missing = planned.config().mend(&planned.folder, 0..planned.games(), control)?;
            let is_done = if missing.is_empty() {
                let seconds =
                    turn.coordinator.waited(stage).map_or(cpu_seconds, |time| time.as_secs_f64());
                run.learn(&planned, Cost { seconds, cpu_seconds }, control)?
            } else if turn.tasks.is_none()
                && cpu_seconds < OWN_PLAY_SECONDS * rayon::current_num_threads() as f64
            {
                run.play(&planned, control)?
            } else {
                return Ok(Next::Play(Order { stage, missing, unit: "games" }));
            };
            if !is_done {
                break;
            }
            turn.coordinator.progressed()?;
            if stage == 1 {
                job_folder.tell(HEADINGS);
            }
            job_folder.tell(&generation_line(run.history(), best));
        }
        if !control.is_stopped() {
            self.conclude(&run, control)?;
        }
        Ok(Next::Done(String::new()))
    }

    fn unit_seconds(&mut self, control: &Control) -> Result<f64> {
        self.planned()?.map_or(Ok(0.0), |planned| batch(&planned).unit_seconds(control))
    }

    /// A task that has outlived its generation finds another plan, of which it may do a part.
    fn play(&mut self, units: Range<u64>, control: &Control) -> Result<()> {
        let Some(planned) = self.planned()? else { return Ok(()) };
        let [start, end] = [units.start, units.end].map(|number| number.min(planned.games()));
        batch(&planned).play(start..end, control)
    }
}
