//! Many games of placing that take their moves together. An action is the number of a cell of the
//! grid, or the one after the last for a pass.

use outflank_game::random::{Stream, stream};
use outflank_game::simd::Simd;
use outflank_game::{Action, Cell, CellSet, Color, Game, Margin, Move};
use rand::{Rng, RngExt};

use crate::{Board, GameVisitor, Rules};

/// Such games, whatever their representation. Each list has a row for each game.
pub trait InStep: Send + Sync {
    /// Plays an action in each game that is not over, or else gives the first whose action is illegal.
    fn step(&mut self, actions: &[i64]) -> Result<(), usize>;
    /// Begins the `chosen` games anew.
    fn reset(&mut self, chosen: &[bool]);
    /// A legal action for each, or a pass.
    fn random_actions(&mut self) -> Vec<i64>;
    /// Whether each action is legal.
    fn legal(&self) -> Vec<bool>;
    /// The mover's discs and the other's.
    fn planes(&self) -> Vec<f32>;
    /// Black's margins, of the games that are over.
    fn margins(&self) -> Vec<Option<Margin>>;
    /// Whether Black is to move.
    fn black_to_move(&self) -> Vec<bool>;
}

/// So many games of `rules` in which every move places a disc.
pub fn in_step(rules: &Rules, count: usize, seed: u64) -> Box<dyn InStep> {
    struct Begin<'a>(&'a Rules, usize, u64);
    impl GameVisitor for Begin<'_> {
        type Output = Box<dyn InStep>;

        fn visit<G: Game>(self, _: G) -> Self::Output {
            Box::new(Games::<G>::new(self.0, self.1, self.2))
        }
    }
    rules.visit(None, Begin(rules, count, seed))
}

struct Games<G: Game> {
    /// The game with each hole that may be drawn.
    variants: Vec<G>,
    first: Color,
    /// The game's own code of each cell of the grid, and then of the pass.
    codes: Vec<Action>,
    /// The number of the cell of each such code.
    numbers: Vec<u16>,
    /// The number of the cell of each bit.
    places: Vec<u16>,
    random: Stream,
    games: Vec<GameState<G>>,
}

/// One of the games.
struct GameState<G: Game> {
    position: G::Position,
    actions: G::Actions,
    variant: u8,
    side: Color,
    margin: Option<Margin>,
}

impl<G: Game> GameState<G> {
    #[inline(always)]
    fn at(game: &G, variant: u8, position: G::Position, side: Color) -> Self {
        let actions = game.actions(&position);
        let outcome = if actions.len() == 0 { game.outcome(&position) } else { None };
        Self {
            position,
            actions,
            variant,
            side,
            margin: outcome.map(|margin| margin * side.sign()),
        }
    }
}

impl<G: Game> Games<G> {
    fn new(rules: &Rules, count: usize, seed: u64) -> Self {
        let (shape, holes) = (rules.shape(), rules.hole_choices());
        let holes =
            if holes.is_empty() { vec![None] } else { holes.iter().copied().map(Some).collect() };
        let game =
            |start: Board| start.state::<G>().expect("a game has one representation").game.clone();
        let variants: Vec<_> = holes.into_iter().map(|hole| game(rules.start(hole))).collect();
        let mut codes = vec![Action::NONE; (shape.width() * shape.height()) as usize];
        let (mut numbers, mut places) = (vec![0; G::Cells::WIDTH], vec![0; G::Cells::WIDTH]);
        for &cell in &shape.cells {
            let number = |cell: Cell| (cell.row() * shape.width() + cell.column()) as u16;
            let code = variants[0].to_action(Move::Place(cell)).expect("it is on the board");
            (codes[usize::from(number(cell))], numbers[usize::from(code.0)]) = (code, number(cell));
            places[variants[0].bit(cell).expect("it is on the board") as usize] = number(cell);
        }
        codes.push(Action::PASS);
        let (first, random) = (rules.first_player(), stream(seed, "boards", 0));
        let mut all = Self { variants, first, codes, numbers, places, random, games: Vec::new() };
        all.games = (0..count).map(|_| all.start()).collect();
        all
    }

    fn start(&mut self) -> GameState<G> {
        let variant = self.random.random_range(0..self.variants.len());
        GameState::at(
            &self.variants[variant],
            variant as u8,
            self.variants[variant].start(),
            self.first,
        )
    }

    fn pass(&self) -> usize {
        self.codes.len() - 1
    }
}

impl<G: Game> InStep for Games<G> {
    fn step(&mut self, actions: &[i64]) -> Result<(), usize> {
        let Self { variants, codes, games, .. } = self;
        variants[0].simd().enter(
            #[inline(always)]
            || {
                for (number, (it, &action)) in games.iter().zip(actions).enumerate() {
                    let is_legal = match codes.get(action as usize).copied() {
                        _ if it.margin.is_some() => true,
                        Some(Action::PASS) => it.actions.len() == 0,
                        Some(code) => variants[usize::from(it.variant)].offers(&it.position, code),
                        None => false,
                    };
                    if !is_legal {
                        return Err(number);
                    }
                }
                for (it, &action) in games.iter_mut().zip(actions) {
                    if it.margin.is_none() {
                        let game = &variants[usize::from(it.variant)];
                        *it = GameState::at(
                            game,
                            it.variant,
                            game.play(&it.position, codes[action as usize]),
                            !it.side,
                        );
                    }
                }
                Ok(())
            },
        )
    }

    fn reset(&mut self, chosen: &[bool]) {
        for number in (0..chosen.len()).filter(|&number| chosen[number]) {
            self.games[number] = self.start();
        }
    }

    fn random_actions(&mut self) -> Vec<i64> {
        let mut actions = vec![self.pass() as i64; self.games.len()];
        self.variants[0].simd().enter(
            #[inline(always)]
            || {
                for (action, it) in actions.iter_mut().zip(&self.games) {
                    let choice =
                        (u64::from(self.random.next_u32()) * it.actions.len() as u64) >> 32;
                    if let Some(code) = it.actions.clone().nth(choice as usize) {
                        *action = self.numbers[usize::from(code.0)].into();
                    }
                }
            },
        );
        actions
    }

    fn legal(&self) -> Vec<bool> {
        let mut legal = vec![false; self.games.len() * self.codes.len()];
        for (row, it) in legal.chunks_mut(self.codes.len()).zip(&self.games) {
            it.actions
                .clone()
                .for_each(|code| row[usize::from(self.numbers[usize::from(code.0)])] = true);
            row[self.pass()] = it.actions.len() == 0 && it.margin.is_none();
        }
        legal
    }

    fn planes(&self) -> Vec<f32> {
        let mut planes = vec![0.0; 2 * self.pass() * self.games.len()];
        let sets = self.games.iter().flat_map(|it| self.variants[0].discs(&it.position));
        for (plane, discs) in planes.chunks_mut(self.pass()).zip(sets) {
            discs.bits().for_each(|bit| plane[usize::from(self.places[bit as usize])] = 1.0);
        }
        planes
    }

    fn margins(&self) -> Vec<Option<Margin>> {
        self.games.iter().map(|it| it.margin).collect()
    }

    fn black_to_move(&self) -> Vec<bool> {
        self.games.iter().map(|it| it.side == Color::Black).collect()
    }
}
