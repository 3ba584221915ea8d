//! A position with the rules of repetition applied, and the same without its type.

use std::any::Any;

use outflank_game::simd::Simd;
use outflank_game::{Action, Cell, CellSet, Game, Margin, Move, Repetition, Trail};

/// Where a game stands, in its own representation.
#[derive(Clone)]
pub struct State<G: Game> {
    /// The rules.
    pub game: G,
    /// The position.
    pub position: G::Position,
    /// The positions so far, this one included; empty if the game knows no repetition.
    pub trail: Trail,
    drawn: bool,
}

impl<G: Game> State<G> {
    /// A game that begins at `position`.
    pub fn new(game: G, position: G::Position) -> Self {
        let mut state = Self { game, position, trail: Trail::default(), drawn: false };
        state.enter(position);
        state
    }

    #[inline(always)]
    fn enter(&mut self, position: G::Position) {
        self.position = position;
        if G::REPETITION != Repetition::Impossible {
            let hash = self.game.hash(&position);
            self.drawn = self.trail.draws::<G>(hash);
            self.trail.push(hash);
        }
    }

    /// Whether the rule on repetition allows an action that the position offers.
    #[inline(always)]
    fn allows(&self, action: Action) -> bool {
        self.trail.allows(
            &self.game,
            action,
            #[inline(always)]
            || self.game.play(&self.position, action),
        )
    }

    #[inline(always)]
    fn legal_actions(&self) -> impl Iterator<Item = Action> {
        let actions = self.game.actions(&self.position);
        let forced_pass = actions.len() == 0 && self.game.outcome(&self.position).is_none();
        let all = actions.chain(forced_pass.then_some(Action::PASS));
        all.filter(|&action| !self.drawn && self.allows(action))
    }

    #[inline(always)]
    fn legal_action(&self, mv: Move) -> Option<Action> {
        let action = self.game.to_action(mv)?;
        let legal = if action == Action::PASS {
            self.legal_actions().any(|legal| legal == action)
        } else {
            !self.drawn && self.game.offers(&self.position, action) && self.allows(action)
        };
        legal.then_some(action)
    }

    fn perft_with_history(&self, depth: u32) -> u64 {
        if depth == 0 || self.outcome().is_some() {
            return 1;
        }
        let below = |action| {
            let mut child = self.clone();
            child.enter(self.game.play(&self.position, action));
            child.perft_with_history(depth - 1)
        };
        self.legal_actions().map(|action| if depth == 1 { 1 } else { below(action) }).sum()
    }
}

/// Perft at a `depth` of 2 or more. The last ply is counted, not played.
fn perft<G: Game>(game: &G, position: G::Position, depth: u32) -> u64 {
    game.simd().enter(
        #[inline(always)]
        || {
            let actions = game.actions(&position);
            if actions.len() == 0 && game.outcome(&position).is_some() {
                return 1;
            }
            let forced_pass = (actions.len() == 0).then_some(Action::PASS);
            let mut nodes = 0;
            for action in actions.chain(forced_pass) {
                let child = game.play(&position, action);
                nodes += match depth {
                    2 => game.actions(&child).len().max(1) as u64,
                    _ => perft(game, child, depth - 1),
                };
            }
            nodes
        },
    )
}

/// What a diagram shows.
#[derive(Default)]
pub(crate) struct Setup {
    /// The discs of the player to move, and of the other.
    pub discs: [Vec<Cell>; 2],
    pub marks: Vec<Cell>,
    pub gaps: Vec<Cell>,
}

/// A [`State`] of any game. Index 0 of a pair is the player to move.
pub(crate) trait AnyState: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyState>;
    fn setup(&self, setup: &Setup) -> Option<Box<dyn AnyState>>;
    fn legal(&self) -> Vec<Move>;
    fn is_legal(&self, mv: Move) -> bool;
    fn must_pass(&self) -> bool;
    /// Plays `mv` if it is legal.
    fn play(&mut self, mv: Move) -> bool;
    fn outcome(&self) -> Option<Margin>;
    fn owner(&self, cell: Cell) -> Option<usize>;
    fn is_hole(&self, cell: Cell) -> bool;
    fn is_marked(&self, cell: Cell) -> bool;
    fn in_hand(&self) -> Option<[u8; 2]>;
    fn rights(&self) -> u8;
    fn empties(&self) -> u32;
    fn stage(&self) -> u32;
    fn greed(&self, mv: Move) -> Option<i32>;
    fn perft(&self, depth: u32) -> u64;
}

impl<G: Game> AnyState for State<G> {
    fn duplicate(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn setup(&self, setup: &Setup) -> Option<Box<dyn AnyState>> {
        let set =
            |cells: &[Cell]| G::Cells::from_bits(cells.iter().flat_map(|&c| self.game.bit(c)));
        let discs = [set(&setup.discs[0]), set(&setup.discs[1])];
        let position = self.game.setup(discs, set(&setup.marks), set(&setup.gaps))?;
        Some(Box::new(Self::new(self.game.clone(), position)))
    }

    fn legal(&self) -> Vec<Move> {
        let actions = self.game.simd().enter(
            #[inline(always)]
            || self.legal_actions(),
        );
        actions.map(|action| self.game.to_move(action)).collect()
    }

    fn is_legal(&self, mv: Move) -> bool {
        self.legal_action(mv).is_some()
    }

    fn must_pass(&self) -> bool {
        if G::REPETITION == Repetition::Forbidden {
            // The pass comes last, so it comes first only when all else would repeat.
            return self.legal_actions().next() == Some(Action::PASS);
        }
        self.game.simd().enter(
            #[inline(always)]
            || self.game.actions(&self.position).len() == 0 && self.outcome().is_none(),
        )
    }

    fn play(&mut self, mv: Move) -> bool {
        self.game.simd().enter(
            #[inline(always)]
            || {
                let Some(action) = self.legal_action(mv) else { return false };
                self.enter(self.game.play(&self.position, action));
                true
            },
        )
    }

    fn outcome(&self) -> Option<Margin> {
        self.game.simd().enter(
            #[inline(always)]
            || self.game.outcome(&self.position).or(self.drawn.then_some(0)),
        )
    }

    fn owner(&self, cell: Cell) -> Option<usize> {
        let bit = self.game.bit(cell)?;
        self.game.discs(&self.position).iter().position(|discs| discs.has(bit))
    }

    fn is_hole(&self, cell: Cell) -> bool {
        self.game.bit(cell).is_none_or(|bit| self.game.holes(&self.position).has(bit))
    }

    fn is_marked(&self, cell: Cell) -> bool {
        self.game.bit(cell).is_some_and(|bit| self.game.marks(&self.position).has(bit))
    }

    fn in_hand(&self) -> Option<[u8; 2]> {
        self.game.in_hand(&self.position)
    }

    fn rights(&self) -> u8 {
        self.game.rights(&self.position)
    }

    fn empties(&self) -> u32 {
        self.game.empties(&self.position)
    }

    fn stage(&self) -> u32 {
        self.game.stage(&self.position)
    }

    fn greed(&self, mv: Move) -> Option<i32> {
        self.legal_action(mv).map(|action| self.game.greed(&self.position, action))
    }

    fn perft(&self, depth: u32) -> u64 {
        if G::REPETITION == Repetition::Impossible && depth >= 2 {
            perft(&self.game, self.position, depth)
        } else {
            self.perft_with_history(depth)
        }
    }
}
