//! Our search as an engine for NBoard.

mod inbox;

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use outflank_book::{Book, BookMove};
use outflank_engine::{
    Analysis, Engine, MAX_DEPTH, Query, SearchEngine, SearchPlayer, Settings, StartError,
};
use outflank_game::{Move, Score};
use outflank_records::Square;
use outflank_rules::Rules;
use outflank_text::{excerpt, printable};

use super::{NAME, ServeError};
use crate::ggf::{Game, move_text};
use crate::sides::Sides;
use crate::words::first_word;

/// NBoard's depths are levels. Up to this one they are plies, as in a match of engines at equal
/// depth. Above it the search prunes, and solves from `LEVEL_EMPTIES` or from its level, as Edax does.
const LAST_PLAIN_LEVEL: u32 = 10;
const LEVEL_PRUNE: u8 = 4;
const LEVEL_EMPTIES: u32 = 21;

/// Answers the commands of `input` until `quit` or its end.
pub fn serve_nboard(
    searcher: SearchPlayer,
    book: Option<&Book>,
    rules: &Rules,
    input: impl BufRead + Send + 'static,
    output: impl Write,
) -> Result<(), ServeError> {
    if Square::of(rules).is_none() {
        let why =
            format!("NBoard knows only othello and anti on square boards; GTP serves {rules}");
        return Err(StartError(why).into());
    }
    let own = searcher.settings.clone();
    let engine = SearchEngine::new(searcher.weights, searcher.settings);
    let game = Ok(Game { board: rules.start(None), clocks: Sides::both(own.clock) });
    let mut session = Session { engine, book, own, game, out: Out { output, rules } };
    for command in inbox::open(input)? {
        let command = command?;
        match session.obey(&command.line, &command.stop) {
            Ok(()) => {}
            Err(Failure::Refused(why)) => {
                session.out.say(format_args!("status {}", printable(&why)))?
            }
            Err(Failure::Io(error)) => return Err(error.into()),
        }
    }
    Ok(())
}

enum Failure {
    /// The protocol has no errors, so this goes to the status line.
    Refused(String),
    Io(io::Error),
}

impl From<String> for Failure {
    fn from(why: String) -> Self {
        Self::Refused(why)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

struct Session<'a, W> {
    engine: SearchEngine,
    book: Option<&'a Book>,
    /// What the user has set. Its clock is for games that state none.
    own: Settings,
    /// After a game or a move that cannot be read, nothing is said about the one before it.
    game: Result<Game, String>,
    out: Out<'a, W>,
}

impl<W: Write> Session<'_, W> {
    fn obey(&mut self, line: &str, stop: &AtomicBool) -> Result<(), Failure> {
        let query = Query { stop: Some(stop), ..Query::default() };
        match first_word(line) {
            ("set", rest) => match first_word(rest) {
                ("depth", depth) => self.set_depth(count(depth)?)?,
                ("game", text) => self.set_game(text)?,
                _ => {}
            },
            ("move", text) => self.play(text)?,
            ("go", _) => self.go(query)?,
            ("hint", lines) => self.hint(Query { lines: count(lines)?, ..query })?,
            ("analyze", _) => self.analyze(stop)?,
            ("ping", number) => self.out.say(format_args!("pong {}", printable(number)))?,
            ("learn", _) => self.out.say("learned")?,
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), String> {
        let played = self.game.as_mut().map_err(|why| why.clone())?.play(text);
        played.inspect_err(|why| self.game = Err(why.clone()))
    }

    fn set_depth(&mut self, depth: usize) -> io::Result<()> {
        let depth = depth.min(MAX_DEPTH as usize) as u32;
        let (settings, is_level) = (self.engine.settings_mut(), depth > LAST_PLAIN_LEVEL);
        settings.depth = Some(depth);
        settings.prune = self.own.prune.or(is_level.then_some(LEVEL_PRUNE));
        settings.exact = self.own.exact.or(is_level.then_some(depth.max(LEVEL_EMPTIES)));
        self.out.say(format_args!("set myname {NAME}{depth}"))
    }

    fn set_game(&mut self, text: &str) -> Result<(), String> {
        let game = Game::read(text, self.out.rules, self.own.clock);
        let before = std::mem::replace(&mut self.game, game);
        let Game { board, clocks } = self.game.as_ref()?;
        // Under a clock the whole game comes again before each move, and the table still helps.
        let before = before.map(|game| game.board.transcript()).unwrap_or_default();
        if !before.is_empty() && board.transcript().starts_with(&before) {
            return Ok(());
        }
        // Knowing of the clock, the search sizes its table now and not while that runs.
        self.engine.settings_mut().clock = clocks[board.side()];
        self.engine.new_game(board, 0).map_err(|fault| fault.to_string())
    }

    fn go(&mut self, query: Query) -> Result<(), Failure> {
        let (Game { board, clocks }, began) = (self.game.clone()?, Instant::now());
        if let Some(BookMove { mv, score, .. }) = self.book.and_then(|book| book.choose(&board)) {
            let (mv, eval) = (move_text(mv), self.out.discs(score));
            return Ok(self.out.say(format_args!("=== {mv}/{eval}/0"))?);
        }
        let query = Query { clock: clocks[board.side()], ..query };
        let analysis = self.engine.analyse(&board, &query, &mut |_| {});
        self.engine.check().map_err(|why| why.to_string())?;
        let best = analysis.lines.first().and_then(|line| line.moves.first());
        let (mv, seconds) =
            (move_text(*best.unwrap_or(&Move::Pass)), began.elapsed().as_secs_f64());
        let eval = self.out.discs(analysis.score);
        // In one piece, so that the controller wakes only once.
        let report = self.out.search_lines(&analysis) + &nodestats(&analysis, began);
        Ok(self.out.say(format_args!("{report}\n=== {mv}/{eval}/{seconds:.3}"))?)
    }

    fn hint(&mut self, query: Query) -> Result<(), Failure> {
        let (board, began) = (self.game.clone()?.board, Instant::now());
        self.out.say("status Thinking")?;
        let mut said = Ok(());
        let mut report = |analysis: &Analysis| {
            said = self.out.say(self.out.search_lines(analysis) + &nodestats(analysis, began));
        };
        self.engine.analyse(&board, &query, &mut report);
        self.engine.check().map_err(|why| why.to_string())?;
        said?;
        Ok(self.out.say("status")?)
    }

    /// Scores every position of the game, from the end, where searches help the earlier ones.
    fn analyze(&mut self, stop: &AtomicBool) -> Result<(), Failure> {
        let board = self.game.clone()?.board;
        let query = Query { stop: Some(stop), ..Query::default() };
        self.out.say("status Analyzing")?;
        for plies in (0..=board.moves().len()).rev() {
            let position = board.rewound(plies);
            // NBoard's graph takes these scores as Black's.
            let score =
                position.side().sign() * self.engine.analyse(&position, &query, &mut |_| {}).score;
            self.engine.check().map_err(|why| why.to_string())?;
            if stop.load(Ordering::Relaxed) {
                break;
            }
            self.out.say(format_args!("analysis {plies} {}", self.out.discs(score)))?;
        }
        Ok(self.out.say("status")?)
    }
}

struct Out<'a, W> {
    output: W,
    rules: &'a Rules,
}

impl<W: Write> Out<'_, W> {
    fn say(&mut self, lines: impl Display) -> io::Result<()> {
        self.output.write_all(format!("{lines}\n").as_bytes())?;
        self.output.flush()
    }

    fn discs(&self, score: Score) -> String {
        format!("{:.2}", self.rules.scale().margin(score))
    }

    /// A `search` line, with its line end, for each move that was scored.
    fn search_lines(&self, analysis: &Analysis) -> String {
        let depth = if analysis.exact { "100%".to_owned() } else { analysis.depth.to_string() };
        let lines = analysis.lines.iter().map(|line| {
            let moves: Vec<_> = line.moves.iter().map(|&mv| move_text(mv)).collect();
            format!("search {} {} 0 {depth}\n", moves.join("-"), self.discs(line.score))
        });
        lines.collect()
    }
}

fn nodestats(analysis: &Analysis, began: Instant) -> String {
    format!("nodestats {} {:.3}", analysis.nodes, began.elapsed().as_secs_f64())
}

fn count(word: &str) -> Result<usize, String> {
    let count = word.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| format!("{} is not a whole number from 1", excerpt(word)))
}
