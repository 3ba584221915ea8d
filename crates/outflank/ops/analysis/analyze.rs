//! `analyze`.

use std::num::NonZero;
use std::ops::RangeInclusive;

use outflank_analysis::{Digest, MoveTable, Players, Profile, Profiler, Review, kifu, report};
use outflank_records::{Reader, Record};
use rayon::prelude::*;

use super::judges::Judges;
use crate::ops::BoardConfig;
use crate::ops::prelude::*;

/// All games are read before the first is searched, so that a bad one shows at once.
const MOST_GAMES: usize = 100_000;

/// The settings of [`analyze`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct AnalyzeConfig {
    /// Games or positions: transcripts, WTHOR, PGN, GGF, SGF, OBF and more; folders too, - is stdin
    #[arg(value_name = "FILE")]
    #[arg(required_unless_present_any = ["moves", "position"])]
    pub files: Vec<PathBuf>,
    /// Only these of the files' games, counting from 1: 7, 10-20 or 10-
    #[arg(long, value_name = "RANGE", value_parser = range)]
    pub only: Option<RangeInclusive<usize>>,
    /// The first N plies were given to the players, as the 8 of an XOT game, and are nobody's
    /// mistakes [default: what the file says]
    #[arg(long, value_name = "N")]
    pub imposed: Option<usize>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game, and without files the moves or the position.
    #[command(flatten)]
    pub board: BoardConfig,
    /// The seed that places black-hole's hole [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The weights and the effort, such as runs/othello,depth=12,exact=24 [default: the shipped
    /// weights, a few seconds a game, Othello's last 20 empty cells exactly]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// Also write a page with a graph and diagrams; - prints only that
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write a table with a row for each move; - prints only that
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Also draw one game's numbered discs as SVG; - prints only that
    #[arg(long, value_name = "FILE")]
    pub kifu: Option<PathBuf>,
    /// With --player, also write the worst moments as positions in OBF; - prints only that
    #[arg(long, value_name = "FILE")]
    pub puzzles: Option<PathBuf>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
    /// Leaves the games out of the report, which saves memory where the events are enough.
    #[arg(skip)]
    pub brief: bool,
}

/// Games with a verdict on each move.
#[derive(Default, Serialize)]
#[non_exhaustive]
pub struct AnalyzeReport {
    /// The games.
    pub games: Vec<Review>,
    /// Each player's totals.
    pub players: Players,
    /// What the games say of the player that was asked for.
    #[serde(flatten)]
    pub profile: Option<Profile>,
    #[serde(skip)]
    has_several: bool,
}

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let number = |text: &str| text.trim().parse().ok().map(NonZero::get);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() { Some(usize::MAX) } else { number(last) };
    let range = number(first).zip(last).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("write 7, 10-20 or 10-, from 1")
}

/// Shows where games were won and lost.
pub fn analyze(config: &AnalyzeConfig, control: &Control) -> Result<AnalyzeReport> {
    config.board.check_beside(!config.files.is_empty() || config.only.is_some())?;
    let (AnalyzeConfig { html, csv, puzzles, .. }, player) =
        (config, config.records.player.as_deref());
    ensure!(
        !config.files.is_empty() || config.records.filter().is_empty(),
        Usage,
        "‹player›, ‹event› and ‹date› choose among the games of a file"
    );
    ensure!(puzzles.is_none() || player.is_some(), Usage, "‹puzzles› needs ‹player›");
    let outputs = [html, csv, &config.kifu, puzzles].into_iter().flatten();
    let _outputs = output::claim(outputs, config.force)?;
    let (games, keeps) = (config.read(control)?, !config.brief || html.is_some() || csv.is_some());
    ensure!(
        config.kifu.is_none() || games.len() == 1,
        Usage,
        "‹kifu› draws one game, not {}; choose with ‹only›",
        games.len()
    );
    output::save(config.kifu.as_ref(), || kifu(&games[0]).into_string() + "\n")?;
    if !keeps && config.kifu.as_ref().is_some_and(|path| path == "-") {
        return Ok(AnalyzeReport::default());
    }
    let judges = Judges::new(&config.engine, &games, control)?;
    let analysed =
        engines::crowded(judges.crowding(), || review(&games, &judges, player, keeps, control))?;
    output::save(html.as_ref(), || report(&analysed.games, analysed.profile.as_ref()) + "\n")?;
    if let Some((path, profile)) = puzzles.as_ref().zip(analysed.profile.as_ref()) {
        output::to_file(path, |out| Ok(profile.write_puzzles(out)?))?;
    }
    output::save(csv.as_ref(), || MoveTable(&analysed.games).to_string())?;
    Ok(analysed)
}

/// Reviews a few games at a time until it is stopped, and tells of each in order. For a `player` it
/// sums them up instead.
fn review(
    games: &[Record],
    judges: &Judges,
    player: Option<&str>,
    keeps: bool,
    control: &Control,
) -> Result<AnalyzeReport> {
    let (mut report, mut done) =
        (AnalyzeReport { has_several: games.len() > 1, ..Default::default() }, 0);
    let mut profiler = Profiler::default();
    'games: for (judge, stretch) in judges.share(games) {
        for batch in stretch.chunks(rayon::current_num_threads()) {
            control.progress("games", done, games.len() as u64, "");
            for review in
                batch.par_iter().map(|game| judge.review(game.clone(), control)).collect::<Vec<_>>()
            {
                judges.check()?;
                let Some(review) = review else {
                    ensure!(done > 0, Stopped, "interrupted before a game was finished");
                    break 'games;
                };
                if let Some(name) = player {
                    let sides = games[done as usize].details.sides_of(name);
                    sides.into_iter().for_each(|side| profiler.add(&review, side));
                } else if report.has_several {
                    control.partial(Digest(&review));
                    control.partial("");
                } else {
                    control.partial(&review);
                }
                report.players.add(&review);
                report.games.extend(keeps.then_some(review));
                done += 1;
            }
        }
    }
    Ok(AnalyzeReport { profile: player.map(|_| profiler.finish()), ..report })
}

impl AnalyzeConfig {
    /// The games, of which there is at least one. What names no game is of the engine's.
    fn read(&self, control: &Control) -> Result<Vec<Record>> {
        let game = engines::stated_game(&engines::spec(&self.engine), self.board.rules().as_ref())?;
        let mut games = match self.files.is_empty() {
            true => vec![self.board.seeded_board(game, self.seed, control)?.into()],
            false => self.read_files(game.as_ref(), control)?,
        };
        games.iter_mut().for_each(|game| game.imposed = self.imposed.unwrap_or(game.imposed));
        Ok(games)
    }

    fn read_files(&self, game: Option<&Rules>, control: &Control) -> Result<Vec<Record>> {
        let wanted = self.only.clone().unwrap_or(1..=usize::MAX);
        let mut reader = Reader::open(&self.files, self.records.options(game, control))?;
        let (mut games, mut seen) = (Vec::new(), 0);
        for entry in reader.by_ref().take(*wanted.end()) {
            let entry = entry?;
            seen += 1;
            games.extend(wanted.contains(&seen).then(|| entry.into_record()));
            ensure!(
                games.len() <= MOST_GAMES,
                Input,
                "more than {} games; take a part with ‹only›",
                count(MOST_GAMES as u64)
            );
        }
        input::report(reader.skipped(), control);
        ensure!(
            !games.is_empty(),
            Input,
            "‹only› begins after the last game, which is number {seen}"
        );
        Ok(games)
    }
}

impl fmt::Display for AnalyzeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.profile {
            Some(profile) => profile.fmt(f),
            None if self.has_several => self.players.fmt(f),
            None => Ok(()),
        }
    }
}
