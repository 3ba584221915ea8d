//! `learn --dry-run`.

use outflank_learn::Expected;

use super::learn::{AT_ITS_GOAL, RunPlan};
use super::learn_jobs::batch;
use crate::ops::cluster::{Forecast, RunForecast, Split, Stage};
use crate::ops::data::Batch;
use crate::ops::prelude::*;

/// Two files of settings, the goal, the lock, two tables, the report, the checkpoint, and the first
/// and the best weights.
const RUN_FILES: u64 = 10;

/// All that is left of a run, if it has the current threads to itself.
pub fn forecast(plan: &RunPlan, control: &Control) -> Result<Forecast> {
    let (state, cores) = (plan.state()?, rayon::current_num_threads());
    let (device, shipped) =
        (plan.device.open(control)?, shipped::weights(&state.settings().game).ok());
    let coming = state.outlook(plan.totals, (cores, &device), shipped, control);
    check_stop(control, "nothing was written")?;
    let (coming, mut all) = (coming?, Forecast::default());
    for Expected { planned, cost } in &coming {
        all.games += planned.games();
        all.seconds += cost.cpu_seconds;
        all.files += batch(planned).files() + 1;
    }
    if let Some(Expected { planned: next, .. }) = coming.first() {
        // Some of its games may be there already.
        let left = batch(next).forecast(control)?;
        all.games -= next.games() - left.games;
        all.bytes = batch(next).cost_per_game(control)?.1 * all.games as f64;
        (all.first, all.first_seconds) = (left.first, left.first_seconds);
    } else {
        control.note(AT_ITS_GOAL);
    }

    let (done, new) = (state.history().last().generation as u64, coming.len() as u64);
    let (weights, checkpoint) = (state.weights_bytes(), state.checkpoint_bytes());
    let budget = plan.budget().unwrap_or(u64::MAX);
    if (done + new + 1) * weights + checkpoint > budget {
        control.note("the weights of these generations may not fit; give a larger ‹disk›");
    }
    all.bytes += (new * weights + if done == 0 { weights + checkpoint } else { 0 }) as f64;
    all.bytes = all.bytes.min(budget as f64);
    all.files += RUN_FILES + done * (Batch::FEWEST_FILES + 1);

    let stage = |alike: &[Expected]| Stage {
        depth: alike[0].planned.depth(),
        generations: alike.len(),
        games: alike.iter().map(|it| it.planned.games()).sum(),
        seconds: alike.iter().map(|it| it.cost.seconds).sum(),
    };
    let stages =
        coming.chunk_by(|a, b| a.planned.depth() == b.planned.depth()).map(stage).collect();
    let width = state.settings().training.network.map(|network| network.width);
    Ok(Forecast { run: Some(RunForecast { cores, width, stages }), ..all })
}
