//! `serve`, and the answers to its page's calls. The server keeps only caches, and writes no file.

mod api;
mod engine_cache;
mod game;
mod levels;
mod position;
mod records;
mod runs;
mod search;
mod setup;

use std::sync::Arc;

use outflank_engine::SearchPlayer;
use outflank_web::Server;

use self::api::{Answer, Api};
use self::game::PageGame;
use crate::ops::prelude::*;

const USUAL_PORT: u16 = 8064;

/// The settings of [`serve`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct ServeConfig {
    /// Run folders, or folders of them such as runs, to watch and to play against
    #[arg(value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any [default: 8064, or any if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// The weights, and the limits of analysis [default: the shipped weights, with the limits of `analyze`]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
}

/// What the page offers.
pub struct Options {
    /// The game that it opens with.
    game: Rules,
    /// The weights for the games that they serve, and the limits of all analysis.
    engine: SearchPlayer,
    /// Run folders, and folders of run folders. Nothing else is read.
    folders: Vec<PathBuf>,
    control: Control,
}

/// Serves the page until it is stopped. Its address comes as a partial result.
pub fn serve(config: &ServeConfig, control: &Control) -> Result<()> {
    for folder in &config.folders {
        ensure!(
            folder.is_dir(),
            Input,
            "{} is not a folder; name one of `outflank learn`",
            folder.display()
        );
    }
    let (game, player) =
        engines::one_or_untrained(&engines::spec(&config.engine), config.game.rules(), control)?;
    let (engine, folders) = (engines::analysing(player)?, config.folders.clone());
    let api = Api::new(Options { game, engine, folders, control: control.quiet() });
    let port = config.port.unwrap_or(USUAL_PORT);
    let server = match Server::bind(port) {
        Err(error) if error.kind() == std::io::ErrorKind::AddrInUse && config.port.is_none() => {
            Server::bind(0)
        }
        other => other,
    };
    let server = server.map_err(|why| {
        Error::from(why).about(format_args!("cannot listen on port {port}; give another ‹port›"))
    })?;
    control.partial(format_args!("http://{}/", server.address()?));
    control.note("Open that address in a browser. Ctrl-C stops the server.");
    Ok(server.run(Arc::new(move |call, request| api.answer(call, request)), control)?)
}
