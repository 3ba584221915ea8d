//! `outflank serve`

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use outflank_web::{Options, Server};

use crate::args::{GameArg, ThreadsArg};
use crate::engines::EngineArg;
use crate::{output, shipped};

const USUAL_PORT: u16 = 8064;

#[derive(Args)]
pub struct Serve {
    /// Run folders, or folders of them such as runs, to watch and to play against
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any [default: 8064, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    threads: ThreadsArg,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        for folder in &self.folders {
            ensure!(
                folder.is_dir(),
                "{} is not a folder; name one of `outflank learn`",
                folder.display()
            );
        }
        self.threads.install()?;
        let (game, engine) = super::searcher(&self.engine, self.game.game.as_ref())?;
        let bind = |port| {
            let (game, engine, folders) = (game.clone(), engine.clone(), self.folders.clone());
            Server::bind(port, Options { game, engine, shipped: shipped::or_untrained, folders })
        };
        let port = self.port.unwrap_or(USUAL_PORT);
        let server = match bind(port) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && self.port.is_none() => bind(0),
            other => other,
        };
        let server =
            server.with_context(|| format!("cannot listen on port {port}; give another --port"))?;
        output::line(format_args!("http://{}/", server.address()?))?;
        output::note("Open that address in a browser. Ctrl-C stops the server.");
        server.run()
    }
}
