//! Tries an idea without touching a kernel: one more feature and another head, trained on fresh
//! games and then played in floating point by the real search.
//!
//! ```sh
//! cargo run --release -p outflank-train --example own_network
//! ```

use std::sync::Arc;

use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::tanh;
use burn::tensor::{Device, Tensor};
use outflank_data::GameRecord;
use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::{Features, Layout, PHASE_POINTS, Weights};
use outflank_game::random::stream;
use outflank_game::{CellSet, Evaluator, Game, Score};
use outflank_job::Control;
use outflank_rules::{Board, GameVisitor, Rules, State};
use outflank_search::{Limits, Search};
use outflank_selfplay::{BatchConfig, Randomness, Worker};
use outflank_train::{Head, Loss, Network, NetworkSettings, PatternWeights, Samples, targets};
use rand::seq::IndexedRandom;

const TRAINING_GAMES: u64 = 3000;
const BATCH_GAMES: usize = 30;
const TEST_GAMES: u64 = 20;

/// The new feature: how many quarters of the board have an odd number of empty cells, 0 to 4.
const ODD_QUARTERS: usize = 5;

fn odd_quarters<G: Game>(game: &G, position: &G::Position) -> u32 {
    let [own, other] = game.discs(position);
    let quarter = |bit| 1_u32 << (game.cell(bit).row() / 4 * 2 + game.cell(bit).column() / 4);
    (own | other).bits().fold(0, |odd, bit| odd ^ quarter(bit)).count_ones()
}

/// The new head: a layer of tanh units that sees the phase as an input.
#[derive(Module, Debug)]
struct Smooth {
    inner: Linear,
    outer: Linear,
}

impl Head for Smooth {
    fn forward(&self, sums: Tensor<2>, phases: Tensor<2>) -> Tensor<2> {
        self.outer.forward(tanh(self.inner.forward(Tensor::cat(vec![sums, phases], 1))))
    }
}

/// The usual features with the new one, and weights for them all.
struct Experiment<C: CellSet> {
    rules: Rules,
    readings: Vec<Features<C>>,
    first_new_entry: u32,
    table: PatternWeights,
    network: Network<Smooth>,
}

impl<C: CellSet> Experiment<C> {
    fn new(rules: Rules, game: &impl Game<Cells = C>) -> Self {
        let (layout, settings) = (Layout::derive(rules.shape()), NetworkSettings::default());
        let device = Device::flex().autodiff();
        device.seed(1);
        let head = Smooth {
            inner: LinearConfig::new(settings.width + PHASE_POINTS, 16).init(&device),
            outer: LinearConfig::new(16, 1).init(&device),
        };
        let table = PatternWeights::new(&rules, &layout, ODD_QUARTERS);
        Self {
            readings: layout.readings().iter().map(|layout| Features::new(layout, game)).collect(),
            first_new_entry: layout.table_sizes().sum::<usize>() as u32,
            network: Network::new(&table, &layout, head, settings, 1),
            table,
            rules,
        }
    }

    /// Adds a position to `samples`.
    fn add<G: Game<Cells = C>>(
        &self,
        game: &G,
        position: &G::Position,
        target: f32,
        samples: &mut Samples,
    ) {
        let readings =
            self.readings.iter().map(|features| (features, features.refresh(game, position)));
        let mut entries = vec![self.first_new_entry + odd_quarters(game, position)];
        Features::list(game, &readings.collect::<Vec<_>>(), position, &mut entries);
        samples.push(&entries, game.stage(position), target);
    }

    fn train<G: Game<Cells = C>>(&mut self, games: &[GameRecord]) -> Loss {
        let (mut loss, batches) = (Loss::default(), games.len().div_ceil(BATCH_GAMES));
        for (number, batch) in games.chunks(BATCH_GAMES).enumerate() {
            let mut samples = Samples::new(&self.rules);
            for record in batch {
                let mut targets = targets(&self.rules, record, 1.0).into_iter();
                let visit = |board: &Board, _: &_| {
                    let State { game, position, .. } = state::<G>(board);
                    if let Some(target) = targets.next().flatten() {
                        self.add(game, position, target, &mut samples);
                    }
                };
                record.replay(&self.rules, visit).expect("the game was just played");
            }
            let pace = 1.0 - number as f32 / batches as f32;
            self.network.descend(&mut self.table, &samples, pace, &mut loss);
        }
        loss
    }
}

impl<G: Game> Evaluator<G> for Experiment<G::Cells> {
    type State = ();

    fn refresh(&self, _: &G, _: &G::Position) {}

    fn update(&self, _: &G, (): &(), _: &G::Position, _: &G::Position) {}

    fn evaluate(&self, game: &G, (): &(), position: &G::Position) -> Score {
        let (mut samples, limit) = (Samples::new(&self.rules), self.rules.scale().max() - 1);
        self.add(game, position, 0.0, &mut samples);
        (self.network.predict(&self.table, &samples)[0] as Score).clamp(-limit, limit)
    }
}

fn state<G: Game>(board: &Board) -> &State<G> {
    board.state().expect("all boards are of one game")
}

/// Games of a search that knows nothing but the last moves.
fn selfplay(rules: &Rules) -> Vec<GameRecord> {
    let weights = Arc::new(Weights::untrained(rules));
    let player =
        SearchPlayer { name: "untrained".into(), weights, settings: Settings::fixed(1, 8) };
    let randomness = Randomness { random_moves: 0.3, ..Randomness::usual(rules) };
    let mut table =
        Worker::new(BatchConfig { rules, player: &player, seed: 1, randomness }).unwrap();
    let play = |number| table.play(number, &Control::new()).unwrap().unwrap();
    (0..TRAINING_GAMES).map(play).collect()
}

/// Whether the experiment, as Black at depth 1, beats random moves.
fn wins<G: Game>(experiment: &Experiment<G::Cells>, search: &mut Search<G>, number: u64) -> bool {
    let (mut board, mut random) = (experiment.rules.start(None), stream(1, "opponent", number));
    while board.margin().is_none() {
        let State { game, position, trail, .. } = state::<G>(&board);
        let mv = if board.moves().len().is_multiple_of(2) && !board.must_pass() {
            let found =
                search.run((game, position, trail), experiment, &Limits::depth(1), &mut |_| {});
            game.to_move(found.variations[0].action)
        } else {
            *board.legal().choose(&mut random).expect("the game is not over")
        };
        board.play(mv).expect("the move is legal");
    }
    board.margin() > Some(0)
}

struct Run(Rules);

impl GameVisitor for Run {
    type Output = ();

    fn visit<G: Game>(self, game: G) {
        // This keeps the search from being compiled for all the other boards.
        if const { G::Cells::WIDTH == 64 && G::TAIL > 0 } {
            let (games, scale) = (selfplay(&self.0), self.0.scale());
            let mut experiment = Experiment::new(self.0, &game);
            for epoch in 1..=2 {
                let loss = experiment.train::<G>(&games).overall(scale).expect("there are samples");
                println!("epoch {epoch}: root mean square error {loss:.2} discs");
            }
            let mut search = Search::new(&game, scale, 1, 1 << 20);
            let won =
                (0..TEST_GAMES).filter(|&number| wins(&experiment, &mut search, number)).count();
            println!("won {won} of {TEST_GAMES} games against random moves");
            assert!(4 * won as u64 >= 3 * TEST_GAMES, "the experiment has learnt too little");
        } else {
            unreachable!("the experiment is for 8×8 Othello");
        }
    }
}

fn main() {
    let rules = Rules::othello();
    rules.visit(None, Run(rules.clone()));
}
