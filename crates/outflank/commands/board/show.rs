//! `outflank show`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use outflank_game::{Color, Margin, Move};
use outflank_rules::Board;
use serde::Serialize;

use super::BoardArgs;
use crate::args::ForceArg;
use crate::output::{self, JsonArg};

/// The width at which the list of moves is broken.
const LINE_WIDTH: usize = 80;

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    board: BoardArgs,
    /// Also draw it as an SVG picture; - prints only the picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
pub struct Shown {
    game: String,
    position: String,
    side: String,
    legal: Vec<String>,
    margin: Option<Margin>,
    #[serde(skip)]
    board: Board,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let outputs = self.force.claim(&self.svg, self.json.json)?;
        let board = self.board.board()?;
        if let Some(path) = &self.svg {
            output::to_file(path, |out| Ok(writeln!(out, "{}", board.svg().into_string())?))?;
        }
        if outputs.leave_stdout { self.json.print(&Shown::new(board)) } else { Ok(()) }
    }
}

impl Shown {
    pub fn new(board: Board) -> Self {
        let mut legal = board.legal();
        legal.sort_unstable();
        Self {
            game: board.resolved_spec(),
            position: board.diagram(),
            side: board.side().to_string(),
            legal: legal.iter().map(Move::to_string).collect(),
            margin: board.margin(),
            board,
        }
    }

    fn material(&self, color: Color) -> String {
        let hand = self.board.in_hand(color).map(|hand| format!(" and {hand} in hand"));
        format!(
            "{} ({}) {}{}",
            color.name(),
            color.symbol(),
            self.board.count(color),
            hand.unwrap_or_default()
        )
    }
}

/// Whether stdout is a terminal that shows colours, and its user has not turned them off.
fn wants_colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let able = set("TERM").map_or_else(|| set("WT_SESSION").is_some(), |term| term != "dumb");
    io::stdout().is_terminal() && able && set("NO_COLOR").is_none()
}

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{}\n\n{}\n", self.game, self.board.sketch(wants_colour()))?;
        let (black, white) = (self.material(Color::Black), self.material(Color::White));
        writeln!(f, "{black}, {white}. {}.", self.board.status())?;
        let mut line = String::from(if self.legal.is_empty() { "" } else { "Legal:" });
        for mv in &self.legal {
            if line.len() + 1 + mv.len() > LINE_WIDTH {
                writeln!(f, "{line}")?;
                line = " ".repeat("Legal:".len());
            }
            line = line + " " + mv;
        }
        writeln!(f, "{line}")
    }
}
