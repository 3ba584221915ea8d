//! The one place where the search meets a board representation, a kernel and an evaluator.

use outflank_eval::{ModelEvaluator, Weights};
use outflank_game::{Evaluator, Game, Score};
use outflank_rules::{Board, GameVisitor, Rules, State};
use outflank_search::{Limits, Report, Search};

use crate::{Analysis, Choice, Line};

/// A search with its evaluator, for the boards of one representation.
pub trait AnySearch: Send {
    fn fits(&self, board: &Board) -> bool;
    fn clear(&mut self);
    fn evaluate(&self, board: &Board) -> Score;
    fn choose(&mut self, board: &Board, limits: &Limits) -> Choice;
    fn analyse(
        &mut self,
        board: &Board,
        limits: &Limits,
        on_pass: &mut dyn FnMut(&Analysis),
    ) -> Analysis;
}

/// Makes an [`AnySearch`].
pub struct Bind<'a> {
    pub weights: &'a Weights,
    pub threads: usize,
    pub table_bytes: usize,
}

impl GameVisitor for Bind<'_> {
    type Output = Box<dyn AnySearch>;

    fn visit<G: Game>(self, game: G) -> Self::Output {
        Box::new(Bound {
            evaluator: ModelEvaluator::new(self.weights, &game),
            search: Search::new(
                &game,
                self.weights.rules().scale(),
                self.threads,
                self.table_bytes,
            ),
        })
    }
}

struct Bound<G: Game> {
    evaluator: ModelEvaluator<G::Cells>,
    search: Search<G>,
}

fn state<G: Game>(board: &Board) -> &State<G> {
    board.state().expect("the search fits the board")
}

impl<G: Game> Bound<G> {
    fn run(&mut self, board: &Board, limits: &Limits, on_pass: &mut dyn FnMut(&Report)) -> &Report {
        let State { game, position, trail, .. } = state(board);
        self.search.run((game, position, trail), &self.evaluator, limits, on_pass)
    }
}

impl<G: Game> AnySearch for Bound<G> {
    fn fits(&self, board: &Board) -> bool {
        board.state::<G>().is_some()
    }

    fn clear(&mut self) {
        self.search.clear();
    }

    fn evaluate(&self, board: &Board) -> Score {
        let State { game, position, .. } = state::<G>(board);
        self.evaluator.evaluate(game, &self.evaluator.refresh(game, position), position)
    }

    fn choose(&mut self, board: &Board, limits: &Limits) -> Choice {
        let report = self.run(board, limits, &mut |_| {});
        let best = &report.variations[0];
        let mv = state::<G>(board).game.to_move(best.action);
        Choice { mv, score: Some(best.score), exact: report.exact, nodes: Some(report.nodes) }
    }

    fn analyse(
        &mut self,
        board: &Board,
        limits: &Limits,
        on_pass: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let game = &state::<G>(board).game;
        let analysis = |report: &Report| {
            let lines = report.variations.iter().map(|variation| {
                let actions = [&variation.action].into_iter().chain(&variation.sequel);
                Line::legal(board, variation.score, actions.map(|&action| game.to_move(action)))
            });
            let &Report { depth, prune, exact, nodes, .. } = report;
            Analysis {
                lines: lines.collect(),
                score: report.variations[0].score,
                depth,
                prune,
                exact,
                nodes,
            }
        };
        analysis(self.run(board, limits, &mut |report| on_pass(&analysis(report))))
    }
}

/// Whether a game has the solver's lean tiers, without which its endings cost far more.
pub fn has_fast_solver(rules: &Rules) -> bool {
    struct Ask;
    impl GameVisitor for Ask {
        type Output = bool;

        fn visit<G: Game>(self, _: G) -> bool {
            G::TAIL > 0
        }
    }
    rules.visit(None, Ask)
}
