//! A run as work for a cluster: tasks play each generation's games, and lead jobs do the rest.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use outflank_cluster::{Desk, Lead, Next, Order};
use outflank_learn::{Cost, Goal, Homework};

use super::Plan;
use super::outcome::{HEADINGS, deletion, generation_line};
use crate::cluster::{Forecast, Work};
use crate::commands::data::Batch;
use crate::output;

/// A lead job plays a generation itself if that takes under so many seconds, which is less than an
/// array would wait.
const TRIFLE: f64 = 20.0;
/// Two files of settings, the goal, the lock, two tables, the report, the checkpoint, and the first
/// and the best weights.
const RUN_FILES: u64 = 10;

pub struct Spread<'a> {
    pub plan: &'a Plan,
    pub goal: Goal,
    /// Whether the user has left the number of tasks open.
    pub is_free: bool,
}

/// What one game of a search was found to take.
#[derive(Default)]
struct Price {
    /// The identity of the search.
    search: String,
    seconds: f64,
    bytes: f64,
}

fn batch(homework: &Homework) -> Batch<'_> {
    Batch { recipe: homework.recipe(), folder: &homework.folder, games: homework.games() }
}

impl Spread<'_> {
    fn homework(&self) -> Result<Option<Homework>> {
        Ok(self.plan.state()?.homework(self.goal))
    }
}

impl Work for Spread<'_> {
    fn begin(&mut self) -> Result<()> {
        let state = self.plan.state()?;
        state.begin()?;
        Ok(self.plan.disk.map_or(Ok(()), |disk| state.keep_disk_limit(disk))?)
    }

    fn forecast(&mut self) -> Result<Forecast> {
        let state = self.plan.state()?;
        let caveat = "These are the coming generations, or with only --time the next one. The \
                      core-hours are of self-play, without training and rating.";
        let (mut all, mut price) =
            (Forecast { caveat: Some(caveat), ..Forecast::default() }, Price::default());
        let (done, mut coming) = (state.history().last().generation as u64, 0);
        for homework in state.outlook(self.goal) {
            let (search, mut games) = (homework.recipe().player.identity(), homework.games());
            if search != price.search {
                let found = batch(&homework).forecast()?;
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
            all.files += batch(&homework).files() + 1;
            coming += 1;
        }
        let (weights, checkpoint) = (state.weights_bytes(), state.checkpoint_bytes());
        let budget = self.plan.budget().unwrap_or(u64::MAX);
        if (done + coming + 1) * weights + checkpoint > budget {
            output::note("the weights of these generations may not fit; give a larger --disk");
        }
        all.bytes += (coming * weights + if done == 0 { weights + checkpoint } else { 0 }) as f64;
        all.bytes = all.bytes.min(budget as f64);
        all.files += RUN_FILES + done * (Batch::FEWEST_FILES + 1);
        Ok(all)
    }

    fn lead(&mut self, desk: &Desk, lead: &mut Lead, stop: &AtomicBool) -> Result<Next> {
        let mut run = self.plan.open()?;
        // The tasks' processor time is not known here, so that of a trial stands for it.
        let (mut depth, mut game_seconds) = (0, 0.0);
        while let Some(homework) = run.assign(self.goal)? {
            run.take_deleted().iter().for_each(|games| desk.tell(&deletion(games)));
            if depth != homework.depth() {
                (depth, game_seconds) = (homework.depth(), batch(&homework).unit_seconds(stop)?);
            }
            let (stage, best) = (homework.generation as u64, run.history().best().generation);
            let cpu_seconds = game_seconds * homework.games() as f64;
            let missing = homework.recipe().mend(&homework.folder, 0..homework.games(), stop)?;
            let is_done = if missing.is_empty() {
                let seconds = lead.waited(stage).map_or(cpu_seconds, |time| time.as_secs_f64());
                run.learn(&homework, Cost { seconds, cpu_seconds }, stop)?
            } else if self.is_free && cpu_seconds < TRIFLE * rayon::current_num_threads() as f64 {
                run.play(&homework, stop, &mut |_| {})?
            } else {
                return Ok(Next::Play(Order { stage, missing, unit: "games" }));
            };
            if !is_done {
                break;
            }
            lead.progressed()?;
            if stage == 1 {
                desk.tell(HEADINGS);
            }
            desk.tell(&generation_line(run.history(), best));
        }
        Ok(Next::Done(String::new()))
    }

    fn unit_seconds(&mut self, stop: &AtomicBool) -> Result<f64> {
        self.homework()?.map_or(Ok(0.0), |homework| batch(&homework).unit_seconds(stop))
    }

    /// A task that has outlived its generation finds other homework, of which it may do a part.
    fn play(&mut self, units: Range<u64>, stop: &AtomicBool) -> Result<()> {
        let Some(homework) = self.homework()? else { return Ok(()) };
        let [start, end] = [units.start, units.end].map(|number| number.min(homework.games()));
        batch(&homework).play(start..end, stop)
    }
}
