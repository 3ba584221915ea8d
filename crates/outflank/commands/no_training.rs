//! What stands for the commands that train, in a build without them.

use anyhow::{Result, bail};
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    #[command(hide = true, aliases = ["train", "compare"], disable_help_flag = true)]
    Learn {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        bail!("this build cannot train; install Outflank without --no-default-features")
    }
}
