//! `outflank completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Cli, output};

#[derive(Args)]
#[command(after_help = "For bash: outflank completions bash > \
    ~/.local/share/bash-completion/completions/outflank")]
pub struct Completions {
    /// The shell that is to complete commands and flags
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // Straight to stdout, a closed pipe would be a panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "outflank", &mut script);
        output::line(String::from_utf8_lossy(&script))
    }
}
