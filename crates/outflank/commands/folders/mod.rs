//! Commands that look after folders.

mod verify;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;

use crate::output::JsonArg;
use crate::status::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Say how far the work in a folder is, and whether it is running
    Status {
        /// A folder of selfplay, match, tournament or learn
        #[arg(value_name = "DIR")]
        folder: PathBuf,

        #[command(flatten)]
        json: JsonArg,
    },
    /// Compare every checksum, and name what is damaged or missing
    Verify(verify::Verify),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Status { folder, json } => json.print(&Status::of(&folder)?),
            Self::Verify(command) => command.run(),
        }
    }
}
