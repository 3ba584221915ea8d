//! The search and the evaluator against plain references, in every game and on every kernel.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use outflank_engine::{Analysis, MAX_DEPTH, Query, SearchEngine, Settings};
use outflank_eval::{Layout, PHASE_POINTS, ProbCutModel, ScoresByDepth, Weights};
use outflank_game::random::{Stream, stream};
use outflank_game::simd::Kernel;
use outflank_game::{Family, Move, Score};
use outflank_rules::{Board, Rules};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// Random weights, with statistics that make pruning bold and often wrong.
fn noise(rules: &Rules) -> Arc<Weights> {
    let mut random = stream(1, "test", 0);
    let layout = Layout::derive(rules.shape());
    let values =
        (0..PHASE_POINTS * layout.folding().parameters).map(|_| random.random_range(-99..100));
    let weights = Weights::new(rules, layout, values.collect(), Vec::new());
    let calm = ScoresByDepth { stage: 0, scores: vec![0, 50, 99, 50, 0] };
    Arc::new(weights.with_deviation(ProbCutModel::fit(rules.shape(), &vec![calm; 100])))
}

/// The positions of a random game, the last one aside.
fn random_game(rules: &Rules, random: &mut Stream) -> Vec<Board> {
    let mut board = rules.random_start(random);
    let mut boards = Vec::new();
    while let Some(&mv) = board.legal().choose(random) {
        boards.push(board.clone());
        board.play(mv).unwrap();
    }
    boards
}

fn with_empties(rules: &Rules, empties: u32, random: &mut Stream) -> Board {
    loop {
        if let Some(board) = random_game(rules, random).into_iter().find(|b| b.empties() == empties)
        {
            return board;
        }
    }
}

fn after(board: &Board, mv: Move) -> Board {
    let mut child = board.clone();
    child.play(mv).unwrap();
    child
}

/// Plain minimax on the type-erased board, evaluating each leaf from scratch.
fn minimax(judge: &mut SearchEngine, board: &Board, depth: u32) -> Score {
    if let Some(margin) = board.margin() {
        return board.rules().scale().score(margin * board.side().sign());
    }
    if depth == 0 {
        return judge.evaluate(board);
    }
    let depth = depth - u32::from(!board.must_pass());
    board.legal().into_iter().map(|mv| -minimax(judge, &after(board, mv), depth)).max().unwrap()
}

fn analyse(weights: &Arc<Weights>, settings: Settings, board: &Board, query: Query) -> Analysis {
    SearchEngine::new(weights.clone(), settings).analyse(board, &query, &mut |_| {})
}

const ALL_MOVES: Query = Query {
    clock: None,
    lines: usize::MAX,
    stop: None,
    compare_with: None,
    without_sequels: false,
};

#[test]
fn without_pruning_the_search_equals_minimax() {
    for rules in Rules::presets() {
        let (weights, mut random) = (noise(&rules), stream(2, "test", 0));
        let mut judge = SearchEngine::new(weights.clone(), Settings::default());
        let max = rules.scale().max();
        for kernel in Kernel::available() {
            let game = random_game(&rules.with_kernel(kernel), &mut random);
            let late = game.iter().rev().take(4);
            for board in game.iter().step_by(game.len().div_ceil(5)).chain(late) {
                let deepest = 5000_u32.ilog(board.legal().len().max(8) as u32).max(2);
                for depth in [1, deepest] {
                    let found =
                        analyse(&weights, Settings::fixed(depth, 0), board, Query::default());
                    // A full board is solved, although its panels may still slide.
                    let reach = if board.empties() == 0 { MAX_DEPTH } else { depth };
                    let expected = minimax(&mut judge, board, reach);
                    assert_eq!(
                        found.score.clamp(-max, max),
                        expected,
                        "{board:?} at depth {depth}"
                    );
                }
            }
        }
    }
}

#[test]
fn deep_and_shared_searches_equal_minimax() {
    let rules: Rules = "mini".parse().unwrap();
    let (weights, mut random) = (noise(&rules), stream(3, "test", 0));
    let mut judge = SearchEngine::new(weights.clone(), Settings::default());
    for empties in [30, 24, 12, 9] {
        let board = with_empties(&rules, empties, &mut random);
        let expected = minimax(&mut judge, &board, 7);
        for threads in [1, 3] {
            let settings = Settings { threads: Some(threads), ..Settings::fixed(7, 0) };
            assert_eq!(analyse(&weights, settings, &board, Query::default()).score, expected);
        }
    }
}

#[test]
fn the_solver_scores_every_move_as_minimax_does_and_its_lines_end_so() {
    for rules in Rules::presets().iter().filter(|rules| rules.shape().family == Family::Flipping) {
        let (weights, mut random) = (noise(rules), stream(4, "test", 0));
        let mut judge = SearchEngine::new(weights.clone(), Settings::default());
        let most = if rules.to_string() == "revolution" { 3 } else { 7 };
        for empties in 1..=most {
            let board = with_empties(rules, empties, &mut random);
            let found = analyse(&weights, Settings::fixed(1, empties), &board, ALL_MOVES);
            assert!(found.exact && found.lines.len() == board.legal().len(), "{board:?}");
            for line in found.lines {
                assert_eq!(
                    line.score,
                    -minimax(&mut judge, &after(&board, line.moves[0]), 99),
                    "{board:?}"
                );
                let end = line.moves.iter().fold(board.clone(), |board, &mv| after(&board, mv));
                assert_eq!(
                    end.margin(),
                    Some(rules.scale().floor(line.score) * board.side().sign())
                );
            }
        }
    }
}

#[test]
fn exact_scores_do_not_depend_on_threads_table_kernel_or_what_came_before() {
    let rules = Rules::othello();
    let (weights, mut random) = (noise(&rules), stream(5, "test", 0));
    let settings = |threads, hash_mb| Settings { threads, hash_mb, ..Settings::fixed(1, 64) };
    let mut veteran = SearchEngine::new(weights.clone(), settings(Some(4), Some(1)));
    for empties in [13, 15, 16, 17, 16, 15] {
        let board = with_empties(&rules, empties, &mut random);
        let expected = analyse(&weights, settings(None, Some(16)), &board, Query::default()).score;

        let pruned = Settings {
            prune: Some(5),
            depth: Some(empties - 1),
            exact: Some(0),
            ..settings(Some(4), Some(1))
        };
        *veteran.settings_mut() = pruned;
        veteran.analyse(&board, &Query::default(), &mut |_| {});
        *veteran.settings_mut() = settings(Some(4), Some(1));
        assert_eq!(veteran.analyse(&board, &Query::default(), &mut |_| {}).score, expected);

        let portable = rules.with_kernel(Kernel::Portable).parse_diagram(&board.diagram()).unwrap();
        assert_eq!(
            analyse(&weights, settings(Some(2), None), &portable, Query::default()).score,
            expected
        );
        let sign = analyse(
            &weights,
            settings(None, None),
            &board,
            Query { compare_with: Some(0), ..Query::default() },
        );
        assert_eq!(sign.score.signum(), expected.signum());
    }
}

#[test]
fn small_games_have_their_known_values() {
    for (game, margin) in [("othello,size=4", -10), ("anti,size=4", 4), ("othello,size=4x6", 16)] {
        let rules: Rules = game.parse().unwrap();
        let weights = Arc::new(Weights::untrained(&rules));
        let found =
            analyse(&weights, Settings::fixed(MAX_DEPTH, 0), &rules.start(None), Query::default());
        assert_eq!((found.exact, found.score), (true, rules.scale().score(margin)), "{game}");
    }
}

#[test]
fn symmetric_positions_evaluate_alike() {
    for rules in Rules::presets().iter().filter(|rules| rules.shape().family == Family::Flipping) {
        let mut judge = SearchEngine::new(noise(rules), Settings::default());
        for board in random_game(rules, &mut stream(6, "test", 0)).iter().step_by(9) {
            let (cells, symbols) = (&rules.shape().cells, board.cell_symbols().into_bytes());
            let form = |symmetry: &outflank_game::Symmetry| {
                let symbol = |&cell| symbols[cells.binary_search(&symmetry.cell(cell)).unwrap()];
                let text = String::from_utf8(cells.iter().map(symbol).collect()).unwrap();
                judge.evaluate(
                    &rules.parse_diagram(&format!("{text} {}", board.side().symbol())).unwrap(),
                )
            };
            let scores: Vec<_> = rules.shape().symmetries.iter().map(form).collect();
            assert!(scores.iter().all(|&score| score == scores[0]), "{board:?}: {scores:?}");
        }
    }
}

#[test]
fn a_search_keeps_to_its_nodes_and_always_has_a_move() {
    for rules in Rules::presets() {
        let (weights, board) = (noise(&rules), rules.random_start(&mut stream(7, "test", 0)));
        for nodes in [1, 20_000] {
            let settings = Settings { nodes: Some(nodes), ..Settings::default() };
            let found = analyse(&weights, settings, &board, Query::default());
            assert!(board.is_legal(found.lines[0].moves[0]));
            assert!((nodes..nodes + 1000).contains(&found.nodes), "{rules}: {}", found.nodes);
        }
        let stopped = Query { stop: Some(&AtomicBool::new(true)), ..Query::default() };
        let found = analyse(&weights, Settings::fixed(60, 0), &board, stopped);
        assert!(board.is_legal(found.lines[0].moves[0]));
    }
}

#[test]
fn pruned_searches_end_and_list_their_lines_best_first() {
    for game in ["ming-mang,size=5", "mini"] {
        let rules: Rules = game.parse().unwrap();
        let (weights, settings) =
            (noise(&rules), Settings { prune: Some(5), ..Settings::fixed(6, 0) });
        for board in random_game(&rules, &mut stream(8, "test", 0)).iter().take(40) {
            let found = analyse(&weights, settings.clone(), board, ALL_MOVES);
            assert_eq!(found.lines.len(), board.legal().len());
            assert!(found.lines.is_sorted_by_key(|line| -line.score), "{board:?}");
        }
    }
}

#[test]
fn a_pruned_search_finds_every_knock_out_that_is_two_moves_away() {
    for spec in ["othello,size=4x6", "ming-mang,size=5", "gundru,size=5", "miracle-five"] {
        let rules: Rules = spec.parse().unwrap();
        let (weights, largest, mut found) = (noise(&rules), rules.scale().max(), 0);
        let mut full = SearchEngine::new(weights.clone(), Settings::fixed(3, 0));
        let mut pruned =
            SearchEngine::new(weights, Settings { prune: Some(5), ..Settings::fixed(4, 0) });
        for number in 0..5000 {
            let boards = random_game(&rules, &mut stream(2, "test", number));
            // Only a game that ends early can end in a knock-out.
            for board in boards.iter().rev().take(4).filter(|board| board.empties() > 4) {
                let [truth, guess] = [&mut full, &mut pruned].map(|engine| {
                    engine.forget();
                    engine.analyse(board, &Query::default(), &mut |_| {}).score
                });
                assert!(truth < largest || guess >= largest, "{board:?}");
                found += u32::from(truth >= largest);
            }
            if found >= 10 {
                break;
            }
        }
        assert!(found > 0, "{spec}");
    }
}
