//! Tries an idea without touching a kernel: one more feature and another network, trained by burn
//! on fresh games, and then played in floating point by the real search.
//!
//! ```sh
//! cargo run --release -p outflank-train --example own_network
//! ```

use std::sync::Arc;

use burn::module::Module;
use burn::nn::loss::{MseLoss, Reduction};
use burn::nn::{Embedding, EmbeddingConfig, Initializer, Linear, LinearConfig};
use burn::optim::{AdamConfig, GradientsParams};
use burn::tensor::activation::tanh;
use burn::tensor::{Device, Int, Tensor, TensorData};
use outflank_data::GameRecord;
use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::{Features, Layout, Weights};
use outflank_game::random::stream;
use outflank_game::{CellSet, Evaluator, Game, Score};
use outflank_job::Control;
use outflank_rules::{Board, GameVisitor, Rules, State};
use outflank_search::{Limits, Search};
use outflank_selfplay::{BatchConfig, Randomness, Worker};
use outflank_train::{UNIT, targets};
use rand::seq::IndexedRandom;

const TRAINING_GAMES: u64 = 3000;
const BATCH_GAMES: usize = 30;
const TEST_GAMES: u64 = 20;
const WIDTH: usize = 8;
const RATE: f64 = 0.01;

/// The new feature: how many quarters of the board have an odd number of empty cells, 0 to 4.
const ODD_QUARTERS: usize = 5;

fn odd_quarters<G: Game>(game: &G, position: &G::Position) -> u32 {
    let [own, other] = game.discs(position);
    let quarter = |bit| 1_u32 << (game.cell(bit).row() / 4 * 2 + game.cell(bit).column() / 4);
    (own | other).bits().fold(0, |odd, bit| odd ^ quarter(bit)).count_ones()
}

/// The new network: summed rows, and a layer of tanh units.
#[derive(Module, Debug)]
struct Smooth {
    rows: Embedding,
    inner: Linear,
    outer: Linear,
}

/// Two of the usual kinds of pattern with the new feature, and a network on them.
///
/// burn's gradient of an embedding is dense, so each step sweeps all rows. Small tables keep that quick.
struct Experiment<C: CellSet> {
    rules: Rules,
    device: Device,
    features: Features<C>,
    /// The features of a position.
    active: usize,
    first_new_entry: u32,
    network: Smooth,
}

impl<C: CellSet> Experiment<C> {
    fn new(rules: Rules, game: &impl Game<Cells = C>) -> Self {
        let patterns = ["line", "a1 b1 c1 a2 b2"].map(String::from);
        let layout = Layout::select(rules.shape(), &patterns).expect("they are on the board");
        let (device, entries) = (Device::flex().autodiff(), layout.table_sizes().sum::<usize>());
        device.seed(1);
        let rows = EmbeddingConfig::new(entries + ODD_QUARTERS, WIDTH);
        let network = Smooth {
            rows: rows.with_initializer(Initializer::Zeros).init(&device),
            inner: LinearConfig::new(WIDTH, 16).init(&device),
            outer: LinearConfig::new(16, 1).init(&device),
        };
        let (features, active) = (Features::new(&layout, game), layout.active_features() + 1);
        Self { rules, device, features, active, first_new_entry: entries as u32, network }
    }

    /// Appends the features of a position to `entries`.
    fn list<G: Game<Cells = C>>(&self, game: &G, position: &G::Position, entries: &mut Vec<u32>) {
        entries.push(self.first_new_entry + odd_quarters(game, position));
        self.features.list(game, &self.features.refresh(game, position), position, entries);
    }

    /// A column of evaluations, in discs, of the positions whose `entries` these are.
    fn forward(&self, entries: &[u32]) -> Tensor<2> {
        let (Smooth { rows, inner, outer }, count) = (&self.network, entries.len() / self.active);
        let entries = Vec::from_iter(entries.iter().map(|&entry| entry as i32));
        let entries = Tensor::<2, Int>::from_data(
            TensorData::new(entries, [count, self.active]),
            &self.device,
        );
        let sums = rows.forward(entries).sum_dim(1).reshape([count, WIDTH]);
        outer.forward(tanh(inner.forward(sums))) * 16.0
    }

    /// Goes through the `games` once, and gives the root mean square error.
    fn train<G: Game<Cells = C>>(&mut self, games: &[GameRecord]) -> f32 {
        let (mut optimizer, mut squares) = (AdamConfig::new().init(), 0.0);
        let batches = games.len().div_ceil(BATCH_GAMES);
        for (number, batch) in games.chunks(BATCH_GAMES).enumerate() {
            let (mut entries, mut wanted) = (Vec::new(), Vec::new());
            for record in batch {
                let mut targets = targets(&self.rules, record, 1.0).into_iter();
                let visit = |board: &Board, _: &_| {
                    let State { game, position, .. } = state::<G>(board);
                    if let Some(target) = targets.next().flatten() {
                        self.list(game, position, &mut entries);
                        wanted.push(target / UNIT);
                    }
                };
                record.replay(&self.rules, visit).expect("the game was just played");
            }
            let wanted =
                Tensor::<1>::from_data(&wanted[..], &self.device).reshape([wanted.len(), 1]);
            let loss = MseLoss::new().forward(self.forward(&entries), wanted, Reduction::Mean);
            let gradients = GradientsParams::from_grads(loss.backward(), &self.network);
            squares += number_in(loss);
            let rate = RATE * (1.0 - number as f64 / batches as f64);
            self.network = optimizer.step(rate, self.network.clone(), gradients);
        }
        (squares / batches as f32).sqrt()
    }
}

fn number_in<const D: usize>(tensor: Tensor<D>) -> f32 {
    tensor.into_data().try_to_vec().expect("the device computes in f32")[0]
}

impl<G: Game> Evaluator<G> for Experiment<G::Cells> {
    type State = ();

    fn refresh(&self, _: &G, _: &G::Position) {}

    fn update(&self, _: &G, (): &(), _: &G::Position, _: &G::Position) {}

    fn evaluate(&self, game: &G, (): &(), position: &G::Position) -> Score {
        let (mut entries, limit) = (Vec::new(), self.rules.scale().max() - 1);
        self.list(game, position, &mut entries);
        ((UNIT * number_in(self.forward(&entries))) as Score).clamp(-limit, limit)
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
    let config = BatchConfig { rules, player: &player, seed: 1, randomness, openings: &[] };
    let mut worker = Worker::new(config).unwrap();
    let play = |number| worker.play(number, &Control::new()).unwrap().unwrap();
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
                let loss = experiment.train::<G>(&games);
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
