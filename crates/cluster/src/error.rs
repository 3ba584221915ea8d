//! Why jobs cannot go on.

use outflank_store::FileError;

/// What went wrong between Outflank and Slurm.
#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    /// One of Slurm's programs is not installed.
    #[error("{0} was not found; ‹cluster› needs a machine that can submit Slurm jobs")]
    NoSlurm(&'static str),
    /// One of Slurm's programs failed, and said this.
    #[error("{0} failed: {1}")]
    Refused(&'static str, String),
    /// A variable is set that would break the chain of jobs, and this is what to do instead.
    #[error("unset {0}, which sbatch would obey; {1}")]
    Variable(&'static str, &'static str),
    /// A path cannot be written into a script.
    #[error("{0:?} cannot be passed to a job; use a name in UTF-8 and on one line")]
    BadName(String),
    /// A role was given to a process that Slurm did not start.
    #[error("only a job that Slurm has started can coordinate the work")]
    NoJob,
    /// The jobs have failed too often, as told here.
    #[error("{0}")]
    GaveUp(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

impl ClusterError {
    /// Whether Slurm may only have been busy or out of reach. It calls a wrong request invalid.
    pub fn may_pass(&self) -> bool {
        const FINAL: [&str; 4] = ["invalid", "unrecognized", "not available", "named no job"];
        let is_final = |said: &str| FINAL.iter().any(|word| said.to_lowercase().contains(word));
        matches!(self, Self::Refused(_, said) if !is_final(said))
    }
}
