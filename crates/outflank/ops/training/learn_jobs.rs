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
const TRIFLE: f64 = 20.0;
/// Two files of settings, the goal, the lock, two tables, the report, the checkpoint, and the first
/// and the best weights.
const RUN_FILES: u64 = 10;

/// What one game of a search was found to take.
#[derive(Default)]
struct Price {
    /// The identity of the search.
    search: String,
    seconds: f64,
    bytes: f64,
}

fn batch(planned: &GenerationPlan) -> Batch<'_> {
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
        Goal { games, generations, seconds, disk: self.disk, ended: false }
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
        let state = self.state()?;
        let caveat = "These are the coming generations, or with only ‹time› the next one. The \
                      core-hours are of self-play, without training and rating.";
        let (mut all, mut price) =
            (Forecast { caveat: Some(caveat), ..Forecast::default() }, Price::default());
        let (done, mut coming) = (state.history().last().generation as u64, 0);
        for planned in state.outlook(self.totals) {
            let (search, mut games) = (planned.config().player.identity(), planned.games());
            if search != price.search {
                let found = batch(&planned).forecast(control)?;
                let each = |total: f64| total / found.games.max(1) as f64;
                price = Price { search, seconds: each(found.seconds), bytes: each(found.bytes) };
                games = found.games;
                if coming == 0 {
                    (all.first, all.first_seconds) = (found.first, found.first_seconds);
                }
            }
            all.games += games;
            all.seconds += price.seconds * games as f64;
            all.bytes += price.bytes * games as f64;
            all.files += batch(&planned).files() + 1;
            coming += 1;
        }
        let (weights, checkpoint) = (state.weights_bytes(), state.checkpoint_bytes());
        let budget = self.budget().unwrap_or(u64::MAX);
        if (done + coming + 1) * weights + checkpoint > budget {
            control.note("the weights of these generations may not fit; give a larger ‹disk›");
        }
        all.bytes += (coming * weights + if done == 0 { weights + checkpoint } else { 0 }) as f64;
        all.bytes = all.bytes.min(budget as f64);
        all.files += RUN_FILES + done * (Batch::FEWEST_FILES + 1);
        Ok(all)
    }

    fn coordinate(&mut self, turn: &mut Turn, control: &Control) -> Result<Next> {
        let (job_folder, news) = (turn.folder, turn.folder.clone());
        // Notes, such as of deleted games, are for whoever watches the jobs.
        let notes = control.clone().on_event(move |event| {
            if let Event::Note(text) = event {
                news.tell(text);
            }
        });
        let mut run = self.open()?;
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
                && cpu_seconds < TRIFLE * rayon::current_num_threads() as f64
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
