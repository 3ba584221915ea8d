//! Games as Slurm jobs.
//!
//! ```text
//! lead ──► array of tasks ──► lead ──► array of tasks ──► … ──► lead
//! ```
//!
//! Every job runs the user's own command line, in a [`Role`]. A *task* plays a range of games into
//! the shared folder. A *lead* job looks at that folder, does what is not games (checking, merging,
//! training), and submits an array for the games that are missing, with the next lead job behind
//! it. So no process has to stay alive, and Slurm does all the waiting. The jobs of a folder are
//! known by their working directory, its [`Desk`].

mod desk;
mod error;
mod lead;
mod ledger;
mod options;
mod request;
mod role;
mod slurm;
mod split;

pub use desk::Desk;
pub use error::ClusterError;
pub use lead::{Lead, Next, Order};
pub use ledger::End;
pub use options::{check_environment, sbatch_options};
pub use request::Request;
pub use role::Role;
pub use slurm::{Queue, allocated_cores};
pub use split::{MAX_TASKS, usual_tasks};
