//! Games as Slurm jobs.
//!
//! ```text
//! coordinator ──► array of tasks ──► coordinator ──► array of tasks ──► … ──► coordinator
//! ```
//!
//! Every job reads the settings of the work from its folder, and has a [`Role`]. A *task* plays a
//! range of games into the shared folder. A *coordinator* job looks at that folder, does what is
//! not games (checking, merging, training), and submits an array for the games that are missing,
//! with the next coordinator job behind it. So no process has to stay alive, and Slurm does all the
//! waiting. The jobs of a folder are known by their working directory, its [`JobFolder`].

mod chain_state;
mod coordinator;
mod error;
mod job_folder;
mod options;
mod request;
mod role;
mod slurm;
mod split;

pub use chain_state::End;
pub use coordinator::{Coordinator, Next, Order};
pub use error::ClusterError;
pub use job_folder::JobFolder;
pub use options::{check_environment, sbatch_options};
pub use request::Request;
pub use role::Role;
pub use slurm::{Queue, allocated_cores};
pub use split::{MAX_TASKS, usual_tasks};
