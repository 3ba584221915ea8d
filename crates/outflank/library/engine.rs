//! Searching.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use outflank_engine::{Player, Searcher};
use outflank_game::Move;
use outflank_protocol::{Entrant, Lineup, Spec};
use outflank_rules::Rules;

use crate::{Error, Game, Position, Result, Weights, shipped};

/// Something that plays one game: our search, a baseline, or an outside program.
pub struct Engine {
    pub(crate) rules: Rules,
    pub(crate) player: Arc<dyn Player>,
    /// Started by the first search. It is never locked: the mutex only lets threads share `&Self`.
    running: Mutex<Option<Box<dyn outflank_engine::Engine>>>,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The move, such as `f5` or `pass`.
    pub mv: String,
    /// The margin that the side to move can expect, if the engine says. A forced pass has none.
    pub score: Option<f64>,
    /// Whether the score is that of perfect play.
    pub exact: bool,
}

impl Engine {
    /// The engine of an ENGINE spec, such as `default,depth=6`, `runs/othello,time=100ms` or `greedy`.
    /// Without a limit, it searches to depth 4.
    /// A spec can name a program to run, so take none from a stranger.
    pub fn new(game: &Game, spec: &str) -> Result<Self> {
        Ok(Self {
            rules: game.0.clone(),
            player: enter(&game.0, spec)?.player(),
            running: Mutex::default(),
        })
    }

    /// Our search with these weights, and limits such as `depth=6,exact=14`.
    ///
    /// ```
    /// # use outflank::{Engine, Weights};
    /// let weights = Weights::shipped(&"mini".parse()?)?;
    /// let mut engine = Engine::with_weights(&weights, "depth=3")?;
    /// assert!(engine.search(&weights.game().start())?.score.is_some());
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn with_weights(weights: &Weights, limits: &str) -> Result<Self> {
        let rules = weights.0.rules().clone();
        let Entrant::Search(searcher) = enter(&rules, &format!("untrained,{limits}"))? else {
            return Err(Error::saying("book= needs the weights in a file, and Engine::new"));
        };
        let searcher = Searcher { name: "weights".into(), weights: weights.0.clone(), ..searcher };
        Ok(Self { rules, player: Arc::new(searcher), running: Mutex::default() })
    }

    /// Chooses a move in a game that is not over. Earlier searches do not change the answer,
    /// so with `tc=` each has the whole clock to plan with, and `random` repeats itself in a position.
    pub fn search(&mut self, position: &Position) -> Result<Choice> {
        position.check_game(&self.rules)?;
        let board = &position.0;
        if board.margin().is_some() {
            return Err(Error::saying("the game is over"));
        }
        if board.must_pass() {
            return Ok(Choice { mv: Move::Pass.to_string(), score: None, exact: false });
        }
        // An engine that fails is not put back, so the next search starts another.
        let start = || self.player.start(&self.rules).map_err(Error::new);
        let running = self.running.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut engine = running.take().map_or_else(start, Ok)?;
        engine.accepts(board).map_err(Error::new)?;
        engine.new_game(board, board.position_key()).map_err(Error::new)?;
        let choice = engine.choose(board, self.player.clock()).map_err(Error::new)?;
        board.clone().play(choice.mv).map_err(Error::new)?;
        *running = Some(engine);
        let score = choice.score.map(|score| self.rules.scale().margin(score));
        Ok(Choice { mv: choice.mv.to_string(), score, exact: choice.exact })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Engine({})", self.player.identity())
    }
}

fn enter(rules: &Rules, spec: &str) -> Result<Entrant> {
    let spec: Spec = spec.parse().map_err(Error::new)?;
    let lineup = Lineup {
        game: Some(rules),
        each: None,
        log: None,
        shipped: |rules| Ok(shipped::weights(rules)?),
    };
    Ok(lineup.enter(&[spec]).map_err(Error::new)?.1.remove(0))
}
