//! A game by name.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use outflank_game::simd::Kernel;
use outflank_game::{Cell, Color, Scale, Shape, with_simd};
use serde::{Deserialize, Serialize};

use crate::representation::Representation;
use crate::spec::{Holes, Layout, Spec};
use crate::{Board, GameVisitor, PRESETS, Preset, RulesError};

/// A game with its options. Clones are cheap. Two are equal if they are the same game.
///
/// Its text, which is also its serialised form, is canonical and defines the game in full.
///
/// ```
/// # use outflank_rules::Rules;
/// let rules: Rules = "othello,size=6".parse().unwrap();
/// assert_eq!(rules.to_string(), "mini");
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rules {
    shared: Arc<Shared>,
    kernel: Kernel,
}

struct Shared {
    spec: Spec,
    shape: Shape,
    hole_choices: Vec<Cell>,
    representation: Representation,
}

impl Preset {
    /// The game.
    pub fn rules(&self) -> Rules {
        Rules::new((self.spec)())
    }
}

impl Rules {
    pub(crate) fn new(spec: Spec) -> Self {
        let shape = spec.shape();
        let hole_choices = match spec.rectangle() {
            Some(board) if board.holes == Holes::Drawn => {
                board.grid().filter(|cell| !board.centre().contains(cell)).collect()
            }
            _ => Vec::new(),
        };
        let representation = Representation::new(&spec, &shape);
        let shared = Arc::new(Shared { spec, shape, hole_choices, representation });
        Self { shared, kernel: Kernel::chosen() }
    }

    pub(crate) fn playable(spec: Spec) -> Result<Self, RulesError> {
        let rules = Self::new(spec);
        if rules.start(None).margin().is_some() { Err(RulesError::Stuck) } else { Ok(rules) }
    }

    /// The game that a user typed, which may be the path of a board file. Text from anywhere else
    /// goes through [`str::parse`], which opens no file.
    pub fn from_argument(text: &str) -> Result<Self, RulesError> {
        Self::playable(Spec::parse_or_read(text)?)
    }

    /// Standard Othello.
    pub fn othello() -> Self {
        PRESETS[0].rules()
    }

    /// Whether this is standard Othello, the game of a record that names none.
    pub fn is_othello(&self) -> bool {
        static OTHELLO: LazyLock<Spec> = LazyLock::new(|| (PRESETS[0].spec)());
        *self.spec() == *OTHELLO
    }

    /// Every preset, with no options.
    pub fn presets() -> Vec<Self> {
        PRESETS.iter().map(Preset::rules).collect()
    }

    /// The preset that [serves](Self::serves) this game, if any.
    pub fn preset(&self) -> Option<&'static Preset> {
        PRESETS.iter().find(|preset| self.is_served_by(&(preset.spec)()))
    }

    pub(crate) fn spec(&self) -> &Spec {
        &self.shared.spec
    }

    /// Whether weights made for this game can play `game`: it is the same, or this one draws its
    /// hole and `game` has one fixed. Their bits are then laid out alike.
    pub fn serves(&self, game: &Self) -> bool {
        game.is_served_by(self.spec())
    }

    fn is_served_by(&self, spec: &Spec) -> bool {
        self.spec() == spec || self.spec().as_drawn().is_some_and(|(drawn, _)| drawn == *spec)
    }

    /// A name for a file or folder, different for each game.
    pub fn slug(&self) -> String {
        const LONGEST: usize = 48;
        const HASH_DIGITS: usize = 8;
        let name = self.to_string();
        let is_custom = matches!(self.spec(), Spec::Flipping { layout: Layout::Custom(_), .. });
        if !is_custom && name.len() <= LONGEST {
            return name.replace([',', '=', '+'], "-");
        }
        let first_word = name.split([',', '=']).next().unwrap_or_default();
        let hash = outflank_store::fingerprint(name.as_bytes());
        format!("{first_word}-{}", &hash[..HASH_DIGITS])
    }

    /// The keys of the options that may follow this game's name.
    pub fn options(&self) -> &'static [&'static str] {
        self.spec().options()
    }

    /// The same game on another kernel than [`Kernel::chosen`].
    pub fn with_kernel(&self, kernel: Kernel) -> Self {
        Self { kernel, ..self.clone() }
    }

    /// The kernel that boards and searches of this game use.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The board's geometry.
    pub fn shape(&self) -> &Shape {
        &self.shared.shape
    }

    /// The fixed point of the game's scores.
    pub fn scale(&self) -> Scale {
        self.shape().scale()
    }

    /// Who moves first.
    pub fn first_player(&self) -> Color {
        match self.spec() {
            Spec::Reversi { .. } => Color::White,
            Spec::Flipping { .. }
            | Spec::Revolution { .. }
            | Spec::MingMang { .. }
            | Spec::MiracleFive { .. } => Color::Black,
        }
    }

    /// Whether the player with fewer discs wins.
    pub fn fewer_wins(&self) -> bool {
        matches!(self.spec(), Spec::Flipping { anti: true, .. })
    }

    /// Whether a [`Move::Shift`](outflank_game::Move::Shift) slides a panel of four cells, and not a piece.
    pub fn has_panels(&self) -> bool {
        matches!(self.spec(), Spec::Revolution { .. })
    }

    /// About how many plies a game between weak engines lasts.
    pub fn typical_plies(&self) -> u32 {
        match *self.spec() {
            Spec::MingMang { side, .. } => 6 * u32::from(side).pow(2),
            Spec::MiracleFive { .. } => 30,
            Spec::Flipping { .. } | Spec::Reversi { .. } | Spec::Revolution { .. } => {
                self.start(self.hole_choices().first().copied()).empties()
            }
        }
    }

    /// The greatest depth that is cheap, if there are so many moves that a ply costs about tenfold.
    pub fn cheap_depth(&self) -> Option<u32> {
        match *self.spec() {
            Spec::MingMang { .. } | Spec::MiracleFive { .. } => Some(1),
            Spec::Reversi { must_flip } => (!must_flip).then_some(2),
            Spec::Flipping { .. } | Spec::Revolution { .. } => None,
        }
    }

    /// The cells among which each game draws its hole; none in most games.
    pub fn hole_choices(&self) -> &[Cell] {
        &self.shared.hole_choices
    }

    /// Does `visitor`'s work on this game's representation, with the `hole` drawn for one game.
    pub fn visit<V: GameVisitor>(&self, hole: Option<Cell>, visitor: V) -> V::Output {
        let hole = self.allowed(hole);
        with_simd!(self.kernel, |simd| self.shared.representation.visit(simd, hole, visitor))
    }

    fn allowed(&self, hole: Option<Cell>) -> Option<Cell> {
        hole.filter(|hole| self.hole_choices().binary_search(hole).is_ok())
    }

    /// The start, with the given hole if it is one of [`Rules::hole_choices`].
    pub fn start(&self, hole: Option<Cell>) -> Board {
        Board::new(self, self.allowed(hole))
    }

    /// The start, with the hole that `seed` draws if the game has one.
    pub fn seeded_start(&self, seed: u64) -> Board {
        self.random_start(&mut outflank_game::random::stream(seed, "hole", 0))
    }

    /// The start, with a hole drawn from `random` if the game has one.
    pub fn random_start(&self, random: &mut impl rand::Rng) -> Board {
        use rand::seq::IndexedRandom;
        self.start(self.hole_choices().choose(random).copied())
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.spec() == other.spec()
    }
}

impl Eq for Rules {}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec().fmt(f)
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.kernel)
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        Self::playable(Spec::parse(text)?)
    }
}

impl From<Rules> for String {
    fn from(rules: Rules) -> Self {
        rules.to_string()
    }
}

impl TryFrom<String> for Rules {
    type Error = RulesError;

    fn try_from(text: String) -> Result<Self, RulesError> {
        text.parse()
    }
}
