//! How often a search meets each parameter, and how much the rows count there.

use outflank_eval::{Features, MeanSlopes, ModelEvaluator, PHASE_POINTS, Phase, Weights};
use outflank_game::random::{Stream, stream};
use outflank_game::{Action, Evaluator, Game};
use outflank_rules::GameVisitor;
use rand::RngExt;

/// So many starts, which differ where a game draws a hole, and the positions evaluated from each.
const STARTS: u64 = 100;
const POSITIONS: usize = 100_000;
/// The share of moves that are random.
const RANDOM_MOVES: f64 = 0.1;
/// The slopes are measured in one position of so many.
const SLOPE_STRIDE: usize = 1000;

/// For one parameter, the summed share of each phase point in the evaluations that read it.
pub type Usage = [f32; PHASE_POINTS];

/// The usage of each parameter, and any network's slopes, when the `weights` play themselves at depth 1.
pub fn of(weights: &Weights) -> (Vec<Usage>, Option<MeanSlopes>) {
    let (rules, folding) = (weights.rules(), weights.layout().folding());
    let mut by_entry = vec![Usage::default(); folding.parameter.len()];
    let mut samples = Vec::new();
    for start in 0..STARTS {
        let mut random = stream(0, "usage", start);
        let hole = rules.random_start(&mut random).hole();
        rules
            .visit(hole, Games { weights, random, by_entry: &mut by_entry, samples: &mut samples });
    }
    let mut by_parameter = vec![Usage::default(); folding.parameters];
    for (&parameter, usage) in folding.parameter.iter().zip(by_entry) {
        add(&mut by_parameter[parameter as usize], usage);
    }
    let samples = samples.iter().map(|(stage, entries)| (*stage, &entries[..]));
    (by_parameter, MeanSlopes::of(weights, samples))
}

fn add(sum: &mut Usage, usage: Usage) {
    sum.iter_mut().zip(usage).for_each(|(sum, share)| *sum += share);
}

struct Games<'a> {
    weights: &'a Weights,
    random: Stream,
    by_entry: &'a mut [Usage],
    /// The stage and the entries of some of the positions.
    samples: &'a mut Vec<(u32, Vec<u32>)>,
}

impl GameVisitor for Games<'_> {
    type Output = ();

    fn visit<G: Game>(self, game: G) {
        let Self { weights, mut random, by_entry, samples } = self;
        let (rules, features) = (weights.rules(), Features::new(weights.layout(), &game));
        let evaluator = ModelEvaluator::new(weights, &game);
        let (mut position, mut plies, mut evaluated) = (game.start(), 0, 0);
        while evaluated < POSITIONS {
            let mut evaluate = |child: G::Position| {
                let (digits, mut entries) = (features.refresh(&game, &child), Vec::new());
                features.list(&game, &digits, &child, &mut entries);
                let shares = Phase::new(game.stage(&child), rules.shape().stages).shares();
                entries.iter().for_each(|&entry| add(&mut by_entry[entry as usize], shares));
                evaluated += 1;
                if evaluated % SLOPE_STRIDE == 0 {
                    samples.push((game.stage(&child), entries));
                }
                (child, evaluator.evaluate(&game, &digits, &child))
            };
            let actions = game.actions(&position);
            let pass = (actions.len() == 0).then_some(Action::PASS);
            let children =
                Vec::from_iter(actions.chain(pass).map(|it| evaluate(game.play(&position, it))));
            (position, _) = if random.random_bool(RANDOM_MOVES) {
                children[random.random_range(0..children.len())]
            } else {
                *children.iter().min_by_key(|(_, score)| score).expect("the game goes on")
            };
            plies += 1;
            // Without their history, moving pieces could repeat themselves for ever.
            if game.outcome(&position).is_some() || plies > 2 * rules.typical_plies() {
                (position, plies) = (game.start(), 0);
            }
        }
    }
}
