//! The games that `analyze` is given.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use outflank_records::{Reader, Record};
use outflank_rules::Rules;

use crate::args::Usage;
use crate::commands::board::BoardArgs;
use crate::engines::EngineArg;
use crate::input::{self, SkipArg};
use crate::output::count;

/// All games are read before the first is searched, so that a bad one shows at once.
const MOST_GAMES: usize = 100_000;

#[derive(Args)]
pub struct Sources {
    /// Games or positions: transcripts, WTHOR, PGN, GGF, SGF, OBF and more; folders too, - is stdin
    #[arg(value_name = "FILE", conflicts_with_all = ["moves", "position"])]
    #[arg(required_unless_present_any = ["moves", "position"])]
    files: Vec<PathBuf>,
    /// Only these of the files' games, counting from 1: 7, 10-20 or 10-
    #[arg(long, value_name = "RANGE", value_parser = range, conflicts_with_all = ["moves", "position"])]
    only: Option<RangeInclusive<usize>>,
    /// The first N plies count against nobody, as the 8 of XOT [default: what the file says]
    #[arg(long, value_name = "N")]
    imposed: Option<usize>,
    #[command(flatten)]
    skip: SkipArg,
    #[command(flatten)]
    board: BoardArgs,
}

fn range(text: &str) -> Result<RangeInclusive<usize>, Usage> {
    let number = |text: &str| text.trim().parse().ok().map(NonZero::get);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() { Some(usize::MAX) } else { number(last) };
    let range = number(first).zip(last).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or(Usage("write 7, 10-20 or 10-, from 1".into()))
}

impl Sources {
    /// The games, of which there is at least one. What names no game is of the `engine`'s.
    pub fn read(&self, engine: &EngineArg) -> Result<Vec<Record>> {
        let game = engine.stated_game(self.board.game().as_ref())?;
        let mut games = if self.files.is_empty() {
            let rules = game.unwrap_or_else(Rules::othello);
            vec![self.board.board_in(&rules, || self.board.seed.or(None))?.into()]
        } else {
            self.read_files(game.as_ref())?
        };
        for game in &mut games {
            game.imposed = self.imposed.unwrap_or(game.imposed);
        }
        Ok(games)
    }

    fn read_files(&self, game: Option<&Rules>) -> Result<Vec<Record>> {
        let wanted = self.only.clone().unwrap_or(1..=usize::MAX);
        let mut reader = Reader::open(&self.files, self.skip.options(game))?;
        let (mut games, mut seen) = (Vec::new(), 0);
        for entry in reader.by_ref().take(*wanted.end()) {
            let entry = entry.map_err(input::explained)?;
            seen += 1;
            games.extend(wanted.contains(&seen).then(|| entry.into_record()));
            if games.len() > MOST_GAMES {
                bail!("more than {} games; take a part with --only", count(MOST_GAMES as u64));
            }
        }
        input::report(reader.skipped());
        ensure!(!games.is_empty(), "--only begins after the last game, which is number {seen}");
        Ok(games)
    }
}
