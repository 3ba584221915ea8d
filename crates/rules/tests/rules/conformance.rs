//! What every game must do, checked along seeded random games.

use std::collections::{BTreeSet, HashMap};

use outflank_game::random::stream;
use outflank_game::simd::Kernel;
use outflank_game::{Action, Cell, CellSet, Game, Margin, Move, Symmetry};
use outflank_rules::{Board, Content, GameVisitor, Rules};
use rand::seq::IndexedRandom;

use crate::{drawn, every_game};

const GAMES: u64 = 4;

/// A whole game of random moves.
fn random_game(rules: &Rules, number: u64) -> Board {
    let mut random = stream(1, "conformance", number);
    let mut board = rules.random_start(&mut random);
    while let Some(&mv) = board.legal().choose(&mut random) {
        board.play(mv).unwrap();
    }
    board
}

fn games() -> impl Iterator<Item = Board> {
    every_game().flat_map(|rules| (0..GAMES).map(move |number| random_game(&rules, number)))
}

/// Calls `check` at each position of a game, with the move that follows.
fn along(game: &Board, mut check: impl FnMut(&Board, Option<Move>)) {
    let mut board = game.rewound(0);
    for &mv in game.moves() {
        check(&board, Some(mv));
        board.play(mv).unwrap();
    }
    check(&board, None);
}

/// Makes a test of a function that takes a game in its own representation, and a record of it.
macro_rules! for_every_game {
    ($test:ident, $check:ident) => {
        #[test]
        fn $test() {
            struct Check<'a>(&'a Board);
            impl GameVisitor for Check<'_> {
                type Output = ();
                fn visit<G: Game>(self, game: G) {
                    $check(&game, self.0);
                }
            }
            games().for_each(|record| record.rules().visit(record.hole(), Check(&record)));
        }
    };
}

fn position<G: Game>(board: &Board) -> G::Position {
    board.state::<G>().unwrap().position
}

for_every_game!(moves_and_their_text_round_trip, check_moves);
fn check_moves<G: Game>(game: &G, record: &Board) {
    along(record, |board, _| {
        let actions = game.actions(&position::<G>(board));
        let distinct: BTreeSet<_> = actions.clone().collect();
        assert_eq!((distinct.len(), actions.clone().count()), (actions.len(), actions.len()));
        for action in actions {
            let text = game.to_move(action).to_string();
            assert_eq!(game.to_action(text.parse().unwrap()), Some(action), "{board:?} {text}");
        }
    });
}

#[test]
fn only_the_listed_moves_are_legal() {
    let anywhere = || (0..=u8::MAX).map(Cell::from_byte);
    for rules in every_game() {
        let record = random_game(&rules, 0);
        let board = record.rewound(record.moves().len() / 2);
        let shifts = anywhere().flat_map(|from| anywhere().map(move |to| Move::Shift { from, to }));
        let all = anywhere().map(Move::Place).chain(shifts).chain([Move::Pass]);
        let accepted: BTreeSet<_> = all.filter(|&mv| board.is_legal(mv)).collect();
        assert_eq!(accepted, board.legal().into_iter().collect(), "{board:?}");
    }
}

#[test]
fn transcripts_and_diagrams_round_trip() {
    for record in games() {
        let rules = record.rules();
        let read = rules.parse_transcript(&record.transcript()).unwrap();
        assert_eq!((read.hole(), read.moves()), (record.hole(), record.moves()), "{record:?}");

        let middle = record.rewound(record.moves().len() / 2);
        let mut set_up = rules.parse_diagram(&middle.diagram()).unwrap();
        assert_eq!((set_up.hole(), set_up.diagram()), (middle.hole(), middle.diagram()));
        if set_up.must_pass() {
            set_up.play(Move::Pass).unwrap();
        }
        set_up.play(set_up.legal()[0]).unwrap();
        let read = rules.parse_transcript(&set_up.transcript()).unwrap();
        assert_eq!((read.rewound(0).diagram(), read.moves()), (middle.diagram(), set_up.moves()));
    }
}

for_every_game!(hashes_follow_positions, check_hashes);
fn check_hashes<G: Game>(game: &G, record: &Board) {
    let (mut by_hash, mut by_looks) = (HashMap::new(), HashMap::new());
    along(record, |board, _| {
        let parent = position::<G>(board);
        for child in game.actions(&parent).take(12).map(|action| game.play(&parent, action)) {
            let [own, other] = game.discs(&child);
            let sets = [own, other, game.marks(&child), game.holes(&child)];
            let looks: Vec<u64> = sets.into_iter().flat_map(CellSet::words).collect();
            let hash = game.hash(&child);
            assert_eq!(*by_hash.entry(hash).or_insert(looks.clone()), looks, "{board:?}");
            let same = (looks, game.in_hand(&child), game.rights(&child));
            assert_eq!(*by_looks.entry(same).or_insert(hash), hash, "{board:?}");
        }
    });
}

/// The start of a game, turned by a symmetry.
fn turned_start(record: &Board, symmetry: &Symmetry) -> Board {
    let (start, cells) = (record.rewound(0), &record.rules().shape().cells);
    let images = cells.iter().map(|&cell| symmetry.cell(cell));
    let symbols: HashMap<_, _> = images.zip(start.cell_symbols().chars()).collect();
    drawn(record.rules(), start.side(), |cell| symbols[&cell])
}

for_every_game!(symmetries_commute_with_play, check_symmetries);
fn check_symmetries<G: Game>(game: &G, record: &Board) {
    let facts = |board: &Board| {
        let state = board.state::<G>().unwrap();
        let (game, position) = (&state.game, &state.position);
        (game.counts(position), game.stage(position), game.horizon(position), board.margin())
    };
    for symmetry in &record.rules().shape().symmetries {
        let mut twin = turned_start(record, symmetry);
        along(record, |board, next| {
            assert_eq!(facts(&twin), facts(board), "{board:?}");
            let [discs, twins] = [board, &twin].map(|board| game.discs(&position::<G>(board)));
            let turn = |bit| game.bit(symmetry.cell(game.cell(bit))).unwrap();
            assert_eq!(discs.map(|set| G::Cells::from_bits(set.bits().map(turn))), twins);
            if board.moves().len() % 16 == 0 {
                let images = board.legal().into_iter().map(|mv| board.image(mv, symmetry));
                assert_eq!(images.collect::<BTreeSet<_>>(), twin.legal().into_iter().collect());
                assert_eq!(twin.position_key(), board.position_key(), "{board:?}");
            }
            if let Some(mv) = next {
                twin.play(board.image(mv, symmetry)).unwrap();
            }
        });
        assert_eq!(twin.game_key(), record.game_key(), "{record:?}");
    }
}

for_every_game!(games_end_within_their_horizon_and_keep_to_their_shape, check_bounds);
fn check_bounds<G: Game>(game: &G, record: &Board) {
    let shape = record.rules().shape();
    assert!(record.margin().unwrap().abs() <= shape.max_margin, "{record:?}");
    along(record, |board, next| {
        let parent = position::<G>(board);
        assert!(game.stage(&parent) <= shape.stages, "{board:?}");
        let count = |content| shape.cells.iter().filter(|&&cell| board.at(cell) == content).count();
        assert_eq!(count(Content::Empty), board.empties() as usize, "{board:?}");
        assert_eq!(count(Content::Hole) > 0, shape.roaming_holes, "{board:?}");
        assert_eq!(board.margin().is_some(), next.is_none(), "{board:?}");
        let Some(action) = next.and_then(|mv| game.to_action(mv)) else { return };
        let child = game.play(&parent, action);
        let spent = u32::from(game.actions(&parent).len() > 0);
        assert!(game.horizon(&parent) >= (game.horizon(&child) + spent).max(1), "{board:?}");
        if G::PLACES_ONLY {
            let ([own, other], [other_after, own_after]) =
                (game.discs(&parent), game.discs(&child));
            assert!((own & !own_after | other_after & !other).is_empty());
            assert_eq!((own_after | other_after).count(), (own | other).count() + spent);
        }
    });
}

fn minimax<G: Game>(game: &G, position: &G::Position) -> Margin {
    game.outcome(position).unwrap_or_else(|| {
        let value = |action| -minimax(game, &game.play(position, action));
        game.actions(position).map(value).max().unwrap_or_else(|| value(Action::PASS))
    })
}

for_every_game!(the_solvers_shortcuts_agree_with_minimax, check_shortcuts);
fn check_shortcuts<G: Game>(game: &G, record: &Board) {
    const HORIZON: u32 = 6;
    let most = record.rules().shape().max_margin;
    along(record, |board, _| {
        let position = position::<G>(board);
        if G::TAIL == 0 || game.horizon(&position) > HORIZON {
            return;
        }
        let value = minimax(game, &position);
        for alpha in -most..most {
            if let Some(ceiling) = game.ceiling(&position, alpha) {
                assert!(value <= ceiling && ceiling <= alpha, "{board:?} {alpha}");
            }
            if game.horizon(&position) <= G::TAIL {
                let bound = game.solve_tail(&position, &game.actions(&position), alpha, &mut 0);
                let range = if value > alpha { alpha + 1..=value } else { value..=alpha };
                assert!(range.contains(&bound), "{board:?} {alpha}: {bound} for {value}");
            }
        }
    });
}

#[test]
fn the_kernels_play_the_same_games() {
    for rules in every_game() {
        let portable = random_game(&rules.with_kernel(Kernel::Portable), 0);
        assert_eq!(random_game(&rules, 0).transcript(), portable.transcript());
    }
}
