//! The features of a game's positions, for the trainer.

use outflank_eval::{Features, Layout};
use outflank_game::simd::Simd;
use outflank_game::{Action, Cell, Game, Move};
use outflank_rules::{Board, GameVisitor, Rules};

/// Positions as the trainer sees them.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The table entries of each position in turn, [`Layout::active_features`] of them each.
    pub entries: Vec<u32>,
    /// The stage of each position.
    pub stages: Vec<u32>,
}

/// Replays games from the usual start, with the same features as the evaluator.
pub struct Tracer {
    rules: Rules,
    features: Box<dyn std::any::Any + Send + Sync>,
}

impl Tracer {
    /// A tracer for a layout that is valid in the game.
    pub fn new(rules: &Rules, layout: &Layout) -> Self {
        struct Prepare<'a>(&'a Layout);
        impl GameVisitor for Prepare<'_> {
            type Output = Box<dyn std::any::Any + Send + Sync>;

            fn visit<G: Game>(self, game: G) -> Self::Output {
                Box::new(Features::new(self.0, &game))
            }
        }
        let features = rules.visit(rules.hole_choices().first().copied(), Prepare(layout));
        Self { rules: rules.clone(), features }
    }

    /// Appends the position before each move that is marked as wanted. Fails with the number,
    /// from 1, of the first move that its position does not offer.
    pub fn trace(
        &self,
        hole: Option<Cell>,
        moves: &[(Move, bool)],
        trace: &mut Trace,
    ) -> Result<(), usize> {
        self.rules.visit(hole, Replay { tracer: self, moves, trace })
    }

    /// Appends one position of the tracer's game.
    pub fn position(&self, board: &Board, trace: &mut Trace) {
        board.rules().visit(board.hole(), Single { tracer: self, board, trace })
    }

    fn features<G: Game>(&self) -> &Features<G::Cells> {
        self.features.downcast_ref().expect("a game has one bitboard")
    }
}

struct Single<'a> {
    tracer: &'a Tracer,
    board: &'a Board,
    trace: &'a mut Trace,
}

impl GameVisitor for Single<'_> {
    type Output = ();

    fn visit<G: Game>(self, game: G) {
        let position = &self.board.state::<G>().expect("the board is of this game").position;
        game.simd().enter(
            #[inline(always)]
            || {
                let features = self.tracer.features::<G>();
                features.list(
                    &game,
                    &features.refresh(&game, position),
                    position,
                    &mut self.trace.entries,
                );
                self.trace.stages.push(game.stage(position));
            },
        )
    }
}

struct Replay<'a> {
    tracer: &'a Tracer,
    moves: &'a [(Move, bool)],
    trace: &'a mut Trace,
}

impl GameVisitor for Replay<'_> {
    type Output = Result<(), usize>;

    fn visit<G: Game>(self, game: G) -> Self::Output {
        let features = self.tracer.features::<G>();
        game.simd().enter(
            #[inline(always)]
            || {
                let mut digits = features.refresh(&game, &game.start());
                replay(
                    &game,
                    self.moves,
                    #[inline(always)]
                    |position, child, wanted| {
                        if wanted {
                            features.list(&game, &digits, position, &mut self.trace.entries);
                            self.trace.stages.push(game.stage(position));
                        }
                        digits = features.update(&game, &digits, position, child);
                    },
                )
            },
        )
    }
}

/// Shows `visit` the positions before and after each of the `moves`, and its mark. Fails with the
/// number, from 1, of the first move that its position does not offer.
#[inline(always)]
pub(crate) fn replay<G: Game>(
    game: &G,
    moves: &[(Move, bool)],
    mut visit: impl FnMut(&G::Position, &G::Position, bool),
) -> Result<(), usize> {
    let mut position = game.start();
    for (number, &(mv, wanted)) in (1..).zip(moves) {
        let action = game.to_action(mv).ok_or(number)?;
        let is_forced_pass = action == Action::PASS && game.actions(&position).len() == 0;
        if !is_forced_pass && !game.offers(&position, action) {
            return Err(number);
        }
        let child = game.play(&position, action);
        visit(&position, &child, wanted);
        position = child;
    }
    Ok(())
}
