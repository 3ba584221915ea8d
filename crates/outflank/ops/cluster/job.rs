//! What runs inside a job.

use outflank_cluster::{Coordinator, End, JobFolder, Next, Request, Role, usual_tasks};
use outflank_job::Goal;
use outflank_store::Problem;

use super::{Split, Turn, Work};
use crate::ops::prelude::*;

const VERSION: u32 = 1;

/// What the jobs of a folder are to do.
#[derive(Serialize, Deserialize)]
pub(super) struct JobFile {
    version: u32,
    work: Work,
    request: Request,
    tasks: Option<u32>,
}

/// The settings of [`job`].
#[derive(Args, Clone, Debug, Default)]
pub struct JobConfig {
    /// The folder `slurm` inside the folder of the work
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// `coordinator`, or the games to play, such as 0..10
    pub role: String,
}

/// Does one job's part of the work that [`on_cluster`](super::on_cluster) has submitted.
pub fn job(config: &JobConfig, control: &Control) -> Result<()> {
    let (role, file) = (config.role.parse().map_err(Error::usage)?, JobFile::read(&config.folder)?);
    file.work.split(control, |split| match role {
        Role::Coordinator => file.coordinate(split, control),
        Role::Task(units) => {
            split.play(units, control)?;
            check_stop(control, "the next coordinator job submits what is left")
        }
    })
}

impl JobFile {
    pub fn text(work: Work, request: &Request, tasks: Option<u32>) -> Result<String> {
        Ok(serde_json::to_string_pretty(&Self {
            version: VERSION,
            work,
            request: request.clone(),
            tasks,
        })?)
    }

    fn read(folder: &Path) -> Result<Self> {
        let about = |why| Error::from(why).about(folder.display());
        let file: serde_json::Value =
            serde_json::from_str(&JobFolder::work(folder)?).map_err(about)?;
        match file["version"].as_u64().unwrap_or(0) as u32 {
            ..=VERSION => serde_json::from_value(file).map_err(about),
            found => Err(Problem::Newer { kind: "job", found, known: VERSION }.at(folder).into()),
        }
    }

    fn coordinate(&self, split: &mut dyn Split, control: &Control) -> Result<()> {
        let folder = &JobFolder::of(split.folder())?;
        let mut turn = Turn {
            folder,
            coordinator: Coordinator::take(folder, &self.request)?,
            tasks: self.tasks,
        };
        let outcome = take_turn(split, &mut turn, control);
        let Turn { coordinator, .. } = turn;
        match outcome {
            Ok(None) => Ok(()),
            Ok(Some(result)) => {
                Goal { ended: true, ..split.goal() }.record(split.folder())?;
                Ok(coordinator.finish(End::Done(result))?)
            }
            // A job that was only stopped leaves its successor to go on.
            Err(error) if control.is_stopped() => Err(error),
            // So does one that a busy controller did not serve.
            Err(error) if coordinator.has_successor() && error.kind() == ErrorKind::Unavailable => {
                Err(error)
            }
            Err(error) => {
                coordinator.finish(End::Failed(error.spelled(|name| format!("‹{name}›"))))?;
                Err(error)
            }
        }
    }
}

/// Submits the games that are missing, or else gives the result of the work.
fn take_turn(split: &mut dyn Split, turn: &mut Turn, control: &Control) -> Result<Option<String>> {
    const ADVICE: &str = "the next coordinator job goes on";
    if !turn.coordinator.begin()? {
        return Ok(None);
    }
    let next = split.coordinate(turn, control)?;
    check_stop(control, ADVICE)?;
    let order = match next {
        Next::Done(result) => return Ok(Some(result)),
        Next::Play(order) => order,
    };
    let tasks = match turn.tasks {
        Some(tasks) => tasks,
        None => usual_tasks(
            split.unit_seconds(control)? * order.count() as f64
                / rayon::current_num_threads() as f64,
        ),
    };
    check_stop(control, ADVICE)?;
    Ok(turn.coordinator.submit(&order, tasks).map(|()| None)?)
}
