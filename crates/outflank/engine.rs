//! Searching.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use outflank_engine::Player;
use outflank_game::Move;
use outflank_players::{AnyPlayer, Spec};
use outflank_rules::Rules;
use serde::{Deserialize, Serialize, Serializer};

use crate::error::ensure;
use crate::ops::engines;
use crate::ops::prelude::check_stop;
use crate::{Control, Error, Game, Model, Position, Result, Weights};

/// An engine as an operation is told of it: the text of an ENGINE, such as `default,depth=6`, or an
/// [`Engine`]. The default is the shipped weights.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct EngineSpec {
    pub(crate) spec: Spec,
    /// The text that it was parsed from. An engine in memory has none.
    text: Option<String>,
}

impl FromStr for EngineSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { spec: text.parse()?, text: Some(text.to_owned()) })
    }
}

impl EngineSpec {
    /// Our search with these keys, and a `model` of your own as its evaluator.
    pub fn with_model(self, model: Arc<dyn Model>) -> Self {
        self.spec.with_model(model).into()
    }
}

impl TryFrom<String> for EngineSpec {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl Serialize for EngineSpec {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let why = || {
            serde::ser::Error::custom("an engine in memory cannot be sent to jobs; give its text")
        };
        self.text.as_ref().ok_or_else(why)?.serialize(to)
    }
}

impl From<&Engine> for EngineSpec {
    fn from(engine: &Engine) -> Self {
        engine.spec.clone().into()
    }
}

#[doc(hidden)]
impl From<Spec> for EngineSpec {
    fn from(spec: Spec) -> Self {
        Self { spec, text: None }
    }
}

/// Something that plays one game: our search, a baseline, or an outside program.
pub struct Engine {
    pub(crate) rules: Rules,
    /// With the weights that it has loaded, so that their file is not needed again.
    pub(crate) spec: Spec,
    player: Arc<dyn Player>,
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
    /// The move and the play that is expected after it, as far as the engine says.
    pub line: Vec<String>,
}

impl Engine {
    /// The engine of an ENGINE spec, such as `default,depth=6`, `runs/othello,time=100ms` or `greedy`.
    /// Without a limit, it searches to depth 4.
    /// A spec can name a program to run, so take none from a stranger.
    pub fn new(game: &Game, spec: &str) -> Result<Self> {
        Self::of(&game.0, spec.parse()?)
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
        let spec =
            if limits.trim().is_empty() { Spec::default() } else { limits.parse::<Spec>()? };
        Self::of(weights.0.rules(), spec.with_weights(weights.0.clone()))
    }

    /// The engine of a spec that is already parsed, or has a model.
    pub fn from_spec(game: &Game, spec: &EngineSpec) -> Result<Self> {
        Self::of(&game.0, spec.spec.clone())
    }

    fn of(rules: &Rules, spec: Spec) -> Result<Self> {
        let (rules, player) = engines::one(&spec, Some(rules))?;
        let spec = match &player {
            AnyPlayer::Search(search) => spec.with_weights(search.weights.clone()),
            _ => spec,
        };
        Ok(Self { rules, spec, player: player.player(), running: Mutex::default() })
    }

    /// Chooses a move in a game that is not over. Earlier searches do not change the answer,
    /// so with `tc=` each has the whole clock to plan with, and `random` repeats itself in a position.
    pub fn search(&mut self, position: &Position) -> Result<Choice> {
        self.search_with(position, &Control::new())
    }

    /// The same, until a `control` stops it.
    pub fn search_with(&mut self, position: &Position, control: &Control) -> Result<Choice> {
        position.check_game(&self.rules)?;
        let board = &position.0;
        ensure!(board.margin().is_none(), Input, "the game is over");
        if board.must_pass() {
            let mv = Move::Pass.to_string();
            return Ok(Choice { line: vec![mv.clone()], mv, score: None, exact: false });
        }
        // An engine that fails is not put back, so the next search starts another.
        let start = || self.player.start(&self.rules);
        let running = self.running.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut engine = running.take().map_or_else(start, Ok)?;
        engine.accepts(board)?;
        engine.new_game(board, board.position_key())?;
        engine.stop_on(control.stop_flag());
        let answer = engine.choose_line(board, self.player.clock());
        check_stop(control, "the search was not finished")?;
        let (choice, line) = answer?;
        board.clone().play(choice.mv)?;
        *running = Some(engine);
        let score = choice.score.map(|score| self.rules.scale().margin(score));
        Ok(Choice {
            mv: choice.mv.to_string(),
            score,
            exact: choice.exact,
            line: line.iter().map(Move::to_string).collect(),
        })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Engine({})", self.player.identity())
    }
}
