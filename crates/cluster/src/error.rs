//! Why jobs cannot go on.

use outflank_store::FileError;

/// What went wrong between Outflank and Slurm.
#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    /// One of Slurm's programs is not installed.
    #[error("{0} was not found; --cluster slurm needs a machine that can submit Slurm jobs")]
    NoSlurm(&'static str),
    /// One of Slurm's programs failed, and said this.
    #[error("{0} failed: {1}")]
    Refused(&'static str, String),
    /// A path or an argument cannot be passed on.
    #[error("{0:?} cannot be passed to a job; use a name in UTF-8 and on one line")]
    Unspeakable(String),
    /// A role was given to a process that Slurm did not start.
    #[error("--job is for the jobs that --cluster submits; leave it out")]
    NoJob,
    /// The jobs have failed too often, as told here.
    #[error("{0}")]
    GaveUp(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}
